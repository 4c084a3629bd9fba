"""The index of a period whose last days are still open: its exact mean, and a Monte Carlo sample."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wattcast.data.history import Floats
from wattcast.models.temperature.spell import Spell
from wattcast.weather.contracts import Contract
from wattcast.weather.indices import Index

PRECISION = 0.003
_BATCHES, _MOST_ROUNDS = 32, 64


def standard_error(values: Floats) -> float:
    """Of the mean of `[batch, path]` values. Only the batches are independent."""
    return float(values.mean(axis=1).std(ddof=1) / np.sqrt(len(values)))


@dataclass(frozen=True)
class OpenIndex:
    """`settled` is the index so far. Days are rounded `in_half_degrees` where the station's are."""

    index: Index
    spell: Spell
    settled: float
    in_half_degrees: bool
    seed: int

    def daily(self, temperatures: Floats) -> Floats:
        return self.index.daily(np.rint(2 * temperatures) / 2 if self.in_half_degrees else temperatures)

    @cached_property
    def mean(self) -> float:
        return self.settled + float(self.spell.expected(self.daily).sum())

    @property
    def gaussian_deviation(self) -> float | None:
        """The index's deviation, if it is a sum of normal days of which none can cross the base."""
        linear = self.index.kind == "cat" or self.daily(self.spell.quantiles(1e-5, 1 - 1e-5)).all()
        if linear and self.spell.is_gaussian and not self.in_half_degrees:
            return float(np.sqrt(self.spell.covariance.sum()))
        return None

    def small_sample(self) -> Floats:
        """Enough for scoring the distribution."""
        return self._sample(self.spell, _BATCHES // 2, np.random.default_rng(self.seed))

    def sample_for(self, contract: Contract) -> Floats:
        """Enough to bring the mean payoff's standard error under `PRECISION` of the index's deviation."""
        random = np.random.default_rng(self.seed)
        sample = self._sample(self.spell, _BATCHES, random)
        for _ in range(_MOST_ROUNDS):
            # Asking the same of the index gives nearly every contract the same paths, and so exact parity.
            error = max(standard_error(contract(sample)) / contract.tick, standard_error(sample))
            if error <= PRECISION * sample.std() + 1e-9:
                break
            sample = np.vstack([sample, self._sample(self.spell, _BATCHES, random)])
        return sample

    def sensitivities(self, contract: Contract) -> tuple[float, float]:
        """The change in the mean payoff for one degree more, and for a tenth more volatility, on the same draws."""

        def payoff(**change: float) -> float:
            sample = self._sample(self.spell.altered(**change), _BATCHES, np.random.default_rng(self.seed))
            return float(contract(sample).mean())

        return payoff(warmer=0.5) - payoff(warmer=-0.5), payoff(wilder=1.05) - payoff(wilder=0.95)

    def _sample(self, spell: Spell, batches: int, random: np.random.Generator) -> Floats:
        """`[batch, path]` values of the index."""
        return self.settled + self.daily(spell.sample(self._direction, batches, random)).sum(axis=-1)

    @cached_property
    def _direction(self) -> Floats:
        return self.spell.direction(self.daily)
