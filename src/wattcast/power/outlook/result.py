"""What the outlook job returns."""

import math
from typing import Any

import pandas as pd

from wattcast.power.outlook import layout
from wattcast.power.outlook.series import SeriesOutlook
from wattcast.power.results import SeriesResults
from wattcast.report.export import records
from wattcast.report.parts import Line, Page


class OutlookResult(SeriesResults[SeriesOutlook]):
    @property
    def years(self) -> pd.DataFrame:
        return self._stacked("years")

    @property
    def peaks(self) -> pd.DataFrame:
        return self._stacked("peaks")

    @property
    def past(self) -> pd.DataFrame:
        return self._stacked("past")

    @property
    def tests(self) -> pd.DataFrame:
        return pd.DataFrame() if self.series[0].tests is None else self._stacked("tests")

    @property
    def scores(self) -> pd.DataFrame:
        return self._stacked("scores")

    @property
    def by_years_ahead(self) -> pd.DataFrame:
        return self._stacked("by_years_ahead")

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys([*super().notes, *(each for part in self.series for each in part.cautions)]))

    def summary(self) -> list[Line]:
        return self._summary(layout.summary(self.series))

    def page(self) -> Page:
        return self._page(layout.page(self.series))

    def _details(self) -> dict[str, Any]:
        first, units = self.series[0], {part.energy_unit for part in self.series}
        return {
            "model": first.model,
            "energy_unit": units.pop() if len(units) == 1 else None,
            "growth": first.growth if len(self.series) == 1 and math.isfinite(first.growth) else None,
            "outlook": records(self.rows),
            **self._records("years", "peaks", "past", "scores", "by_years_ahead"),
        }
