"""What was not taken as it stood, as rows and as a table for people."""

from collections.abc import Sequence

import pandas as pd

from wattcast.data.history import History
from wattcast.report.parts import Table, Text, table_of
from wattcast.report.wording import counted, stamp

_MOST_REPAIRS = 12


def repairs_of(history: History) -> pd.DataFrame:
    return pd.DataFrame(map(vars, history.repairs), columns=["column", "kind", "start", "end", "count", "action"])


def repaired(histories: Sequence[History]) -> Table | Text:
    """A row for each kind of fault in each column."""
    found = [repairs_of(history).assign(series=history.series) for history in histories if history.repairs]
    if not found:
        return Text("Nothing needed repair.")
    rows, step = [], histories[0].step
    for (column, kind), same in pd.concat(found).groupby(["column", "kind"], sort=False):
        names = same["series"].dropna().unique()
        series = {"Series": names[0] if len(names) == 1 else f"{len(names):,} series"} if len(histories) > 1 else {}
        later = f" and {counted(len(same) - 1, 'other')}" if len(same) > 1 else ""
        rows.append(
            {
                **series,
                "Column": str(column),
                "Fault": str(kind),
                "Rows": f"{same['count'].sum():,}",
                "From": stamp(same["start"].min(), step) + later,
                "What was done": same["action"].iloc[0],
            }
        )
    more = f" (the first {_MOST_REPAIRS} kinds of {len(rows)}; --json lists all)" * (len(rows) > _MOST_REPAIRS)
    return table_of("Repaired" + more, rows[:_MOST_REPAIRS], ("Column", "Fault", "From", "What was done"))
