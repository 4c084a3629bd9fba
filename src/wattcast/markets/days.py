"""Which closes are known and tested, and which day comes next."""

from datetime import date

import numpy as np
import pandas as pd

from wattcast.data.history import History
from wattcast.data.step import DAY, Step, parse_day
from wattcast.errors import InputError
from wattcast.evaluation.timing import Duration
from wattcast.markets.moves import Moves, signs_of
from wattcast.report.wording import counted

_MOVES_BEFORE_TEST, _FEWEST_MOVES = 100, 130
_USUAL_TEST, _USUAL_CLOSES = Step(months=60), 250
_RECENT_MOVES, _RECENT_YEARS = 60, 5


def closes_until(history: History, until: str | date | None) -> "pd.Series[float]":
    closes = pd.Series(history.readings, history.times)
    if until is not None:
        closes = closes[history.times.date <= parse_day(until, "--until")]
    if (moves := np.count_nonzero(signs_of(closes.to_numpy()))) < _FEWEST_MOVES:
        when, fix = ("", "a longer history") if until is None else (f" up to {until}", "a later --until")
        raise InputError(
            f"{history.source}: {history.target!r} changes {counted(int(moves), 'time')} in "
            f"{counted(len(closes), 'close')}{when}, and learning and testing need {_FEWEST_MOVES} changes. Give {fix}."
        )
    return closes


def first_tested(history: History, times: pd.DatetimeIndex, moves: Moves, test: Duration | None) -> int:
    """By default five years or 250 closes, whichever is longer, but leaving a third to learn from."""
    earliest = int(np.searchsorted(moves.made, _MOVES_BEFORE_TEST)) + 1
    if test is None:
        usual = min(_first_within(times, _USUAL_TEST), len(times) - _USUAL_CLOSES)
        first = max(usual, earliest, len(times) // 3)
    elif str(test).strip().isdecimal() and len(str(test)) < 10:
        first = len(times) - int(test)
    else:
        first = _first_within(times, Step.parse(str(test), "--test"))
    if first < earliest:
        raise InputError(
            f"{history.source}: --test {test} leaves fewer than {_MOVES_BEFORE_TEST} moves to learn from. "
            f"The longest test is --test {len(times) - earliest}, the closes from {times[earliest]:%Y-%m-%d}."
        )
    if moves.made[first - 1] == len(moves):
        raise InputError(
            f"{history.source}: the test period holds no change of {history.target!r} to score. "
            "Give a longer --test or an earlier --until."
        )
    return first


def next_time(closes: "pd.Series[float]", step: Step) -> pd.Timestamp:
    """The next weekday on which this market has lately moved, passing over dates on which it is shut every year."""
    times = pd.DatetimeIndex(closes.index)
    if step.months and (times.day > 24).all():  # the months' last days, or last working days
        end = times[-1] + pd.offsets.MonthEnd(0) + pd.offsets.MonthEnd(step.months)
        return end if (times.day == times.days_in_month).all() else pd.Timestamp(pd.offsets.BDay().rollback(end))
    if step.mean_seconds != DAY:
        return times[-1] + step.offset
    moved = times[1:][signs_of(closes.to_numpy()) != 0]
    counts = np.bincount(moved[-_RECENT_MOVES:].day_of_week, minlength=7)
    trades = counts >= counts.max() / 3
    coming = [day for ahead in range(1, 15) if trades[(day := times[-1] + pd.DateOffset(days=ahead)).day_of_week]]

    def shut(day: pd.Timestamp) -> bool:
        earlier = (day - pd.DateOffset(years=years) for years in range(1, _RECENT_YEARS + 1))
        due = [each for each in earlier if each > times[0] and trades[each.day_of_week]]
        return len(due) > 1 and not moved.isin(due).any()

    return next((day for day in coming if not shut(day)), coming[0])


def _first_within(times: pd.DatetimeIndex, length: Step) -> int:
    return int(times.searchsorted(times[-1] - length.offset, side="right"))
