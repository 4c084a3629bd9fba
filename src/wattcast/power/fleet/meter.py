"""How a series has been read: the few figures by which a fleet's series are ranked and chosen."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Floats, History
from wattcast.data.step import DAY, Step

_RECENT_DAYS, _FEWEST_RECENT_ROWS = 28, 12


def recent_rows(step: Step) -> int:
    return max(_RECENT_DAYS * DAY // step.mean_seconds, _FEWEST_RECENT_ROWS)


@dataclass(frozen=True)
class Meter:
    """`last_read` is in seconds from 1970. `missing` and `rejected` are shares of the recent readings."""

    size: float
    recent_size: float
    last_read: float
    missing: float
    rejected: float

    @classmethod
    def of(cls, history: History) -> "Meter":
        last = int(np.flatnonzero(np.isfinite(history.actual)).max(initial=0))
        recent = slice(max(last + 1 - recent_rows(history.step), 0), last + 1)
        missing, unusable = (float(np.isnan(each[recent]).mean()) for each in (history.actual, history.readings))
        sizes = _size(history.readings), _size(history.readings[recent])
        return cls(*sizes, history.times[last].timestamp(), missing, unusable - missing)


def _size(readings: Floats) -> float:
    return float(np.nansum(np.abs(readings)) / max(np.isfinite(readings).sum(), 1))
