"""An outlook for people: on a terminal and on a page."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from wattcast.evaluation.long_term import PAST_PEAKS
from wattcast.power.layouts.shared import page_of, summary_of
from wattcast.power.outlook.series import SeriesOutlook
from wattcast.report import charts
from wattcast.report.parts import Chart, Figures, Line, Page, Part, Section, Table, Text, table_of
from wattcast.report.wording import Amounts, decimal, percent

_MEASURES = {"mean": "Monthly mean", "peak": "Monthly peak", "summer peak": "Summer peak", "winter peak": "Winter peak"}
_LARGER_UNITS = {"Wh": "kWh", "kWh": "MWh", "MWh": "GWh", "GWh": "TWh"}
_RANGE = "80% range"


def summary(parts: Sequence[SeriesOutlook]) -> list[Line]:
    if len(parts) > 1:
        return summary_of(_cautioned(parts), _for_several(parts), _overview)
    [part] = parts
    aside = Text("-o FILE writes each month, and --report FILE.html draws them.", "aside")
    return summary_of(parts, [*_answer(part), aside, _years(part), _peaks(part), *_scores(part)], _overview)


def page(parts: Sequence[SeriesOutlook]) -> Page:
    return page_of("Outlook", _cautioned(parts) if len(parts) > 1 else parts, _for_several(parts), _overview, _sections)


def _for_several(parts: Sequence[SeriesOutlook]) -> list[Line]:
    first = f", at {parts[0].scenarios[0]:+g}% a year" if parts[0].scenarios else ""
    return [Text(f"Outlooks for {len(parts):,} series. The table has each one's last year{first}.", "answer")]


def _cautioned(parts: Sequence[SeriesOutlook]) -> list[SeriesOutlook]:
    """Among the notes, a caution is shown with the names of its series."""
    return [part.noting(part.cautions) for part in parts]


def _answer(part: SeriesOutlook) -> list[Line]:
    times = part.rows["time"]
    said = Text(f"From {times.min():%B %Y} to {times.max():%B %Y}, {_growth(part)}.", "answer")
    return [said, *(Text(each, "caution") for each in part.cautions)]


def _growth(part: SeriesOutlook) -> str:
    own = f"{part.growth:+z.1f}% a year" if math.isfinite(part.growth) else None
    if part.scenarios:
        given = ", ".join(f"{rate:+g}%" for rate in part.scenarios)
        return f"with growth of {given} a year" + (f" (the history suggests {own})" if own else "")
    return f"the load is expected to change by {own}" if own else f"the outlook is by {part.model}"


def _energies(part: SeriesOutlook) -> tuple[Amounts, float]:
    """In a unit that keeps a year's energy readable, and what to divide by to get there."""
    unit, size, energies = part.energy_unit, 1.0, part.years["energy"].to_numpy()
    while abs(energies).max() / size >= 1e6 and unit in _LARGER_UNITS:
        unit, size = _LARGER_UNITS[unit], size * 1000
    return Amounts.like(energies / size, unit), size


def _scenario(row: "pd.Series[float]") -> dict[str, str]:
    return {"Growth": f"{row['growth']:+g}%"} if "growth" in row else {}


def _year(start: pd.Timestamp) -> str:
    return str(start.year) if start.month == 1 else f"{start:%b %Y} to {start + pd.DateOffset(months=11):%b %Y}"


def _years(part: SeriesOutlook) -> Table:
    amounts, size = _energies(part)
    rows = [
        {
            "Year": _year(row["time"]),
            **_scenario(row),
            "Energy": amounts.bare(row["energy"] / size),
            _RANGE: " to ".join(amounts.each(row[["energy_q10", "energy_q90"]] / size)),
        }
        for _, row in part.years.iterrows()
    ]
    return table_of(amounts.titled("Energy"), rows)


def _peaks(part: SeriesOutlook) -> Table:
    amounts, any_rare = Amounts.of(part.history), bool(part.peaks["one_in_10"].count())
    rows = [
        {
            "Season": f"{row['season'].title()} {row['year']}",
            **_scenario(row),
            "1-in-2": amounts.bare(row["one_in_2"]),
            **({"1-in-10": amounts.bare(row["one_in_10"])} if any_rare else {}),
            _RANGE: " to ".join(amounts.each(row[["peak_q10", "peak_q90"]])),
        }
        for _, row in part.peaks.iterrows()
    ]
    return table_of(
        amounts.titled("Seasonal peaks") + ": 1-in-10 is weather alone, at the expected growth" * any_rare, rows
    )


def _scores(part: SeriesOutlook) -> list[Table]:
    if part.tests is None:
        return []
    scores, issued, rows = part.scores, part.tests["issued"].dt.year - 1, []
    shares, errors = scores["mape"].notna().all(), Amounts.of_errors(part.history)
    for measure, same in scores.groupby("measure", sort=False):
        own = same.iloc[0]
        cells = dict.fromkeys(map(_rival, scores["model"]), "") | {
            _rival(row["model"]): (decimal(row["mape"], 2) if shares else errors.bare(row["mae"]))
            for _, row in same.iterrows()
        }
        inside = {f"In {part.model}'s {_RANGE}": percent(own["coverage"])}
        rows.append({"Of the": _MEASURES[str(measure)].lower(), **cells, "Cases": str(own["count"]), **inside})
    ends = " to ".join(dict.fromkeys(map(str, (issued.min(), issued.max()))))
    return [table_of(f"{'MAPE, %,' if shares else 'MAE'} of outlooks made at the end of {ends}", rows)]


def _rival(model: str) -> str:
    return "mean of past peaks" if model == PAST_PEAKS else model


def _overview(part: SeriesOutlook) -> dict[str, str]:
    years, peaks = _first_scenario(part.years), _first_scenario(part.peaks)
    (energies, size), amounts = _energies(part), Amounts.of(part.history)
    row = {
        "Year": _year(years["time"].iloc[-1]),
        "Growth a year": percent(part.scenarios[0] if part.scenarios else part.growth, 1),
        "Energy": energies(years["energy"].iloc[-1] / size),
        **{f"{name} peak".capitalize(): amounts(same["one_in_2"].iloc[-1]) for name, same in peaks.groupby("season")},
    }
    return row if part.tests is None else {**row, "Tested MAPE": percent(part.scores["mape"].iloc[0], 2)}


def _first_scenario(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["growth"] == table["growth"].iloc[0]] if "growth" in table else table


def _sections(part: SeriesOutlook) -> list[Part]:
    amounts, (energies, size) = Amounts.of(part.history), _energies(part)
    year, peaks = part.years.iloc[0], part.peaks.drop_duplicates("season")
    low, high = year[["energy_q10", "energy_q90"]] / size
    figures = [(f"Energy, {_year(year['time'])}", energies(year["energy"] / size), energies.span(low, high))]
    for _, row in peaks.iterrows():
        rare = f"1-in-10: {amounts(row['one_in_10'])}" if math.isfinite(row["one_in_10"]) else "1-in-2"
        figures.append((f"{row['season'].title()} peak, {row['year']}", amounts(row["one_in_2"]), rare))
    drawn = [_months(part, "mean"), *([] if part.history.step.months else [_months(part, "peak")])]
    body: list[Part] = [*_answer(part), *([Figures(figures)] if len(part.scenarios) < 2 else []), *drawn]
    body += [Section("Energy and peaks", [_years(part), _peaks(part)]), *_normalised(part)]
    if part.tests is not None:
        body.append(Section("How it did in past years", [*_scores(part), _tested(part, part.tests)]))
    return [*body, Section("Each month", [_each_month(part)], folded=True)]


def _months(part: SeriesOutlook, measure: str) -> Chart:
    past, rows = part.past, part.rows
    if len(part.scenarios) > 1:
        colours = (charts.BLUE, *charts.OTHERS[1:]) * 2
        ahead = [
            charts.line(f"{rate:+g}% a year", same["time"], same[measure], colour)
            for colour, (rate, same) in zip(colours, rows.groupby("growth", sort=False), strict=False)
        ]
    else:
        band = charts.band(_RANGE, rows["time"], rows[f"{measure}_q10"], rows[f"{measure}_q90"], 0.18)
        ahead = [*band, charts.line("Outlook", rows["time"], rows[measure])]
    left_out = past[past["left_out"]]
    marks = [charts.dots("Left out", left_out["time"], left_out[measure], charts.ORANGE, 6, 1)] if len(left_out) else []
    traces = [charts.line("Measured", past["time"], past[measure], charts.INK, 1.2), *marks, *ahead]
    return Chart(Amounts.of(part.history).titled(_MEASURES[measure]), _figure(traces))


def _normalised(part: SeriesOutlook) -> list[Part]:
    past = part.past
    yearly = past[["mean", "normalised"]].interpolate(limit=2).rolling(12).mean().assign(time=past["time"]).dropna()
    if len(yearly) < 2:
        return []
    traces = [
        charts.line("Measured", yearly["time"], yearly["mean"], charts.GREY, 1.5),
        charts.line("In normal weather", yearly["time"], yearly["normalised"]),
    ]
    title = Amounts.of(part.history).titled("Mean of the last twelve months")
    return [Section("The history in normal weather", [Chart(title, _figure(traces))])]


def _tested(part: SeriesOutlook, tests: pd.DataFrame) -> Chart:
    own = tests[(tests["model"] == part.model) & (tests["measure"] == "mean") & (tests["years_ahead"] == 1)]
    own = own if len(own) else tests[:1]
    traces = [
        *charts.band(_RANGE, own["time"], own["q10"], own["q90"], 0.18),
        charts.line("Outlook", own["time"], own["forecast"]),
        charts.line("Measured", own["time"], own["actual"], charts.INK, 1.2),
    ]
    title = Amounts.of(part.history).titled("Monthly mean, as forecast at the end of the year before")
    return Chart(title, _figure(traces))


def _each_month(part: SeriesOutlook) -> Table:
    amounts, rows = Amounts.of(part.history), part.rows
    columns = {"Month": list(rows["time"].dt.strftime("%Y-%m"))}
    if "growth" in rows:
        columns["Growth"] = [f"{rate:+g}%" for rate in rows["growth"]]
    for name in rows.filter(regex="^(mean|peak)"):
        columns[str(name).replace("_", " ").capitalize()] = amounts.each(rows[name])
    energies = Amounts.like(rows["energy"].to_numpy(), part.energy_unit)
    return Table(
        amounts.titled("Monthly figures"), {**columns, energies.titled("Energy"): energies.each(rows["energy"])}
    )


def _figure(traces: list[charts.Trace]) -> dict[str, Any]:
    return charts.figure(traces, xaxis={"hoverformat": "%B %Y"})
