"""The yearly cycle. Days are counted from 1970."""

from collections.abc import Callable

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.data.origins import Origins

YEAR = 365.2425
SLOTS = np.arange(366)

_MIDWINTER = 14


def days_at(origins: Origins, positions: Ints) -> Ints:
    return positions + (origins.numbers[0] - origins.starts[0])


def known(origins: Origins) -> tuple[Ints, Floats]:
    """Every day that the last origin knew, and its reading."""
    readings = origins.readings.so_far()
    return days_at(origins, np.arange(len(readings))), readings


def departures(days: Ints, readings: Floats, normal: Callable[[Ints], Floats], since: float) -> Floats:
    """From the normal; NaN up to the day `since`, so that a long history's early years cost nothing."""
    first = np.searchsorted(days, since, side="right")
    return np.r_[np.full(first, np.nan), readings[first:] - normal(days[first:])]


def slot_of(days: Ints) -> Ints:
    """Each day's place in a table of the year."""
    return (days % YEAR).astype(int)


def waves(days: Ints, count: int, period: float = YEAR) -> Floats:
    """`[day, term]`: a constant, then the cosine and sine of each harmonic."""
    terms, turn, turns = np.ones((1 + 2 * count, len(days))), np.exp(2j * np.pi * days / period), np.ones(1)
    for row in range(1, len(terms), 2):
        turns = turns * turn
        terms[row], terms[row + 1] = turns.real, turns.imag
    return terms.T


def winters(days: Ints, today: int) -> Floats:
    """`[day, winter]`: an arch from mid-October to mid-April, scaled by the share of it that lies after today.

    >>> winters(np.array([14, 196, 379]), today=14).round(2).tolist()
    [[0.5, 0.0], [0.0, 0.0], [0.0, 1.0]]
    """
    middles = _MIDWINTER + YEAR * np.unique(np.rint((days - _MIDWINTER) / YEAR))
    turns = 2 * np.pi * ((np.r_[today, days][:, None] - middles) / YEAR).clip(-0.25, 0.25)
    return np.cos(turns[1:]) * (1 - np.sin(turns[0])) / 2


def seasonal_mean(days: Ints, values: Floats, harmonics: int) -> Floats:
    """A smooth table of the year. Seasons with few values lean to the whole year's mean."""
    read = np.isfinite(values)
    slots, mean, terms = slot_of(days[read]), values[read].mean(), waves(SLOTS, harmonics)
    counts, sums = (np.bincount(slots, weights, len(SLOTS)) for weights in (None, values[read] - mean))
    return mean + terms @ np.linalg.solve(terms.T * counts @ terms + 20 * np.eye(terms.shape[1]), terms.T @ sums)


def seasonal_deviation(days: Ints, values: Floats) -> Floats:
    """The root mean square through the year; never 0, so that it can divide."""
    return np.sqrt(seasonal_mean(days, values**2, 3).clip(0.1 * np.nanmean(values**2) + 1e-8))
