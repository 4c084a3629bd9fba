"""Tomorrow alone. A day's range and its change betray cloud, wind and fronts, each differently in each season."""

from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np

from wattcast.data.history import Bools, Floats, Ints
from wattcast.data.origins import Origins
from wattcast.data.smoothing import discounted_sum
from wattcast.models.temperature.memory import LAGS, states_before
from wattcast.models.temperature.seasons import days_at, known, seasonal_deviation, seasonal_mean, slot_of, waves

_EXTREMES = ("maximum", "minimum")
_RANGE_CARRY = 0.3
_DAYS_AT_ONCE = 4096
_BIAS_KEEP, _BIAS_DOUBT = 0.995, 50
_PENALTY, _CURVED_PENALTY, _SEASONAL_PENALTY = 10, 100, 800


@dataclass(frozen=True)
class NextDay:
    """A ridge regression on the memory's state, the daily range's, and their products."""

    usual_range: Floats
    range_scale: Floats
    weights: Floats
    watched_from: int

    @classmethod
    def fit(cls, origins: Origins, states: Floats, anomalies: Floats, learnable: Bools) -> "NextDay":
        """`states` are those before each day that the last origin knew."""
        days, ranges = known(origins)[0], _ranges(origins)
        usual = seasonal_mean(days, ranges, 3)
        unweighted = cls(usual, seasonal_deviation(days, ranges - usual[slot_of(days)]), np.empty(0), days[-1] - 365)
        rows = np.flatnonzero(learnable)
        terms, penalties = _terms(days[rows], states[rows], unweighted._range_states(origins)[rows])
        weights = np.linalg.solve(terms @ terms.T + np.diag(penalties), terms @ anomalies[rows])
        return replace(unweighted, weights=weights)

    def predict(self, origins: Origins, states: Floats, anomalies: Floats) -> Floats:
        """Each origin's first anomaly, less most of the bias that has shown lately, as after a change of site."""
        days = days_at(origins, np.arange(len(states)))
        first = min(int(np.searchsorted(days, self.watched_from)), origins.known[0])
        ranges = self._range_states(origins)
        parts = (slice(start, start + _DAYS_AT_ONCE) for start in range(first, len(days), _DAYS_AT_ONCE))
        own = np.concatenate([self.weights @ _terms(days[part], states[part], ranges[part])[0] for part in parts])
        misses = np.r_[np.nan, own[:-1] - anomalies[first:]]
        total, count = (discounted_sum(each, _BIAS_KEEP) for each in (np.nan_to_num(misses), 1.0 * np.isfinite(misses)))
        return (own - total / (count + _BIAS_DOUBT))[origins.known - first]

    def _range_states(self, origins: Origins) -> Floats:
        slots = slot_of(known(origins)[0])
        anomalies = (_ranges(origins) - self.usual_range[slots]) / self.range_scale[slots]
        return states_before(anomalies.clip(-4, 4), _RANGE_CARRY)[:, :-1]


def _ranges(origins: Origins) -> Floats:
    """Zeros where the extremes are not known, which leaves the regression to its other terms."""
    readings = origins.readings.so_far()
    if not set(_EXTREMES) <= set(origins.input_names("temperature", ahead=False)):
        return np.zeros(len(readings))
    highest, lowest = (origins.input(name).so_far() for name in _EXTREMES)
    return np.where(np.isnan(readings), np.nan, highest - lowest)


def _terms(days: Ints, states: Floats, ranges: Floats) -> tuple[Floats, Floats]:
    """`[term, day]`, and each term's penalty. Products are of bounded values, so that a record day cannot run away."""
    signs = 2 * np.tanh(np.array([states[:, 0], states[:, 0] - states[:, 1], ranges[:, 0], ranges[:, 1]]) / 2)
    squares = [a * b for a, b in combinations_with_replacement(signs, 2)]
    cubes = [a * b * c for a, b, c in combinations_with_replacement(signs[:3], 3)]
    changing = np.array([states[:, -1], *states.T[:LAGS], *ranges.T[:LAGS], *squares])
    groups = {
        _PENALTY: np.vstack([states.T, ranges.T]),
        _CURVED_PENALTY: np.array([*squares, *cubes]),
        _SEASONAL_PENALTY: np.vstack([changing * wave for wave in waves(days, 2).T[1:]]),
    }
    return np.vstack(list(groups.values())), np.repeat(list(groups), [len(each) for each in groups.values()])
