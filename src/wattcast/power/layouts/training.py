"""What a model was trained on, and for which forecast."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from wattcast.data.reading.table import quoted
from wattcast.power.layouts.shared import page_of, summary_of
from wattcast.power.series_results import SeriesResult
from wattcast.report.parts import Line, Page, Text
from wattcast.report.wording import stamp


def summary(parts: Sequence[SeriesResult], path: Path | None, carried: Sequence[str]) -> list[Line]:
    return summary_of(parts, _answer(parts, path, carried), _overview)


def page(parts: Sequence[SeriesResult], path: Path | None, carried: Sequence[str]) -> Page:
    answer = _answer(parts, path, carried)
    return page_of("A trained model", parts, answer, _overview, lambda part: [*_answer([part], path, carried)])


def _answer(parts: Sequence[SeriesResult], path: Path | None, carried: Sequence[str]) -> list[Text]:
    row, cells = parts[0].rows.iloc[0], _overview(parts[0])
    learned = f"the readings from {cells['From']} to {cells['To']}" if len(parts) == 1 else f"{len(parts):,} series"
    lines = [Text(f"The model {row['model']} was trained on {learned}.", "answer")]
    if len(parts) == 1:
        start = f" from {row['starts']}" * parts[0].history.step.sub_daily
        gate = f", issued at {row['issued']} the day before" * (row["issued"] != row["starts"])
        late = f", with readings up to {row['delay']} late" if pd.notna(row["delay"]) else ""
        lines.append(Text(f"It forecasts up to {row['horizon']}{start}{gate}{late}."))
    if path:
        lines.append(Text(f"It is in {path}, with a copy of that data. Give it to `wattcast forecast` with --from."))
    if carried:
        lines.append(Text(f"The file keeps its older model of {quoted(carried, 5)}, which failed now.", "caution"))
    return lines


def _overview(part: SeriesResult) -> dict[str, str]:
    row, step = part.rows.iloc[0], part.history.step
    return {"From": stamp(row["first"], step), "To": stamp(row["time"], step), "Horizon": row["horizon"]}
