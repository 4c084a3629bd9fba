"""Prices by a Gaussian process over the days of a calibration window, relearned with every outcome.

Two days' prices go together as far as the days are in line, alike, or close in time. A few hours share one such
covariance, and one Cholesky factor of it gives the forecast from every origin, each from the days that it knew.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from wattcast.data.history import Floats, Ints
from wattcast.data.origins import Origins
from wattcast.data.smoothing import mean_of_present
from wattcast.models.compute import Compute
from wattcast.models.contract import Fitted, Forecast
from wattcast.models.folds import last_year
from wattcast.models.panel import Panel
from wattcast.models.price_profiles import Named, Profiles
from wattcast.models.price_terms import hours_back
from wattcast.models.scales import Scales

# How much each feature counts in a straight line, and in how alike two days are. They were fitted to three markets
# at once, on the years before their tests. A profile counts over the whole day, and again at the hours forecast.
_PROFILE_WEIGHTS = {
    "yesterday": ((0.26, 0.15), (0.67, 0.07)),
    "day before": ((0.11, 0.08), (0.02, 0.05)),
    "last week": ((0.02, 0.05), (0.36, 0.07)),
    "week": ((0.02, 1.2), (0.3, 0.35)),
    "rival": ((0.3, 0.15), (1.0, 0.3)),
    "input on yesterday": ((0.13, 0.05), (0.02, 0.03)),
    "input on the week": ((0.7, 0.04), (0.03, 0.2)),
    "input on the week's mean": ((0.2, 0.04), (0.05, 0.25)),
    "input on the season": ((0.35, 0.15), (1.0, 0.28)),
}
_DAY_WEIGHTS = {
    "last": (0.8, 0.07),
    "last on the week": (0.2, 0.35),
    "trend": (0.6, 0.25),
    "unrest": (0.1, 0.65),
    "weekday": (0.1, 0.15),
    "day off": (0.25, 0.4),
    "holiday": (0.6, 0.55),
    "year": (0.3, 0.35),
    "half-year": (0.08, 0.16),
}
_ALIKE, _CLOSE, _CLOSE_DAYS, _CONSTANT, _NOISE = 0.75, 0.13, 2.5, 0.1, 0.17
_HOURS_TOGETHER = 6


@dataclass(frozen=True)
class SimilarDays:
    """The window grows from `days` by a third, and then drops its oldest days again."""

    days: int
    needs = 14

    @property
    def name(self) -> str:
        return f"comparison with the last {self.days:,} days"

    def fit(self, origins: Origins, compute: Compute) -> "FittedSimilarDays":
        with compute.core():
            blank = FittedSimilarDays(Forecast.blank(origins), Scales.learn(origins), self.days)
            return blank.advance([last_year(origins)])[0]


@dataclass(frozen=True)
class FittedSimilarDays(Fitted):
    """It keeps nothing of what it learned: the window is read from the history again."""

    scales: Scales
    days: int

    def advance(self, views: Sequence[Origins]) -> tuple["FittedSimilarDays", list[Forecast]]:
        seen = views[0]
        values, phases = np.empty((len(views), *seen.cells.shape)), seen.numbers % seen.per_cycle
        for phase in np.unique(phases):
            values[:, phases == phase] = self._forecast([view[phases == phase] for view in views])
        forecasts = [Forecast.of(seen, each) for each in values]
        return replace(self, record=self.record.then(forecasts[0])), forecasts

    def _forecast(self, views: list[Origins]) -> list[Floats]:
        """For origins a day apart."""
        seen, daily, stride = views[0], views[0].per_cycle, self.days // 3
        # Windows begin at fixed dates, so that a forecast does not depend on how origins are batched.
        firsts = seen.numbers // daily // stride * stride - self.days
        past = seen.since(firsts[0] * daily)
        past = past[past.numbers % daily == seen.numbers[0] % daily]
        learned, *asked = (Profiles(Panel(each, self.scales)) for each in (past, *views))
        outcomes, days = np.where(learned.panel.learnable, learned.outcomes, np.nan), past.numbers // daily
        values = np.zeros((len(views), *seen.cells.shape))
        for leads in _groups(seen):
            examples = _Days.of(learned, leads)
            questions = [_Days.of(each, leads) for each in asked]
            # A missing hour is taken to have gone as the others did.
            mean = mean_of_present(outcomes[:, leads], axis=1)
            targets = np.where(np.isnan(outcomes[:, leads]), mean[:, None], outcomes[:, leads])
            settled = past.settled[-len(seen) :, leads[-1]]
            for first in np.unique(firsts):
                now = np.flatnonzero(firsts == first)
                rows = np.flatnonzero(((days >= first) & np.isfinite(mean))[: settled[now[-1]]])
                if len(rows):
                    known, parts = np.searchsorted(rows, settled[now]), [each[now] for each in questions]
                    values[:, now[:, None], leads] = _predict(examples[rows], targets[rows], parts, known)
        return [profiles.to_unit(each) for profiles, each in zip(asked, values, strict=True)]


@dataclass(frozen=True)
class _Days:
    """`[day, feature]`, weighted for each of the two uses."""

    numbers: Ints
    line: Floats
    likeness: Floats

    @classmethod
    def of(cls, profiles: Profiles, leads: Ints) -> "_Days":
        origins, hour = profiles.panel.origins, max(profiles.panel.steps(1), 1)
        cells = origins.cells[:, leads]
        positions = (origins.ends[:, leads[:1]] if origins.step.sub_daily else cells) - hours_back(profiles.panel, 1)
        near = np.exp(-np.abs(positions[0] - cells[0].mean()) / hour)
        shares = np.array([np.full(len(near), 1 / len(near)), near / near.sum()])
        across = {name: np.sqrt(np.square(pairs).T @ shares) for name, pairs in _PROFILE_WEIGHTS.items()}
        whole = {name: np.array(pair)[:, None] for name, pair in _DAY_WEIGHTS.items()}
        features = profiles.across(positions) | profiles.of_day(cells[:, :1])
        return cls(origins.numbers // origins.per_cycle, *_weighted(features, across | whole))

    def __getitem__(self, rows: Ints) -> "_Days":
        return _Days(self.numbers[rows], self.line[rows], self.likeness[rows])

    def covariance(self, other: "_Days") -> Floats:
        alike = self.likeness @ other.likeness.T
        alike -= np.vecdot(self.likeness, self.likeness)[:, None] / 2
        alike -= np.vecdot(other.likeness, other.likeness) / 2
        apart = np.abs(self.numbers[:, None] - other.numbers)
        close = _CLOSE * np.exp(-np.arange(apart.max() + 1) / _CLOSE_DAYS) + _CONSTANT
        covariance: Floats = self.line @ other.line.T + _ALIKE * np.exp(alike, out=alike) + close[apart]
        return covariance


def _weighted(features: Named, weights: dict[str, Floats]) -> Floats:
    """`[use, day, feature]`, with 0 for what is not known."""
    columns = [weights[name][:, None] * each for name, arrays in features.items() for each in arrays]
    return np.nan_to_num(np.concatenate(columns, axis=-1), copy=False)


def _groups(origins: Origins) -> list[Ints]:
    """The indices of leads that are forecast together. No group spans two blocks."""
    size = max(_HOURS_TOGETHER * origins.slots // 24, 1)
    firsts = origins.leads - origins.leads % origins.block % size
    return [np.flatnonzero(firsts == first) for first in np.unique(firsts)]


def _noise(targets: Floats) -> Floats:
    """A day with a spike counts as a noisy one."""
    noise: Floats = _NOISE * (1 + 0.4 * np.mean(targets**2, axis=1))
    return noise


def _predict(examples: _Days, targets: Floats, questions: list[_Days], known: Ints) -> Floats:
    """`[view, day, lead]`, each day from the first `known` examples."""
    covariance = examples.covariance(examples)
    covariance[np.diag_indices(len(targets))] += _noise(targets)
    factor = cholesky(covariance.T, lower=True, overwrite_a=True, check_finite=False)

    def whitened(columns: Floats) -> Floats:
        white: Floats = solve_triangular(factor, columns, lower=True, check_finite=False)
        return white

    arrived, news = np.arange(len(targets)) < known[:, None], whitened(targets)
    return np.array([(whitened(each.covariance(examples).T).T * arrived) @ news for each in questions])
