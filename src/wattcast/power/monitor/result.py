"""What the monitor job returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from wattcast.power.monitor import layout
from wattcast.power.monitor.judging import SeriesWatch, Status
from wattcast.power.monitor.present import Present
from wattcast.power.results import SeriesResults
from wattcast.report.export import records
from wattcast.report.parts import Line, Page


@dataclass(frozen=True, repr=False, eq=False)
class MonitorResult(SeriesResults[SeriesWatch]):
    present: Present
    unchecked: list[str]

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Every forecast that counts, with `actual`. They are read from the log when first asked for."""
        tables = [part.record.all_rows() for part in self.series]
        for part, table in zip(self.series, tables, strict=True):
            if part.history.series is not None:
                table.insert(0, "series", part.history.series)
        return pd.concat(tables, ignore_index=True)

    @property
    def alerts(self) -> list[str]:
        return layout.alerts(self.series)

    @property
    def status(self) -> Status:
        found = {part.status for part in self.series}
        return "alert" if "alert" in found else "ok" if "ok" in found else "too_little"

    @property
    def verdict(self) -> str:
        return layout.verdict(self.series)

    @property
    def scores(self) -> pd.DataFrame:
        return self._stacked("scores")

    @property
    def days(self) -> pd.DataFrame:
        return self._stacked("days")

    @property
    def notes(self) -> list[str]:
        return [*self.unchecked, *super().notes]

    def summary(self) -> list[Line]:
        return layout.summary(self.series, self.present, self.unchecked)

    def page(self) -> Page:
        return layout.page(self.series, self.present, self.unchecked)

    def _details(self) -> dict[str, Any]:
        checks = [
            {
                "series": part.history.series,
                "status": part.status,
                "alerts": list(part.alerts),
                "forecasts": len(part.record.forecasts),
                "days_scored": len(part.days),
            }
            for part in self.series
        ]
        return {
            "rows": sum(int(part.record.forecasts["points"].sum()) for part in self.series),
            "status": self.status,
            "verdict": self.verdict,
            "alerts": self.alerts,
            "as_of": self.present.now.isoformat(),
            "allowance": str(self.present.allowance),
            "checks": checks,
            "scores": records(self.scores),
        }
