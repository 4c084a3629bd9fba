"""A study's verdict, its grid of scores, and how its networks learned."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from wattcast.data.history import WEATHER_KINDS
from wattcast.power.layouts.inspection import relations, statistics
from wattcast.power.layouts.shared import page_of, summary_of
from wattcast.power.series_results import SeriesStudy
from wattcast.report import charts
from wattcast.report.parts import Chart, Line, Page, Part, Section, Table, Text, table_of
from wattcast.report.wording import Amounts, counted, decimal, joined, p_value, percent

_COLOURS = {"univariate": charts.OTHERS[2], "multivariate": charts.ORANGE, "ahead": charts.BLUE}
_NOISE = {
    "within seed noise": "which is within seed noise",
    "within test noise": "which could be luck in the test period",
    "one seed cannot tell": "but one seed cannot show whether that is noise",
}
_KEY = (
    "Inputs: univariate is the target's past; multivariate, every column's past; "
    "ahead adds the calendar and weather of the step predicted."
)
_MOST_CORRELATED = 12


def summary(parts: Sequence[SeriesStudy]) -> list[Line]:
    return summary_of(parts, [*_grid(parts[0]), *_verdict(parts[0])] if len(parts) == 1 else [], _overview)


def page(parts: Sequence[SeriesStudy]) -> Page:
    return page_of("Inputs and history", parts, [], _overview, _sections)


def verdict(part: SeriesStudy) -> Iterator[str]:
    best = part.rows.iloc[part.best]
    yield (
        f"The best {_name(best)} has {best['inputs']} inputs and a lookback of {counted(best['lookback'], 'row')}: "
        f"R² {decimal(best['r2'], 3)}, RMSE {Amounts.of_errors(part.history)(best['rmse'])}."
    )
    found: dict[str, list[Any]] = {}
    for each in part.comparisons.itertuples():
        found.setdefault(str(each.question), []).append(each)
    for each in found.get("inputs", []):
        if each.rival == "univariate":
            yield _effect(_extra(part, each.choice), each)
    if lookbacks := found.get("lookback"):
        worse = [each.rival for each in lookbacks if each.finding == "better"]
        alike = [each.rival for each in lookbacks if each.finding != "better"]
        yield (
            f"A lookback of {best['lookback']} "
            + "; it ".join(
                [f"beats {joined(worse)}"] * bool(worse) + [f"cannot be told from {joined(alike)}"] * bool(alike)
            )
            + f". The shortest that does as well is {min(map(int, [best['lookback'], *alike]))}."
        )
    on_grid = {_name(row) for _, row in part.rows[_on_grid(part)].iterrows()}
    for each in found.get("model", []):
        scope = "Over the whole grid," if each.rival in on_grid else "The best"
        noise = f", {_NOISE[each.finding]}" if each.finding in _NOISE else ""
        if pd.notna(each.change):
            yield f"{scope} {each.choice} has {_change(each.change)} than {each.rival}{noise}."
        else:
            yield f"{each.rival} makes no error at all."
    if len(part.each_input) and (useful := part.each_input.iloc[0])["change"] < -1:
        yield f"The most useful input is {useful['input']}: alone, it gives the ridge {_change(useful['change'])}."


def _extra(part: SeriesStudy, inputs: str) -> str:
    """What an input set has that the target's past lacks."""
    columns = [column for column in part.history.inputs if column.kind != "holiday"]
    weather = [column for column in columns if column.kind in WEATHER_KINDS]
    if inputs == "ahead":
        return "the step's own calendar" + (" and weather" if any(each.ahead for each in weather) else "")
    return "the past of " + joined(["the weather"] * bool(weather) + ["other inputs"] * (len(columns) > len(weather)))


def _effect(subject: str, each: Any) -> str:
    if pd.isna(each.change):
        return f"Adding {subject} cannot help: the target's past alone leaves no error."
    if each.finding == "one seed cannot tell":
        seems = "help" if each.change < 0 else "hurt"
        return f"Adding {subject} seems to {seems}: {_change(each.change)}, {_NOISE[each.finding]}."
    if each.finding in _NOISE:
        return f"Adding {subject} makes no clear difference: {_change(each.change)}, {_NOISE[each.finding]}."
    effect = "helps" if each.finding == "better" else "hurts"
    return f"Adding {subject} {effect}: {_change(each.change)} than on the target's past alone, beyond noise."


def _change(change: float) -> str:
    return f"{percent(abs(change), 1)} {'more' if change > 0 else 'less'} error"


def _name(row: Any) -> str:
    return f"{row['model']} {row['hidden']}" if pd.notna(row["hidden"]) else str(row["model"])


def _verdict(part: SeriesStudy) -> list[Text]:
    answer, *rest = verdict(part)
    return [Text(answer, "answer"), *map(Text, rest)]


def _overview(part: SeriesStudy) -> dict[str, str]:
    best = part.rows.iloc[part.best]
    return {"Best inputs": best["inputs"], "Lookback": str(best["lookback"]), "R²": decimal(best["r2"], 3)}


def _on_grid(part: SeriesStudy) -> "pd.Series[bool]":
    return part.rows["lookback"].notna() & (part.rows["model"] != "persistence")


def _grid(part: SeriesStudy) -> list[Line]:
    lines: dict[tuple[str, str], dict[str, str]] = {}
    for _, row in part.rows[_on_grid(part)].iterrows():
        line = lines.setdefault((_name(row), row["inputs"]), {"Model": _name(row), "Inputs": row["inputs"]})
        spread = f" ± {decimal(row['r2_sd'], 3)}" if pd.notna(row["r2_sd"]) else ""
        line[str(row["lookback"])] = decimal(row["r2"], 3) + spread
    title = "R² by lookback" + ", ± the deviation between seeds" * bool(part.rows["r2_sd"].count())
    beside = _scores("Beside them", part, pd.concat([part.rows.iloc[[part.best]], part.rows[~_on_grid(part)]]))
    return [table_of(title, list(lines.values()), ["Inputs"]), beside, Text(_KEY, "aside")]


def _scores(title: str, part: SeriesStudy, rows: pd.DataFrame) -> Table:
    amounts = Amounts.of_errors(part.history)
    columns = {
        "Model": [_name(row) for _, row in rows.iterrows()],
        "Inputs": list(rows["inputs"]),
        "Lookback": ["its own" if pd.isna(each) else str(each) for each in rows["lookback"]],
        "R²": [decimal(each, 3) for each in rows["r2"]],
        "RMSE": amounts.each(rows["rmse"]),
        "MAE": amounts.each(rows["mae"]),
        "MAPE": [percent(each, 2) for each in rows["mape"]],
    }
    return Table(title, columns, ["Inputs"])


def _sections(part: SeriesStudy) -> list[Part]:
    curves = _curves(part)
    every = Section("Every score", [_scores("One step ahead, on the test rows", part, part.rows)], folded=True)
    return [
        *_verdict(part),
        Section("The score grid", [_by_lookback(part), *_grid(part), *_each_input(part), _differences(part)]),
        every,
        Section("Predicted against actual", _predicted(part)),
        *[Section("Learning curves", curves)] * bool(curves),
        Section("The data", [statistics(part.history), *_correlations(part), *relations(part.history)]),
    ]


def _by_lookback(part: SeriesStudy) -> Chart:
    best, grid = part.rows.iloc[part.best], part.rows[_on_grid(part)]
    names = pd.Series([_name(row) for _, row in grid.iterrows()], grid.index)
    traces = [
        charts.line(f"{name}, {inputs}", rows["lookback"].astype(int), rows["rmse"], _COLOURS[str(inputs)], *stroke)
        for name, stroke in {"ridge": (1, "dot"), _name(best): (2, "solid")}.items()
        for inputs, rows in grid[names == name].groupby("inputs", sort=False)
    ]
    axis = {"title": {"text": "Lookback, in rows"}, "tickvals": sorted(set(map(int, grid["lookback"])))}
    figure = charts.figure(traces, height=340, xaxis=axis, yaxis={"rangemode": "tozero"})
    return Chart(Amounts.of(part.history).titled("RMSE by lookback: lower is better"), figure)


def _each_input(part: SeriesStudy) -> list[Table]:
    columns = {
        "Input": list(part.each_input["input"]),
        "RMSE": Amounts.of_errors(part.history).each(part.each_input["rmse"]),
        "Against no input": list(map(_change, part.each_input["change"])),
    }
    return [Table("The ridge, given one input at a time", columns)] * bool(len(part.each_input))


def _differences(part: SeriesStudy) -> Table:
    table = part.comparisons
    columns = {
        "Compared": [f"{row.question}: {row.choice} against {row.rival}" for row in table.itertuples()],
        "RMSE": list(map(_change, table["change"])),
        "Seed noise": [f"± {percent(each, 1)}" if each > 0 else "" for each in table["seed_noise"]],
        "p": list(map(p_value, table["p_value"])),
        "Finding": list(table["finding"]),
    }
    return Table("Is each difference real?", columns, ["Finding"])


def _predicted(part: SeriesStudy) -> list[Part]:
    table, amounts = part.predictions, Amounts.of(part.history)
    sets, last = [name for name in _COLOURS if name in table], table.tail(120)
    lines = [charts.line(name, last["time"], last[name], _COLOURS[name], 1.3) for name in sets]
    shown: list[Part] = [
        Chart(
            amounts.titled(f"The last {len(last)} rows, by the best of each input set"),
            charts.figure([charts.line("Actual", last["time"], last["actual"], charts.INK, 2), *lines]),
        )
    ]
    ends = [table["actual"].min(), table["actual"].max()]
    exact = {**charts.line("Exact", ends, ends, charts.INK, 1), "mode": "lines"}
    for name in sets:
        cloud = charts.dots(name, table["actual"], table[name], _COLOURS[name], opacity=0.5)
        axes = {"xaxis": {"title": {"text": "Actual"}}, "yaxis": {"title": {"text": "Predicted"}}}
        figure = charts.figure([cloud, exact], height=280, hovermode="closest", showlegend=False, **axes)
        shown.append(Chart(amounts.titled(f"The whole test, {name}"), figure, half=True))
    return shown


def _curves(part: SeriesStudy) -> list[Part]:
    colours = {"training": charts.BLUE, "validation": charts.OTHERS[2], "test": charts.ORANGE}
    shown: list[Part] = []
    for (inputs, lookback), curves in part.curves.groupby(["inputs", "lookback"], sort=False):
        traces = [
            charts.line(f"{rows} rows".capitalize(), curve["epoch"], curve["loss"], colours[str(rows)])
            for rows, curve in curves.groupby("rows", sort=False)
        ]
        figure = charts.figure(traces, height=250, xaxis={"title": {"text": "Epoch"}}, yaxis={"type": "log"})
        shown.append(Chart(f"Loss with {inputs} inputs and a lookback of {lookback}", figure, half=True))
    return [
        Text("Of the first seed. The test rows' loss is only drawn: it never steers training.", "aside"),
        *shown,
    ] * bool(shown)


def _correlations(part: SeriesStudy) -> list[Table]:
    history = part.history
    columns = {
        history.target: history.readings,
        **{each.name: each.values for each in history.inputs[:_MOST_CORRELATED]},
    }
    matrix = pd.DataFrame(columns).corr()
    cells = {str(name): [decimal(each, 2) for each in matrix[name]] for name in matrix}
    return [Table("Correlations", {"": list(columns), **cells})] * (len(columns) > 1)
