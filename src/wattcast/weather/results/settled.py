"""A settled index."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from wattcast.report import charts
from wattcast.report.export import records
from wattcast.report.parts import Chart, Line, Part, Section, Text
from wattcast.report.wording import counted, decimal
from wattcast.weather.burn import BURN_YEARS
from wattcast.weather.indices import Index
from wattcast.weather.periods import Period, iso
from wattcast.weather.results.shared import StationResult


@dataclass(frozen=True, repr=False, eq=False)
class IndexResult(StationResult):
    index: Index
    period: Period
    value: float
    past_years: pd.DataFrame

    title = "Weather index"

    def _details(self) -> dict[str, Any]:
        return {
            "value": self.value,
            **self.index.to_dict(),
            "start": iso(self.period.first),
            "end": iso(self.period.last),
            "days": len(self.period),
            "filled": list(self.rows.loc[self.rows["filled"], "time"].dt.strftime("%Y-%m-%d")),
            "past_years": records(self.past_years),
        }

    def _answer(self) -> list[Line]:
        days = counted(len(self.period), "day")
        lines: list[Line] = [Text(f"{self.index} from {self.period}, {days}: {decimal(self.value, 2)}.", "answer")]
        if filled := int(self.rows["filled"].sum()):
            lines.append(Text(f"That includes {counted(filled, 'filled day')}, listed below.", "caution"))
        if len(past := self.past_years["index"].tail(BURN_YEARS)) > 1:
            mean, low, high = (decimal(each, 1) for each in (past.mean(), past.min(), past.max()))
            lines.append(Text(f"The same dates averaged {mean} in {len(past)} earlier years, from {low} to {high}."))
        return lines

    def _evidence(self) -> list[Part]:
        times = self.rows["time"]
        daily = [charts.line("Mean", times, self.rows["temperature"], charts.INK, 1.2)]
        if self.index.kind != "cat":
            daily.append(charts.line("Base", times, [self.index.base] * len(times), charts.ORANGE, 1.2, "dash"))
        running = [charts.line("Index", times, self.rows["cumulative"])]
        years = [
            charts.bars("Earlier years", self.past_years["year"], self.past_years["index"], charts.GREY),
            charts.bars("This period", [times[0].year], [self.value]),
        ]
        shown = [
            Chart(f"Each day's temperature (°{self.index.unit})", charts.figure(daily), half=True),
            Chart("The index, day by day", charts.figure(running), half=True),
        ]
        if len(self.past_years):
            shown.append(Chart("The same dates, by the year they start in", charts.figure(years, barmode="overlay")))
        return [Section("Day by day, and year by year", shown)]
