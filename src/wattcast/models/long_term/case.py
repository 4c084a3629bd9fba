"""What is known when an outlook is made, and what a model gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from wattcast.data.grid import Grid
from wattcast.data.history import Floats, History, Ints
from wattcast.data.smoothing import mean_of_present
from wattcast.data.step import DAY
from wattcast.errors import InputError
from wattcast.models.compute import Compute
from wattcast.models.long_term.temperatures import combined

PATHS = 1000

_ONE_DAY = pd.Timedelta(days=1)
_LONGEST_YEARS = 25
_LEAST_OF_A_DAY, _LEAST_OF_A_MONTH = 0.75, 0.8


@dataclass(frozen=True)
class Case:
    """`station` is daily temperature from a file of its own, and `drivers` has a column for each, by year.

    With `totals`, rows are months and each holds a sum over its days.
    """

    history: History
    station: "pd.Series[float] | None" = None
    drivers: pd.DataFrame | None = None
    totals: bool = False

    def until(self, day: pd.Timestamp | None) -> "Case":
        """Only the rows that had ended by the end of this day; without one, all. Some must be usable."""
        history, starts = self.history, self.history.times.tz_localize(None)
        day = day or (starts[-1] + history.step.offset).normalize()
        stop = day + _ONE_DAY
        count = int((starts < stop if history.step.sub_daily else starts + history.step.offset <= stop).sum())
        if not np.isfinite(history.readings[:count]).any():
            raise InputError(
                f"{history.source} has no usable reading of {history.target!r} up to {day:%Y-%m-%d}; its rows begin "
                f"on {starts[0]:%Y-%m-%d}. Check --until and --target."
            )
        return replace(self, history=history.first(count))

    @cached_property
    def dates(self) -> pd.DatetimeIndex:
        """The days that are learned from: from the first with any load to the last one that has ended."""
        history = self.history
        read = np.isfinite(history.actual)
        wall, started = history.times[read].tz_localize(None), int(np.argmax(history.actual[read] != 0))
        last = (wall[-1] + history.step.offset).normalize() - _ONE_DAY
        first = max(wall[started].normalize(), pd.Timestamp(last.year - _LONGEST_YEARS + 1, 1, 1))
        return pd.date_range(first, max(first, last))

    def ahead(self, months: int) -> pd.DatetimeIndex:
        """The first days of the months after the history."""
        return pd.date_range(self.dates[-1] + _ONE_DAY, periods=months, freq="MS")

    @property
    def row_days(self) -> int:
        return 31 if self.history.step.months else max(1, self.history.step.seconds // DAY)

    @cached_property
    def rows(self) -> Ints:
        """For each date, its place among the grid's days or longer rows."""
        return self._grid.calendar.dates.searchsorted(self.dates, "right") - 1

    @cached_property
    def days(self) -> pd.DataFrame:
        """`mean` and `peak` by date. A day's few missing hours are filled, since leaving them out would bias it."""
        grid = self._grid
        readings, filled = (each.reshape(-1, grid.slots) for each in (grid.readings, grid.filled))
        whole = np.where(np.isfinite(readings).mean(axis=1, keepdims=True) >= _LEAST_OF_A_DAY, filled, np.nan)
        days = pd.DataFrame({"mean": whole.mean(axis=1)[self.rows], "peak": whole.max(axis=1)[self.rows]}, self.dates)
        return days.div(self.lengths(self.dates), axis=0)

    def lengths(self, dates: pd.DatetimeIndex) -> Floats:
        """What turns a value for one day into one in the target's unit."""
        return dates.days_in_month.to_numpy(float) if self.totals else np.ones(len(dates))

    @cached_property
    def months(self) -> pd.DataFrame:
        """`mean` and `peak` of the readings themselves; NaN for a month with too few to stand for it."""
        readings = self._grid.readings.reshape(-1, self._grid.slots)[self.rows]
        parts = {"sum": np.nansum(readings, axis=1), "count": np.isfinite(readings).sum(axis=1)}
        by_month = pd.DataFrame({**parts, "peak": np.fmax.reduce(readings, axis=1)}, self.dates).resample("MS")
        sums = by_month.sum()
        enough = sums["count"] >= _LEAST_OF_A_MONTH * self._grid.slots * pd.DatetimeIndex(sums.index).days_in_month
        return pd.DataFrame({"mean": sums["sum"] / sums["count"], "peak": by_month["peak"].max()}).where(enough)

    @cached_property
    def temperature(self) -> "pd.Series[float] | None":
        """Daily, and never later than the load. The file's own sets the scale, and the station fills in the rest."""
        station = None if self.station is None else self.station[: self.dates[-1]]
        grid, own = self._grid, []
        for column in self.history.inputs:
            if column.kind == "temperature":
                slots = grid.place(column.values).reshape(-1, grid.slots)
                enough = np.isfinite(slots).mean(axis=1) >= _LEAST_OF_A_DAY * np.isfinite(slots).mean(axis=1).max()
                daily = pd.Series(np.where(enough, mean_of_present(slots, 1), np.nan)[self.rows], self.dates)
                own.append(daily.rolling(self.row_days, center=True, min_periods=1).mean())
        return combined([] if station is not None and self.row_days > 1 else own, station)

    @cached_property
    def _grid(self) -> Grid:
        return Grid(self.history)


@dataclass(frozen=True)
class Paths:
    """Possible futures, `[path, month]`, in the target's unit."""

    mean: Floats
    peak: Floats


@dataclass(frozen=True)
class Projection:
    """`paths` hold every uncertainty. `at_expected_growth` varies only as one year differs from the next.

    `weather_years` counts the years behind each month of the year, January first. `normalised` is the history's
    monthly mean in normal weather. `growth` is in percent a year, over the outlook.
    """

    paths: Paths
    at_expected_growth: Paths | None = None
    weather_years: Ints = field(default_factory=lambda: np.zeros(12, int))
    scenarios: dict[float, "Projection"] = field(default_factory=dict)
    normalised: "pd.Series[float] | None" = None
    left_out: tuple[pd.Timestamp, ...] = ()
    growth: float = np.nan
    notes: tuple[str, ...] = ()


# From what is known, for so many months.
Projector: TypeAlias = Callable[[Case, int, Compute], Projection]


def too_short(case: Case, model: str, found: int, needed: int) -> InputError:
    return InputError(
        f"{case.history.source} has {found} usable months up to {case.dates[-1]:%Y-%m-%d}, and {model} needs {needed} "
        "that cover the seasons. Give a longer history."
    )
