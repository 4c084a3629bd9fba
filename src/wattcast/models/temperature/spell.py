"""The joint law of a run of coming days: its paths, and the exact mean of any daily quantity."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from wattcast.data.history import Floats
from wattcast.models.temperature.tails import GAUSSIAN, NODE_WEIGHTS, NODES, look_up

Daily = Callable[[Floats], Floats]

_STRATA = 40


@dataclass(frozen=True)
class Spell:
    """Each day has its own skew and `tails`; a Gaussian copula joins them."""

    mean: Floats
    covariance: Floats
    tails: Floats

    def __getitem__(self, days: slice) -> "Spell":
        return Spell(self.mean[days], self.covariance[days, days], self.tails[days])

    def altered(self, warmer: float = 0, wilder: float = 1) -> "Spell":
        return replace(self, mean=self.mean + warmer, covariance=self.covariance * wilder**2)

    @property
    def is_gaussian(self) -> bool:
        return bool((self.tails == GAUSSIAN[0]).all())

    @cached_property
    def deviation(self) -> Floats:
        return np.sqrt(np.diag(self.covariance) + 1e-12)

    @cached_property
    def root(self) -> Floats:
        """Independent normal scores times this have the days' correlation."""
        correlation = self.covariance / np.outer(self.deviation, self.deviation)
        np.fill_diagonal(correlation, 1 + 1e-9)
        return np.linalg.cholesky(correlation).T

    def temperatures(self, scores: Floats) -> Floats:
        """From `[..., day]` normal scores."""
        return look_up(self.mean[:, None] + self.deviation[:, None] * self.tails, scores)

    def quantiles(self, *levels: float) -> Floats:
        """`[level, day]`."""
        return self.temperatures(ndtri(levels)[:, None].repeat(len(self.mean), axis=1))

    def table(self, times: pd.DatetimeIndex) -> pd.DataFrame:
        levels = {"q01": 0.01, "q10": 0.1, "q90": 0.9, "q99": 0.99}
        quantiles = dict(zip(levels, self.quantiles(*levels.values()), strict=True))
        return pd.DataFrame({"time": times, "mean": self.mean, **quantiles})

    def expected(self, daily: Daily) -> Floats:
        """Each day's mean of a function of its temperature."""
        return NODE_WEIGHTS @ daily(self._at_nodes)

    def direction(self, daily: Daily) -> Floats:
        """The combination of independent scores that explains most of the function's sum over the days."""
        direction = self.root @ (NODE_WEIGHTS * NODES @ daily(self._at_nodes))
        size = np.linalg.norm(direction)
        return direction / size if size > 1e-9 else np.eye(len(direction))[0]

    def sample(self, direction: Floats, batches: int, random: np.random.Generator) -> Floats:
        """`[batch, path, day]`. Each batch is a fair sample of its own, independent of the others.

        Along `direction` it has two paths in each of equally likely strata; across it, those two mirror each other.
        """
        across = random.standard_normal((batches * _STRATA, len(direction)))
        across = (across @ (self.root - np.outer(direction, direction @ self.root))).reshape(batches, _STRATA, -1)
        levels = (np.arange(2 * _STRATA) % _STRATA + random.random((batches, 2 * _STRATA))) / _STRATA
        scores = ndtri(levels.clip(ndtr(-8), ndtr(8)))[..., None] * (direction @ self.root)
        scores[:, :_STRATA] += across
        scores[:, _STRATA:] -= across
        return self.temperatures(scores)

    @cached_property
    def _at_nodes(self) -> Floats:
        return self.temperatures(np.broadcast_to(NODES[:, None], (len(NODES), len(self.mean))))
