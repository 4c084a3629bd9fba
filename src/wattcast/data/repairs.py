"""Finds readings that are not what the meter should have said, from earlier readings alone.

Each reading is compared with what was usual on the days before its own, so no later value can change the
verdict, and a lasting change becomes the usual.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wattcast.data.history import Bools, Floats, Ints, Kind, Repair, SeriesKind
from wattcast.data.step import DAY, Step

_NEGATIVE_CODES = (-99, -99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -99999, -999999, -32767, -32768)
_POSITIVE_CODES = (999, 999.9, 9999, 9999.9, 99999, 999999, 9999999, 32767, 65535)
NOT_USED = "treated as missing; never learned from or scored"


def screen_target(
    name: str, times: pd.DatetimeIndex, actual: Floats, step: Step, excluded: Bools, series: SeriesKind = "load"
) -> tuple[Floats, list[Repair]]:
    """The readings to learn from and score, and what was rejected. Of a price, only codes are.

    Only load has a usual level: output and net load may fall to zero, leap, or stay at a limit for days.
    """
    readings = np.where(excluded, np.nan, actual)
    repairs = repairs_of(name, "excluded", times, excluded & ~np.isnan(actual), "never learned from or scored")

    def reject(kind: str, which: Bools) -> None:
        repairs.extend(repairs_of(name, kind, times, which & ~np.isnan(readings), NOT_USED))
        readings[which] = np.nan

    reject("sentinel", _unlike_the_past(readings))
    if series == "load":
        usual = _Usual.before_each_day(readings, step)
        dead, high, stuck = usual.dead(readings), usual.too_high(readings), usual.stuck(readings)
        reject("dead meter", dead)
        reject("spike", high)
        reject("stuck meter", stuck)
        reject("spike", usual.jumps(readings))
    elif series != "price":
        sizes = np.abs(readings)
        reject("spike", _Usual.before_each_day(sizes, step).too_high(sizes))
    return readings, repairs


def screen_input(name: str, kind: Kind, times: pd.DatetimeIndex, values: Floats) -> tuple[Floats, list[Repair]]:
    """The values without the codes that stand for "missing"."""
    if kind in ("temperature", "moisture"):
        coded = is_code(values)
    elif kind == "weather":  # 999 is a real radiation, even after a dull week
        coded = is_code(values, _NEGATIVE_CODES) | (_unlike_the_past(values) & (values > 1000))
    else:
        coded = _unlike_the_past(values)
    return np.where(coded, np.nan, values), repairs_of(name, "sentinel", times, coded, "treated as missing")


def screen_closes(name: str, times: pd.DatetimeIndex, closes: Floats) -> tuple[Floats, list[Repair]]:
    """Without codes for "missing". Zero is one where the last 20 closes kept far from it; other falls are real."""
    read = pd.Series(closes).where(closes != 0).dropna().rolling(20, min_periods=1)
    far_from_zero = (read.min() > read.max() / 2).reindex(range(len(closes)), method="ffill", fill_value=False)
    coded = _unlike_the_past(closes) | ((closes == 0) & far_from_zero.to_numpy(bool))
    return np.where(coded, np.nan, closes), repairs_of(name, "sentinel", times, coded, "left out")


def gaps(name: str, times: pd.DatetimeIndex, values: Floats, last_reading: int) -> list[Repair]:
    action = "filled from earlier values for the models; never scored"
    return repairs_of(name, "gap", times, np.isnan(values[: last_reading + 1]), action)


def stretches(which: Bools) -> Ints:
    """A row for each unbroken run of true values: where it starts, and where it has stopped.

    >>> stretches(np.array([True, True, False, True])).tolist()
    [[0, 2], [3, 4]]
    """
    return np.flatnonzero(np.diff(which, prepend=False, append=False)).reshape(-1, 2)


def repairs_of(name: str, kind: str, times: pd.DatetimeIndex, which: Bools, action: str) -> list[Repair]:
    if not which.any():
        return []
    starts, stops = stretches(which).T
    spans = zip(times[starts], times[stops - 1], (stops - starts).tolist(), strict=True)
    return [Repair(name, kind, start, end, count, action) for start, end, count in spans]


def in_order(repairs: Iterable[Repair]) -> tuple[Repair, ...]:
    return tuple(sorted(repairs, key=lambda repair: repair.start))


def is_code(values: Floats, codes: tuple[float, ...] = _NEGATIVE_CODES + _POSITIVE_CODES) -> Bools:
    """Where a value is one of those that files write for "missing"."""
    # In single precision, because a column saved that way holds -99.9 only to seven digits.
    with np.errstate(over="ignore"):
        return np.isin(values.astype(np.float32), np.array(codes, np.float32))


def _unlike_the_past(values: Floats) -> Bools:
    """Codes far outside everything before them. A load of 9,999 or a flow of -99 may be just that."""
    coded = is_code(values)
    if not coded.any():
        return coded
    plain = np.where(coded, np.nan, values)
    lowest, highest = np.fmin.accumulate(plain), np.fmax.accumulate(plain)
    return coded & ((values < 3 * np.fmin(lowest, 0)) | ((values > 2 * highest) & (values > 0) & (highest > 0)))


def _earlier(values: Floats, rows: int) -> Floats:
    return np.concatenate([np.full(min(rows, len(values)), np.nan), values[:-rows]])


def _logs(values: Floats) -> Floats:
    return np.log(values, out=np.full(len(values), np.nan), where=values > 0)


def _run_lengths(values: Floats) -> NDArray[np.int32]:
    """How many rows running have had each row's value, up to that row."""
    repeats = np.flatnonzero(values[1:] == values[:-1]) + 1
    began = np.maximum.accumulate(np.where(np.diff(repeats, prepend=-1) > 1, repeats - 1, 0))
    lengths = np.ones(len(values), np.int32)
    lengths[repeats] = repeats - began + 1
    return lengths


@dataclass(frozen=True)
class _Usual:
    """Limits for each day, from the days before it. A day is one row where the step is a day or more."""

    per_day: int
    per_week: int
    ceiling: Floats
    low: Floats  # NaN unless the series keeps well above zero, as solar, wind and single homes do not
    longest_run: Floats
    widest_jump: Floats

    @classmethod
    def before_each_day(cls, values: Floats, step: Step) -> "_Usual":
        per_day = max(DAY // step.mean_seconds, 1)
        firsts = np.arange(0, len(values), per_day)
        highs = np.fmax.reduceat(values, firsts)
        seen = np.flatnonzero(~np.isnan(highs))
        days_before = np.searchsorted(seen, np.arange(len(firsts)))

        def recent(daily: Floats, days: int, share: float = 0.5) -> Floats:
            rolled = pd.Series(daily[seen]).rolling(days, min_periods=1).quantile(share, interpolation="lower")
            return np.asarray(np.r_[np.nan, rolled][days_before])

        low, high = recent(np.fmin.reduceat(values, firsts), 28), recent(highs, 28)
        steady = (low > 0.2 * high) & (low > 0)
        latest, rare = recent(highs, 7), recent(highs, 365, 0.95)
        ceiling = np.where(steady, np.maximum(3 * latest, 1.5 * rare), 3 * np.maximum(latest, rare))
        ceiling *= np.maximum(2 - days_before / 7, 1)  # a few days may all be quiet ones
        ceiling[(ceiling <= 0) | (~steady & (days_before < 14))] = np.nan

        runs = recent(np.fmax.reduceat(_run_lengths(values), firsts), 28)
        varies = steady & ((high > low) | (per_day == 1)) & (runs < max(per_day, 2))
        changes = _logs(values)
        changes -= _earlier(changes, 1)
        jumps = recent(np.fmax.reduceat(np.abs(changes, out=changes), firsts), 28)
        # Holidays move a whole day's load far more than anything moves it from one hour to the next.
        least_jump = np.log(1.5 if step.sub_daily else 3)
        return cls(
            per_day=per_day,
            per_week=12 if step.months else 7 * per_day,
            ceiling=ceiling,
            low=np.where(steady, low, np.nan),
            longest_run=np.where(varies, np.maximum(2 * runs, max(per_day / 4, 6)), np.nan),
            widest_jump=np.where(steady, np.maximum(3 * jumps, least_jump), np.nan),
        )

    def _each_row(self, daily: Floats, values: Floats) -> Floats:
        return np.repeat(daily, self.per_day)[: len(values)]

    def too_high(self, values: Floats) -> Bools:
        return values > self._each_row(self.ceiling, values)

    def stuck(self, values: Floats) -> Bools:
        return np.where(values == 0, 0, _run_lengths(values)) > self._each_row(self.longest_run, values)

    def dead(self, values: Floats) -> Bools:
        """Near zero since a sudden fall. Demand under rooftop solar gets there slowly, or every week."""
        low = self._each_row(self.low, values)
        near_zero = values < 0.1 * low
        if not near_zero.any():
            return near_zero
        present = np.flatnonzero(~np.isnan(values))
        compact, under = values[present], near_zero[present]
        sudden = np.fmax(_earlier(compact, 1), _earlier(compact, 2)) >= 0.5 * low[present]
        began = np.maximum.accumulate(np.where(under & ~np.r_[False, under[:-1]], np.arange(len(under)), 0))
        near_zero[present] &= sudden[began]
        weekly = np.maximum(_earlier(values, self.per_week), _earlier(values, 2 * self.per_week)) < 0.1 * low
        return near_zero & ~weekly

    def jumps(self, values: Floats) -> Bools:
        """A leap away from both of the last two readings, and from the same time yesterday and last week."""
        moved = np.diff(values)
        at = np.flatnonzero(np.abs(moved, out=moved) > self._each_row(0.3 * self.low, values)[1:]) + 1
        limit = self.widest_jump[at // self.per_day]

        def change_since(rows: int) -> Floats:
            return np.where(at >= rows, _logs(values[at]) - _logs(values[np.maximum(at - rows, 0)]), np.nan)

        leaps = np.abs(change_since(1)) > limit
        leaps &= np.sign(change_since(1)) * change_since(2) > 0.75 * limit
        for rows in (self.per_day, self.per_week):
            leaps &= ~(np.abs(change_since(rows)) < 0.5 * limit)
        found = np.zeros(len(values), bool)
        found[at] = leaps
        return found
