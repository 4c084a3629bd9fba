"""A forecast: the answer, its range, the peak, the reasons and the model's track record."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wattcast.data.history import RENEWABLES
from wattcast.data.step import DAY, Step
from wattcast.power.layouts import backtest
from wattcast.power.layouts.shared import page_of, summary_of
from wattcast.power.series_results import SeriesForecast
from wattcast.report import charts
from wattcast.report.parts import Chart, Figures, Line, Page, Part, Section, Table, Text
from wattcast.report.wording import Amounts, chance, date, during, joined, percent, period, stamp

_MOST_ROWS = 25
_CAUSES = {
    "weather": ("the weather", charts.ORANGE),
    "calendar": ("the calendar", charts.BLUE),
    "other_inputs": ("other inputs", charts.OTHERS[2]),
    "recent_level": ("the recent level", charts.GREY),
}


def summary(parts: Sequence[SeriesForecast]) -> list[Line]:
    if len(parts) > 1:
        return summary_of(parts, [*_on_many(parts), *_degraded(parts)], _overview)
    [part] = parts
    table = _by_day(part) if len(part.peaks) > 1 else _by_time(part)
    return summary_of(parts, [*_answer(part), table], _overview)


def page(parts: Sequence[SeriesForecast]) -> Page:
    tested = [_with_test_notes(part) for part in parts]
    return page_of("Forecast", tested, [*_on_many(parts), *_degraded(parts)], _overview, _sections)


def _with_test_notes(part: SeriesForecast) -> SeriesForecast:
    notes = part.track_record.notes if part.track_record else []
    start = part.rows["time"].iloc[0]
    if notes and part.history.step.sub_daily and (start.hour or start.minute):
        notes = [*notes, f"Its forecasts begin at midnight, whereas this one begins at {start:%H:%M}."]
    return replace(part, notes=[*part.notes, *(f"Track record: {note}" for note in notes if note not in part.notes)])


def _sections(part: SeriesForecast) -> list[Part]:
    answer, *reasons = _answer(part)
    sections = [answer, _figures(part), *reasons, _fan(part), *_numbers(part)]
    if len(part.peak_hours) > 1:
        sections.append(Section("The peak", _peak(part)))
    sections.append(Section("What moves it", _drivers(part)))
    if part.shifts:
        sections.append(Section("What if", _what_if(part)))
    return [*sections, Section("Track record", _track_record(part))]


def _highest(part: SeriesForecast) -> tuple[pd.Timestamp, float, float, float]:
    """The time, size and 80% range of the highest peak, or of the highest row where there are no peaks."""
    peaks = part.peaks.reindex(columns=["likeliest_hour", "peak", "peak_q10", "peak_q90"])
    table = peaks if len(peaks) and len(part.rows) > 1 else part.rows[["time", "forecast", "q10", "q90"]]
    time, size, low, high = table.iloc[int(np.argmax(table.iloc[:, 1]))]
    return time, size, low, high


def _hour(start: pd.Timestamp, step: Step) -> str:
    return f"{start:%H:%M} to {start + pd.Timedelta(seconds=max(step.seconds, 3600)):%H:%M}"


def _covered(part: SeriesForecast) -> str:
    """The period forecast; with times of day, unless it is whole days."""
    step, times = part.history.step, part.rows["time"]
    first, last = times.iloc[0], times.iloc[-1]
    end = last + pd.Timedelta(seconds=step.seconds)
    if not step.sub_daily or (first.hour == first.minute == 0 and end.date() != last.date()):
        return period(first, last, step)
    if first.date() == last.date():
        return f"from {first:%H:%M} to {end:%H:%M} {during(first, step)}"
    return f"from {first:%H:%M} on {date(first, step)} to {end:%H:%M} on {date(end, step)}"


def _changes(shifts: dict[str, float]) -> str:
    return joined([f"{name} {amount:+g}" for name, amount in shifts.items()])


def _headline(part: SeriesForecast) -> tuple[str, str]:
    """The answer, and the name of the value that it gives."""
    step, amounts, when = part.history.step, Amounts.of(part.history), _covered(part)
    time, size, *_ = _highest(part)
    if len(part.rows) == 1:
        return f"forecast {when} is {amounts(size)}.", "it"
    if not step.sub_daily:
        mean = amounts(part.rows["forecast"].mean())
        top = f"highest {during(time, step)}, at {amounts(size)}"
        return f"forecast averages {mean} {when}, and is {top}.", "the highest"
    has_a_time = len(part.peak_hours) > 1 and len(set(amounts.each(part.rows["forecast"]))) > 1
    likeliest = f", most likely from {_hour(time, step)}" * has_a_time
    if part.history.kind in ("price", *RENEWABLES):
        noun, mean = "price" if part.history.kind == "price" else "output", amounts(part.rows["forecast"].mean())
        day = f" on {time:%A} {time.day} {time:%B}" * (len(part.peaks) > 1)
        return f"{noun} {when} is forecast to average {mean}, and to peak at {amounts(size)}{day}.", "the peak"
    if len(part.peaks) == 1:
        return f"peak {when} is forecast at {amounts(size)}{likeliest}.", "the peak"
    day = f"{time:%A} {time.day} {time:%B}"
    return f"highest peak {when} is forecast for {day}, at {amounts(size)}{likeliest}.", "this peak"


def _degraded(parts: Sequence[SeriesForecast]) -> list[Text]:
    causes = list(dict.fromkeys(cause for part in parts for cause in part.degraded))
    which = "" if len(parts) == 1 else f" for {sum(bool(part.degraded) for part in parts):,} series"
    return [Text(f"Degraded{which}. {' '.join(causes[:5])}", "caution")] * bool(causes)


def _answer(part: SeriesForecast) -> list[Text]:
    amounts, (headline, subject), (*_, low, high) = Amounts.of(part.history), _headline(part), _highest(part)
    opening = f"What if: with {_changes(part.shifts)}, the " if part.shifts else "The "
    spread = f"There is an 80% chance that {subject} lies between {amounts.bare(low)} and {amounts(high)}."
    lines = [Text(opening + headline, "answer"), Text(f"{spread} {_why(part)}".strip()), *_degraded([part])]
    if part.shifts:
        lines.append(Text(_effect(part)))
    if record := part.track_record:
        observed = record.weather in ("observed", "mixed")
        caveat = " Observed weather stood in for forecasts there, so expect larger misses." * observed
        lines.append(Text(backtest.verdict(record) + caveat))
    return lines + _cautions([part])


def _cautions(parts: Sequence[SeriesForecast]) -> list[Text]:
    def lacks_weather(part: SeriesForecast) -> bool:
        ahead = [column.ahead for column in part.history.inputs if column.kind == "temperature"]
        return bool(ahead) and not any(ahead)

    cautions = {
        "The coming temperature is not known to this forecast, so it is less accurate.": map(lacks_weather, parts),
        "The temperature goes beyond anything in the history, so this is less sure than usual.": (
            part.beyond_history for part in parts
        ),
        "The history is too short to test the model on, so there is no track record.": (
            part.why_no_track_record for part in parts
        ),
    }
    counts = {caution: sum(map(bool, applies)) for caution, applies in cautions.items()}
    return [
        Text(f"For {count:,} of the series: " * (count < len(parts)) + caution, "caution")
        for caution, count in counts.items()
        if count
    ]


def _ordinary(part: SeriesForecast) -> str:
    has_working_days = part.history.step.mean_seconds <= DAY and part.history.kind not in RENEWABLES
    return "an ordinary working day" if has_working_days else "the recent average"


def _causes(part: SeriesForecast) -> list[str]:
    """Those that make a difference that shows."""
    decimals = Amounts.of(part.history).decimals
    return [cause for cause in _CAUSES if part.drivers[cause].round(decimals).any()]


def _why(part: SeriesForecast) -> str:
    amounts = Amounts.of(part.history)
    means = part.drivers.drop(columns="time").mean().round(amounts.decimals)
    causes = sorted((cause for cause in _CAUSES if means[cause]), key=lambda cause: -abs(means[cause]))
    change = means[causes].sum()
    if not causes or not np.isfinite(change):
        return ""
    effects = [
        f"{amounts(abs(means[cause]))} {'more' if means[cause] > 0 else 'less'} for {_CAUSES[cause][0]}"
        for cause in causes
    ]
    lead = "On average the forecast" if len(part.rows) > 1 else "The forecast"
    return (
        f"{lead} is {amounts(abs(change))} {'above' if change > 0 else 'below'} {_ordinary(part)}: {joined(effects)}."
    )


def _effect(part: SeriesForecast) -> str:
    amounts, shifted, plain = Amounts.of(part.history), part.what_if["forecast"], part.what_if["unshifted"]
    mean, top = (
        f"{amounts(abs(change))} {'lower' if change < 0 else 'higher'}"
        for change in (shifted.mean() - plain.mean(), shifted.max() - plain.max())
    )
    size = f"{mean} on average, and {top} at its highest" if len(shifted) > 1 else mean
    return f"With {_changes(part.shifts)} the forecast is {size}."


def _on_many(parts: Sequence[SeriesForecast]) -> list[Line]:
    covered = {_covered(part) for part in parts}
    when = covered.pop() if len(covered) == 1 else "from where the readings of each end"
    shifts = {name: amount for part in parts for name, amount in part.shifts.items()}
    what_if = f", as a what-if with {_changes(shifts)}" if shifts else ""
    records = [part.track_record for part in parts if part.track_record]
    basis = [Text("The past miss is from a backtest."), *backtest.weather(records)] * bool(records)
    return [Text(f"The forecast covers {len(parts):,} series {when}{what_if}.", "answer"), *basis, *_cautions(parts)]


def _overview(part: SeriesForecast) -> dict[str, str]:
    amounts, (time, size, low, high) = Amounts.of(part.history), _highest(part)
    return {
        "Average": amounts(part.rows["forecast"].mean()),
        "Peak" if len(part.peaks) else "Highest": amounts(size),
        "80% range": amounts.span(low, high),
        "When": stamp(time, part.history.step),
        **({"Past miss": backtest.mean_miss(part.track_record)} if part.track_record else {}),
    }


def _figures(part: SeriesForecast) -> Figures:
    amounts, (time, size, low, high) = Amounts.of(part.history), _highest(part)
    label = "Forecast" if len(part.rows) == 1 else "Peak" if len(part.peaks) else "Highest"
    items = [(label, amounts(size), f"80%: {amounts.bare(low)} to {amounts.bare(high)}")]
    if len(part.peak_hours) > 1:
        likely = part.peaks.loc[part.peaks["likeliest_hour"] == time, "probability"].iloc[0]
        items.append(("Likeliest time", _hour(time, part.history.step), f"{chance(likely)} chance"))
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
            "Likeliest time": [_hour(time, part.history.step) for time in peaks["likeliest_hour"]],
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
    time, size, low, high = _highest(part)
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
    drivers, amounts, causes = part.drivers, Amounts.of(part.history), _causes(part)
    if not causes:
        return [Text(f"The forecast does not differ from {_ordinary(part)}.")]
    title = f"The difference from {_ordinary(part)}"
    if len(part.peaks) > 3:
        days = drivers["time"].dt.tz_localize(None).dt.normalize()
        drivers, title = drivers[causes].groupby(days).mean().reset_index(), f"{title}, daily average"
    alone = len(drivers) == 1
    traces = [
        charts.bars(name, [name] if alone else drivers["time"], drivers[cause], _CAUSES[cause][1])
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
        charts.line(f"With {_changes(part.shifts)}", table["time"], table["forecast"]),
    ]
    chart = Chart(Amounts.of(part.history).titled("With and without the change"), charts.figure(traces, height=260))
    return [Text(_effect(part)), *[chart] * (len(table) > 1)]


def _track_record(part: SeriesForecast) -> list[Part]:
    record = part.track_record
    if record is None:
        return [
            Text("There is none: a backtest needs enough history to train on and then more to test on."),
            Text(part.why_no_track_record or "", "aside"),
        ]
    return [Text(backtest.verdict(record), "answer"), *backtest.weather([record]), *backtest.evidence(record)]
