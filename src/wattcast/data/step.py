"""Lengths of calendar time: the spacing of rows, and the durations that users type."""

import re
from dataclasses import dataclass
from datetime import date, tzinfo

import numpy as np
import pandas as pd

from wattcast.errors import InputError

DAY = 86_400
_MEAN_MONTH = 2_629_746
YEAR = 12 * _MEAN_MONTH

_SECONDS = {"w": 7 * DAY, "d": DAY, "h": 3600, "min": 60, "s": 1}
_MONTHS = {"y": 12, "mo": 1}
_SPELLINGS = {
    "s": "s|secs?|seconds?",
    "min": "mins?|minutes?",
    "h": "h|hrs?|hours?",
    "d": "d|days?",
    "w": "w|weeks?",
    "mo": "mo|months?",
    "y": "y|years?",
}


@dataclass(frozen=True)
class Step:
    """A number of seconds or of months. A day or more counts on the local calendar.

    >>> Step.parse("90 minutes", "--step")
    Step(seconds=5400, months=0)
    >>> str(Step(months=24))
    '2y'
    """

    seconds: int = 0
    months: int = 0

    @classmethod
    def parse(cls, text: str, option: str) -> "Step":
        for unit, spelling in _SPELLINGS.items():
            if match := re.fullmatch(rf"(\d{{1,9}})\s*(?:{spelling})", str(text).strip().lower()):
                count = int(match[1])
                length = cls(count * _SECONDS.get(unit, 0), count * _MONTHS.get(unit, 0))
                if length.mean_seconds > 200 * YEAR:
                    raise InputError(f"{option} {text} is more than 200 years. Give a shorter duration.")
                return length
        raise InputError(
            f"{option} {text!r} is not a duration. Give a whole number and a unit, "
            "such as 30min, 12h, 7d, 2w, 1mo or 1y."
        )

    @property
    def mean_seconds(self) -> int:
        return self.seconds + self.months * _MEAN_MONTH

    @property
    def sub_daily(self) -> bool:
        return self.mean_seconds < DAY

    @property
    def offset(self) -> pd.DateOffset:
        return pd.DateOffset(months=self.months, seconds=self.seconds)

    def range(self, start: pd.Timestamp, end: pd.Timestamp) -> pd.DatetimeIndex:
        """Every step from `start` to `end`, both included, in the clock of `start`."""
        if self.sub_daily:
            return pd.date_range(start, end, freq=f"{self.seconds}s")
        spacing = f"{self.months}MS" if self.months else f"{self.seconds // DAY}D"
        days = pd.date_range(start.tz_localize(None), end.tz_localize(None), freq=spacing)
        return localize(days, start.tz)

    def __mul__(self, count: int) -> "Step":
        return Step(self.seconds * count, self.months * count)

    def __str__(self) -> str:
        total, units = (self.months, _MONTHS) if self.months else (self.seconds, _SECONDS)
        return next(f"{total // size}{unit}" for unit, size in units.items() if not total % size and unit != "w")


NO_TIME = Step()


def parse_day(given: str | date, option: str) -> date:
    try:
        day = given if isinstance(given, date) else date.fromisoformat(str(given).strip())
        return date(day.year, day.month, day.day)
    except (ValueError, TypeError):
        raise InputError(f"{option} {given!r} is not a date. Give year-month-day, such as 2025-07-31.") from None


def localize(wall: pd.DatetimeIndex, zone: tzinfo | None) -> pd.DatetimeIndex:
    """The first instant at which the clock shows each time; for a skipped time, the changeover."""
    return wall.tz_localize(zone, ambiguous=np.ones(len(wall), bool), nonexistent="shift_forward")
