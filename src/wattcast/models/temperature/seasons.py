"""The yearly cycle. Days are counted from 1970."""

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.data.origins import Origins

YEAR = 365.2425
SLOTS = np.arange(366)


def days_at(origins: Origins, positions: Ints) -> Ints:
    return positions + (origins.numbers[0] - origins.starts[0])


def known(origins: Origins) -> tuple[Ints, Floats]:
    """Every day that the last origin knew, and its reading."""
    readings = origins.readings.so_far()
    return days_at(origins, np.arange(len(readings))), readings


def slot_of(days: Ints) -> Ints:
    """Each day's place in a table of the year."""
    return (days % YEAR).astype(int)


def waves(days: Ints, count: int, period: float = YEAR) -> Floats:
    """`[day, term]`: a constant, then the cosine and sine of each harmonic."""
    turns = np.exp(2j * np.pi * days / period)[:, None].repeat(count, axis=1).cumprod(axis=1)
    return np.column_stack([np.ones(len(days)), turns.view(float)])


def seasonal_mean(days: Ints, values: Floats, harmonics: int) -> Floats:
    """A smooth table of the year. Seasons with few values lean to the whole year's mean."""
    read = np.isfinite(values)
    slots, mean, terms = slot_of(days[read]), values[read].mean(), waves(SLOTS, harmonics)
    counts, sums = (np.bincount(slots, weights, len(SLOTS)) for weights in (None, values[read] - mean))
    return mean + terms @ np.linalg.solve(terms.T * counts @ terms + 20 * np.eye(terms.shape[1]), terms.T @ sums)


def seasonal_deviation(days: Ints, values: Floats) -> Floats:
    """The root mean square through the year; never 0, so that it can divide."""
    return np.sqrt(seasonal_mean(days, values**2, 3).clip(0.1 * np.nanmean(values**2) + 1e-8))
