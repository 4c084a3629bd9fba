"""A fitted temperature model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from wattcast.evaluation.residuals import LAGS, autocorrelations
from wattcast.report import charts
from wattcast.report.export import records
from wattcast.report.parts import Chart, Line, Part, Section, Table, Text, table_of
from wattcast.report.wording import decimal, p_value, percent
from wattcast.weather.results.shared import StationResult, fan, plain

_RECENT_DAYS = 1096
_TESTS = {
    "p_uncorrelated": f"No memory left over {LAGS} days (Ljung-Box)",
    "p_steady": "Volatility does not cluster (Ljung-Box on squares)",
    "p_normal": "Normal tails (Jarque-Bera)",
}


@dataclass(frozen=True, repr=False, eq=False)
class FitResult(StationResult):
    """`outlook` is the year after the last reading."""

    model: str
    statistics: dict[str, float]
    harmonics: pd.DataFrame
    parameters: pd.DataFrame
    diagnostics: dict[str, float]
    outlook: pd.DataFrame

    title = "Temperature model"

    def _details(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "start": f"{self.rows['time'].iloc[0]:%Y-%m-%d}",
            "end": f"{self.rows['time'].iloc[-1]:%Y-%m-%d}",
            "readings": int(self.rows["actual"].count()),
            "statistics": plain(self.statistics),
            "harmonics": records(self.harmonics),
            "parameters": {row.pop("name"): row for row in records(self.parameters)},
            "diagnostics": plain(self.diagnostics),
        }

    def _answer(self) -> list[Line]:
        unit, found, times = f"°{self.history.unit}", self.diagnostics, self.rows["time"]
        answer = (
            f"The model {self.model!r}, fitted to {self.rows['actual'].count():,} days from {times.iloc[0]:%Y-%m-%d} "
            f"to {times.iloc[-1]:%Y-%m-%d}, has a one-day RMSE of {decimal(found['rmse'], 2)} {unit} and an MAE of "
            f"{decimal(found['mae'], 2)} {unit}."
        )
        statistics = {name.capitalize(): decimal(value, 2) for name, value in self.statistics.items()}
        parameters = [
            {
                "Name": row["name"],
                "Meaning": row["meaning"],
                "Value": decimal(row["value"], 4),
                "Standard error": decimal(row["standard_error"], 4),
            }
            for _, row in self.parameters.iterrows()
        ]
        return [
            Text(answer, "answer"),
            Text(f"The normal for the date explains {percent(100 * found['seasonal_r2'], 1)} of the variance."),
            table_of(f"Daily mean temperature ({unit})", [statistics]),
            table_of(f"Parameters ({unit})", parameters, ["Meaning"]),
            self._harmonics(),
            Table(
                f"Standardised residuals: skewness {decimal(found['skewness'], 2)}, excess kurtosis "
                f"{decimal(found['kurtosis'], 2)}, autocorrelation {decimal(found['autocorrelation'], 3)}",
                {"Hypothesis": list(_TESTS.values()), "p": [p_value(found[name]) for name in _TESTS]},
            ),
        ]

    def _harmonics(self) -> Table:
        kept = self.harmonics[self.harmonics["kept"]]
        titles = {"cosine": "Cosine", "sine": "Sine", "amplitude": "Amplitude", "standard_error": "Standard error"}
        return Table(
            "Harmonics, shrunk by their evidence" if self.model == "auto" else "Significant harmonics",
            {
                "Cycles a year": list(map(str, kept["harmonic"])),
                **{title: [decimal(each, 3) for each in kept[name]] for name, title in titles.items()},
                "p": list(map(p_value, kept["p_value"])),
            },
        )

    def _evidence(self) -> list[Part]:
        unit, rows, recent = f"°{self.history.unit}", self.rows, self.rows.tail(_RECENT_DAYS)
        seasonal = [
            charts.line("Measured", recent["time"], recent["actual"], charts.GREY, 1),
            charts.line("Normal", recent["time"], recent["normal"]),
        ]
        by_year = (rows["actual"] - rows["normal"]).groupby(rows["time"].dt.year)
        normals = rows["normal"].groupby(rows["time"].dt.year).mean()[by_year.size() >= 365]
        yearly = [
            charts.dots("Measured", normals.index, normals + by_year.mean()[normals.index], charts.INK, 6, 0.8),
            charts.line("Normal", normals.index, normals),
        ]
        normal = [Chart(f"The last years, up to three ({unit})", charts.figure(seasonal))]
        normal += [Chart(f"Each year's mean ({unit})", charts.figure(yearly))] * (len(normals) > 2)
        ahead = pd.concat([rows[["time", "actual"]].tail(90), self.outlook])
        return [
            Section("The seasonal fit", normal),
            Section("The year ahead", [fan(f"Daily temperature ({unit})", ahead)]),
            Section("What is left over", self._residuals()),
        ]

    def _residuals(self) -> list[Part]:
        rows, lags = self.rows, np.arange(1, 31)
        by_month = rows.groupby(rows["time"].dt.month)
        months = by_month["time"].first().dt.strftime("%b")
        shares = np.linspace(0.002, 0.998, 250)
        levels, quantiles = ndtri(shares), np.nanquantile(rows["standardised"], shares)
        views = {
            "Autocorrelation, by lag in days": [
                charts.bars("Correlation", lags, autocorrelations(rows["standardised"].to_numpy(), len(lags)))
            ],
            f"Deviation by month (°{self.history.unit})": [
                charts.bars("Deviation", months, by_month["residual"].std())
            ],
            "Quantiles against a normal law's": [
                charts.line("Normal law", levels, levels, charts.GREY, 1),
                charts.dots("Residuals", levels, quantiles, opacity=0.8),
            ],
        }
        return [Chart(title, charts.figure(traces, height=240), half=True) for title, traces in views.items()]
