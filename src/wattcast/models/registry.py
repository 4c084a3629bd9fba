"""The models that users can choose by name. Every one of them runs through the table of contract tests."""

from wattcast.errors import InputError
from wattcast.models.adaptive import Adaptive
from wattcast.models.bilstm import BiLSTM
from wattcast.models.calibrated import Calibrated, WeatherErrors
from wattcast.models.contract import Model
from wattcast.models.corrected import Corrected
from wattcast.models.ensemble import Ensemble, Member
from wattcast.models.naive import Naive
from wattcast.models.thinned import Thinned
from wattcast.models.trees import Trees
from wattcast.models.vanilla import Vanilla

_ON_RECENT_LOAD = (Trees(), Adaptive())
_ON_WEATHER = Corrected(Adaptive(lags=False), persistence=0.9)
_NETWORK_ON_RECENT_LOAD = Corrected(BiLSTM(), persistence=0.3)
_NETWORK_ON_WEATHER = Corrected(BiLSTM(lags=False), persistence=0.9)

MODELS: dict[str, Model] = {
    "auto": Thinned(
        Ensemble(
            (
                Member(0.3, 0.5, _ON_RECENT_LOAD),
                Member(0.1, 0.5, (_ON_WEATHER,)),
                Member(0.3, 0.0, (_NETWORK_ON_RECENT_LOAD,)),
                Member(0.3, 0.0, (_NETWORK_ON_WEATHER,)),
            )
        )
    ),
    "fast": Thinned(Ensemble((Member(0.65, 0.5, _ON_RECENT_LOAD), Member(0.35, 0.5, (_ON_WEATHER,))))),
    "naive": Naive(),
    "vanilla": Vanilla(),
    "adaptive": Thinned(Adaptive()),
    "trees": Thinned(Trees()),
    "bilstm": Thinned(_NETWORK_ON_RECENT_LOAD),
}


def model_named(name: str, weather_errors: WeatherErrors = "forecasts") -> Calibrated:
    if name not in MODELS:
        raise InputError(f"--model {name!r} is not a model. Choose from {', '.join(MODELS)}.")
    return Calibrated(MODELS[name], weather_errors)
