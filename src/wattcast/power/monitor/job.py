"""The monitor job."""

from datetime import date
from pathlib import Path
from typing import Unpack

from wattcast.data.reading import ReadOptions, Source, read
from wattcast.errors import InputError
from wattcast.models.compute import Compute
from wattcast.power import notes
from wattcast.power.monitor import matching
from wattcast.power.monitor.judging import judged
from wattcast.power.monitor.present import Present
from wattcast.power.monitor.record import Record
from wattcast.power.monitor.result import MonitorResult
from wattcast.power.monitor.scoring import scored
from wattcast.report.saving import Destinations, PathName
from wattcast.store.log_reading import forecasts_of, series_in


def monitor(
    source: Source,
    *,
    log: PathName,
    as_of: str | date | None = None,
    allowance: str | None = None,
    model: str | None = None,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **reading: Unpack[ReadOptions],
) -> MonitorResult:
    """Score the logged forecasts against the readings in `source`. The result's `alerts` say what is wrong."""
    Compute.of(seed, jobs, device)
    destinations = Destinations.checked(output, report, source, reading.get("weather"), log)
    path = Path(log).expanduser().absolute()
    if not (logged := series_in(path)):
        raise InputError(f"--log {log} holds no forecasts. Add some with: wattcast forecast FILE --log {log}")
    histories = read(source, **reading)
    present = Present.of(as_of, allowance, histories[0])
    matches = matching.matched(histories, logged, path)

    records, unlogged = [], []
    for history, ids in zip(histories, matches, strict=True):
        forecasts = present.forecasts(forecasts_of(path, ids))
        if model is not None:
            forecasts = forecasts[forecasts["model"] == str(model).strip().lower()]
        if len(first := forecasts.drop_duplicates("issued")):
            records.append((Record(path, history, present.readings(history), first), len(forecasts) - len(first)))
        else:
            unlogged.append(matching.label(history.series, history.target))
    if not records:
        limits = [f"--model {model}"] * (model is not None) + [f"--as-of {as_of}"] * present.stated
        raise InputError(f"{log} has no forecast within {' and '.join(limits)}. Give another, or leave it out.")

    tables, zone_imposed = [], reading.get("tz") is not None and reading.get("file_tz") is None
    for record, _ in records:
        points = record.newest_points()
        with notes.naming(record.history):
            matching.check_clock(record.history, record.forecasts, points, zone_imposed)
        tables.append(record.rows(points))
    parts = [
        judged(record, rows, scores, present, len(records), _on_forecasts(record, revisions, present))
        for (record, revisions), rows, scores in zip(records, tables, scored(tables), strict=True)
    ]

    used = {each for ids in matches for each in ids}
    unread = [f"{matching.label(each.name, each.target)} ({each.step})" for each in logged if each.id not in used]
    left_out = {"the log has no forecasts of them": unlogged, "the file does not hold them as logged": unread}
    unchecked = [f"Not checked, as {why}: {matching.some(labels)}." for why, labels in left_out.items() if labels]
    return MonitorResult(parts, present, unchecked).saved(destinations)


def _on_forecasts(record: Record, revisions: int, present: Present) -> list[str]:
    forecasts, sentences = record.forecasts, []
    if revisions:
        sentences.append(
            f"The first forecast logged for each issue time is scored, and not its later revisions ({revisions:,})."
        )
    if len(models := forecasts["model"].unique()) > 1:
        sentences.append(f"Forecasts of the models {', '.join(models)} are scored together; --model picks one.")
    if degraded := int((forecasts["degraded"] != "").sum()):
        newest = forecasts["degraded"].iloc[-1]
        sentences.append(
            f"Degraded forecasts ({degraded:,}) are scored like the rest."
            + f" The newest forecast is one: {newest}" * bool(newest)
        )
    ends = forecasts["start"] + forecasts["points"] * record.history.step.mean_seconds
    if late := int((present.logged(forecasts) > ends).sum()):
        sentences.append(f"Forecasts logged only after their period had ended ({late:,}) are scored like the rest.")
    return sentences
