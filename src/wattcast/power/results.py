"""What the jobs return: tables over all series, and the ways to show and save them."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import pandas as pd

from wattcast.data.failures import Failure
from wattcast.power.fleet.attention import ranked
from wattcast.power.fleet.recipe import LARGE
from wattcast.power.hierarchy.outcome import Reconciliation
from wattcast.power.layouts import backtest, fleet, forecast, inspection, study, training
from wattcast.power.layouts.shared import featured
from wattcast.power.series_results import SeriesBacktest, SeriesForecast, SeriesResult, SeriesStudy
from wattcast.report.export import records
from wattcast.report.parts import Line, Page, Text
from wattcast.report.result import Result
from wattcast.store.model_file import FORMAT
from wattcast.store.saved_model import SavedModel

Part = TypeVar("Part", bound=SeriesResult)


@dataclass(frozen=True, repr=False, eq=False)
class SeriesResults(Result, Generic[Part]):
    """One part for each series. Its tables are the parts' own, led by a `series` column where series have names."""

    series: Sequence[Part]
    failures: Sequence[Failure] = field(default=(), kw_only=True)
    reconciliation: Reconciliation | None = field(default=None, kw_only=True)

    @cached_property
    def attention(self) -> pd.DataFrame:
        """The series that failed or that someone should look at, worst first."""
        return ranked(self.series, self.failures)

    @property
    def rows(self) -> pd.DataFrame:
        return self._stacked("rows")

    @property
    def repairs(self) -> pd.DataFrame:
        return self._stacked("repairs")

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for part in self.series for note in part.notes))

    def to_dict(self) -> dict[str, Any]:
        history, times = self.series[0].history, [part.times for part in self.series]
        return {
            "rows": sum(len(part.rows) for part in self.series),
            "start": min(each.min() for each in times).isoformat(),
            "end": max(each.max() for each in times).isoformat(),
            "step": str(history.step),
            "step_seconds": history.step.mean_seconds,
            "target": ",".join(dict.fromkeys(part.history.target for part in self.series)),
            "unit": history.unit if all(part.history.unit == history.unit for part in self.series) else None,
            "kind": ",".join(dict.fromkeys(part.history.kind for part in self.series)),
            "series": len(self.series),
            **self._details(),
            "failures": [vars(failure) for failure in self.failures],
            "attention": records(self.attention),
            **({"reconciliation": self.reconciliation.to_dict()} if self.reconciliation else {}),
            "notes": self.notes,
            "repairs": records(self.repairs),
        }

    @abstractmethod
    def _details(self) -> dict[str, Any]: ...

    def _summary(self, lines: list[Line]) -> list[Line]:
        return fleet.summary([lines[0], *self._on_hierarchy(), *lines[1:]], self.attention, len(self.series))

    def _page(self, page: Page) -> Page:
        page = replace(page, parts=[*page.parts[:1], *self._on_hierarchy(), *page.parts[1:]])
        return fleet.page(page, self.attention, len(self.series))

    def _on_hierarchy(self) -> list[Text]:
        return self.reconciliation.lines if self.reconciliation else []

    def _stacked(self, table: str) -> pd.DataFrame:
        tables: list[pd.DataFrame] = [getattr(part, table) for part in self.series]
        # An empty table has no types, and would cost the others theirs.
        stacked = pd.concat([each for each in tables if len(each)] or tables[:1], ignore_index=True)
        if self.series[0].history.series is not None:
            names = pd.Index([part.history.series for part in self.series])
            stacked.insert(0, "series", names.repeat([len(each) for each in tables]))
        return stacked

    def _records(self, *tables: str) -> dict[str, Any]:
        return {table: records(self._stacked(table)) for table in tables}


class InspectResult(SeriesResults[SeriesResult]):
    def summary(self) -> list[Line]:
        return self._summary(inspection.summary(self.series))

    def page(self) -> Page:
        return self._page(inspection.page(self.series))

    def _details(self) -> dict[str, Any]:
        inputs = {column.name: column for part in self.series for column in part.history.inputs}
        return {
            "readings": sum(int(part.rows["actual"].count()) for part in self.series),
            "inputs": [{"name": each.name, "kind": each.kind, "ahead": each.ahead} for each in inputs.values()],
        }


class BacktestResult(SeriesResults[SeriesBacktest]):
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

    def summary(self) -> list[Line]:
        return self._summary(backtest.summary(self.series))

    def page(self) -> Page:
        return self._page(backtest.page(self.series))

    def _details(self) -> dict[str, Any]:
        weather = {part.weather for part in self.series} - {"none"} or {"none"}
        return {
            "model": self.series[0].model,
            "weather": weather.pop() if len(weather) == 1 else "mixed",
            **self._records("scores", "tests", "by_lead", "by_hour", "by_month", "by_day_type", "days"),
        }


class ForecastResult(SeriesResults[SeriesForecast]):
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

    @property
    def degraded(self) -> list[str]:
        """What the forecast had to do without; empty for a full one."""
        return _by_series(self.series, lambda part: part.degraded)

    @property
    def track_record(self) -> BacktestResult | None:
        """The backtest that a report shows."""
        found = [part.track_record for part in self.series if part.track_record]
        return BacktestResult(found) if found else None

    def summary(self) -> list[Line]:
        return self._summary(forecast.summary(self.series))

    def page(self) -> Page:
        return self._page(forecast.page(self.series))

    def _details(self) -> dict[str, Any]:
        record = self.track_record
        # Drivers take as long as a large fleet's forecasts, so its JSON has them only where its report does.
        explained = self.series if len(self.series) < LARGE else [self.series[at] for at in featured(self.series)]
        return {
            "model": self.series[0].model,
            "forecast": records(self.rows),
            "degraded": bool(self.degraded),
            "degraded_because": self.degraded,
            **self._records("peaks", "peak_hours", "what_if"),
            "drivers": records(ForecastResult(explained).drivers),
            "shifts": {name: amount for part in self.series for name, amount in part.shifts.items()},
            "beyond_history": sorted({f"{day:%Y-%m-%d}" for part in self.series for day in part.beyond_history}),
            "track_record": record.to_dict() if record else None,
        }


class StudyResult(SeriesResults[SeriesStudy]):
    @property
    def verdict(self) -> list[str]:
        return _by_series(self.series, study.verdict)

    @property
    def comparisons(self) -> pd.DataFrame:
        return self._stacked("comparisons")

    @property
    def each_input(self) -> pd.DataFrame:
        return self._stacked("each_input")

    @property
    def curves(self) -> pd.DataFrame:
        return self._stacked("curves")

    @property
    def predictions(self) -> pd.DataFrame:
        return self._stacked("predictions")

    def summary(self) -> list[Line]:
        return study.summary(self.series)

    def page(self) -> Page:
        return study.page(self.series)

    def _details(self) -> dict[str, Any]:
        return {"verdict": self.verdict, "scores": records(self.rows), **self._records("comparisons", "each_input")}


@dataclass(frozen=True, repr=False, eq=False)
class TrainResult(SeriesResults[SeriesResult]):
    """`model` can be given to `forecast` as `from_`. `carried_over` are failed series, kept from the older file."""

    model: SavedModel
    path: Path | None
    carried_over: Sequence[str] = ()

    def summary(self) -> list[Line]:
        return self._summary(training.summary(self.series, self.path, self.carried_over))

    def page(self) -> Page:
        return self._page(training.page(self.series, self.path, self.carried_over))

    def _details(self) -> dict[str, Any]:
        return {
            "model": self.model.model,
            "file": self.path and str(self.path),
            "format": FORMAT,
            "trained": records(self.rows),
            "carried_over": list(self.carried_over),
        }


def _by_series(parts: Sequence[Part], sentences: Callable[[Part], Iterable[str]]) -> list[str]:
    return [
        f"{part.history.series}: {each}" if part.history.series else each for part in parts for each in sentences(part)
    ]
