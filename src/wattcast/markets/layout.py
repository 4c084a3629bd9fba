"""The direction's summary and page: the call, the verdict, and then the evidence."""

from itertools import pairwise
from typing import TYPE_CHECKING, Literal

import numpy as np

from wattcast.markets import sentences
from wattcast.markets.members import MEMBERS
from wattcast.markets.moves import REGIMES
from wattcast.report import charts
from wattcast.report.parts import Bullets, Chart, Figures, Line, Page, Part, Section, Table, Text, table_of
from wattcast.report.repairs import repaired
from wattcast.report.wording import date, decimal, p_value, percent, subject

if TYPE_CHECKING:
    from wattcast.markets.result import DirectionResult

_GREEN = charts.OTHERS[2]
_SHADES = {"up": _GREEN, "down": charts.ORANGE}
_MEMBER_COLOURS = dict(zip(MEMBERS, (charts.BLUE, _GREEN, charts.ORANGE), strict=True))
_PERCENT = {"ticksuffix": "%", "hoverformat": ".1f"}
_GLOSSARY = (
    "boost-fk is the published vote of lstm, cnn-lstm and arima; the last three rows are simple rules. Brier scores "
    "the chances: lower is better, and a coin scores 0.25. The p-value is Pesaran and Timmermann's, for more hits than "
    "luck and a steady drift would give; a model's is multiplied by the number of models tried."
)


def summary(result: "DirectionResult") -> list[Line]:
    return [*sentences.answer(result), Text(sentences.earnings(result)), _scores(result), *_basis(result)]


def page(result: "DirectionResult") -> Page:
    history = result.history
    title = f"Direction: {history.series}" if history.series else "Direction"
    parts: list[Part] = [
        *sentences.answer(result),
        _figures(result),
        Section("Trends", [_prices(result), _hit_rates(result, "regime")]),
        Section("The record", [_scores(result), Text(_GLOSSARY, "aside"), _by_year(result), _calibration(result)]),
        Section("The members", [_ranking(result), *(_weights(result, regime) for regime in REGIMES)]),
        Section("After costs", [Text(sentences.earnings(result)), _profits(result)]),
        Section("Every model by year", [_hit_rates(result, "year")], folded=True),
        Section("What was assumed and repaired", _basis(result)),
    ]
    return Page(title, subject(history.target, history.source), parts)


def _basis(result: "DirectionResult") -> list[Line]:
    return [Bullets("Assumed", result.notes), repaired([result.history])]


def _figures(result: "DirectionResult") -> Figures:
    score, held = result.scores.iloc[0], sentences.earned(result, "always-buy")
    return Figures(
        [
            ("Call", result.signal.title(), f"for {date(result.time, result.history.step)}"),
            ("Chance of a rise", percent(100 * result.p_up, 1), f"the trend is {result.regime}"),
            ("Hit rate", percent(score["hit_rate"], 1), f"95% interval {_interval(score['low'], score['high'])}"),
            ("After costs", sentences.earned(result, "vote"), f"buy-and-hold {held}"),
        ]
    )


def _interval(low: float, high: float) -> str:
    return f"{decimal(low, 1)} to {percent(high, 1)}"


def _scores(result: "DirectionResult") -> Table:
    rows = [
        {
            "Model": score["model"],
            "Next": "buy" if result.record.bought[score["model"]][-1] else "sell",
            "Hit rate": percent(score["hit_rate"], 1),
            "95% interval": _interval(score["low"], score["high"]),
            "Brier": decimal(score["brier"], 4),
            "p-value": p_value(np.fmax(score["adjusted_p"], score["p_value"])),
            "After costs": sentences.earned(result, score["model"]),
        }
        for _, score in result.scores.iterrows()
    ]
    return table_of("Scores", rows, ["Next"])


def _hit_rates(result: "DirectionResult", group: Literal["regime", "year"]) -> Table:
    title = "Trend" if group == "regime" else "Year"
    rows = [
        {
            title: str(label),
            "Moves": f"{same['count'].iloc[0]:,}",
            **{model: percent(rate, 1) for model, rate in zip(same["model"], same["hit_rate"], strict=True)},
        }
        for label, same in result.by(group).groupby(group)
    ]
    return table_of(f"Hit rate by {title.lower()}", rows)


def _prices(result: "DirectionResult") -> Chart:
    days = result.days
    times, regimes = days["time"], days["regime"].to_numpy()
    edges = [0, *np.flatnonzero(regimes[1:] != regimes[:-1]) + 1, len(days) - 1]
    shapes = [
        charts.shade(times[start], times[end]) | {"fillcolor": _SHADES[regimes[start]]}
        for start, end in pairwise(edges)
        if regimes[start] in _SHADES
    ]
    figure = charts.figure([charts.line("Close", times, days["close"], charts.INK, 1.2)], shapes=shapes)
    return Chart("Closes, shaded by the trend known the day before: green up, orange down", figure)


def _by_year(result: "DirectionResult") -> Chart:
    years = result.by("year")
    own, bought = (years[years["model"] == model] for model in ("vote", "always-buy"))
    labels = own["year"].astype(str)
    traces = [
        charts.ranges("vote", labels, own["hit_rate"], own["low"], own["high"]),
        charts.dots("always-buy", labels, bought["hit_rate"], charts.ORANGE, 7, 1),
    ]
    figure = charts.figure(traces, height=260, xaxis={"type": "category"}, yaxis=_PERCENT)
    return Chart("Hit rate by year, with 95% intervals", figure, half=True)


def _calibration(result: "DirectionResult") -> Chart:
    groups = result.calibration
    stated = groups["stated"]
    traces = [
        charts.ranges("Rose", stated, groups["observed"], groups["low"], groups["high"]),
        charts.line("Ideal", stated, stated, charts.GREY, 1, "dash") | {"mode": "lines"},
    ]
    figure = charts.figure(traces, height=260, xaxis=_PERCENT, yaxis=_PERCENT)
    return Chart("How often it rose, against the vote's chance", figure, half=True)


def _ranking(result: "DirectionResult") -> Table:
    rows = [
        {
            "Trend": member["regime"] + " (now)" * (member["regime"] == result.regime) if member["rank"] == 1 else "",
            "Member": f"{member['rank']}. {member['model']}",
            "Recent hit rate": percent(member["hit_rate"], 1),
            "Weight": decimal(member["weight"], 2),
        }
        for _, member in result.ranking.iterrows()
    ]
    return table_of("The ranking in each trend; weights follow the Brier score, not the rank", rows, ["Member"])


def _weights(result: "DirectionResult", regime: str) -> Chart:
    weights = result.weights[result.weights["regime"] == regime].pivot(index="time", columns="model", values="weight")
    traces = [charts.line(name, weights.index, weights[name], colour, 1.4) for name, colour in _MEMBER_COLOURS.items()]
    figure = charts.figure(traces, height=200, yaxis={"range": [0, 1.02], "hoverformat": ".2f"})
    return Chart(f"Weights for when the trend is {regime}", figure)


def _profits(result: "DirectionResult") -> Chart:
    profits = result.record.profits
    traces = [
        charts.line("Vote", profits.index, profits["vote"], width=1.6),
        charts.line("Buy-and-hold", profits.index, profits["always-buy"], charts.GREY, 1.4),
    ]
    return Chart("Profit so far on one unit, in the price's unit", charts.figure(traces))
