"""The monthly level that is left once weather and calendar are taken out, as a Gaussian process.

It is the sum of steady growth, growth that changes, a wandering level, a slowly changing season and passing noise.
A short history cannot say how much there is of each, so every mix counts, by how well it explains the past.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from wattcast.data.history import Floats, Ints

_FREE_WAVES = 3
_FREE = 1 + 2 * _FREE_WAVES
_GROWTH_LASTS = 3.0
_USUAL_NOISE, _LEAST_NOISE = 0.02, 1e-4
_TEMPER = 0.4  # no mix is the true one, so the evidence for each counts for less
_DOUBT = 1.2
# As multiples of the noise: how far growth and the season wander in a year, and the season's steady change.
_BEND, _SEASON, _SEASON_TREND = 0.3, 0.35, 0.08
_MEMORY = 0.45  # how much of a month's noise the next keeps
_UNSEEN_BEND, _UNSEEN_WANDER = 0.007, 0.015


class Growth(NamedTuple):
    """A kind of steady growth: how common it is, and its mean and standard deviation as shares a year."""

    chance: float
    usual: float
    spread: float


class Mix(NamedTuple):
    """The level wanders in a year by `economy`, a share, and by `wander`, a multiple of the noise.

    `pattern`, another multiple, is what smooth waves miss of the season.
    """

    growth: Growth
    economy: float
    wander: float
    pattern: float


class Prior(NamedTuple):
    """What is expected of a series before any of it is seen. `liveliness` scales the changes that are shares."""

    growths: tuple[Growth, ...]
    liveliness: float

    @property
    def mixes(self) -> list[Mix]:
        return [Mix(*each) for each in product(self.growths, (0, 0.02 * self.liveliness), (0.25, 1.2), (0.6, 1.8))]


# Most grids are mature, some grow fast, and few shrink for long.
OF_LOAD = Prior((Growth(0.5, 0, 0.005), Growth(0.25, 0.04, 0.025), Growth(0.25, 0, 0.04)), 1)
OF_PEAK_HEIGHT = Prior((Growth(0.5, 0, 0.001), Growth(0.5, 0, 0.006)), 0.15)
TYPICAL = Mix(Growth(1, 0, 0.04), 0, 0.4, 1.5)


@dataclass(frozen=True)
class Months:
    """Months by their distance from the first one forecast. `trend_at` is when each one's trend is read, in years.

    `effects[month, effect]` are drivers and steps, scaled so that each one's weight is about 1 either way.
    `noisiness` is higher for a month with days missing.
    """

    numbers: Ints
    trend_at: Floats
    effects: Floats
    noisiness: Floats

    def __getitem__(self, which: Ints | slice) -> "Months":
        return Months(self.numbers[which], self.trend_at[which], self.effects[which], self.noisiness[which])

    def then(self, later: "Months") -> "Months":
        return Months(*(np.concatenate(pair) for pair in zip(vars(self).values(), vars(later).values(), strict=True)))


class Kernel:
    """Covariances between months."""

    def __init__(self, months: Months) -> None:
        at, years = months.trend_at, months.numbers / 12
        apart = np.abs(np.subtract.outer(months.numbers, months.numbers))
        cycles = np.cos(np.outer(np.arange(12), np.arange(1, 7)) * np.pi / 6)
        season = np.average(cycles, axis=1, weights=1 / np.arange(1, 7) ** 2)[apart % 12]
        self.free = (1 + cycles[:, :_FREE_WAVES].sum(axis=1))[apart % 12] + months.effects @ months.effects.T
        self.growth, self.bend, self.wander = np.outer(at, at), _between(_drift, at), _between(_walk, at)
        self.pattern = cycles[:, _FREE_WAVES:].mean(axis=1)[apart % 12]
        self.always = (
            _MEMORY**apart
            + np.diag(months.noisiness)
            + _BEND**2 * self.bend
            + season * (_SEASON**2 * _between(_walk, years) + _SEASON_TREND**2 * np.outer(years, years))
        )

    def __call__(self, mix: Mix, noise: float) -> Floats:
        noisy = self.always + mix.pattern**2 * self.pattern + mix.wander**2 * self.wander
        return self.free + mix.growth.spread**2 * self.growth + mix.economy**2 * self.wander + noise**2 * noisy


def _between(half_variance: Callable[[Floats], Floats], years: Floats) -> Floats:
    """Covariances of a process that is zero now, from half the variance of its change over so many years."""
    from_now = half_variance(np.abs(years))
    return np.add.outer(from_now, from_now) - half_variance(np.abs(np.subtract.outer(years, years)))


def _walk(years: Floats) -> Floats:
    return years / 2


def _drift(years: Floats) -> Floats:
    return _GROWTH_LASTS * (years + _GROWTH_LASTS * np.expm1(-years / _GROWTH_LASTS))


def noise_of(values: Floats, kernel: Kernel) -> float:
    noise = _USUAL_NOISE
    for _ in range(2):
        surprises = solve_triangular(np.linalg.cholesky(kernel(TYPICAL, noise)), values, lower=True)
        noise = max(noise * np.sqrt(_scale(surprises, noise)), _LEAST_NOISE)
    return noise


def _scale(surprises: Floats, noise: float) -> float:
    """By how much the variance should be multiplied. Under two years of months lean on what is usual."""
    borrowed = max(0, 24 - len(surprises)) / 3
    evidence = surprises @ surprises + borrowed * (_USUAL_NOISE / noise) ** 2
    return float(evidence / (max(len(surprises) - _FREE, 1) + borrowed)) + 1e-12


@dataclass(frozen=True)
class Belief:
    centre: Floats
    covariance: Floats

    def departures(self, shocks: Floats) -> Floats:
        """`[path, month]`, from standard normal shocks of that shape."""
        variances, axes = np.linalg.eigh(self.covariance)
        return shocks @ (axes * np.sqrt(np.maximum(variances, 0)) @ axes.T)


def forecast_level(values: Floats, past: Months, future: Months, prior: Prior) -> tuple[Belief, Belief]:
    """The coming months as expected, and as they would be if the trend and the drivers stood still from now."""
    count, offset = len(values), values.mean()
    values, past_kernel = values - offset, Kernel(past)
    noise = noise_of(values, past_kernel)
    fits, scores = [], []
    for mix in prior.mixes:
        lower = np.linalg.cholesky(past_kernel(mix, noise))
        surprises = solve_triangular(lower, values - mix.growth.usual * past.trend_at, lower=True)
        fits.append((mix, lower, surprises, scale := _scale(surprises, noise)))
        scores.append(-np.log(lower.diagonal()).sum() - (count - _FREE) / 2 * np.log(scale))
    weights = np.exp(_TEMPER * (np.array(scores) - max(scores))) * [mix.growth.chance for mix in prior.mixes]
    likely = np.flatnonzero(weights > 0.01 * weights.max())
    weights = weights[likely] / weights[likely].sum()

    def belief(months: Months) -> Belief:
        kernel = Kernel(past.then(months))
        # The level and its growth can turn in ways that the history never did.
        unseen = _UNSEEN_BEND**2 * kernel.bend + _UNSEEN_WANDER**2 * kernel.wander
        centres, covariance = [], prior.liveliness**2 * unseen[count:, count:]
        for weight, (mix, lower, surprises, scale) in zip(weights, (fits[at] for at in likely), strict=True):
            joint = kernel(mix, noise)
            link = solve_triangular(lower, joint[:count, count:], lower=True)
            centres.append(surprises @ link + mix.growth.usual * months.trend_at)
            covariance = covariance + _DOUBT**2 * weight * scale * (joint[count:, count:] - link.T @ link)
        centre = weights @ centres
        return Belief(centre + offset, covariance + (centres - centre).T * weights @ (centres - centre))

    return belief(future), belief(replace(future, trend_at=0 * future.trend_at, effects=0 * future.effects))
