"""From a history of fuels and emissions to each coming year's chance of low, medium or high emissions growth."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Floats
from wattcast.models.annual.fuel_mix import FOSSIL, OTHERS, FuelMix
from wattcast.models.annual.growth_rates import growth_of
from wattcast.models.annual.tier_classifier import TierClassifier
from wattcast.models.annual.tiers import LEVELS, Tiers

FEWEST_YEARS = 15


@dataclass(frozen=True)
class EarlyWarning:
    """All that is learned from one history. `frequencies` are the tiers' shares of its years."""

    tiers: Tiers
    frequencies: Floats
    mix: FuelMix
    shares: Floats
    classifier: TierClassifier

    @classmethod
    def fit(cls, use: Floats, emissions: Floats, seed: int) -> "EarlyWarning | None":
        """None where too few years have both fuels and emissions, or their growth does not fall in three tiers."""
        rates = growth_of(emissions)
        known = np.isfinite(rates) & np.isfinite(growth_of(use[:, FOSSIL])).any(axis=1)
        if known.sum() < FEWEST_YEARS or len(np.unique(rates[known].round(6))) < len(LEVELS):
            return None
        tiers, mix = Tiers.fit(rates[np.isfinite(rates)]), FuelMix.fit(use, emissions)
        if not (counts := np.bincount(tiers.of(rates[known]), minlength=len(LEVELS))).all():
            return None
        classifier = TierClassifier.fit(_features(mix, use)[known], tiers.of(rates[known]), seed)
        return cls(tiers, counts / counts.sum(), mix, mix.shares(use), classifier)

    def classify(self, use: Floats) -> Floats:
        """`[year − 1, tier]`, from the use that was measured."""
        return self.classifier.probabilities(_features(self.mix, use))

    def warn(self, paths: Floats) -> Floats:
        """`[year, tier]`, from simulated growth. Every year is weighed at the last fuel mix."""
        features = np.concatenate([paths[..., FOSSIL] @ self.shares[:, None], paths[..., OTHERS]], axis=-1)
        return self.classifier.probabilities(features).mean(axis=0)


def _features(mix: FuelMix, use: Floats) -> Floats:
    return np.column_stack([mix.weighted_growth(use), growth_of(use[:, OTHERS])])
