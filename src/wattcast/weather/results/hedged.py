"""A sized hedge."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from wattcast.data.history import History
from wattcast.report import charts
from wattcast.report.export import records
from wattcast.report.parts import Bullets, Chart, Line, Part, Section, Table, Text
from wattcast.report.repairs import repaired, repairs_of
from wattcast.report.wording import Amounts, counted, percent
from wattcast.weather.indices import Index
from wattcast.weather.results.shared import StationResult, plain

_DOUBT = "The size is within two standard errors of none, so that cut could be luck."


@dataclass(frozen=True, repr=False, eq=False)
class HedgeResult(StationResult):
    """`contracts` is how many futures to buy for each month; a negative number is to sell."""

    exposure: History
    index: Index
    months: list[int]
    tick: float
    contracts: float
    standard_error: float

    title = "Weather hedge"

    @property
    def unhedged_risk(self) -> float:
        """The root mean square of a month's miss of its budget, out of sample."""
        return float(np.sqrt((self.rows["unhedged"] ** 2).mean()))

    @property
    def basis_risk(self) -> float:
        """The same with the hedge."""
        return float(np.sqrt((self.rows["hedged"] ** 2).mean()))

    @property
    def variance_reduction(self) -> float:
        """As a share of the unhedged variance."""
        return 1 - (self.basis_risk / self.unhedged_risk) ** 2 if self.unhedged_risk else 0.0

    @property
    def _tested(self) -> pd.DataFrame:
        return self.rows.dropna(subset="hedged")

    def _details(self) -> dict[str, Any]:
        names = ("contracts", "standard_error", "variance_reduction", "unhedged_risk", "basis_risk", "tick")
        return {
            **plain({name: getattr(self, name) for name in names}),
            "exposure_per_point": -self.contracts * self.tick,
            **self.index.to_dict(),
            "months": self.months,
            "months_tested": len(self._tested),
            "exposure_repairs": records(repairs_of(self.exposure)),
        }

    def _answer(self) -> list[Line]:
        size, tested = Amounts.like(np.array([self.contracts])), self._tested
        money, cut = Amounts.like(tested["unhedged"].to_numpy()), 100 * self.variance_reduction
        trade = f"{'sell' if self.contracts < 0 else 'buy'} {size(abs(self.contracts))} futures on {self.index}"
        lead = "For each month," if cut > 0 else "This index did not hedge the exposure. The best fit is to"
        effect = (
            f"Sized on earlier months alone, the hedge {'cut' if cut >= 0 else 'raised'} the variance by "
            f"{percent(abs(cut))} in {counted(len(tested), 'month')} from {tested['time'].iloc[0]:%Y-%m} to "
            f"{tested['time'].iloc[-1]:%Y-%m}."
        )
        worst = tested[["unhedged", "hedged"]].min()
        risks = {
            "Position": ["Unhedged", "Hedged (basis risk)"],
            "Typical miss": money.each([self.unhedged_risk, self.basis_risk]),
            "Worst month": money.each(worst),
        }
        return [
            Text(f"{lead} {trade} (standard error {size(self.standard_error)}).", "answer"),
            Text(effect),
            *[Text(_DOUBT, "caution")] * (cut > 0 and abs(self.contracts) < 2 * self.standard_error),
            Table("A month against its budget, out of sample", risks),
        ]

    def _basis(self) -> list[Line]:
        both = [replace(self.history, series="station"), replace(self.exposure, series="exposure")]
        return [Bullets("Assumed", self.notes), repaired(both)]

    def _evidence(self) -> list[Part]:
        tested = self._tested
        moves, months = tested["index"] - tested["strike"], tested["time"].dt.strftime("%Y-%m")
        ends = np.array([moves.min(), moves.max()])
        against = [
            charts.dots("Months", moves, tested["unhedged"], charts.INK, 7, 0.7),
            charts.line("What the hedge offsets", ends, -self.contracts * self.tick * ends),
        ]
        by_month = [
            charts.bars("Unhedged", months, tested["unhedged"], charts.GREY),
            charts.bars("Hedged", months, tested["hedged"]),
        ]
        shown = [
            Chart("Each month against its budget", charts.figure(by_month, xaxis={"type": "category", "nticks": 12})),
            Chart("The same, against the index less its strike", charts.figure(against, hovermode="closest")),
        ]
        return [Section("Out of sample", shown)]
