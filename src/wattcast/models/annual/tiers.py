"""Low, medium and high growth, by k-means. In one dimension the best clusters are runs, so all can be tried."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Floats, Ints

LEVELS = ("low", "medium", "high")


@dataclass(frozen=True)
class Tiers:
    """
    >>> tiers = Tiers.fit(np.array([9.0, 0, 1, 4, 5, 10]))
    >>> tiers.thresholds.tolist(), tiers.of(np.array([2.0, 8])).tolist()
    ([2.5, 7.0], [0, 2])
    """

    means: Floats

    @classmethod
    def fit(cls, values: Floats) -> "Tiers":
        """The least sum of squares within tiers is the greatest between them."""
        ordered = np.sort(values)
        sums, count = np.r_[0, np.cumsum(ordered - ordered.mean())], len(ordered)
        first, second = np.add(np.triu_indices(count - 1, 1), 1)
        runs = ((0, first), (first, second), (second, count))
        best = np.argmax(sum((sums[end] - sums[start]) ** 2 / (end - start) for start, end in runs))
        return cls(np.array([run.mean() for run in np.split(ordered, [first[best], second[best]])]))

    @property
    def thresholds(self) -> Floats:
        return (self.means[1:] + self.means[:-1]) / 2

    def of(self, values: Floats) -> Ints:
        return np.searchsorted(self.thresholds, values)
