"""The blends for prices."""

from wattcast.models.adaptive import Adaptive
from wattcast.models.blends.load import NETWORK_ON_RECENT_LOAD, ON_WEATHER
from wattcast.models.ensemble import Ensemble, Member
from wattcast.models.trees import Trees

_FAST = (
    Member(0.5, 0.5, (Trees(days=1100, rounds=200, rate=0.07), Adaptive())),
    Member(0.15, 0.15, (Adaptive(keep=0.99),)),  # a market changes with its fuel prices, within months
    Member(0.05, 0.05, (ON_WEATHER,)),
)

FAST = Ensemble(_FAST)
AUTO = Ensemble((*_FAST, Member(0.3, 0.3, (NETWORK_ON_RECENT_LOAD,))))
