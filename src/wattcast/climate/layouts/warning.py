"""An early warning: the coming years' levels, the tiers behind them, and how both fared in the past."""

from typing import TYPE_CHECKING

import pandas as pd

from wattcast.climate.layouts.shared import span, stationarity
from wattcast.evaluation.tier_tests import FIRST_TRAINING_YEARS, ForwardTest
from wattcast.models.annual.tiers import LEVELS
from wattcast.report import charts
from wattcast.report.parts import Bullets, Chart, Line, Page, Part, Section, Table, Text, table_of
from wattcast.report.wording import MISSING, chance, counted, decimal, joined, percent, subject
from wattcast.report.yearly_charts import YEARS, level_line, stacked_shares

if TYPE_CHECKING:
    from wattcast.climate.results import WarningResult

_TIE, _FEWEST_IN_A_TIER = 0.05, 3
_COLOURS = ["#3d8f6f", "#d9a521", "#b5372a"]
_METHODS = {
    "classifier": "SVM and random forest",
    "weighted_sum": "Fuels weighted by their emissions",
    "majority": "The most common tier until then",
}


def summary(result: "WarningResult") -> list[Line]:
    return [
        *_answer(result),
        *_rare_tiers(result),
        _years(result),
        _tiers(result),
        *_tested(result.test),
        Bullets("Assumed", result.notes),
    ]


def page(result: "WarningResult") -> Page:
    strips = [_strip("Each year's chance of low, medium and high growth", result.rows)]
    if result.without_what_if is not None:
        strips.append(_strip("The same without the what-if", result.without_what_if))
    confusion = [_confusion(result.test)] if result.test else []
    parts: list[Part] = [
        *_answer(result),
        *_rare_tiers(result),
        *strips,
        _years(result),
        _fuels(result),
        Section("The tiers", [_history(result), _tiers(result)]),
        Section("Tested forward in time", [*_tested(result.test), *confusion]),
        Section("What was assumed", [Bullets("Assumed", result.notes)]),
        *stationarity(result.adf),
    ]
    energy = result.energy
    title = "Early warning of emissions growth" + f": {energy.country}" * bool(energy.country)
    return Page(title, subject(energy.target, energy.source), parts)


def _rate(growth: float) -> str:
    return MISSING if pd.isna(growth) else f"{100 * growth:+z.1f}%"


def _answer(result: "WarningResult") -> list[Text]:
    claim = (
        f"growth{f' in {result.energy.country}' * bool(result.energy.country)} is most likely {_levels(result.rows)}."
    )
    low, high = map(_rate, result.thresholds)
    meaning = Text(f"Low is under {low} a year, and high is over {high}.")
    if result.without_what_if is None:
        return [Text(f"Emissions {claim}", "answer"), meaning]
    fuels = result.fuels.dropna(subset="what_if").to_dict("records")
    supposed, usual = (
        joined([f"{row['fuel']} at {_rate(row[rate])}" for row in fuels]) for rate in ("what_if", "growth")
    )
    after, before = (chance(rows["p_low"].mean()) for rows in (result.rows, result.without_what_if))
    change = Text(
        f"A year's chance of low growth is then {after}. With {usual}, as expected otherwise, it is {before}."
    )
    return [Text(f"With {supposed} a year, emissions {claim}", "answer"), meaning, change]


def _levels(rows: pd.DataFrame) -> str:
    runs = rows.groupby((rows["level"] != rows["level"].shift()).cumsum())
    if len(runs) > len(LEVELS):
        return joined([f"{level} in {counted(count, 'year')}" for level, count in rows["level"].value_counts().items()])
    return joined([f"{run['level'].iloc[0]} in {span(run['year'])}" for _, run in runs])


def _rare_tiers(result: "WarningResult") -> list[Text]:
    return [
        Text(
            f"The {level} tier holds only {joined(years.astype(str).tolist())}, which makes it a class of outliers. "
            "--since YEAR leaves out early years.",
            "caution",
        )
        for level, years in result.history.groupby("level")["year"]
        if len(years) < _FEWEST_IN_A_TIER
    ]


def _years(result: "WarningResult") -> Table:
    columns = {"Year": result.rows["year"].astype(str).tolist(), "Level": result.rows["level"].tolist()}
    chances = {level.capitalize(): list(map(chance, result.rows[f"p_{level}"])) for level in LEVELS}
    return Table("The most likely level, and each one's chance", columns | chances, ["Level"])


def _tiers(result: "WarningResult") -> Table:
    tiers, years = result.tiers, result.history["year"]
    columns = {"Tier": list(LEVELS), "Years": tiers["years"].astype(str).tolist()}
    means = {name.capitalize(): list(map(_rate, tiers[name])) for name in ("emissions", *result.energy.columns)}
    title = f"Mean growth in each tier, {span(years)} (silhouette {decimal(result.silhouette, 2)})"
    return Table(title, columns | means)


def _fuels(result: "WarningResult") -> Table:
    rows = [
        {
            "Fuel": row["fuel"],
            "Share of emissions": percent(100 * row["share"]),
            "Expected growth": _rate(row["growth"]),
        }
        | ({} if pd.isna(row["what_if"]) else {"What-if": _rate(row["what_if"])})
        for row in result.fuels.to_dict("records")
    ]
    return table_of("The fuels behind it", rows)


def _tested(test: ForwardTest | None) -> list[Line]:
    if test is None:
        return [Text(f"Nothing here has been tested: that takes {FIRST_TRAINING_YEARS + 2} years of data.", "caution")]
    years, scores = test.years["year"], test.warning_scores
    rows = [{"Method": _METHODS[method], "Right": percent(right)} for method, right in test.accuracy.items()]
    title = f"Telling a year's tier from its fuels: {counted(len(years), 'unseen year')}, {span(years)}"
    ratio, issued = scores["warning"] / scores["frequencies"], counted(test.warnings["origin"].nunique(), "past year")
    verdict = (
        f"A warning does not know the fuels. Those issued from {issued} did "
        f"{'better than' if ratio < 1 - _TIE else 'worse than' if ratio > 1 + _TIE else 'about as well as'} "
        "the tiers' frequencies until then: a ranked probability score of "
        f"{decimal(scores['warning'], 3)} against {decimal(scores['frequencies'], 3)}, where 0 is perfect."
    )
    return [table_of(title, rows), Text(verdict, "plain" if ratio < 1 - _TIE else "caution")]


def _confusion(test: ForwardTest) -> Table:
    counts = {f"Called {level}": test.confusion[level].astype(str).tolist() for level in LEVELS}
    return Table(
        "The classifier's confusion matrix: years, by the tiers known at the time",
        {"Actual tier": list(LEVELS)} | counts,
    )


def _strip(title: str, rows: pd.DataFrame) -> Chart:
    return Chart(title, stacked_shares(rows["year"], {level: rows[f"p_{level}"] for level in LEVELS}, _COLOURS))


def _history(result: "WarningResult") -> Chart:
    tiers = result.history.groupby("level")
    traces = [
        charts.bars(level, tiers.get_group(level)["year"], tiers.get_group(level)["emissions"], colour)
        for level, colour in zip(LEVELS, _COLOURS, strict=True)
    ]
    shapes = [level_line(threshold, "") for threshold in result.thresholds]
    axis = {"tickformat": ".0%", "hoverformat": "+.1%"}
    figure = charts.figure(traces, barmode="overlay", xaxis=YEARS, yaxis=axis, shapes=shapes, hovermode="closest")
    return Chart(f"Each year's growth of emissions. Tiers part at {joined([*map(_rate, result.thresholds)])}", figure)
