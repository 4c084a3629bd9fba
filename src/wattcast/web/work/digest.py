"""The little of a result that pages show beside its report, and compare between runs."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import pandas as pd

from wattcast.report import charts
from wattcast.report.parts import Bullets, Figures, Part, Section, Table, Text, printable
from wattcast.report.result import Result

_MOST_LINES = 6


def digest_of(result: Result) -> dict[str, Any]:
    summary = result.summary()
    texts = [line for line in summary if isinstance(line, Text)]
    tables = [line for line in summary if isinstance(line, Table) and not line.title.startswith("Repaired")]
    return {
        "answer": printable(" ".join(line.text for line in texts if line.tone == "answer")),
        "cautions": [line.text for line in texts if line.tone == "caution"],
        "notes": [printable(item) for line in summary if isinstance(line, Bullets) for item in line.items],
        "figures": next(_figures(result.page().parts), []),
        "tables": [
            {"title": table.title, "columns": list(table.columns), "rows": table.rows, "left": table.flush_left}
            for table in tables[:1]
        ],
        "chart": _chart(result.rows),
    }


def _figures(parts: Sequence[Part]) -> Iterator[Sequence[tuple[str, str, str]]]:
    """Not from a folded section, which is about one series of several."""
    for part in parts:
        if isinstance(part, Figures):
            yield part.items
        elif isinstance(part, Section) and not part.folded:
            yield from _figures(part.parts)


def _chart(rows: pd.DataFrame) -> dict[str, Any] | None:
    """What is forecast, where the rows are about the future."""
    when, what = rows.columns.intersection(["time", "year"]), rows.columns.intersection(["forecast", "mean", "p_high"])
    if when.empty or what.empty or "actual" in rows:
        return None
    labels = [name for name in ("series", "model", "scenario") if name in rows and rows[name].nunique() > 1]
    groups = rows.groupby(labels, sort=False) if labels else [((), rows)]
    lines = [
        charts.line(", ".join(map(str, label)), each[when[0]], each[what[0]])
        for label, each in islice(groups, _MOST_LINES)
    ]
    return {"of": what[0], **charts.figure(lines, height=340)}
