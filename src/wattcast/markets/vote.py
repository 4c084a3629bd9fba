"""From the members' chances of a rise to one call: the published vote, ours, and the rules that they must beat."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from wattcast.data.history import Bools, Floats, Ints
from wattcast.markets.moves import REGIMES, sums_before, windows_before

MEMORY = 750
# The calibration looks back on votes whose weights looked back as far again. Nothing older changes a call.
WARM_UP = 2 * MEMORY

_DRIFT_MOVES = 120
# Before any record: the coefficients of the members' lean, the recent drift and a constant, and their deviations.
_PRIOR, _DOUBT = np.array([1.0, 0, 0]), np.array([1.5, 0.6, 0.06])
_NEWTON_STEPS, _DAYS_AT_ONCE = 4, 64
_PUBLISHED_WEIGHTS = np.array([1.1, 1.0, 0.9])


@dataclass(frozen=True)
class Ballot:
    """`chances` are `[move, member]`, NaN before the members' first call. They and `regimes` end with tomorrow's."""

    chances: Floats
    regimes: Ints
    rose: Bools

    @cached_property
    def hit_rates(self) -> Floats:
        """`[move, regime, member]`: the recent share of right calls; NaN without any."""
        called = self._by_regime(np.isfinite(self.chances[:-1]))
        right = self._by_regime(self._leans[:-1] * self._outcomes[:, None] > 0)
        return right / np.where(called > 0, called, np.nan)

    @cached_property
    def ranks(self) -> Ints:
        """`[move, regime, member]`: 0 for the best hit rate."""
        return np.argsort(np.argsort(-self.hit_rates, kind="stable"))

    @cached_property
    def weights(self) -> Floats:
        """`[move, regime, member]`: exponential in the recent Brier score, summed over that regime's moves."""
        return softmax(-self._by_regime((self._leans[:-1] - self._outcomes[:, None]) ** 2), axis=-1)

    def boost_fk(self) -> Floats:
        """The share of the published weights that is for a rise. Any two outweigh the third: it is a majority vote."""
        weights = _PUBLISHED_WEIGHTS[self._in_force(self.ranks)]
        return (weights * (self.chances >= 0.5)).sum(axis=1) / _PUBLISHED_WEIGHTS.sum()

    def vote(self, at: Ints) -> Floats:
        """The weighted members' chance for these moves, calibrated on how such votes and the drift lately fared."""
        lean = (self._in_force(self.weights) * self._leans).sum(axis=1)
        drift = sums_before(self._outcomes, _fading(_DRIFT_MOVES)) / _fading(_DRIFT_MOVES).sum()
        terms = np.column_stack([lean, drift, np.ones(len(lean))])
        past, rose = windows_before(terms[:-1], MEMORY), windows_before(self.rose, MEMORY)
        parts = np.array_split(at, 1 + len(at) // _DAYS_AT_ONCE)
        coefficients = np.concatenate([_calibration(past[part], rose[part]) for part in parts])
        return expit((coefficients * terms[at]).sum(axis=1))

    @property
    def _leans(self) -> Floats:
        return np.nan_to_num(2 * self.chances - 1)

    @property
    def _outcomes(self) -> Floats:
        return np.where(self.rose, 1.0, -1.0)

    def _by_regime(self, marks: Floats | Bools) -> Floats:
        in_regime = self.regimes[:-1, None] == np.arange(len(REGIMES))
        return sums_before(in_regime[:, :, None] * marks[:, None], _fading(MEMORY))

    def _in_force(self, by_regime: NDArray[Any]) -> NDArray[Any]:
        return by_regime[np.arange(len(self.regimes)), self.regimes]


def baselines(rose: Bools) -> dict[str, Floats]:
    """The chance of a rise by each rule. Only the majority so far has any doubt."""
    return {
        "always-buy": np.ones(len(rose) + 1),
        "repeat": np.append(1.0, rose),
        "majority": (1 + np.append(0, np.cumsum(rose))) / (2 + np.arange(len(rose) + 1)),
    }


def _calibration(terms: Floats, rose: Floats) -> Floats:
    """A Bayesian logistic regression for each day, on its `[term, earlier move]`."""
    coefficients, fading = np.zeros(terms.shape[:2]), _fading(MEMORY)
    for _ in range(_NEWTON_STEPS):
        chances = expit(coefficients[:, None] @ terms)
        slope = (terms * (fading * (rose[:, None] - chances))).sum(axis=2) + (_PRIOR - coefficients) / _DOUBT**2
        bend = (terms * (fading * chances * (1 - chances))) @ terms.mT + np.diag(_DOUBT**-2)
        spread = np.linalg.inv(bend)
        coefficients += np.matvec(spread, slope)
        # Members that have been wrong are ignored, never bet against: the best fit with their coefficient at 0.
        coefficients -= np.minimum(coefficients[:, :1], 0) * spread[:, 0] / spread[:, 0, :1]
    return coefficients


def _fading(length: int) -> Floats:
    return np.arange(1, length + 1) / length
