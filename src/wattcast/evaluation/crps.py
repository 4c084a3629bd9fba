"""Scoring a whole distribution, given as a sample."""

import numpy as np

from wattcast.data.history import Floats


def crps(sample: Floats, outcome: float) -> float:
    """The continuous ranked probability score of the sample's own distribution; for one value, the absolute error.

    >>> crps(np.array([0.0, 2.0]), 1.0)
    0.5
    """
    misses, count = np.sort(sample - outcome, axis=None), sample.size
    return float(np.abs(misses).mean() - misses @ (2 * np.arange(count) - count + 1) / count**2)
