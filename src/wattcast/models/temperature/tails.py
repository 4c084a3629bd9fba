"""The skew and tails of each season, as a table that turns a normal score into an anomaly of mean 0 and variance 1."""

import numpy as np
from scipy.special import ndtr

from wattcast.data.history import Floats, Ints
from wattcast.models.temperature.seasons import SLOTS, slot_of

_STEP = 0.5
_SCORES = np.arange(-6, 6 + _STEP, _STEP)
_MEASURED = np.abs(_SCORES) <= 2.5
_SEASON_DAYS, _REACH_DAYS = 16, 35
_DAYS_OF_PRIOR = 200

GAUSSIAN = np.tile(_SCORES, (len(SLOTS), 1))
# A quadrature of the normal law, fine enough for a function with steps.
NODES = np.linspace(-6, 6, 2001)
NODE_WEIGHTS = np.exp(-(NODES**2) / 2) / np.exp(-(NODES**2) / 2).sum()


def learn_tails(days: Ints, anomalies: Floats) -> Floats:
    """`[slot, score]`: the quantiles of the weeks around each date, leaning to the normal law where they are few."""
    read = np.isfinite(anomalies)
    slots, anomalies, rows = slot_of(days[read]), anomalies[read], []
    for middle in SLOTS[_SEASON_DAYS // 2 :: _SEASON_DAYS]:
        near = anomalies[np.abs((slots - middle + 183) % 366 - 183) <= _REACH_DAYS]
        inner = _SCORES[_MEASURED]
        if len(near):
            inner = inner + (np.quantile(near, ndtr(inner)) - inner) * len(near) / (len(near) + _DAYS_OF_PRIOR)
        low, high = inner[2] - inner[0], inner[-1] - inner[-3]
        beyond = _SCORES - _SCORES.clip(-2.5, 2.5)
        row = np.interp(_SCORES, _SCORES[_MEASURED], inner) + beyond * np.where(beyond < 0, low, high)
        values = np.interp(NODES, _SCORES, row)
        mean = values @ NODE_WEIGHTS
        rows.append((row - mean) / np.sqrt((values - mean) ** 2 @ NODE_WEIGHTS))
    return np.array(rows)[SLOTS // _SEASON_DAYS]


def look_up(table: Floats, scores: Floats) -> Floats:
    """`[..., day]` scores through each day's own row of the table."""
    places = scores / _STEP
    places -= _SCORES[0] / _STEP
    cells = places.astype(np.intp).clip(0, len(_SCORES) - 2)
    places -= cells
    cells += len(_SCORES) * np.arange(len(table))
    places *= np.diff(table, append=0).take(cells)
    places += table.take(cells)
    return places
