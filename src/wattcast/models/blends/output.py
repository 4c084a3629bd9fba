"""The blends for wind and solar output."""

from wattcast.models.blends.load import NETWORK_ON_RECENT_LOAD, ON_RECENT_LOAD
from wattcast.models.ensemble import Ensemble, Member

_FAST = Member(0.7, 0.7, ON_RECENT_LOAD)

FAST = Ensemble((_FAST,))
AUTO = Ensemble((_FAST, Member(0.3, 0.3, (NETWORK_ON_RECENT_LOAD,))))
