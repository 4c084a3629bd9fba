"""A forecast in sentences: its answer, its reasons and its cautions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wattcast.data.history import RENEWABLES
from wattcast.data.step import DAY, Step
from wattcast.power.layouts import backtest
from wattcast.power.series_results import SeriesForecast
from wattcast.report import charts
from wattcast.report.parts import Text
from wattcast.report.wording import Amounts, date, during, joined, period

CAUSES = {
    "weather": ("the weather", charts.ORANGE),
    "calendar": ("the calendar", charts.BLUE),
    "other_inputs": ("other inputs", charts.OTHERS[2]),
    "recent_level": ("the recent level", charts.GREY),
}


def highest_of(part: SeriesForecast) -> tuple[pd.Timestamp, float, float, float]:
    """The time, size and 80% range of the highest peak, or of the highest row where there are no peaks."""
    peaks = part.peaks.reindex(columns=["likeliest_hour", "peak", "peak_q10", "peak_q90"])
    table = peaks if len(peaks) and len(part.rows) > 1 else part.rows[["time", "forecast", "q10", "q90"]]
    time, size, low, high = table.iloc[int(np.argmax(table.iloc[:, 1]))]
    return time, size, low, high


def hour_of(start: pd.Timestamp, step: Step) -> str:
    return f"{start:%H:%M} to {start + pd.Timedelta(seconds=max(step.seconds, 3600)):%H:%M}"


def covered_of(part: SeriesForecast) -> str:
    """The period forecast; with times of day, unless it is whole days."""
    step, times = part.history.step, part.rows["time"]
    first, last = times.iloc[0], times.iloc[-1]
    end = last + pd.Timedelta(seconds=step.seconds)
    if not step.sub_daily or (first.hour == first.minute == 0 and end.date() != last.date()):
        return period(first, last, step)
    if first.date() == last.date():
        return f"from {first:%H:%M} to {end:%H:%M} {during(first, step)}"
    return f"from {first:%H:%M} on {date(first, step)} to {end:%H:%M} on {date(end, step)}"


def changes_of(shifts: dict[str, float]) -> str:
    return joined([f"{name} {amount:+g}" for name, amount in shifts.items()])


def _headline(part: SeriesForecast) -> tuple[str, str]:
    """The answer, and the name of the value that it gives."""
    step, amounts, when = part.history.step, Amounts.of(part.history), covered_of(part)
    time, size, *_ = highest_of(part)
    if len(part.rows) == 1:
        return f"forecast {when} is {amounts(size)}.", "it"
    if not step.sub_daily:
        mean = amounts(part.rows["forecast"].mean())
        top = f"highest {during(time, step)}, at {amounts(size)}"
        return f"forecast averages {mean} {when}, and is {top}.", "the highest"
    has_a_time = len(part.peak_hours) > 1 and len(set(amounts.each(part.rows["forecast"]))) > 1
    likeliest = f", most likely from {hour_of(time, step)}" * has_a_time
    if part.history.kind in ("price", *RENEWABLES):
        noun, mean = "price" if part.history.kind == "price" else "output", amounts(part.rows["forecast"].mean())
        day = f" on {time:%A} {time.day} {time:%B}" * (len(part.peaks) > 1)
        return f"{noun} {when} is forecast to average {mean}, and to peak at {amounts(size)}{day}.", "the peak"
    if len(part.peaks) == 1:
        return f"peak {when} is forecast at {amounts(size)}{likeliest}.", "the peak"
    day = f"{time:%A} {time.day} {time:%B}"
    return f"highest peak {when} is forecast for {day}, at {amounts(size)}{likeliest}.", "this peak"


def degraded_of(parts: Sequence[SeriesForecast]) -> list[Text]:
    causes = list(dict.fromkeys(cause for part in parts for cause in part.degraded))
    which = "" if len(parts) == 1 else f" for {sum(bool(part.degraded) for part in parts):,} series"
    return [Text(f"Degraded{which}. {' '.join(causes[:5])}", "caution")] * bool(causes)


def answer_of(part: SeriesForecast) -> list[Text]:
    amounts, (headline, subject), (*_, low, high) = Amounts.of(part.history), _headline(part), highest_of(part)
    opening = f"What if: with {changes_of(part.shifts)}, the " if part.shifts else "The "
    spread = f"There is an 80% chance that {subject} lies between {amounts.bare(low)} and {amounts(high)}."
    lines = [Text(opening + headline, "answer"), Text(f"{spread} {_why(part)}".strip()), *degraded_of([part])]
    if part.shifts:
        lines.append(Text(effect_of(part)))
    if record := part.track_record:
        observed = record.weather in ("observed", "mixed")
        caveat = " Observed weather stood in for forecasts there, so expect larger misses." * observed
        lines.append(Text(backtest.verdict(record) + caveat))
    return lines + cautions_of([part])


def cautions_of(parts: Sequence[SeriesForecast]) -> list[Text]:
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


def ordinary_of(part: SeriesForecast) -> str:
    has_working_days = part.history.step.mean_seconds <= DAY and part.history.kind not in RENEWABLES
    return "an ordinary working day" if has_working_days else "the recent average"


def causes_of(part: SeriesForecast) -> list[str]:
    """Those that make a difference that shows."""
    decimals = Amounts.of(part.history).decimals
    return [cause for cause in CAUSES if part.drivers[cause].round(decimals).any()]


def _why(part: SeriesForecast) -> str:
    amounts = Amounts.of(part.history)
    means = part.drivers.drop(columns="time").mean().round(amounts.decimals)
    causes = sorted((cause for cause in CAUSES if means[cause]), key=lambda cause: -abs(means[cause]))
    change = means[causes].sum()
    if not causes or not np.isfinite(change):
        return ""
    effects = [
        f"{amounts(abs(means[cause]))} {'more' if means[cause] > 0 else 'less'} for {CAUSES[cause][0]}"
        for cause in causes
    ]
    lead = "On average the forecast" if len(part.rows) > 1 else "The forecast"
    return (
        f"{lead} is {amounts(abs(change))} {'above' if change > 0 else 'below'} {ordinary_of(part)}: {joined(effects)}."
    )


def effect_of(part: SeriesForecast) -> str:
    amounts, shifted, plain = Amounts.of(part.history), part.what_if["forecast"], part.what_if["unshifted"]
    mean, top = (
        f"{amounts(abs(change))} {'lower' if change < 0 else 'higher'}"
        for change in (shifted.mean() - plain.mean(), shifted.max() - plain.max())
    )
    size = f"{mean} on average, and {top} at its highest" if len(shifted) > 1 else mean
    return f"With {changes_of(part.shifts)} the forecast is {size}."
