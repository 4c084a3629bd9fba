"""A series as a wandering level, a multiple of a known driver, and weather that lingers from year to year.

One Kalman filter runs for every plausible size of those parts at once, and the runs are averaged by their evidence.
So an interval carries the doubt about the sizes too. All are relative to the series' own scatter, not to a unit.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from wattcast.data.history import Floats
from wattcast.models.annual.contract import Projection, scatter

# The state is the level, its slope, the weather and the multiple.
_LEVEL, _SLOPE, _MULTIPLE = 0, 1, 3

_WEATHER_SIZES = (0.55, 0.7, 0.85, 1, 1.2, 1.4)
_WEATHER_MEMORIES = (0, 0.25, 0.5)
# A record's first decades may be measured worse than the rest.
_EARLY_ERRORS, _EARLY_YEARS = (0, 1, 2.5), 30
_SLOPE_KEPT = 0.98
_VAGUE = 100


@dataclass(frozen=True)
class Estimate:
    """`climate_deviation` is the doubt about each year's level, without that year's weather."""

    mean: Floats
    deviation: Floats
    climate_deviation: Floats

    @property
    def projection(self) -> Projection:
        return Projection.normal(self.mean, self.deviation)


@dataclass(frozen=True)
class Structural:
    """The state after the last year of a series, for each run of the filter."""

    weights: Floats
    state: Floats
    covariance: Floats
    transition: Floats
    shocks: Floats

    @classmethod
    def fit(
        cls,
        series: Floats,
        driver: Floats,
        prior: tuple[float, float],
        level_steps: tuple[float, ...] = (0.05, 0.1, 0.2),
        slope_steps: tuple[float, ...] = (0,),
    ) -> "Structural":
        """`prior` is the mean and standard deviation of the driver's multiple. The steps are a year's wandering."""
        size = scatter(series) or 1e-6
        weather, memory, early_error, level_step, slope_step = np.array(
            list(product(_WEATHER_SIZES, _WEATHER_MEMORIES, _EARLY_ERRORS, level_steps, slope_steps))
        ).T
        transition = _diagonal(1, _SLOPE_KEPT, memory, 1)
        transition[:, _LEVEL, _SLOPE] = 1
        shocks = _diagonal(level_step, slope_step, weather, 0) ** 2 * size**2
        steady_slope, steady_weather = slope_step / np.sqrt(1 - _SLOPE_KEPT**2), weather / np.sqrt(1 - memory**2)
        covariance = _diagonal(_VAGUE * size, steady_slope * size, steady_weather * size, prior[1]) ** 2
        first = np.isfinite(series).argmax()
        state = np.tile([series[first] - prior[0] * driver[first], 0, 0, prior[0]], (len(weather), 1))
        evidence = np.zeros(len(weather))
        for age, (value, driven) in enumerate(zip(series, driver, strict=True)):
            state, covariance = _a_year_on(state, covariance, transition, shocks)
            if np.isfinite(value):
                loading = np.array([1, 0, 1, driven])
                error, shared = value - state @ loading, covariance @ loading
                variance = shared @ loading + (early_error * size * np.exp(-age / _EARLY_YEARS)) ** 2
                evidence -= (np.log(variance) + error**2 / variance) / 2
                gain = shared / variance[:, None]
                state, covariance = state + gain * error[:, None], covariance - gain[:, :, None] * shared[:, None]
        weights = np.exp(evidence - evidence.max())
        return cls(weights / weights.sum(), state, covariance, transition, shocks)

    @property
    def multiple(self) -> tuple[float, float]:
        """Its mean and standard deviation, given the series."""
        return self._mixed(self.state, self.covariance, np.eye(4)[_MULTIPLE])

    def ahead(self, driver: Floats) -> Estimate:
        state, covariance, years = self.state, self.covariance, []
        for driven in driver:
            state, covariance = _a_year_on(state, covariance, self.transition, self.shocks)
            year, climate = (self._mixed(state, covariance, np.array([1, 0, weather, driven])) for weather in (1, 0))
            years.append((*year, climate[1]))
        return Estimate(*np.transpose(years))

    def _mixed(self, state: Floats, covariance: Floats, loading: Floats) -> tuple[float, float]:
        means = state @ loading
        mean = float(means @ self.weights)
        return mean, float(np.sqrt((covariance @ loading @ loading + (means - mean) ** 2) @ self.weights))


def _diagonal(*entries: Floats | float) -> Floats:
    """`[run, state, state]`."""
    return np.stack(np.broadcast_arrays(*entries), axis=1)[:, :, None] * np.eye(len(entries))


def _a_year_on(state: Floats, covariance: Floats, transition: Floats, shocks: Floats) -> tuple[Floats, Floats]:
    return (transition @ state[..., None])[..., 0], transition @ covariance @ transition.mT + shocks
