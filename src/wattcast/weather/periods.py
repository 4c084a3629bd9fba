"""Runs of calendar days, counted from 1970."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from wattcast.data.history import Ints
from wattcast.data.step import parse_day
from wattcast.errors import InputError

Day = str | date


def day_of(given: Day, option: str) -> int:
    return (parse_day(given, option) - date(1970, 1, 1)).days


def dates_of(days: Ints) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(days.astype("datetime64[D]"))


def iso(day: int) -> str:
    return str(np.datetime64(int(day), "D"))


@dataclass(frozen=True)
class Period:
    """Both days count."""

    first: int
    last: int

    @classmethod
    def parse(cls, start: Day, end: Day) -> "Period":
        period = cls(day_of(start, "--start"), day_of(end, "--end"))
        if period.last < period.first:
            raise InputError(f"--end {end} is before --start {start}. A winter ends in the year after it starts.")
        return period

    @classmethod
    def of_months(cls, year: int, month: int, count: int = 1) -> "Period":
        """
        >>> str(Period.of_months(2023, 11, 5))
        '2023-11-01 to 2024-03-31'
        """
        edges = ((year - 1970) * 12 + month - 1 + np.array([0, count])).astype("datetime64[M]")
        first, after = edges.astype("datetime64[D]").astype(int).tolist()
        return cls(first, after - 1)

    def __len__(self) -> int:
        return max(self.last - self.first + 1, 0)

    def __str__(self) -> str:
        return f"{iso(self.first)} to {iso(self.last)}"

    @property
    def days(self) -> Ints:
        return np.arange(self.first, self.last + 1)

    @property
    def dates(self) -> pd.DatetimeIndex:
        return dates_of(self.days)

    def in_earlier_years(self, years_back: Ints) -> Ints:
        """`[year, day]`: the same dates, so the same number of days. The 28th stands in for a missing 29 February."""
        dates = self.days.astype("datetime64[D]")
        months = dates.astype("datetime64[M]")
        earlier = months - np.timedelta64(12, "M") * years_back[:, None]
        last_days = earlier + np.timedelta64(1, "M") - np.timedelta64(1, "D")
        return np.minimum(earlier + (dates - months), last_days).astype(int)
