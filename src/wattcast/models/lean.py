"""A recipe for large fleets: two solves every four weeks, where `fast` has three recursions and boosted trees.

The first stage explains load by the calendar and weather. The second learns what the first gets wrong, from its
recent errors and recent load. Both learn from values for which the first stage had not seen the outcome. A smooth
series is averaged with the regression on recent load, which would add nothing to a noisy one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from wattcast.data.history import Bools, Floats
from wattcast.data.origins import Origins
from wattcast.models import left_out
from wattcast.models.compute import Compute
from wattcast.models.contract import Fitted, Forecast
from wattcast.models.folds import affordable, last_year
from wattcast.models.panel import Panel
from wattcast.models.recent_errors import RecentErrors
from wattcast.models.scales import Scales

_DAYS_LEARNED, _DAYS_BETWEEN_FITS, _DAYS_OF_ERRORS = 1100, 28, 120
_KEEP = 0.999
_RIDGE, _PULL_TO_NEIGHBOURS, _NEIGHBOUR_HOURS = 40.0, 0.5, 2.0
_HUBER = 1.5
# Until outcomes say otherwise, this share of each of the first five recent errors is expected to last.
_PERSISTENCE = 0.18
# A series is smooth if its mean error is under this many of its deviations.
_SMOOTH_BELOW = 0.15


@dataclass(frozen=True)
class Lean:
    name = "lean regression"
    needs = 14

    def fit(self, origins: Origins, compute: Compute) -> "FittedLean":
        return _learned(origins, _SMOOTH_BELOW)


@dataclass(frozen=True)
class FittedLean(Fitted):
    """`base` is the first stage's record. Weights are `[time of issue, lead, column]`.

    Only a series that is smooth, by `smooth_below`, has `lag_weights`.
    """

    base: Forecast
    scales: Scales
    base_weights: Floats
    error_weights: Floats
    lag_weights: Floats | None = None
    smooth_below: float = 0.0

    def advance(self, views: Sequence[Origins]) -> tuple["FittedLean", list[Forecast]]:
        seen, fitted, pieces = views[0], self, []
        rounds = np.maximum(seen.numbers - self.scales.fitted_at, 0) // (_DAYS_BETWEEN_FITS * seen.per_cycle)
        for each in np.unique(rounds):
            if each:
                fitted = _learned(seen[rounds == each][:1].since(), self.smooth_below)
            fitted, forecasts = fitted._forecast([view[rounds == each] for view in views])
            pieces.append(forecasts)
        forecasts = [reduce(Forecast.then, each) for each in zip(*pieces, strict=True)]
        return replace(fitted, record=self.record.then(forecasts[0])), forecasts

    def _forecast(self, views: Sequence[Origins]) -> tuple["FittedLean", list[Forecast]]:
        transform = self.scales.target
        plain = [left_out.predict(view, self.scales, self.base_weights, lags=False) for view in views]
        base = self.base.then(Forecast.of(views[0], transform.invert(plain[0])))
        features = _features(Panel(views[0], self.scales), RecentErrors.of(base, views[0], transform))
        weights = self.error_weights[views[0].numbers % views[0].per_cycle]
        values = [each + np.vecdot(features.given(each), weights) for each in plain]
        if self.lag_weights is not None:
            lagged = [left_out.predict(view, self.scales, self.lag_weights, lags=True) for view in views]
            values = [(one + other) / 2 for one, other in zip(values, lagged, strict=True)]
        return replace(self, base=base), [Forecast.of(views[0], transform.invert(each)) for each in values]


def _learned(past: Origins, smooth_below: float) -> FittedLean:
    origins, scales = affordable(past[-_DAYS_LEARNED * past.per_cycle :]), Scales.learn(past)
    panel, transform = Panel(origins, scales), scales.target
    recency = _KEEP ** ((origins.numbers[-1] - origins.numbers) / origins.per_cycle)
    base_weights, plain = left_out.learn(panel, recency, lags=False)
    base = Forecast.of(origins, transform.invert(plain))
    table = _features(panel, RecentErrors.of(base, origins, transform)).given(plain)
    errors = transform(origins.outcomes) - plain
    error_weights, change = _second_stage(origins, table, errors, panel.trainable, recency)
    values, lag_weights = plain + change, None
    misses = np.abs(errors - change)[panel.learnable]
    if misses.sum() < smooth_below * len(misses):
        lag_weights, lagged = left_out.learn(panel, recency, lags=True)
        values = (values + lagged) / 2
    record = Forecast.of(origins, transform.invert(values)).at(last_year(origins).numbers)
    recent = base.at(origins.numbers[-(_DAYS_OF_ERRORS + origins.reach) * origins.per_cycle :])
    return FittedLean(record, recent, scales, base_weights, error_weights, lag_weights, smooth_below)


@dataclass(frozen=True)
class _Features:
    """All that the second stage looks at, apart from the first stage's own forecast."""

    panel: Panel
    errors: list[Floats]
    loads: list[Floats]

    def given(self, plain: Floats) -> Floats:
        """`[origin, lead, feature]`."""
        panel, values = self.panel, plain - self.panel.level
        # Each slot has a regression of its own, so part of how it stands off its neighbours is noise.
        unusual, places, ends = values - self.loads[0], np.arange(plain.shape[1]), panel.origins.ends[0]
        after = np.minimum(places + 1, np.searchsorted(ends, ends, "right") - 1)
        bend = (unusual[:, np.maximum(places - 1, 0)] + unusual[:, after]) / 2 - unusual
        return panel.table([*self.errors, *(load - values for load in self.loads), bend, values]).astype(float)


def _features(panel: Panel, recent: RecentErrors) -> _Features:
    loads = [panel.daily_mean(panel.load), panel.seasonal_mean(panel.load), panel.load(panel.lag())]
    return _Features(panel, recent.features(panel.origins), [*loads, panel.load(panel.season_lag())])


def _second_stage(
    origins: Origins, table: Floats, errors: Floats, learnable: Bools, recency: Floats
) -> tuple[Floats, Floats]:
    """Its weights, and the change that it makes to each value without having seen that outcome."""
    prior = _PERSISTENCE * (np.arange(table.shape[-1]) < 5)
    change, found = table @ prior, np.empty((origins.per_cycle, *table.shape[1:]))
    for phase in range(origins.per_cycle):
        own = origins.numbers % origins.per_cycle == phase
        columns, usable = table[own].swapaxes(0, 1), learnable[own].T
        target = np.where(usable, (errors - change)[own].T, 0)
        size = np.abs(target).sum(axis=1, keepdims=True) / np.maximum(usable.sum(axis=1, keepdims=True), 1) + 1e-6
        weights = usable * recency[own] * np.minimum(1, _HUBER * size / (np.abs(target) + 1e-12))
        weighted = columns.mT * weights[:, None]
        moments = np.concatenate([weighted @ columns, weighted @ target[..., None]], axis=-1)
        moments += _PULL_TO_NEIGHBOURS * origins.pooled(moments[None], _NEIGHBOUR_HOURS)[0]
        inverse = np.linalg.inv(moments[..., :-1] + _RIDGE * size[..., None] ** 2 * np.eye(len(prior)))
        solved = inverse @ moments[..., -1:]
        leverage = np.minimum(np.vecdot(columns @ inverse, columns) * weights * (1 + _PULL_TO_NEIGHBOURS), 0.9)
        found[phase] = prior + solved[..., 0]
        change[own] += (((columns @ solved)[..., 0] - leverage * target) / (1 - leverage)).T
    return found, change
