"""A contract's mean payoff where its index is normal or lognormal."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from wattcast.data.history import Floats
from wattcast.weather.contracts import Contract


def if_normal(contract: Contract, mean: float, deviation: float) -> float:
    """Bachelier's formula."""

    def excess(strikes: Floats) -> Floats:
        distance = (mean - strikes) / deviation
        return deviation * (distance * ndtr(distance) + np.exp(-(distance**2) / 2) / np.sqrt(2 * np.pi))

    return _from_calls(contract, mean, excess)


def if_lognormal(contract: Contract, mean: float, log_deviation: float) -> float:
    """Black's formula."""

    def excess(strikes: Floats) -> Floats:
        distance = np.log(mean / strikes.clip(1e-100)) / log_deviation + log_deviation / 2
        return mean * ndtr(distance) - strikes * ndtr(distance - log_deviation)

    return _from_calls(contract, mean, excess)


def _from_calls(contract: Contract, mean: float, excess: Callable[[Floats], Floats]) -> float:
    """Every payoff is a straight line plus a call at each kink. `excess` is a call's mean payoff in points."""
    kinks = contract.kinks
    points = np.r_[kinks[0] - 1, kinks, kinks[-1] + 1]
    values = contract(points)
    slopes = np.diff(values) / np.diff(points)
    return float(values[0] + slopes[0] * (mean - points[0]) + np.diff(slopes) @ excess(kinks))
