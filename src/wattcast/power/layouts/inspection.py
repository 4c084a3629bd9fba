"""A file as it was understood: its columns, repairs, seasons and correlations."""

import calendar
from collections.abc import Sequence

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, History, Input, Repair
from wattcast.data.step import DAY
from wattcast.power.layouts.shared import page_of, summary_of
from wattcast.power.series_results import SeriesResult
from wattcast.report import charts
from wattcast.report.parts import Chart, Line, Page, Part, Section, Table, Text, table_of
from wattcast.report.wording import Amounts, counted, decimal, length, stamp

_MOST_COLUMNS, _MOST_SCATTERS, _MOST_CLOSE_UPS = 30, 6, 4
_KINDS = {"other": "input", "forecast": "a forecast"}


def summary(parts: Sequence[SeriesResult]) -> list[Line]:
    table = [statistics(parts[0].history, skip=("Deviation", "Median"))] if len(parts) == 1 else []
    return summary_of(parts, [*_answer(parts), *table], _overview)


def page(parts: Sequence[SeriesResult]) -> Page:
    return page_of("How the data was read", parts, _answer(parts), _overview, _sections)


def _answer(parts: Sequence[SeriesResult]) -> list[Text]:
    histories = [part.history for part in parts]
    step, read = histories[0].step, [history.times[~np.isnan(history.actual)] for history in histories]
    count, usable = sum(map(len, read)), sum(int(np.isfinite(history.readings).sum()) for history in histories)
    what = f"of {histories[0].target}" if len(parts) == 1 else f"in {len(parts):,} series"
    first, last = stamp(min(times[0] for times in read), step), stamp(max(times[-1] for times in read), step)
    missing = sum(
        int(history.times.searchsorted(times[-1])) + 1 - len(times)
        for history, times in zip(histories, read, strict=True)
    )
    state = (
        f"Missing: {missing:,}. Rejected or excluded: {count - usable:,}."
        if missing or count > usable
        else "None is missing or rejected."
    )
    zone = histories[0].times.tz
    return [
        Text(f"{counted(count, 'reading')} {what}, one every {length(step)} from {first} to {last}.", "answer"),
        Text(state + (f" Times are in {zone}." if zone else "")),
    ]


def _overview(part: SeriesResult) -> dict[str, str]:
    history, readings = part.history, pd.Series(part.history.readings)
    amounts, read = Amounts.of(history), history.times[~np.isnan(history.actual)]
    return {
        "Readings": f"{len(read):,}",
        "First": stamp(read[0], history.step),
        "Last": stamp(read[-1], history.step),
        "Mean": amounts(readings.mean()),
        "Highest": amounts(readings.max()),
        "Repairs": f"{len(history.repairs):,}",
    }


def _sections(part: SeriesResult) -> list[Part]:
    history = part.history
    optional = {
        "Repairs, close up": _close_ups(history),
        "Seasonality": _seasons(history),
        "The inputs against the target": relations(history),
    }
    return [
        *_answer([part]),
        _whole(history),
        statistics(history),
        *(Section(title, parts) for title, parts in optional.items() if parts),
    ]


def _correlation(history: History, column: Input) -> float:
    both = np.isfinite(history.readings) & np.isfinite(column.values)
    pair = np.array([history.readings[both], column.values[both]], float)
    return float(np.corrcoef(pair)[0, 1]) if both.any() and np.ptp(pair, axis=1).all() else np.nan


def statistics(history: History, skip: Sequence[str] = ()) -> Table:
    def described(name: str, role: str, values: Floats) -> dict[str, str]:
        present, amounts = pd.Series(values).dropna(), Amounts.like(values)
        measures = {"Mean": "mean", "Deviation": "std", "Lowest": "min", "Median": "median", "Highest": "max"}
        numbers = {title: amounts.bare(present.agg(how)) for title, how in measures.items() if title not in skip}
        return {"Column": name, "Read as": role, "Values": f"{len(present):,}", **numbers}

    rows = [described(history.target, "target", history.readings)]
    for column in history.inputs[:_MOST_COLUMNS]:
        role = _KINDS.get(column.kind, column.kind) + ", known ahead" * column.ahead
        rows.append(
            {**described(column.name, role, column.values), "Correlation": decimal(_correlation(history, column), 2)}
        )
    more = f" (the first {_MOST_COLUMNS} of {len(history.inputs):,} inputs)" * (len(history.inputs) > _MOST_COLUMNS)
    return table_of("Columns, without rejected values" + more, rows, ["Read as"])


def _whole(history: History) -> Chart:
    """Faults are marked within the readings' range, since one code of -9999 would flatten the rest."""
    traces, readings = [charts.line("Readings", history.times, history.readings, width=1)], pd.Series(history.readings)
    own = [repair for repair in history.repairs if repair.column == history.target]
    for kind, colour in zip(
        dict.fromkeys(repair.kind for repair in own), (*charts.OTHERS[1:], charts.INK) * 2, strict=False
    ):
        starts = pd.DatetimeIndex([repair.start for repair in own if repair.kind == kind])
        found = pd.Series(history.actual).reindex(history.times.searchsorted(starts))
        heights = found.clip(readings.min(), readings.max()).fillna(readings.min())
        traces.append({**charts.dots(kind.capitalize(), starts, heights, colour, 9, 1), "hoverinfo": "x+name"})
    title = "The whole history" + ", with dots where repairs begin" * bool(own)
    return Chart(Amounts.of(history).titled(title), charts.figure(traces, hovermode="closest"))


def _close_ups(history: History) -> list[Part]:
    """The longest stretch of each kind, the target's first."""
    columns = {history.target: history.readings, **{column.name: column.values for column in history.inputs}}
    ordered = sorted(history.repairs, key=lambda repair: (repair.column != history.target, -repair.count))
    longest: dict[tuple[str, str], Repair] = {}
    for repair in ordered:
        if repair.column in columns:
            longest.setdefault((repair.column, repair.kind), repair)
    shown: list[Part] = []
    step = history.step
    for repair in list(longest.values())[:_MOST_CLOSE_UPS]:
        first, last = (int(history.times.searchsorted(time)) for time in (repair.start, repair.end))
        margin = max(DAY // step.mean_seconds, 10, (last - first) // 2)
        rows = slice(max(first - margin, 0), last + margin + 1)
        times, kept = history.times[rows], columns[repair.column][rows]
        traces = [charts.line("Used", times, kept, width=1.6)]
        if repair.column == history.target and not np.array_equal(history.actual[rows], kept, equal_nan=True):
            traces.insert(0, charts.line("As read", times, history.actual[rows], charts.ORANGE, 1.2, "dot"))
        half_step = pd.Timedelta(seconds=step.mean_seconds // 2)
        figure = charts.figure(
            traces, height=220, shapes=[charts.shade(repair.start - half_step, repair.end + half_step)]
        )
        title = f"{repair.column}: {repair.kind}, {counted(repair.count, 'row')} from {stamp(repair.start, step)}"
        shown.append(Chart(title, figure, half=True))
    return shown


def _seasons(history: History) -> list[Part]:
    readings, times = pd.Series(history.readings), history.times.tz_localize(None)
    views: dict[str, list[charts.Trace]] = {}
    if history.step.sub_daily:
        means = readings.groupby([times.day_of_week >= 5, times.hour]).mean()
        kinds = {False: ("Monday to Friday", charts.BLUE), True: ("Saturday and Sunday", charts.ORANGE)}
        views["hour of the day"] = [
            charts.line(kinds[bool(weekend)][0], each.index.get_level_values(1), each, kinds[bool(weekend)][1])
            for weekend, each in means.groupby(level=0)
        ]
    cycles = {"month": (times.month, calendar.month_abbr[:])}
    if history.step.mean_seconds <= DAY:
        cycles = {"day of the week": (times.day_of_week, calendar.day_abbr[:]), **cycles}
    for title, (groups, names) in cycles.items():
        if len(means := readings.groupby(groups).mean().dropna()) > 1:
            views[title] = [charts.bars("Mean", [names[number] for number in means.index], means)]
    amounts = Amounts.of(history)
    return [
        Chart(amounts.titled(f"The mean by {title}"), charts.figure(traces, height=230), half=True)
        for title, traces in views.items()
    ]


def relations(history: History) -> list[Part]:
    found = [(_correlation(history, column), column) for column in history.inputs]
    # Load rises with both heat and cold, so temperature matters even where its correlation is near zero.
    ranked = sorted(
        (pair for pair in found if np.isfinite(pair[0]) and pair[1].kind != "holiday"),
        key=lambda pair: (pair[1].kind != "temperature", -abs(pair[0])),
    )
    shown: list[Part] = []
    for correlation, column in ranked[:_MOST_SCATTERS]:
        both = np.isfinite(history.readings) & np.isfinite(column.values)
        cloud = charts.dots(column.name, column.values[both], history.readings[both])
        title = f"{history.target} against {column.name}: correlation {decimal(correlation, 2)}"
        shown.append(Chart(title, charts.figure([cloud], height=250, hovermode="closest"), half=True))
    caveat = (
        "A correlation measures a straight line only: an input that raises the target at both ends can score near zero."
    )
    return [Text(caveat, "aside"), *shown] if shown else []
