"""The blends for prices."""

from wattcast.models.adaptive import Adaptive
from wattcast.models.blends.load import NETWORK_ON_RECENT_LOAD, ON_WEATHER
from wattcast.models.ensemble import Ensemble, Member
from wattcast.models.similar_days import SimilarDays
from wattcast.models.trees import Trees

_FAST = (
    Member(0.31, 0.31, (Trees(days=1100, rounds=200, rate=0.07), Adaptive())),
    Member(0.38, 0.38, (SimilarDays(1092),)),
    # A market changes with its fuel prices, within months.
    Member(0.07, 0.07, (SimilarDays(168),)),
    Member(0.04, 0.04, (SimilarDays(56),)),
    Member(0.04, 0.04, (ON_WEATHER,)),
)

FAST = Ensemble(_FAST)
AUTO = Ensemble((*_FAST, Member(0.16, 0.16, (NETWORK_ON_RECENT_LOAD,))))
