"""The monitor's verdict, as a summary and as a page."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wattcast.evaluation.drift import NOMINAL_COVERAGE, RECENT
from wattcast.power.layouts.shared import featured, page_of, summary_of
from wattcast.power.monitor.judging import SeriesWatch, periods
from wattcast.power.monitor.present import Present
from wattcast.report import charts
from wattcast.report.parts import Bullets, Chart, Line, Page, Part, Section, Table, Text, table_of
from wattcast.report.wording import Amounts, counted, joined, percent, stamp

_MOST_ALERTS, _MOST_SHOWN = 20, 8
_FAULTS = {
    "stale_readings": "stale readings",
    "stale_forecasts": "stale forecasts",
    "error": "a risen error",
    "bias": "a bias",
    "coverage": "lost coverage",
}


def alerts(parts: Sequence[SeriesWatch]) -> list[str]:
    return [
        sentence if part.history.series is None else f"{part.history.series}: {sentence}"
        for part in parts
        for sentence in part.alerts.values()
    ]


def verdict(parts: Sequence[SeriesWatch]) -> str:
    step, most = parts[0].history.step, max(len(part.days) for part in parts)
    if alerted := [part for part in parts if part.alerts]:
        where = f" in {len(alerted):,} of {len(parts):,} series" * (len(parts) > 1)
        return f"Alert{where}: {_faults(alerted)}."
    if most < RECENT:
        return f"Too little to judge: {periods(most, step)} scored, and it takes {RECENT}. Nothing is stale."
    if most < 2 * RECENT:
        return (
            "No alert: no bias, lost coverage or stale data. Whether the error has risen can be judged after "
            f"{periods(2 * RECENT, step)} scored; there are {most}."
        )
    young = sum(part.status == "too_little" for part in parts)
    unjudged = f" {young:,} series had too little to judge." if young else ""
    return f"No alert: no drift, lost coverage or stale data.{unjudged}"


def summary(parts: Sequence[SeriesWatch], present: Present, unchecked: Sequence[str]) -> list[Line]:
    tables = _scores(parts[0]) if len(parts) == 1 else []
    return summary_of(_worst_first(parts), [*_answer(parts, present, unchecked), *tables], _overview)


def page(parts: Sequence[SeriesWatch], present: Present, unchecked: Sequence[str]) -> Page:
    answer = _answer(parts, present, unchecked)

    def sections(part: SeriesWatch) -> list[Part]:
        lead = answer if len(parts) == 1 else [Text(sentence, "caution") for sentence in part.alerts.values()]
        return [*lead, *_scores(part), *_charts(part)]

    parts = _worst_first(parts)
    largest = featured(parts)
    small = [part for at, part in enumerate(parts[:_MOST_SHOWN]) if part.alerts and at not in largest]
    alerted = [Section(str(part.history.series), sections(part), folded=True) for part in small]
    return page_of("Monitor", parts, [*answer, *alerted], _overview, sections)


def _worst_first(parts: Sequence[SeriesWatch]) -> list[SeriesWatch]:
    return sorted(parts, key=lambda part: -len(part.alerts))


def _faults(parts: Sequence[SeriesWatch]) -> str:
    return joined([name for kind, name in _FAULTS.items() if any(kind in part.alerts for part in parts)])


def _answer(parts: Sequence[SeriesWatch], present: Present, unchecked: Sequence[str]) -> list[Line]:
    found, forecasts = alerts(parts), sum(len(part.record.forecasts) for part in parts)
    more = [f"And {len(found) - _MOST_ALERTS:,} more, which --json lists."] * (len(found) > _MOST_ALERTS)
    basis = (
        f"{counted(forecasts, 'logged forecast')}, checked as of {present.now:%Y-%m-%d %H:%M}. "
        f"Readings and forecasts may be {present.allowance} late; --allowance changes that."
    )
    return [
        Text(verdict(parts), "answer"),
        Text(basis, "aside"),
        *(Text(sentence, "caution") for sentence in unchecked),
        *[Bullets("Alerts", [*found[:_MOST_ALERTS], *more])] * bool(found),
    ]


def _scores(part: SeriesWatch) -> list[Table]:
    amounts, step = Amounts.of_errors(part.history), part.history.step
    rows = [
        {
            "Period": f"{row['period'].capitalize()}: {periods(row['days'], step)}",
            "MAE": amounts.bare(row["mae"]),
            "MAPE": percent(row["mape"], 2),
            "Bias": amounts.signed(row["bias"]),
            "In 80% range": percent(row["coverage"]),
            "From": stamp(row["start"], step)[:10],
            "To": stamp(row["end"], step)[:10],
        }
        for row in part.scores.to_dict("records")
    ]
    return [table_of(amounts.titled("Scores"), rows)] if rows else []


def _overview(part: SeriesWatch) -> dict[str, str]:
    amounts = Amounts.of_errors(part.history)
    scores = part.scores.set_index("period").reindex(["recent", "earlier"])
    return {
        "Status": {"ok": "no alert", "too_little": "too little", "alert": "ALERT"}[part.status],
        "Recent MAE": amounts.bare(scores["mae"].iloc[0]),
        "Earlier MAE": amounts.bare(scores["mae"].iloc[1]),
        "Recent bias": amounts.signed(scores["bias"].iloc[0]),
        "In 80% range": percent(scores["coverage"].iloc[0]),
    }


def _charts(part: SeriesWatch) -> list[Chart]:
    amounts, days = Amounts.of(part.history), part.days
    rows = part.rows.drop_duplicates("time", keep="last").set_index("time").sort_index()
    if part.history.step.sub_daily and len(days):
        dates = pd.DatetimeIndex(rows.index).tz_localize(None).normalize()
        rows = rows[dates.isin(days["date"][-2 * RECENT :]) | (dates == days["date"].iloc[-1] + np.timedelta64(1, "D"))]
    against = [
        *charts.band("80% range", rows.index, rows["q10"], rows["q90"], 0.18),
        charts.line("Forecast", rows.index, rows["forecast"], width=1.5),
        charts.line("Actual", rows.index, rows["actual"], charts.INK, 1.5),
    ]
    shown = [Chart(amounts.titled("The newest forecasts and what happened"), charts.figure(against))]
    if len(days) < 2:
        return shown
    half = np.timedelta64(max(part.history.step.mean_seconds, 86_400) // 2, "s")
    recent = days["date"][-RECENT:]
    shapes = [charts.shade(recent.iloc[0] - half, recent.iloc[-1] + half)]

    def chart(title: str, name: str, column: str, *others: charts.Trace) -> Chart:
        traces = [charts.bars(name, days["date"], days[column]), *others]
        return Chart(title, charts.figure(traces, height=240, shapes=shapes), half=column != "mae")

    aim = charts.line("Aim", days["date"], np.full(len(days), NOMINAL_COVERAGE), charts.ORANGE, 1.5, "dash")
    return [
        *shown,
        chart(amounts.titled("Mean absolute error, with the recent period shaded"), "MAE", "mae"),
        chart(amounts.titled("Bias: above zero is too high"), "Bias", "bias"),
        chart("Readings inside the 80% range (%)", "Inside", "coverage", aim | {"showlegend": False}),
    ]
