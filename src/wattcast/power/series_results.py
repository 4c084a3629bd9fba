"""What the jobs find for one series."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import pandas as pd

from wattcast.data.history import History
from wattcast.power.hierarchy.leeway import BacktestLeeway, ForecastLeeway
from wattcast.report.repairs import repairs_of


@dataclass(frozen=True)
class SeriesResult:
    history: History
    rows: pd.DataFrame
    notes: list[str]

    @property
    def times(self) -> "pd.Series[pd.Timestamp]":
        return self.rows["time"]

    @property
    def repairs(self) -> pd.DataFrame:
        return repairs_of(self.history)

    def noting(self, notes: list[str]) -> Self:
        return replace(self, notes=[*self.notes, *notes])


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

    @cached_property
    def drivers(self) -> pd.DataFrame:
        """Worked out when first asked for, since that takes longer than a saved model's forecast."""
        return self.explain()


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
