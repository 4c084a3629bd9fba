"""One column as a batch of origins knew it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.data.smoothing import discounted_mean, discounted_sum


@dataclass(frozen=True)
class View:
    """Origin `o` sees the column before `cuts[o]`, then what it expected, `coming[o]`, and nothing after."""

    _past: Floats
    cuts: Ints
    coming: Floats

    @classmethod
    def until(cls, values: Floats, cuts: Ints) -> "View":
        """A column of which nothing is known ahead."""
        return cls(values, cuts, np.empty((len(cuts), 0)))

    def at(self, positions: Ints) -> Floats:
        """Values at `[origin, k]` positions of the grid; NaN for any that the origin could not know."""
        origins, width = self.coming.shape
        ahead = positions - self.cuts[:, None]
        window = len(self._past) + np.arange(origins)[:, None] * width
        index = np.where(ahead < 0, positions, window + ahead)
        return self._flat[np.where((positions < 0) | (ahead >= width), -1, index)]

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
        return View(function(self._past), self.cuts, function(self.coming))

    def or_else(self, other: "View") -> "View":
        """With the values of another view, of the same cuts, where this has none."""
        past = np.where(np.isnan(self._past), other._past, self._past)
        return View(past, self.cuts, np.where(np.isnan(self.coming), other.coming, self.coming))

    def smoothed(self, half_life: float) -> "View":
        """An exponentially weighted mean that runs from the past on into what each origin expected."""
        keep = 0.5 ** (1 / half_life)
        past = discounted_mean(self._past, keep)
        start = np.where(self.cuts > 0, past[np.clip(self.cuts, 1, len(past)) - 1], np.nan)
        change = (1 - keep) * discounted_sum(self.coming.T - start, keep)
        return View(past, self.cuts, (start + change).T)

    @staticmethod
    def combine(views: Sequence["View"], weights: Floats, constant: float) -> "View":
        """A weighted sum of views that share their cuts."""
        used = [(weight, view) for weight, view in zip(weights, views, strict=True) if weight]
        past = np.add.reduce([weight * view._past for weight, view in used]) + constant
        coming = np.add.reduce([weight * view.coming for weight, view in used]) + constant
        return View(past, views[0].cuts, coming)

    @cached_property
    def _flat(self) -> Floats:
        return np.concatenate([self._past, self.coming.ravel(), [np.nan]])
