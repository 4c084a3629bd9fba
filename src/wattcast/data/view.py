"""One column as a batch of origins knew it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.data.smoothing import discounted_mean, discounted_sum

Value = TypeVar("Value")


@dataclass(frozen=True)
class Column:
    """Values for every position of the grid. What is worked out from them is kept, for all models and origins."""

    values: Floats
    _kept: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def once(self, key: Hashable, work: Callable[[], Value]) -> Value:
        if key not in self._kept:
            self._kept[key] = work()
        return self._kept[key]

    @cached_property
    def running_totals(self) -> list[Floats]:
        """Of the values, and of how many are missing."""
        both = np.nan_to_num(self.values), np.isnan(self.values)
        return [np.cumulative_sum(each, include_initial=True) for each in both]


@dataclass(frozen=True)
class View:
    """Origin `o` sees the column before `cuts[o]`, then the `width` values that it expected, and nothing after.

    `_expected` is None where those are the column's own values, which saves a copy of them for each origin.
    """

    _column: Column
    cuts: Ints
    width: int = 0
    _expected: Floats | None = None

    @cached_property
    def coming(self) -> Floats:
        """What each origin expected."""
        return self.at(self.cuts[:, None] + np.arange(self.width)) if self._expected is None else self._expected

    def expecting(self, coming: Floats) -> "View":
        return replace(self, _expected=coming)

    def at(self, positions: Ints) -> Floats:
        """Values at `[origin, k]` positions of the grid; NaN for any that the origin could not know."""
        ahead = positions - self.cuts[:, None]
        values = self._column.values.take(positions, mode="clip")
        if self._expected is not None:
            expected = self._expected.take(ahead + self.width * np.arange(len(ahead))[:, None], mode="clip")
            values = np.where(ahead < 0, values, expected)
        return np.where((positions < 0) | (ahead >= self.width), np.nan, values)

    def latest(self, count: int) -> Floats:
        """The last `count` values before each cut, oldest first."""
        return self.at(self.cuts[:, None] + np.arange(-count, 0))

    def so_far(self) -> Floats:
        """Everything before the last origin's cut."""
        return self._column.values[: self.cuts[-1]]

    def lowest(self) -> Floats:
        """The least value before each cut."""
        return self._record(np.fmin)

    def highest(self) -> Floats:
        return self._record(np.fmax)

    def _record(self, pick: np.ufunc) -> Floats:
        return self._column.once(pick, lambda: pick.accumulate(self._column.values))[np.maximum(self.cuts - 1, 0)]

    def means(self, ends: Ints, length: int) -> Floats:
        """Over the `length` positions before each `[origin, k]` end; NaN unless all were read before the cut."""
        sums, gaps = self._column.running_totals
        first, stop = np.clip([ends - length, ends], 0, len(sums) - 1)
        whole = (stop - first == length) & (ends <= self.cuts[:, None]) & (gaps[first] == gaps[stop])
        return np.where(whole, (sums[stop] - sums[first]) / length, np.nan)

    def map(self, function: Callable[[Floats], Floats], key: Hashable = None) -> "View":
        """Apply a function that treats each value on its own."""
        return View.merge([self], function, key)

    def smoothed(self, half_life: float) -> "View":
        """An exponentially weighted mean that runs from the past on into what each origin expected."""
        keep = 0.5 ** (1 / half_life)
        column = self._column.once(keep, lambda: Column(discounted_mean(self._column.values, keep)))
        if self._expected is None:
            return replace(self, _column=column)
        start = np.where(self.cuts > 0, column.values.take(self.cuts - 1, mode="clip"), np.nan)
        change = (1 - keep) * discounted_sum(self._expected.T - start, keep)
        return replace(self, _column=column, _expected=np.ascontiguousarray((start + change).T))

    @staticmethod
    def merge(views: Sequence["View"], function: Callable[..., Floats], key: Hashable = None) -> "View":
        """A function of views that share their cuts, value by value. With a `key`, its past is worked out once.

        The key must tell the function, and any views after the first, from all others.
        """

        def past() -> Column:
            return Column(function(*(view._column.values for view in views)))

        merged = replace(views[0], _column=past() if key is None else views[0]._column.once(key, past))
        if all(view._expected is None for view in views):
            return merged
        return merged.expecting(function(*(view.coming for view in views)))
