"""The monthly level that is left once weather and calendar are taken out, as a Gaussian process.

It is the sum of steady growth, growth that changes, a wandering level, a slowly changing season and passing noise.
A short history cannot say how much there is of each, so every mix counts, by how well it explains the past.
"""

from dataclasses import dataclass, replace
from functools import cached_property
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
_UNSEEN_BEND, _UNSEEN_WANDER = 0.007, 0.015


class Mix(NamedTuple):
    """Standard deviations over a year: `growth` as a share, the others as multiples of the noise.

    `memory` is how much of a month's noise the next keeps; `pattern` is what smooth waves miss of the season.
    """

    growth: float
    bend: float
    wander: float
    season: float
    memory: float
    pattern: float


TYPICAL = Mix(0.04, 0.3, 0.4, 0.3, 0.4, 1.5)
_MIXES = [Mix(*each) for each in product((0.007, 0.04), (0.2,), (0.25, 0.6, 1.5), (0.25, 0.6), (0.3, 0.65), (0.6, 1.8))]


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


class _Patterns(NamedTuple):
    apart: Ints
    free: Floats
    growth: Floats
    bend: Floats
    wander: Floats
    season: Floats
    pattern: Floats


@dataclass(frozen=True)
class Kernel:
    """Covariances between months. `liveliness` scales what is expected of growth before any is seen."""

    months: Months
    liveliness: float

    def __call__(self, mix: Mix, noise: float) -> Floats:
        apart, free, growth, bend, wander, season, pattern = self._parts
        passing = (mix.memory ** np.arange(apart.max() + 1))[apart] + np.diag(self.months.noisiness)
        changing = (
            passing + mix.pattern**2 * pattern + mix.bend**2 * bend + mix.wander**2 * wander + mix.season**2 * season
        )
        return free + mix.growth**2 * growth + noise**2 * changing

    @property
    def unseen(self) -> Floats:
        """The level and its growth can turn in ways that the history never did."""
        return self.liveliness**2 * (_UNSEEN_BEND**2 * self._parts.bend + _UNSEEN_WANDER**2 * self._parts.wander)

    @cached_property
    def _parts(self) -> _Patterns:
        months = self.months
        apart = np.abs(np.subtract.outer(months.numbers, months.numbers))
        cycles = np.cos(np.outer(np.arange(12), np.arange(1, 7)) * np.pi / 6)
        fading = 1 / np.arange(1, 7)

        def walk(years: Floats) -> Floats:
            return (np.add.outer(np.abs(years), np.abs(years)) - np.abs(np.subtract.outer(years, years))) / 2

        def drift(years: Floats) -> Floats:
            spans = np.abs(years) / _GROWTH_LASTS
            return _GROWTH_LASTS**2 * (spans + np.expm1(-spans))

        at = months.trend_at
        return _Patterns(
            apart,
            (1 + cycles[:, :_FREE_WAVES].sum(axis=1))[apart % 12] + months.effects @ months.effects.T,
            self.liveliness**2 * np.outer(at, at),
            np.add.outer(drift(at), drift(at)) - drift(np.subtract.outer(at, at)),
            walk(at),
            walk(months.numbers / 12) * (cycles @ fading / fading.sum())[apart % 12],
            cycles[:, _FREE_WAVES:].mean(axis=1)[apart % 12],
        )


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


def forecast_level(values: Floats, past: Months, future: Months, liveliness: float) -> tuple[Belief, Belief]:
    """The coming months as expected, and as they would be if the trend and the drivers stood still from now."""
    count, offset = len(values), values.mean()
    values, past_kernel = values - offset, Kernel(past, liveliness)
    noise = noise_of(values, past_kernel)
    fits, scores = [], []
    for mix in _MIXES:
        lower = np.linalg.cholesky(past_kernel(mix, noise))
        surprises = solve_triangular(lower, values, lower=True)
        fits.append((mix, lower, surprises, scale := _scale(surprises, noise)))
        scores.append(-np.log(lower.diagonal()).sum() - (count - _FREE) / 2 * np.log(scale))
    weights = np.exp(_TEMPER * (np.array(scores) - max(scores)))
    likely = np.flatnonzero(weights > 0.03)
    weights = weights[likely] / weights[likely].sum()

    def belief(months: Months) -> Belief:
        kernel = Kernel(past.then(months), liveliness)
        centres, covariance = [], kernel.unseen[count:, count:]
        for weight, (mix, lower, surprises, scale) in zip(weights, (fits[at] for at in likely), strict=True):
            joint = kernel(mix, noise)
            link = solve_triangular(lower, joint[:count, count:], lower=True)
            centres.append(surprises @ link)
            covariance = covariance + _DOUBT**2 * weight * scale * (joint[count:, count:] - link.T @ link)
        centre = weights @ centres
        return Belief(centre + offset, covariance + (centres - centre).T * weights @ (centres - centre))

    return belief(future), belief(replace(future, trend_at=0 * future.trend_at, effects=0 * future.effects))
