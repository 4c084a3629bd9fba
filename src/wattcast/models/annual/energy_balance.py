"""Temperature as a lagged response to radiative forcing: a two-box energy balance, scaled to the series at hand."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wattcast.data.history import Floats
from wattcast.models.annual.contract import Projection
from wattcast.models.annual.structural import Estimate, Structural
from wattcast.models.compute import Compute

# The upper and the deep ocean: years to respond, and °C per W/m² once they have.
# For doubled CO₂ they give the IPCC's 1.8 °C of transient warming and 3 °C at equilibrium.
_BOXES = ((4, 0.44), (250, 0.32))
TRANSIENT_GAIN = 1.8 / 3.93

# An eruption cools about half as much as its forcing says. Taken in full, that would pull the sensitivity down.
_EFFICACY_OF_A_DIP, _YEARS_OF_A_DIP = 0.5, 11

# A series' warming over that of the globe: 1 for the globe itself, about 1.4 for land.
AMPLIFICATION = (1.2, 0.2)

# Doubt that the past cannot remove: how forcing and feedbacks will differ from those measured so far.
_DOUBT_OF_CHANGE = 0.15


def response(forcing: Floats) -> Floats:
    """The globe's temperature in °C, from a balance with the first year's forcing.

    >>> response(np.r_[0, np.full(5000, 3.93)])[-1].round(1).item()
    3.0
    """
    given = pd.Series(forcing)
    dips = (given - given.rolling(_YEARS_OF_A_DIP, min_periods=1).median()).clip(upper=0)
    felt = given - (1 - _EFFICACY_OF_A_DIP) * dips
    return np.sum([gain * felt.ewm(alpha=-np.expm1(-1 / years), adjust=False).mean() for years, gain in _BOXES], axis=0)


@dataclass(frozen=True)
class EnergyBalance:
    """`driver` is the `response` from the series' first year on. `degree` is one °C in the series' unit."""

    driver: Floats
    degree: float = 1

    def fit(self, series: Floats) -> Structural:
        return Structural.fit(series, self.degree * self.driver[: len(series)], AMPLIFICATION)

    def estimate(self, series: Floats, years: int) -> Estimate:
        fitted, driver = self.fit(series), self.degree * self.driver[len(series) - 1 : len(series) + years]
        found = fitted.ahead(driver[1:])
        doubt = _DOUBT_OF_CHANGE * fitted.multiple[0] * (driver[1:] - driver[0])
        return Estimate(found.mean, np.hypot(found.deviation, doubt), np.hypot(found.climate_deviation, doubt))

    def project(self, series: Floats, years: int, compute: Compute) -> Projection:
        return self.estimate(series, years).projection
