"""The blends for wind and solar output."""

from wattcast.models.adaptive import Adaptive
from wattcast.models.blends.load import NETWORK_ON_RECENT_LOAD, ON_RECENT_LOAD
from wattcast.models.ensemble import Ensemble, Member

_FAST = (
    Member(0.55, 0.55, ON_RECENT_LOAD),
    Member(0.15, 0.15, (Adaptive(keep=0.98),)),  # plant is added, soiled and taken out of service
)

FAST = Ensemble(_FAST)
AUTO = Ensemble((*_FAST, Member(0.3, 0.3, (NETWORK_ON_RECENT_LOAD,))))
