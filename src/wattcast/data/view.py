"""One column as a batch of origins knew it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.data.smoothing import discounted_mean, discounted_sum


@dataclass(frozen=True)
class View:
    """Origin `o` sees the column before `cuts[o]`, then the `width` values that it expected, and nothing after.

    `_expected` is None where those are the column's own values, which saves a copy of them for each origin.
    """

    _past: Floats
    cuts: Ints
    width: int = 0
    _expected: Floats | None = None

    @classmethod
    def until(cls, values: Floats, cuts: Ints) -> "View":
        """A column of which nothing is known ahead."""
        return cls(values, cuts)

    @cached_property
    def coming(self) -> Floats:
        """What each origin expected."""
        return self.at(self.cuts[:, None] + np.arange(self.width)) if self._expected is None else self._expected

    def expecting(self, coming: Floats) -> "View":
        return replace(self, _expected=coming)

    def at(self, positions: Ints) -> Floats:
        """Values at `[origin, k]` positions of the grid; NaN for any that the origin could not know."""
        ahead = positions - self.cuts[:, None]
        values = self._past.take(positions, mode="clip")
        if self._expected is not None:
            values = np.where(ahead < 0, values, np.take_along_axis(self._expected, ahead.clip(0, self.width - 1), 1))
        return np.where((positions < 0) | (ahead >= self.width), np.nan, values)

    def latest(self, count: int) -> Floats:
        """The last `count` values before each cut, oldest first."""
        return self.at(self.cuts[:, None] + np.arange(-count, 0))

    def so_far(self) -> Floats:
        """Everything before the last origin's cut."""
        return self._past[: self.cuts[-1]]

    def lowest(self) -> Floats:
        """The least value before each cut."""
        return np.fmin.accumulate(self._past)[np.maximum(self.cuts - 1, 0)]

    def highest(self) -> Floats:
        return -self.map(np.negative).lowest()

    def means(self, ends: Ints, length: int) -> Floats:
        """Over the `length` positions before each `[origin, k]` end; NaN unless all were read before the cut."""
        missing = np.isnan(self._past)
        sums, gaps = (np.cumulative_sum(each, include_initial=True) for each in (np.nan_to_num(self._past), missing))
        first, stop = np.clip([ends - length, ends], 0, len(missing))
        whole = (stop - first == length) & (ends <= self.cuts[:, None]) & (gaps[first] == gaps[stop])
        return np.where(whole, (sums[stop] - sums[first]) / length, np.nan)

    def map(self, function: Callable[[Floats], Floats]) -> "View":
        """Apply a function that treats each value on its own."""
        return View.merge([self], function)

    def or_else(self, other: "View") -> "View":
        """With the values of another view where this has none."""

        def either(own: Floats, others: Floats) -> Floats:
            return np.where(np.isnan(own), others, own)

        return View.merge([self, other], either)

    def smoothed(self, half_life: float, alike: "View | None" = None) -> "View":
        """An exponentially weighted mean that runs from the past on into what each origin expected.

        `alike` is the result for another view with the same past.
        """
        keep = 0.5 ** (1 / half_life)
        past = discounted_mean(self._past, keep) if alike is None else alike._past
        if self._expected is None:
            return replace(self, _past=past)
        start = np.where(self.cuts > 0, past[np.clip(self.cuts, 1, len(past)) - 1], np.nan)
        change = (1 - keep) * discounted_sum(self._expected.T - start, keep)
        return replace(self, _past=past, _expected=(start + change).T)

    @staticmethod
    def combine(views: Sequence["View"], weights: Floats, constant: float) -> "View":
        """A weighted sum of views."""
        used = np.flatnonzero(weights)
        return View.merge(
            [views[index] for index in used.tolist()],
            lambda *columns: sum(map(np.multiply, weights[used], columns), np.array(constant)),
        )

    @staticmethod
    def merge(views: Sequence["View"], function: Callable[..., Floats]) -> "View":
        """A function of views that share their cuts, value by value."""
        merged = replace(views[0], _past=function(*(view._past for view in views)))
        if all(view._expected is None for view in views):
            return merged
        return merged.expecting(function(*(view.coming for view in views)))
