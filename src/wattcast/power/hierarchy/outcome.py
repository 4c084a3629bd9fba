"""What reconciling did, for a result's summary, page and JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from wattcast.data.hierarchy import Hierarchy
from wattcast.data.history import Bools
from wattcast.data.reading.table import quoted
from wattcast.power.series_results import SeriesBacktest, SeriesResult
from wattcast.report.export import records
from wattcast.report.parts import Text
from wattcast.report.wording import Amounts, percent

UNRECONCILED = "{} (unreconciled)"


@dataclass(frozen=True)
class Reconciliation:
    """`totals` equal their children's sum in every row, and those `apart` do not.

    For a backtest, `errors` has the first model's mean MAE before and after, for the `bottom` and the `totals`.
    """

    totals: list[str]
    apart: list[str]
    errors: pd.DataFrame
    lines: list[Text]

    @classmethod
    def of(cls, hierarchy: Hierarchy, parts: Sequence[SeriesResult], joined: Mapping[str, Bools]) -> "Reconciliation":
        totals = [name for name in hierarchy.children if name in joined and joined[name].all()]
        apart = [name for name in hierarchy.children if name not in totals]
        tested = [part for part in parts if isinstance(part, SeriesBacktest) and part.history.series in joined]
        errors = _errors(hierarchy, tested)
        lines = [Text(f"The forecasts add up to {quoted(totals, 5)}.")] * bool(totals)
        if len(errors):
            amounts = Amounts.of_errors(tested[0].in_full().history)
            changes = ", and of ".join(_change(row, amounts) for row in errors.itertuples())
            lines.append(Text(f"Reconciling took the mean error (MAE) of {changes}."))
        caution = f"The forecasts do not add up to {quoted(apart, 5)}: a series failed, or covers other times."
        return cls(totals, apart, errors, lines + [Text(caution, "caution")] * bool(apart))

    def to_dict(self) -> dict[str, Any]:
        return {"totals": self.totals, "apart": self.apart, "errors": records(self.errors)}


def _errors(hierarchy: Hierarchy, parts: Sequence[SeriesBacktest]) -> pd.DataFrame:
    rows = [
        ("totals" if part.history.series in hierarchy.children else "bottom", *maes[[before, part.model]])
        for part in parts
        for maes, before in [(part.scores.set_index("model")["mae"], UNRECONCILED.format(part.model))]
    ]
    levels = pd.DataFrame(rows, columns=["level", "mae_before", "mae_after"]).groupby("level")
    return levels.mean().assign(series=levels.size()).reset_index()


def _change(row: Any, amounts: Amounts) -> str:
    which = f"the {row.series:,} series at the bottom"
    if row.level == "totals":
        which = "the total" if row.series == 1 else f"the {row.series:,} totals"
    change = 100 * (row.mae_after / row.mae_before - 1) if row.mae_before else 0.0
    share = f"{percent(abs(change), 1)} {'more' if change > 0 else 'less'}"
    return f"{which} from {amounts.bare(row.mae_before)} to {amounts(row.mae_after)} ({share})"
