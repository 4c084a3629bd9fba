"""A backtest of temperature models: daily forecasts, then indices."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from wattcast.report import charts
from wattcast.report.export import records
from wattcast.report.parts import Chart, Line, Part, Section, Table, Text, table_of
from wattcast.report.wording import counted, decimal, p_value, percent
from wattcast.weather.burn import BURN
from wattcast.weather.indices import Index
from wattcast.weather.results.shared import StationResult

_CLOSE_UP_DAYS = 120
_GLOSSARY = (
    "CRPS scores a whole distribution in index points, and lower is better. Skill is how far that is under burn "
    "analysis's, for the index and for a put's payoff. A p under 0.05 means that a difference is too consistent to "
    "be luck (Diebold-Mariano)."
)


@dataclass(frozen=True, repr=False, eq=False)
class BacktestResult(StationResult):
    """`indices` has a row for each period and model, and `index_scores` sums those up."""

    model: str
    scores: pd.DataFrame
    tests: pd.DataFrame
    by_lead: pd.DataFrame
    index: Index
    indices: pd.DataFrame
    index_scores: pd.DataFrame

    title = "Temperature backtest"

    def _details(self) -> dict[str, Any]:
        tables = ("scores", "tests", "by_lead", "index_scores", "indices")
        return {
            "model": self.model,
            "start": f"{self.rows['time'].min():%Y-%m-%d}",
            "end": f"{self.rows['time'].max():%Y-%m-%d}",
            "index": self.index.to_dict(),
            **{name: records(getattr(self, name)) for name in tables},
        }

    def _answer(self) -> list[Line]:
        horizon, times = int(self.by_lead["lead"].max()), self.rows["time"]
        ahead = "one day ahead" if horizon == 1 else f"up to {counted(horizon, 'day')} ahead"
        answer = (
            f"From {times.min():%Y-%m-%d} to {times.max():%Y-%m-%d}, {ahead}, the model {self.model!r} had an RMSE of "
            f"{decimal(self.scores['rmse'].iloc[0], 2)} °{self.history.unit}."
        )
        lines: list[Line] = [Text(answer, "answer"), self._daily_scores()]
        return lines + ([self._index_scores(), Text(_GLOSSARY, "aside")] if len(self.indices) else [])

    def _daily_scores(self) -> Table:
        own, tests = self.scores["rmse"].iloc[0], self.tests.set_index("rival")["p_value"]
        rows = [
            {
                "Model": row["model"],
                **{title: decimal(row[title.lower()], 3) for title in ("RMSE", "MAE", "Bias")},
                "In 80% range": percent(row["coverage"], 1),
                **(
                    {
                        f"RMSE cut by {self.model}": percent(100 * (1 - own / (row["rmse"] or float("nan"))), 1),
                        "p": p_value(tests[row["model"]]),
                    }
                    if row["model"] != self.model
                    else {}
                ),
            }
            for _, row in self.scores.iterrows()
        ]
        return table_of(f"Daily forecasts (°{self.history.unit})", rows)

    def _index_scores(self) -> Table:
        rows = [
            {
                "Model": row["model"],
                "Periods": counted(row["count"], row["contract"]),
                "CRPS": decimal(row["crps"], 2),
                "In 80% range": percent(row["coverage"], 1),
                **(
                    {
                        "Skill": percent(row["skill"], 1),
                        "p": p_value(row["p_value"]),
                        "Skill on a put": percent(row["put_skill"], 1),
                    }
                    if row["model"] != BURN
                    else {}
                ),
            }
            for _, row in self.index_scores.iterrows()
        ]
        return table_of(f"{self.index}, issued the year before", rows)

    def _evidence(self) -> list[Part]:
        unit, own = f"°{self.history.unit}", self.rows[self.rows["model"] == self.model]
        recent = own[own["time"] == own["issued"]].tail(_CLOSE_UP_DAYS)
        traces = [
            *charts.band("80% range", recent["time"], recent["q10"], recent["q90"], 0.2),
            charts.line("Forecast", recent["time"], recent["forecast"], width=1.6),
            charts.line("Measured", recent["time"], recent["actual"], charts.INK, 1.2),
        ]
        daily = [Chart(f"One day ahead, at the end of the test ({unit})", charts.figure(traces))]
        if self.by_lead["lead"].max() > 1:
            models = zip(self.by_lead.groupby("model", sort=False), (charts.BLUE, *charts.OTHERS), strict=False)
            lines = [charts.line(str(name), each["lead"], each["rmse"], colour) for (name, each), colour in models]
            daily.append(Chart(f"RMSE by days ahead ({unit})", charts.figure(lines, yaxis={"rangemode": "tozero"})))
        return [Section("Daily forecasts", daily), *self._indices()]

    def _indices(self) -> list[Part]:
        shown: list[Part] = []
        for contract, own in self.indices[self.indices["model"] == self.model].groupby("contract"):
            starts, mean = pd.to_datetime(own["start"]), own["mean"]
            traces = [
                *charts.band("80% range", starts, own["q10"] - mean, own["q90"] - mean, 0.2),
                charts.dots("Settled", starts, own["actual"] - mean, charts.INK, 6, 1),
            ]
            shown.append(Chart(f"Each {contract}'s index, less what was expected", charts.figure(traces)))
        return [Section("Indices", shown)] if shown else []
