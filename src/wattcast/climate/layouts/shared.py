"""What both layouts have."""

import pandas as pd

from wattcast.report.parts import Part, Section, Text, table_of
from wattcast.report.wording import decimal


def span(years: "pd.Series[int]") -> str:
    return "-".join(map(str, dict.fromkeys([years.min(), years.max()])))


def stationarity(tests: pd.DataFrame) -> list[Section]:
    rows = [
        {"Series": f"{series}, {form}"}
        | {
            f"Lag {test['lag']}: statistic (p)": f"{decimal(test['statistic'], 2)} ({decimal(test['p_value'], 3)})"
            for test in lags.to_dict("records")
        }
        for (series, form), lags in tests.groupby(["series", "form"], sort=False)
    ]
    meaning = Text("A p-value under 0.05 says that the series keeps returning to a steady level.", "aside")
    parts: list[Part] = [table_of("Augmented Dickey-Fuller tests, with a constant", rows), meaning]
    return [Section("Stationarity", parts, folded=True)] if rows else []
