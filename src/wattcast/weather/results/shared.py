"""What every result has: its station, what was assumed and repaired, and the charts that several draw."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd

from wattcast.data.history import History
from wattcast.report import charts
from wattcast.report.export import records
from wattcast.report.parts import Bullets, Chart, Line, Page, Part, Section
from wattcast.report.repairs import repaired, repairs_of
from wattcast.report.result import Result
from wattcast.report.wording import subject


@dataclass(frozen=True, repr=False, eq=False)
class StationResult(Result):
    history: History
    notes: list[str]
    rows: pd.DataFrame

    title: ClassVar[str]

    def to_dict(self) -> dict[str, Any]:
        return {
            "station": self.history.series,
            "unit": self.history.unit,
            **self._details(),
            "notes": self.notes,
            "repairs": records(repairs_of(self.history)),
        }

    def summary(self) -> list[Line]:
        return [*self._answer(), *self._basis()]

    def page(self) -> Page:
        station = self.history.series
        subtitle = subject(f"Station {station}" if station else self.history.target, self.history.source)
        basis = Section("What was assumed and repaired", self._basis())
        return Page(self.title, subtitle, [*self._answer(), *self._evidence(), basis])

    @abstractmethod
    def _details(self) -> dict[str, Any]: ...

    @abstractmethod
    def _answer(self) -> list[Line]:
        """What the terminal shows, and the page leads with."""

    @abstractmethod
    def _evidence(self) -> list[Part]: ...

    def _basis(self) -> list[Line]:
        return [Bullets("Assumed", self.notes), repaired([self.history])]


def plain(values: Mapping[Any, Any]) -> dict[str, Any]:
    """With None for NaN."""
    return records(pd.DataFrame([values]))[0]


def fan(title: str, days: pd.DataFrame) -> Chart:
    """Days that have an `actual` value, then days that have a `mean` and quantiles."""
    traces = []
    if "mean" in days:
        coming = days.dropna(subset="mean")
        traces += charts.band("98% range", coming["time"], coming["q01"], coming["q99"], 0.12)
        traces += charts.band("80% range", coming["time"], coming["q10"], coming["q90"], 0.25)
        traces.append(charts.line("Expected", coming["time"], coming["mean"]))
    if days["actual"].notna().any():
        traces.append(charts.line("Measured", days["time"], days["actual"], charts.INK, 1.2))
    return Chart(title, charts.figure(traces))
