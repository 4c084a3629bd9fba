"""The default: a warming trend with its doubt, seasonal volatility, long memory, and each season's own tails."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Bools, Floats, Ints
from wattcast.data.origins import Origins
from wattcast.models.compute import Compute
from wattcast.models.contract import Forecast
from wattcast.models.temperature.memory import HALF_LIVES, LAGS, Memory, states_before
from wattcast.models.temperature.next_day import NextDay
from wattcast.models.temperature.normals import Estimate, Warming
from wattcast.models.temperature.process import Process
from wattcast.models.temperature.seasons import SLOTS, YEAR, departures, known, seasonal_deviation, slot_of, waves
from wattcast.models.temperature.tails import learn_tails

_YEARS_OF_WEATHER = 40
_CARRY = 0.7
_PENALTY, _SEASONAL_PENALTY = 5, 300
_MOST_PERSISTENCE = 0.98
# Novembers to Marches, when El Niño and the polar vortex act, differ by more than their days' memory explains.
_SWING = 0.15


@dataclass(frozen=True)
class Auto:
    """The trend's prior needs the readings' `unit`."""

    unit: str | None = "C"
    name = "auto"
    needs = 365

    def fit(self, origins: Origins, compute: Compute) -> Process:
        days, readings = known(origins)
        normal = Warming.fit(origins, self.unit)
        unusual = departures(days, readings, normal.at, since=days[-1] - _YEARS_OF_WEATHER * YEAR)
        scale = seasonal_deviation(days, unusual)
        anomalies = unusual / scale[slot_of(days)]
        states = states_before(anomalies, _CARRY)[:-1]
        learnable = np.isfinite(anomalies + np.r_[np.nan, anomalies[:-1]])
        memory, estimates = _memory(days, states, anomalies, learnable)
        return Process(
            Forecast.blank(origins),
            normal,
            memory,
            (*normal.estimates, *estimates),
            scale,
            learn_tails(days, anomalies),
            NextDay.fit(origins, states, anomalies, learnable),
            _SWING,
        )


def _memory(days: Ints, states: Floats, anomalies: Floats, learnable: Bools) -> tuple[Memory, list[Estimate]]:
    """A ridge regression in which every weight has a yearly cycle, shrunk towards none."""
    days, states, anomalies = days[learnable], states[learnable, :-1], anomalies[learnable]
    seasons, size = waves(SLOTS, 2), states.shape[1]
    terms = (seasons[slot_of(days), :, None] * states[:, None]).reshape(len(days), -1)
    penalties = np.where(np.arange(terms.shape[1]) < size, _PENALTY, _SEASONAL_PENALTY)
    inverse = np.linalg.inv(terms.T @ terms + np.diag(penalties))
    fitted = inverse @ (terms.T @ anomalies)
    # Fitting the normal to a short history makes slow anomalies seem to undo themselves.
    fitted[LAGS + 1 : size] = fitted[LAGS + 1 : size].clip(0)
    residuals = anomalies - terms @ fitted
    weights = seasons @ fitted.reshape(-1, size)
    # Weights that add up to 1 or more would never let an anomaly fade.
    weights /= np.maximum(weights.sum(axis=1, keepdims=True) / _MOST_PERSISTENCE, 1)
    names = [(f"lag_{lag}", f"Weight of the anomaly on day −{lag}") for lag in range(1, LAGS + 1)]
    names += [(f"mean_{life}", f"Weight of its mean with a half-life of {life} days") for life in HALF_LIVES]
    errors = np.sqrt(np.diag(inverse) * np.mean(residuals**2))
    estimates = [Estimate(*name, *each) for name, *each in zip(names, fitted[:size], errors[:size], strict=True)]
    return Memory(np.pad(weights, ((0, 0), (0, 1))), seasonal_deviation(days, residuals), _CARRY), estimates
