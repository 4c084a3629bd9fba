"""Means that skip gaps, and sums and means that discount the past along the first axis."""

import numpy as np
from scipy.linalg import solveh_banded
from scipy.linalg.lapack import dtbtrs

from wattcast.data.history import Floats


def discounted_sum(values: Floats, keep: float) -> Floats:
    """`total[t] = keep * total[t - 1] + values[t]`.

    >>> discounted_sum(np.array([4.0, 0.0, 1.0]), 0.5)
    array([4., 2., 2.])
    """
    if not values.size:
        return values
    # The recursion is a bidiagonal system; scipy.signal would do it too, but takes a second to import.
    band = np.full((2, len(values)), -keep, order="F")
    totals: Floats = dtbtrs(band, values.reshape(len(values), -1), uplo="L", diag="U")[0]
    return totals.reshape(values.shape)


def discounted_mean(values: Floats, keep: float) -> Floats:
    """The mean so far, skipping NaN; NaN until the first value."""
    present = ~np.isnan(values)
    weight = discounted_sum(present.astype(float), keep)
    total = discounted_sum(np.where(present, values, 0), keep)
    return total / np.where(weight > 0, weight, np.nan)


def mean_of_present(values: Floats, axis: int) -> Floats:
    """`np.nanmean`, without its warning where nothing is present."""
    present = ~np.isnan(values)
    count = present.sum(axis=axis)
    mean: Floats = np.where(present, values, 0).sum(axis=axis) / np.where(count > 0, count, np.nan)
    return mean


def blur(values: Floats, places: Floats) -> Floats:
    """Average along the second axis, with weights that fall by a factor of e for each unit between `places`."""
    if len(places) == 1:
        return values
    flat = values.reshape(len(values), len(places), -1).swapaxes(0, 1).reshape(len(places), -1)
    # Such weights are the inverse of a tridiagonal matrix, so thousands of places take no longer each than a few.
    link = np.exp(-np.diff(places))
    band = np.zeros((2, len(places)))
    band[0] = 1 + np.pad(link**2 / (1 - link**2), (1, 0)) + np.pad(link**2 / (1 - link**2), (0, 1))
    band[1, :-1] = -link / (1 - link**2)
    sums = solveh_banded(band, np.column_stack([flat, np.ones(len(places))]), lower=True)
    means: Floats = sums[:, :-1] / sums[:, -1:]
    return means.reshape(len(places), len(values), -1).swapaxes(0, 1).reshape(values.shape)
