"""The call, the verdict and the assumptions in plain words."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wattcast.data.step import DAY
from wattcast.markets.members import REFIT_MOVES, TRAINING_MOVES
from wattcast.markets.moves import TREND_MOVES
from wattcast.markets.verdict import SIGNIFICANT
from wattcast.report.parts import Text
from wattcast.report.wording import Amounts, counted, date, during, joined, percent, period

if TYPE_CHECKING:
    from wattcast.markets.result import DirectionResult

_LONG_GAP = 7
_RULES = {
    "always-buy": "always buying",
    "always-sell": "always selling",
    "repeat": "repeating the last move",
    "majority": "the majority so far",
}

_FINDINGS = {
    "too few": "No evidence of skill: {record}, and so few moves cannot show any.",
    "chance": "No evidence of skill: {record}, which luck and drift could explain, with {tried} models tried.",
    "drift": "No evidence of skill beyond the drift: {record}, which is not clearly better than {drift}.",
    "behind": "No skill beyond a simple rule: {record}, but repeating the last move did clearly better.",
    "rounding": (
        "No evidence of skill: {record}, but these closes are rounded so coarsely that they hop back and forth, "
        "as a random price would. Give closes with more digits."
    ),
    "skill": "The record shows skill: {record}, more than luck and drift could explain, with {tried} models tried.",
}
_HABITS = {
    "repeat": (
        "Moves here tend to repeat. A fixing, a managed rate or an average that trails the market does that: the "
        "market has moved before it is published, so its direction can be predictable without being tradable."
    ),
    "reverse": (
        "Moves here tend to reverse. Rounded quotes, or trades that alternate between bid and ask, do that, "
        "so the direction can be predictable without being tradable."
    ),
    None: "The profits assume that you can trade at these closes, which a fixing or an average does not allow.",
}


def answer(result: "DirectionResult") -> list[Text]:
    habit = result.record.verdict.habit
    caution = [Text(_HABITS[habit], "caution")] if habit or result.skill else []
    return [Text(call(result), "answer"), Text(verdict(result), "answer"), Text(leads(result)), *caution]


def call(result: "DirectionResult") -> str:
    return (
        f"The call is {result.signal}: the close {during(result.time, result.history.step)} has a "
        f"{percent(100 * result.p_up, 1)} chance of being higher than the last, {result.record.closes[-1]:,.7g}."
    )


def verdict(result: "DirectionResult") -> str:
    score, times, found = result.scores.iloc[0], result.record.times, result.record.verdict
    record = (
        f"the vote was right on {percent(score['hit_rate'], 1)} of {counted(score['count'], 'move')} "
        f"{period(times[0], times[-2], result.history.step)}"
    )
    drift = _RULES[str(found.leads["p_value"].drop("repeat").fillna(1).idxmax())]
    matched = found.skill and found.leads["p_value"]["repeat"] >= SIGNIFICANT
    sentence = _FINDINGS[found.finding].format(record=record, tried=found.models_tried, drift=drift)
    return sentence + " But it did not clearly beat repeating the last move." * bool(matched)


def leads(result: "DirectionResult") -> str:
    """The rules, grouped by how the vote's hit rate stands to theirs."""
    p, own = result.record.verdict.leads["p_value"], result.scores["hit_rate"].iloc[0]
    standing = np.select(
        [p < SIGNIFICANT, p > 1 - SIGNIFICANT], ["clearly better than", "clearly worse than"], "within luck of"
    )
    rules = pd.Series([f"{_RULES[rule]} ({percent(own - lead, 1)})" for rule, lead, _ in result.leads.to_numpy()])
    return f"That is {'; and '.join(f'{words} {joined(list(same))}' for words, same in rules.groupby(standing))}."


def earnings(result: "DirectionResult") -> str:
    vote, held = (earned(result, model) for model in ("vote", "always-buy"))
    return (
        f"Following the vote would have made {vote} after costs, in "
        f"{counted(result.scores['reversals'].iloc[0], 'reversal')}; buy-and-hold made {held}."
    )


def earned(result: "DirectionResult", model: str) -> str:
    score = result.scores.set_index("model").loc[model].to_dict()
    if np.isfinite(score["return"]):
        return "+" * (score["return"] > 0) + percent(score["return"], 1)
    return Amounts.of(result.history).signed(score["profit"])


def notes(result: "DirectionResult") -> list[str]:
    record, step = result.record, result.history.step
    stake = (
        "Returns are that profit as a share of the close before the test."
        if result.scores["return"].notna().all()
        else "The close before the test is not positive, so profits are in the price's unit."
    )
    said = [
        f"Each call saw only earlier closes. The members were trained again every {REFIT_MOVES} moves, on up to "
        f"{TRAINING_MOVES:,} before. The trend is that of the last {TREND_MOVES} moves, and is now {result.regime}.",
        f"Profit is from one unit held long or short, traded at each close for {record.cost_bps:g} basis points a "
        f"unit, with no interest or carry. {stake}",
    ]
    if unchanged := int(result.days["actual"].iloc[:-1].isna().sum()):
        said.append(
            f"Unchanged closes ({unchanged:,} in the test) are neither learned from nor scored, "
            "so a chance is that of a rise, given a move."
        )
    if (gap := (record.times[1:] - record.times[:-1]).max()).total_seconds() > _LONG_GAP * step.mean_seconds:
        said.append(f"A move across missing closes counts as one. The longest in the test spans {gap.days:,} days.")
    if len(splits := record.splits):
        said.append(
            f"The scale of the closes jumps on {joined([date(day, step) for day in splits])}. "
            "That is taken for a split, which earns nothing."
        )
    if step.mean_seconds == DAY:
        said.append(
            "The next trading day follows the file's recent weeks and yearly closures; other holidays are unknown."
        )
    return said
