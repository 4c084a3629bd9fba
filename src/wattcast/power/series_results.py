"""What the jobs find for one series."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Literal, Self

import numpy as np
import pandas as pd

from wattcast.data.history import History
from wattcast.data.origins import Schedule
from wattcast.power.fleet.meter import Meter
from wattcast.power.fleet.shelf import Shelf
from wattcast.power.hierarchy.leeway import BacktestLeeway, ForecastLeeway
from wattcast.report.repairs import repairs_of


@dataclass(frozen=True)
class _SetAside:
    meter: Meter
    history: Callable[[], History]


@dataclass(frozen=True)
class SeriesResult:
    """Once it is `abridged`, its history has its names, inputs and repairs, but no values: `in_full` has those."""

    history: History
    rows: pd.DataFrame
    notes: list[str]
    set_aside: _SetAside | None = field(default=None, kw_only=True)

    @property
    def meter(self) -> Meter:
        return self.set_aside.meter if self.set_aside else Meter.of(self.history)

    @property
    def times(self) -> "pd.Series[pd.Timestamp]":
        return self.rows["time"]

    @property
    def repairs(self) -> pd.DataFrame:
        return repairs_of(self.history)

    def noting(self, notes: list[str]) -> Self:
        return replace(self, notes=[*self.notes, *notes])

    def abridged(self, shelf: Shelf) -> Self:
        return self._without_values(shelf.keep(self.history))

    def in_full(self) -> Self:
        return replace(self, history=self.set_aside.history(), set_aside=None) if self.set_aside else self

    def _without_values(self, fetch: Callable[[], History]) -> Self:
        history, none = self.history, np.empty(0)
        inputs = tuple(replace(each, values=none, runs=None) for each in history.inputs)
        times = history.times[:0].copy(deep=True)
        bare = replace(history, times=times, actual=none, readings=none, inputs=inputs, benchmark=None, notes=())
        return replace(self, history=bare, set_aside=_SetAside(self.meter, fetch))


@dataclass(frozen=True)
class SeriesBacktest(SeriesResult):
    """`rows` hold the models asked for. Scores add the baselines; `tests` and `days` are about the first model."""

    model: str
    scores: pd.DataFrame
    tests: pd.DataFrame
    by_lead: pd.DataFrame
    by_hour: pd.DataFrame
    by_month: pd.DataFrame
    by_day_type: pd.DataFrame
    days: pd.DataFrame
    weather: Literal["none", "observed", "forecast", "mixed"]
    leeway: "BacktestLeeway[SeriesBacktest] | None" = None


@dataclass(frozen=True)
class SeriesForecast(SeriesResult):
    """`peaks` and `peak_hours` are empty for daily and longer rows, and `what_if` without a shift.

    `drivers` has, for each time, `ordinary` and the parts that add up from it to `forecast`.
    `beyond_history` lists the days hotter or colder than any in the history.
    `degraded` says what the forecast had to do without.
    For a report, `track_record` is a backtest under the same conditions, or else `why_no_track_record` says why not.
    """

    model: str
    peaks: pd.DataFrame
    peak_hours: pd.DataFrame
    explain: Callable[[], pd.DataFrame]
    beyond_history: list[pd.Timestamp]
    shifts: dict[str, float]
    what_if: pd.DataFrame
    degraded: list[str]
    track_record: SeriesBacktest | None = None
    why_no_track_record: str | None = None
    leeway: ForecastLeeway | None = None
    schedule: Schedule | None = None

    @cached_property
    def drivers(self) -> pd.DataFrame:
        """Worked out when first asked for, since that takes longer than a saved model's forecast."""
        return self.explain()

    def abridged(self, shelf: Shelf) -> Self:
        # `explain` holds the history too, so together they take no more room than it alone.
        both = shelf.keep((self.history, self.explain))
        leeway = self.leeway and replace(self.leeway, paths=shelf.keep(self.leeway.all_paths))
        return replace(self._without_values(partial(_history, both)), explain=partial(_drivers, both), leeway=leeway)


_Both = Callable[[], tuple[History, Callable[[], pd.DataFrame]]]


def _history(both: _Both) -> History:
    return both()[0]


def _drivers(both: _Both) -> pd.DataFrame:
    return both()[1]()


@dataclass(frozen=True)
class SeriesStudy(SeriesResult):
    """`best` is the row of the first model's best cell. `curves` and `predictions` are its best of each input set."""

    best: int
    comparisons: pd.DataFrame
    each_input: pd.DataFrame
    curves: pd.DataFrame
    predictions: pd.DataFrame

    @property
    def times(self) -> "pd.Series[pd.Timestamp]":
        return self.predictions["time"]
