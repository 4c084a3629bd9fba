"""Which months are summer and which are winter."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wattcast.data.history import Ints
from wattcast.data.regions import region_of
from wattcast.errors import InputError
from wattcast.models.long_term.case import Case

_NAMES = [name.lower() for name in calendar.month_name]
# First and last months of summer, then of winter. Before a monsoon, the heat comes in April.
_NORTH, _SOUTH, _MONSOON = ((6, 9), (12, 2)), ((12, 3), (6, 8)), ((4, 9), (12, 2))
_BY_COUNTRY = {
    **dict.fromkeys(re.findall(r"\w+", "AO AR AU BO BR BW CL FJ LS MG MU MW MZ NA NZ PE PY SZ UY ZA ZM ZW"), _SOUTH),
    **dict.fromkeys(re.findall(r"\w+", "BD IN KH LA LK MM NP PH PK TH VN"), _MONSOON),
}


@dataclass(frozen=True)
class Season:
    name: str
    first: int
    last: int

    @classmethod
    def parse(cls, name: str, text: str) -> "Season":
        """
        >>> str(Season.parse("winter", "nov-3"))
        'November to March'
        """
        months = [
            [at for at in range(1, 13) if word == str(at) or (len(word) > 2 and _NAMES[at].startswith(word))]
            for word in re.split(r"\s*(?:-|\.\.)\s*0?", str(text).strip().lower().removeprefix("0"))
        ]
        if len(months) > 2 or not all(months):
            raise InputError(f"--{name} {text!r} is not a span of months. Give one such as jun-sep or 12-2.")
        return cls(name, months[0][0], months[-1][0])

    @property
    def length(self) -> int:
        return (self.last - self.first) % 12 + 1

    def spans(self, months: pd.DatetimeIndex) -> Ints:
        """`[year, month]`: the places among consecutive `months` of each whole season."""
        firsts = np.flatnonzero(months.month == self.first)
        return firsts[firsts + self.length <= len(months), None] + np.arange(self.length)

    def label(self, start: pd.Timestamp) -> str:
        return f"{start.year}/{(start.year + 1) % 100:02}" if self.last < self.first else str(start.year)

    def __str__(self) -> str:
        return " to ".join(dict.fromkeys(calendar.month_name[month] for month in (self.first, self.last)))


def months_needed(seasons: Sequence[Season], ahead: pd.DatetimeIndex) -> int:
    """Enough to finish each season that begins in these months."""
    return max([len(ahead), *(int(np.flatnonzero(ahead.month == each.first)[-1]) + each.length for each in seasons)])


def seasons_of(case: Case) -> tuple[Season, Season, str]:
    """Summer, winter, and what showed them."""
    (summer, winter), why = _climate(case)
    return Season("summer", *summer), Season("winter", *winter), why


def _climate(case: Case) -> tuple[tuple[tuple[int, int], tuple[int, int]], str]:
    history = case.history
    region = history.country or (region_of(history.zone) if history.zone else None)
    if region and region[:2] in _BY_COUNTRY:
        return _BY_COUNTRY[region[:2]], f"as in {region[:2]}"
    if case.temperature is not None:
        normal = _by_month(case.temperature)
        kind = _SOUTH if normal[1] > normal[7] else _MONSOON if normal[5] > normal[8] else _NORTH
        return kind, "going by the temperatures"
    if region:
        return _NORTH, f"as in {region[:2]}"
    if (zone := history.times.tz) is not None:
        january, july = (pd.Timestamp(case.dates[-1].year - 1, month, 15, tz=zone).utcoffset() for month in (1, 7))
        if january is not None and july is not None and january != july:
            return (_SOUTH if january > july else _NORTH), "going by daylight saving"
    daily = case.days["mean"]
    if _by_month(daily - daily.rolling(365, 1, center=True).mean())[[4, 5]].mean() > 0:
        return _MONSOON, "since the load is high already in April and May"
    return _NORTH, "as in the north, since no place is known"


def _by_month(daily: "pd.Series[float]") -> "pd.Series[float]":
    return daily.groupby(pd.DatetimeIndex(daily.index).month).mean().reindex(range(1, 13)).ffill().bfill().fillna(0)
