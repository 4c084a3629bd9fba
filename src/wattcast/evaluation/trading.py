"""What following buy and sell calls would have earned."""

import numpy as np

from wattcast.data.history import Bools, Floats

_NEARBY = 20


def profits(closes: Floats, bought: Bools, cost_bps: float) -> Floats:
    """Each day's profit on one unit, long or short from the close before. A reversal trades two units.

    It is in the price's own unit, because a percentage means nothing where the price is zero or negative.

    >>> profits(np.array([100.0, 103.0, 101.0]), np.array([True, False]), 100).round(2).tolist()
    [2.0, -0.06]
    """
    held = np.where(bought, 1, -1)
    return held * np.diff(closes) - cost_bps / 1e4 * np.abs(np.diff(held, prepend=0) * closes[:-1])


def split_factors(closes: Floats) -> Floats:
    """What puts each close on the scale of the last, so that a split or a redenomination is no profit or loss.

    That is a jump by nearly a whole factor, far beyond the moves around it, to a level that lasts. It is judged in
    hindsight, so no model may see it.

    >>> split_factors(np.array([100, 101, 102, 50.5, 51, 51.5])).tolist()
    [0.5, 0.5, 0.5, 1.0, 1.0, 1.0]
    """
    factors, logs = np.ones(len(closes)), np.log(np.where(closes > 0, closes, np.nan))
    for day in np.flatnonzero(np.abs(np.diff(logs)) > np.log(1.8)) + 1:
        before, after = logs[max(day - _NEARBY, 0) : day], logs[day : day + _NEARBY]
        jump = after[0] - before[-1]
        whole = np.sign(jump) * np.log(np.round(np.exp(abs(jump))))
        others = np.abs(np.r_[np.diff(before), np.diff(after)])
        lasts = len(after) > 2 and abs(np.median(after) - np.median(before) - whole) < 0.25
        if lasts and abs(jump - whole) < 0.1 and abs(jump) > 3 * others.max():
            factors[:day] *= np.exp(whole)
    return factors
