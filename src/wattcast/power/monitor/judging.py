"""One series' scores and alerts."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from wattcast.data.step import DAY, Step
from wattcast.evaluation import drift, scores
from wattcast.power.monitor.present import Present
from wattcast.power.monitor.record import Record, times_of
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


def judged(record: Record, rows: pd.DataFrame, present: Present, series: int, notes: list[str]) -> SeriesWatch:
    history = record.history
    errors = errors_by_date(rows)
    days = daily(errors)[-drift.DAYS_USED :]
    recent, earlier = days["date"][-drift.RECENT :], days["date"][-drift.RECENT - drift.EARLIER : -drift.RECENT]

    found = drift.findings(as_days(days), _NEGLIGIBLE * errors["actual"].abs().mean(), series)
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
        days=days,
        scores=_compared(errors, {"recent": recent, "earlier": earlier}),
        alerts={kind: sentence for kind, sentence in alerts.items() if sentence},
    )


def _compared(errors: pd.DataFrame, spans: "dict[str, pd.Series[pd.Timestamp]]") -> pd.DataFrame:
    period = np.select([errors["date"].isin(dates) for dates in spans.values()], list(spans), "")
    table = scores.summarise(errors.assign(period=period)[period != ""], ["period"]).drop(columns="r2")
    table = table.sort_values("period", ascending=False, ignore_index=True)
    dates = [spans[name] for name in table["period"]]
    return table.assign(start=list(map(min, dates)), end=list(map(max, dates)), days=list(map(len, dates)))


def errors_by_date(rows: pd.DataFrame) -> pd.DataFrame:
    dates = rows["time"].dt.tz_localize(None).dt.normalize()
    return scores.errors_of(rows.assign(date=dates, width=rows["q90"] - rows["q10"]))


def daily(errors: pd.DataFrame) -> pd.DataFrame:
    """A day that has under half its readings waits for the rest: a few hours say little about it."""
    groups = errors.groupby("date")
    days = scores.summarise(errors, ["date"]).drop(columns="r2").join(groups["width"].mean(), on="date")
    read = groups["time"].nunique()
    whole = days["date"].isin(read.index[read >= read.median() / 2])
    return days[whole].sort_values("date", ignore_index=True)


def as_days(days: pd.DataFrame) -> drift.Days:
    return drift.Days(*(days[name].to_numpy(float) for name in ("mae", "bias", "coverage", "width", "count")))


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
