"""A forecast: the answer, its range, the peak, the reasons and the model's track record."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wattcast.data.step import DAY
from wattcast.power.layouts import backtest
from wattcast.power.layouts import forecast_words as words
from wattcast.power.layouts.shared import page_of, summary_of
from wattcast.power.series_results import SeriesForecast
from wattcast.report import charts
from wattcast.report.parts import Chart, Figures, Line, Page, Part, Section, Table, Text
from wattcast.report.wording import Amounts, chance, date, during, percent, stamp

_MOST_ROWS = 25


def summary(parts: Sequence[SeriesForecast]) -> list[Line]:
    if len(parts) > 1:
        return summary_of(parts, [*_on_many(parts), *words.degraded_of(parts)], _overview)
    part = parts[0].in_full()
    table = _by_day(part) if len(part.peaks) > 1 else _by_time(part)
    return summary_of(parts, [*words.answer_of(part), table], _overview)


def page(parts: Sequence[SeriesForecast]) -> Page:
    tested = [_with_test_notes(part) for part in parts]
    return page_of("Forecast", tested, [*_on_many(parts), *words.degraded_of(parts)], _overview, _sections)


def _with_test_notes(part: SeriesForecast) -> SeriesForecast:
    notes = part.track_record.notes if part.track_record else []
    start = part.rows["time"].iloc[0]
    if notes and part.history.step.sub_daily and (start.hour or start.minute):
        notes = [*notes, f"Its forecasts begin at midnight, whereas this one begins at {start:%H:%M}."]
    return replace(part, notes=[*part.notes, *(f"Track record: {note}" for note in notes if note not in part.notes)])


def _sections(part: SeriesForecast) -> list[Part]:
    answer, *reasons = words.answer_of(part)
    sections = [answer, _figures(part), *reasons, _fan(part), *_numbers(part)]
    if len(part.peak_hours) > 1:
        sections.append(Section("The peak", _peak(part)))
    sections.append(Section("What moves it", _drivers(part)))
    if part.shifts:
        sections.append(Section("What if", _what_if(part)))
    return [*sections, Section("Track record", _track_record(part))]


def _on_many(parts: Sequence[SeriesForecast]) -> list[Line]:
    [(usual, count)] = Counter(map(words.covered_of, parts)).most_common(1)
    when = f", {count:,} of them {usual}" if 2 * count > len(parts) else " from where the readings of each end"
    when = f" {usual}" if count == len(parts) else when
    shifts = {name: amount for part in parts for name, amount in part.shifts.items()}
    what_if = f", as a what-if with {words.changes_of(shifts)}" if shifts else ""
    records = [part.track_record for part in parts if part.track_record]
    basis = [Text("Each past miss below is the average of a backtest."), *backtest.weather(records)] * bool(records)
    return [
        Text(f"The forecast covers {len(parts):,} series{when}{what_if}.", "answer"),
        *basis,
        *words.cautions_of(parts),
    ]


def _overview(part: SeriesForecast) -> dict[str, str]:
    amounts, (time, size, low, high) = Amounts.of(part.history), words.highest_of(part)
    return {
        "Average": amounts(part.rows["forecast"].mean()),
        "Peak" if len(part.peaks) else "Highest": amounts(size),
        "80% range": amounts.span(low, high),
        "When": stamp(time, part.history.step),
        **({"Past miss": backtest.mean_miss(part.track_record)} if part.track_record else {}),
    }


def _figures(part: SeriesForecast) -> Figures:
    amounts, (time, size, low, high) = Amounts.of(part.history), words.highest_of(part)
    label = "Forecast" if len(part.rows) == 1 else "Peak" if len(part.peaks) else "Highest"
    items = [(label, amounts(size), f"80%: {amounts.bare(low)} to {amounts.bare(high)}")]
    if len(part.peak_hours) > 1:
        likely = part.peaks.loc[part.peaks["likeliest_hour"] == time, "probability"].iloc[0]
        items.append(("Likeliest time", words.hour_of(time, part.history.step), f"{chance(likely)} chance"))
    if len(part.rows) > 1:
        mean, ordinary = part.rows["forecast"].mean(), part.drivers["ordinary"].mean()
        change = 100 * (mean / ordinary - 1) if ordinary > 0 and mean > 0 else None
        detail = "" if change is None else f"{percent(abs(change))} {'above' if change > 0 else 'below'} ordinary"
        items.append(("Average", amounts(mean), detail))
    if part.track_record:
        items.append(("Past average miss", backtest.mean_miss(part.track_record), "in a backtest"))
    return Figures(items)


def _by_time(part: SeriesForecast) -> Table:
    step, amounts = part.history.step, Amounts.of(part.history)
    stride = -(-len(part.rows) // _MOST_ROWS)
    rows = part.rows.iloc[::stride]
    columns = {
        "Time": [f"{time:%H:%M}" if step.sub_daily else stamp(time, step) for time in rows["time"]],
        "Forecast": amounts.each(rows["forecast"]),
        "Low (10%)": amounts.each(rows["q10"]),
        "High (90%)": amounts.each(rows["q90"]),
    }
    if len(part.peaks):
        chances = rows["time"].map(part.peak_hours.set_index("time")["probability"])
        if chances.notna().sum() == len(part.peak_hours):
            columns["Peak in this hour"] = [chance(each) if each >= 0.005 else "" for each in chances]
    some = f", one row in {stride}; -o writes all {len(part.rows):,}" * (stride > 1)
    return Table(amounts.titled("Forecast") + some, columns)


def _by_day(part: SeriesForecast) -> Table:
    amounts, peaks = Amounts.of(part.history), part.peaks
    return Table(
        amounts.titled("Each day"),
        {
            "Day": [f"{day:%a %Y-%m-%d}" for day in peaks["date"]],
            "Average": amounts.each(part.rows.groupby(part.rows["time"].dt.date)["forecast"].mean()),
            "Peak": amounts.each(peaks["peak"]),
            "Low (10%)": amounts.each(peaks["peak_q10"]),
            "High (90%)": amounts.each(peaks["peak_q90"]),
            "Likeliest time": [words.hour_of(time, part.history.step) for time in peaks["likeliest_hour"]],
            "Chance": [chance(each) for each in peaks["probability"]],
        },
    )


def _numbers(part: SeriesForecast) -> list[Part]:
    """A few rows are easier to read from a table than from the chart."""
    return [_by_time(part)] if not len(part.peaks) and 1 < len(part.rows) <= _MOST_ROWS else []


def _fan(part: SeriesForecast) -> Chart:
    history, rows = part.history, part.rows
    step, times = history.step, rows["time"]
    start = int(history.times.searchsorted(times.iloc[0]))
    last_read = np.flatnonzero(np.isfinite(history.readings[:start])).max(initial=0)
    shown = max(2 * DAY // step.seconds, len(rows) // 2) if step.sub_daily else max(28, 2 * len(rows))
    recent = slice(max(last_read + 1 - shown, 0), start + len(rows))
    traces = [
        *charts.band("90% range", times, rows["q05"], rows["q95"], 0.1),
        *charts.band("80% range", times, rows["q10"], rows["q90"], 0.16),
        *charts.band("40% range", times, rows["q30"], rows["q70"], 0.24),
        charts.line("Measured", history.times[recent], history.readings[recent], charts.INK, 1.5),
        charts.line("Forecast", times, rows["forecast"], width=2.4),
    ]
    return Chart(Amounts.of(history).titled("Recent readings and the forecast"), charts.figure(traces, height=340))


def _peak(part: SeriesForecast) -> list[Part]:
    amounts, peaks, hours = Amounts.of(part.history), part.peaks, part.peak_hours
    time, size, low, high = words.highest_of(part)
    day = hours[hours["time"].dt.date == time.date()]
    by_hour = day.groupby(day["time"].dt.strftime("%H:%M"))["probability"].sum()
    bars = charts.bars("Chance", by_hour.index, (100 * by_hour).round(1))
    layout: dict[str, Any] = {"yaxis": {"ticksuffix": "%"}, "xaxis": {"type": "category", "nticks": 8, "tickangle": 0}}
    title = f"The peak's chance by hour, {date(time, part.history.step)}"
    shown: list[Part] = [Chart(title, charts.figure([bars], height=220, **layout), half=len(peaks) > 1)]
    if len(peaks) > 1:
        sizes = charts.ranges("Peak", peaks["date"], peaks["peak"], peaks["peak_q10"], peaks["peak_q90"])
        figure = charts.figure(
            [sizes], height=220, xaxis={"tickformat": "%e %b", "dtick": -(-len(peaks) // 5) * DAY * 1000}
        )
        shown = [Chart(amounts.titled("Each day's peak and its 80% range"), figure, half=True), *shown, _by_day(part)]
    peak = f"the peak {during(time, part.history.step)}" if len(peaks) > 1 else "the peak"
    return [
        Text(f"One time in ten {peak} would be above {amounts(high)}, and one time in ten below {amounts(low)}."),
        *shown,
        Text(
            f"The peak's size, {amounts(size)}, can differ from the top of the forecast line, "
            "because it counts whichever hour turns out highest.",
            "aside",
        ),
    ]


def _drivers(part: SeriesForecast) -> list[Part]:
    drivers, amounts, causes = part.drivers, Amounts.of(part.history), words.causes_of(part)
    if not causes:
        return [Text(f"The forecast does not differ from {words.ordinary_of(part)}.")]
    title = f"The difference from {words.ordinary_of(part)}"
    if len(part.peaks) > 3:
        days = drivers["time"].dt.tz_localize(None).dt.normalize()
        drivers, title = drivers[causes].groupby(days).mean().reset_index(), f"{title}, daily average"
    alone = len(drivers) == 1
    traces = [
        charts.bars(name, [name] if alone else drivers["time"], drivers[cause], words.CAUSES[cause][1])
        for cause in causes
        for name in [cause.replace("_", " ").capitalize()]
    ]
    figure = charts.figure(traces, height=220 if alone else 300, showlegend=not alone, barmode="relative")
    return [
        Chart(amounts.titled(title), figure, half=alone),
        Text(
            "These parts are estimates, from a regression on the history. "
            "The recent level is whatever the calendar and the inputs leave unexplained.",
            "aside",
        ),
    ]


def _what_if(part: SeriesForecast) -> list[Part]:
    table = part.what_if
    traces = [
        charts.line("As given", table["time"], table["unshifted"], charts.GREY),
        charts.line(f"With {words.changes_of(part.shifts)}", table["time"], table["forecast"]),
    ]
    chart = Chart(Amounts.of(part.history).titled("With and without the change"), charts.figure(traces, height=260))
    return [Text(words.effect_of(part)), *[chart] * (len(table) > 1)]


def _track_record(part: SeriesForecast) -> list[Part]:
    record = part.track_record
    if record is None:
        return [
            Text("There is none: a backtest needs enough history to train on and then more to test on."),
            Text(part.why_no_track_record or "", "aside"),
        ]
    return [Text(backtest.verdict(record), "answer"), *backtest.weather([record]), *backtest.evidence(record)]
