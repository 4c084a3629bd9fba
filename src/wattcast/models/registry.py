"""The models that users can choose by name. Every one of them runs through the table of contract tests."""

from dataclasses import replace

from wattcast.data.history import RENEWABLES
from wattcast.errors import InputError
from wattcast.models.adaptive import Adaptive
from wattcast.models.blends import load, output, price
from wattcast.models.by_kind import ByKind
from wattcast.models.calibrated import Calibrated, WeatherErrors
from wattcast.models.chronos import Chronos, WithChronos
from wattcast.models.contract import Model
from wattcast.models.corrected import Corrected
from wattcast.models.lean import Lean
from wattcast.models.naive import Naive
from wattcast.models.networks.tuning import Tuning
from wattcast.models.recurrent import Recurrent
from wattcast.models.sarima import Sarima
from wattcast.models.thinned import Thinned
from wattcast.models.trees import Trees
from wattcast.models.vanilla import Vanilla


def _by_kind(for_load: Model, for_price: Model, for_output: Model) -> Model:
    return Thinned(ByKind(for_load, {"price": for_price, **dict.fromkeys(RENEWABLES, for_output)}))


RECURRENT = {
    "lstm": "lstm 32",
    "gru": "gru 32",
    "bilstm": "bilstm 32",
    "elman": "elman 48",
    "cnn-lstm": "conv 32x3, lstm 32",
    "cnn-bilstm": "conv 32x3, bilstm 32",
}

MODELS: dict[str, Model] = {
    "auto": _by_kind(load.AUTO, price.AUTO, output.AUTO),
    "fast": _by_kind(load.FAST, price.FAST, output.FAST),
    "lean": Thinned(Lean()),
    "naive": Naive(),
    "vanilla": Vanilla(),
    "adaptive": Thinned(Adaptive()),
    "trees": Thinned(Trees()),
    **{name: Thinned(Corrected(Recurrent(name, layers), persistence=0.3)) for name, layers in RECURRENT.items()},
    "sarima": Sarima(),
}


# These need an optional package and a download, so they have tests of their own.
PRETRAINED = ("chronos", "auto+chronos")


def model_named(
    name: str, weather_errors: WeatherErrors = "forecasts", tuning: Tuning | None = None, chronos: str | None = None
) -> Calibrated:
    """`tuning` changes the recurrent models only, and `chronos` the pretrained ones."""
    if name in PRETRAINED:
        network = Chronos.named(chronos)
        if name == "chronos":
            return Calibrated(network, weather_errors if network.takes_covariates else "none")
        return Calibrated(WithChronos(MODELS["auto"], network), weather_errors)
    if name not in MODELS:
        raise InputError(f"--model {name!r} is not a model. Choose from {', '.join([*MODELS, *PRETRAINED])}.")
    return Calibrated(_tuned(MODELS[name], tuning) if tuning and name in RECURRENT else MODELS[name], weather_errors)


def _tuned(model: Model, tuning: Tuning) -> Model:
    if isinstance(model, Corrected) and tuning.preset:  # a paper's network is left as it was published
        return _tuned(model.model, tuning)
    if isinstance(model, Thinned | Corrected):
        return replace(model, model=_tuned(model.model, tuning))
    return replace(model, tuning=tuning) if isinstance(model, Recurrent) else model
