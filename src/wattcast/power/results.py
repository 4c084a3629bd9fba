"""What the forecast and backtest jobs return."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

import pandas as pd

from wattcast.data.history import History


@dataclass(frozen=True)
class SeriesResult:
    history: History
    rows: pd.DataFrame
    notes: list[str]


@dataclass(frozen=True)
class SeriesForecast(SeriesResult):
    """`peaks` and `peak_hours` are empty for daily and longer rows, and `what_if` without a shift.

    `drivers` has, for each time, `ordinary` and the parts that add up from it to `forecast`.
    `beyond_history` lists the days hotter or colder than any in the history.
    """

    model: str
    peaks: pd.DataFrame
    peak_hours: pd.DataFrame
    drivers: pd.DataFrame
    beyond_history: list[pd.Timestamp]
    shifts: dict[str, float]
    what_if: pd.DataFrame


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


Part = TypeVar("Part", bound=SeriesResult)


@dataclass(frozen=True)
class Result(Generic[Part]):
    """One part for each series. Its tables are the parts' own, led by a `series` column where series have names."""

    series: Sequence[Part]

    def _stacked(self, table: str) -> pd.DataFrame:
        tables = [getattr(part, table).copy() for part in self.series]
        for part, each in zip(self.series, tables, strict=True):
            if part.history.series is not None:
                each.insert(0, "series", part.history.series)
        return pd.concat(tables, ignore_index=True)

    @property
    def rows(self) -> pd.DataFrame:
        return self._stacked("rows")

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for part in self.series for note in part.notes))


class ForecastResult(Result[SeriesForecast]):
    @property
    def peaks(self) -> pd.DataFrame:
        return self._stacked("peaks")

    @property
    def peak_hours(self) -> pd.DataFrame:
        return self._stacked("peak_hours")

    @property
    def drivers(self) -> pd.DataFrame:
        return self._stacked("drivers")

    @property
    def what_if(self) -> pd.DataFrame:
        return self._stacked("what_if")


class BacktestResult(Result[SeriesBacktest]):
    @property
    def scores(self) -> pd.DataFrame:
        return self._stacked("scores")

    @property
    def tests(self) -> pd.DataFrame:
        return self._stacked("tests")

    @property
    def days(self) -> pd.DataFrame:
        return self._stacked("days")

    def by(self, group: Literal["lead", "hour", "month", "day_type"]) -> pd.DataFrame:
        return self._stacked(f"by_{group}")
