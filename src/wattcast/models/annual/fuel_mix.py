"""Fuel use as what it adds to emissions. `use` is `[year, fuel]` in the order of `FUELS`, NaN where it is not known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wattcast.data.history import Floats
from wattcast.models.annual.growth_rates import growth_of

FUELS = ("coal", "oil", "gas", "electricity", "biofuels")
FOSSIL, OTHERS = slice(3), slice(3, None)

# The IPCC's default factors for coal, crude oil and natural gas, in kg of CO₂ per GJ.
_EMISSION_FACTORS = np.array([94.6, 73.3, 56.1])


@dataclass(frozen=True)
class FuelMix:
    """`factors` are each fossil fuel's emissions for a unit of its use, up to a common multiple."""

    factors: Floats
    standard: bool

    @classmethod
    def fit(cls, use: Floats, emissions: Floats) -> "FuelMix":
        """The standard factors need all fuels in one unit of energy. Where fitted ones do far better, they are not."""
        from scipy.optimize import nnls

        standard, rates = cls(_EMISSION_FACTORS, standard=True), growth_of(emissions)
        known = np.isfinite(rates + standard.weighted_growth(use))
        changes = np.nan_to_num(np.diff(use[:, FOSSIL], axis=0) / emissions[:-1, None])[known]
        sizes = np.where(changes.any(axis=0), np.linalg.norm(changes, axis=0), 1)
        fitted = cls(nnls(changes / sizes, rates[known])[0] / sizes, standard=False)
        errors = [np.var((mix.weighted_growth(use) - rates)[known]) for mix in (fitted, standard)]
        return fitted if errors[0] < errors[1] / 2 else standard

    def weighted_growth(self, use: Floats) -> Floats:
        """The growth of the summed emissions of the fuels that are known in both years, be they zero in the first."""
        before, after = use[:-1, FOSSIL], use[1:, FOSSIL]
        sums = [np.where(np.isfinite(before + after), each, 0) @ self.factors for each in (before, after)]
        return growth_of(np.array(sums))[0]

    def shares(self, use: Floats) -> Floats:
        """Each fossil fuel's part in the last year's emissions."""
        emitted = latest(use)[FOSSIL] * self.factors
        return emitted / (emitted.sum() or 1)


def latest(use: Floats) -> Floats:
    """The use in the last year. A figure that is only a few years late is carried on; an older one counts as none."""
    return pd.DataFrame(use).ffill(limit=3).fillna(0).to_numpy()[-1]
