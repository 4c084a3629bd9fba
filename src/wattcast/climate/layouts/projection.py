"""A projection: its scenarios, the thresholds that they cross, and the hindcasts that test it."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from wattcast.climate.layouts.shared import span, stationarity
from wattcast.climate.scenarios import Scenarios
from wattcast.climate.units import ONE_DEGREE_CELSIUS, SYMBOLS
from wattcast.report import charts
from wattcast.report.parts import Bullets, Chart, Line, Page, Part, Section, Table, Text, table_of
from wattcast.report.wording import Amounts, chance, counted, percent, subject
from wattcast.report.yearly_charts import YEARS, fan, level_line, warm_colours

if TYPE_CHECKING:
    from wattcast.climate.results import ProjectionResult

_RECENT_YEARS, _MOST_HINDCASTS_DRAWN = 20, 4
_MODELS = {
    "auto": "a trend, a wandering level and weather",
    "extrapolation": "auto, without the forcing",
    "bilstm": "the published BiLSTM",
    "sarima": "the published SARIMA",
    "drift": "the line from the first year to the last",
    "trend": "the line through the last 30 years",
}


def summary(result: "ProjectionResult") -> list[Line]:
    tables = [_milestones(result), *_crossings(result), *_scores(result), *_hidden_units(result)]
    return [*_answer(result), *tables, Bullets("Assumed", result.notes)]


def page(result: "ProjectionResult") -> Page:
    parts: list[Part] = [*_answer(result), _fans(result), _milestones(result), *_crossings(result)]
    parts.append(Section("How past projections fared", [*_scores(result), *_hindcasts(result)]))
    if varied := _hidden_units(result):
        parts.append(Section("The BiLSTM's hidden units", varied))
    parts += [Section("What was assumed", [Bullets("Assumed", result.notes)]), *stationarity(result.adf)]
    return Page("Temperature projection", subject(result.target, result.source), parts)


def _amounts(result: "ProjectionResult", decimals: int = 2) -> Amounts:
    return Amounts(decimals, SYMBOLS[result.unit] if result.unit else None)


def _paths(result: "ProjectionResult") -> dict[str, pd.DataFrame]:
    """Scenarios go by their own names, and extrapolations by their model's."""
    return {
        str(scenario if result.scenarios and model == "auto" else model): rows
        for (model, scenario), rows in result.rows.groupby(["model", "scenario"], sort=False)
    }


def _answer(result: "ProjectionResult") -> list[Text]:
    amounts, known = _amounts(result, 1), result.series.dropna()
    recent = known[known.index > known.index[-1] - _RECENT_YEARS]
    first = result.rows.iloc[0]
    ends = result.rows[(result.rows["model"] == first["model"]) & (result.rows["year"] == result.rows["year"].max())]
    low, high = (ends.loc[at] for at in (ends["forecast"].idxmin(), ends["forecast"].idxmax()))
    if len(ends) > 1:
        reach = "between " + " and ".join(f"{amounts(end['forecast'])} ({end['scenario']})" for end in (low, high))
    else:
        reach = f"{amounts(low['forecast'])} (90% interval: {amounts.span(low['q05'], low['q95'])})"
    now = f"{amounts(recent.mean())} in {span(recent.index.to_series())}"
    answer = Text(f"In {low['year']}, the yearly mean is projected to be {reach}, against {now}.", "answer")
    caution = "This extrapolates the past, and knows nothing of future emissions. For scenarios, add --forcing FILE."
    return [answer] if result.scenarios else [answer, Text(caution, "caution")]


def _milestones(result: "ProjectionResult") -> Table:
    amounts, first, last = _amounts(result), result.rows["year"].min(), result.rows["year"].max()
    round_years = [year for year in range(first, last) if not year % 50]
    years = [*(round_years[:2] if len(round_years) > 1 else [first, *round_years]), last]
    rows = [
        {"Scenario" if result.scenarios else "Model": name}
        | {
            str(row["year"]): "{} ({} to {})".format(*map(amounts.bare, (row["forecast"], row["q05"], row["q95"])))
            for row in path[path["year"].isin(years)].to_dict("records")
        }
        for name, path in _paths(result).items()
    ]
    return table_of(amounts.titled("The year's mean, with its 90% interval"), rows)


def _crossings(result: "ProjectionResult") -> list[Table]:
    def when(row: dict[Any, Any]) -> str:
        if row["passed"]:
            return f"passed in {row['passed']}"
        return str(row["likely"] or f"({chance(row['chance'])})")

    if not (forced := result.scenarios):
        return []
    rows = [
        {"Scenario": str(name)} | {f"+{row['threshold']:g} °C": when(row) for row in each.to_dict("records")}
        for name, each in forced.crossings.groupby("scenario", sort=False)
    ]
    title = f"Warming over {forced.baseline}: the year it is likely passed, or (its highest chance in any year)"
    return [table_of(title, rows)]


def _scores(result: "ProjectionResult") -> list[Line]:
    if result.hindcasts is None or (scores := result.scores) is None:
        return [Text("The series is too short for a hindcast, so nothing here has been tested on it.", "caution")]
    amounts, origins = _amounts(result), result.hindcasts["origin"].drop_duplicates()
    meanings = _MODELS | ({"auto": "the response to forcing"} if result.scenarios else {})
    rows = [
        {
            "Model": row["model"],
            "What it is": meanings[row["model"]],
            "RMSE": amounts.bare(row["rmse"]),
            "Bias": amounts.signed(row["bias"]),
            "In 90% interval": percent(row["coverage"]),
            "Its width": amounts.bare(row["width"]),
        }
        for row in scores.to_dict("records")
    ]
    horizon = (result.hindcasts["year"] - result.hindcasts["origin"]).max()
    table = table_of(
        amounts.titled(f"{counted(len(origins), 'hindcast')} of {horizon} years, from {span(origins)}"),
        rows,
        ["What it is"],
    )
    hint = Text("To rank the published models too, give --model auto,bilstm,sarima.", "aside")
    return [table] if {"bilstm", "sarima"} & set(scores["model"]) else [table, hint]


def _hidden_units(result: "ProjectionResult") -> list[Table]:
    if result.hidden_units is None:
        return []
    amounts = _amounts(result)
    rows = [
        {"Layer": str(layer)} | {f"{row['percent']:+}%": amounts.bare(row["mean"]) for row in each.to_dict("records")}
        for layer, each in result.hidden_units.groupby("layer")
    ]
    return [table_of(amounts.titled("The BiLSTM's mean projection, with one layer's units changed"), rows)]


def _measured(series: "pd.Series[float]", name: str = "Measured", colour: str = charts.INK) -> charts.Trace:
    return charts.line(name, series.index, series, colour, 1.2)


def _fans(result: "ProjectionResult") -> Chart:
    paths = sorted(_paths(result).items(), key=lambda path: path[1]["forecast"].iloc[-1])
    traces = [_measured(result.series)]
    for (name, rows), colour in zip(paths, warm_colours(len(paths)), strict=True):
        traces += fan(name, rows, colour)
    if len(later := result.later.loc[: result.rows["year"].max()]):
        traces.append(_measured(later, "Measured later", charts.GREY))
    shapes = _thresholds(result.scenarios, result.rows["q95"].max()) if result.scenarios else []
    title = _amounts(result).titled("The history and the projection, with 90% intervals")
    return Chart(title, charts.figure(traces, height=420, xaxis=YEARS, shapes=shapes))


def _thresholds(forced: Scenarios, highest: float) -> list[dict[str, Any]]:
    degree = ONE_DEGREE_CELSIUS[forced.unit]
    levels = {each: forced.baseline.mean + degree * each for each in forced.crossings["threshold"].unique()}
    return [level_line(float(level), f"+{each:g} °C") for each, level in levels.items() if level < highest]


def _hindcasts(result: "ProjectionResult") -> list[Chart]:
    if result.hindcasts is None:
        return []
    shown, drawn = [], result.hindcasts["origin"].unique()[-_MOST_HINDCASTS_DRAWN:]
    for origin in drawn:
        models = result.hindcasts[result.hindcasts["origin"] == origin].groupby("model", sort=False)
        traces = [
            _measured(result.series.loc[origin - 30 : origin + 30]),
            *fan("auto", models.get_group("auto"), charts.BLUE),
        ]
        others = [(str(name), rows) for name, rows in models if name != "auto"]
        for (name, rows), colour in zip(others, charts.OTHERS, strict=False):
            traces.append(charts.line(name, rows["year"], rows["forecast"], colour, 1.3))
        shown.append(Chart(f"From {origin}", charts.figure(traces, height=280, xaxis=YEARS), half=True))
    return shown
