"""The blends for load and net load."""

from dataclasses import replace

from wattcast.models.adaptive import Adaptive
from wattcast.models.corrected import Corrected
from wattcast.models.ensemble import Ensemble, Member
from wattcast.models.recurrent import Recurrent
from wattcast.models.trees import Trees

ON_RECENT_LOAD = (Trees(), Adaptive())
ON_WEATHER = Corrected(Adaptive(lags=False), persistence=0.9)
_BILSTM = Recurrent("BiLSTM on recent load", "bilstm 32", by_day=True, needs=180)
NETWORK_ON_RECENT_LOAD = Corrected(_BILSTM, persistence=0.3, like_days=True)
NETWORK_ON_WEATHER = Corrected(
    replace(_BILSTM, name="BiLSTM on calendar and weather", lags=False, effort=1.45), persistence=0.9, like_days=True
)

AUTO = Ensemble(
    (
        Member(0.3, 0.5, ON_RECENT_LOAD),
        Member(0.1, 0.5, (ON_WEATHER,)),
        Member(0.3, 0.0, (NETWORK_ON_RECENT_LOAD,)),
        Member(0.3, 0.0, (NETWORK_ON_WEATHER,)),
    )
)
FAST = Ensemble((Member(0.65, 0.5, ON_RECENT_LOAD), Member(0.35, 0.5, (ON_WEATHER,))))
