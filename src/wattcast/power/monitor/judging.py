"""One series' scores and alerts."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from wattcast.data.step import DAY, Step
from wattcast.evaluation import drift
from wattcast.power.monitor.present import Present
from wattcast.power.monitor.record import Record, times_of
from wattcast.power.monitor.scoring import Scored, as_days
from wattcast.power.series_results import SeriesResult
from wattcast.report.wording import Amounts, counted, length, percent

Kind = Literal[drift.Kind, "stale_readings", "stale_forecasts"]
Status = Literal["ok", "alert", "too_little"]

# Errors below this share of the values are rounding.
_NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class SeriesWatch(SeriesResult):
    """`rows` are only the newest of the `record`. `days` has the scores of those days that were judged."""

    record: Record
    days: pd.DataFrame
    scores: pd.DataFrame
    alerts: dict[Kind, str]

    @property
    def times(self) -> "pd.Series[pd.Timestamp]":
        first = times_of([self.record.forecasts["start"].min()], self.history.times.tz)
        return pd.concat([pd.Series(first), self.rows["time"]])

    @property
    def status(self) -> Status:
        return "alert" if self.alerts else "ok" if len(self.days) >= drift.RECENT else "too_little"


def judged(
    record: Record, rows: pd.DataFrame, scored: Scored, present: Present, series: int, notes: list[str]
) -> SeriesWatch:
    """`series` is how many are judged in all."""
    history = record.history
    found = drift.findings(as_days(scored.days), _NEGLIGIBLE * scored.size, series)
    alerts: dict[Kind, str | None] = {
        "stale_readings": present.stale_readings(record),
        "stale_forecasts": present.stale_forecasts(record),
        **{each.kind: _sentence(each, Amounts.of_errors(history), history.step) for each in found},
    }
    return SeriesWatch(
        history=history,
        rows=rows,
        notes=[*notes, *history.notes],
        record=record,
        days=scored.days,
        scores=scored.periods,
        alerts={kind: sentence for kind, sentence in alerts.items() if sentence},
    )


def periods(count: int, step: Step) -> str:
    """Weekly and monthly rows take the place of days."""
    noun = "day" if step.mean_seconds <= DAY else length(step)
    return counted(count, "row" if " " in noun else noun)


def _sentence(finding: drift.Finding, amounts: Amounts, step: Step) -> str:
    stretch = f"over the last {periods(finding.days, step)} scored"
    if finding.kind == "error":
        return f"The error has risen: {amounts(finding.value)} {stretch}, against {amounts(finding.usual)} before."
    if finding.kind == "bias":
        side = "high" if finding.value > 0 else "low"
        return f"Forecasts are biased: {amounts(abs(finding.value))} too {side} on average {stretch}."
    return f"Coverage is lost: the {percent(finding.usual)} range held {percent(finding.value)} of readings {stretch}."
