"""Adaptive regression: one for each slot of the day, relearned with every outcome."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wattcast.data.history import RENEWABLES
from wattcast.data.origins import Origins
from wattcast.models.compute import Compute
from wattcast.models.contract import Fitted, Forecast
from wattcast.models.output_terms import output_terms
from wattcast.models.panel import Panel
from wattcast.models.price_terms import price_terms
from wattcast.models.regressions import Design, Regressions
from wattcast.models.scales import Scales
from wattcast.models.terms import add_sun_and_growth, lagged_terms, structural_terms

_MOST_DAYS = 3650


def terms(panel: Panel, lags: bool) -> Design:
    """The columns that suit the kind of series."""
    if panel.origins.kind in RENEWABLES:
        return output_terms(panel, lags)
    if not lags:
        return structural_terms(panel)
    return price_terms(panel) if panel.origins.kind == "price" else lagged_terms(panel)


@dataclass(frozen=True)
class Adaptive:
    """With `lags`, it looks at recent load; without, at the calendar and weather alone.

    It learns from up to ten years, and records its forecasts for the last `recorded_days` of them.
    """

    lags: bool = True
    keep: float = 0.9995
    recorded_days: int = 400
    needs = 14

    @property
    def name(self) -> str:
        return "regression on recent load" if self.lags else "regression on calendar and weather"

    def fit(self, origins: Origins, compute: Compute) -> "FittedAdaptive":
        regressions = Regressions.starting(origins[-_MOST_DAYS * origins.per_cycle :], self.keep)
        blank = FittedAdaptive(Forecast.blank(origins), Scales.learn(origins), self.lags, regressions, True)
        return blank.advance([origins[-self.recorded_days * origins.per_cycle :]])[0]


@dataclass(frozen=True)
class FittedAdaptive(Fitted):
    """Model files of format 1 were trained without the terms for sun and growth."""

    scales: Scales
    lags: bool
    regressions: Regressions
    sun_and_growth: bool = False

    def advance(self, views: Sequence[Origins]) -> tuple["FittedAdaptive", list[Forecast]]:
        regressions, values, leverages = self.regressions.advance(views, self._design)
        to_unit = Panel(views[0], self.scales).to_unit
        forecasts = [
            replace(Forecast.of(views[0], to_unit(value)), doubt=leverage)
            for value, leverage in zip(values, leverages, strict=True)
        ]
        return replace(self, record=self.record.then(forecasts[0]), regressions=regressions), forecasts

    def _design(self, origins: Origins) -> Design:
        panel = Panel(origins, self.scales)
        design = terms(panel, self.lags)
        if self.sun_and_growth and origins.kind not in ("price", *RENEWABLES):
            add_sun_and_growth(design, panel, self.lags)
        return design
