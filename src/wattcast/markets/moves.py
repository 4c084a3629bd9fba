"""Closes as a sequence of moves, and the trend that each was made in.

Unchanged closes are left out, so that neither a peg nor filled-in weekends can be learned or scored. Here and in the
rest of the package, entry `i` of a call, trend or weight is what was known before move `i`; the last is for tomorrow.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from wattcast.data.history import Bools, Floats, Ints

REGIMES = ("down", "horizontal", "up")
TREND_MOVES = 40

_SCALE_MOVES = 41
_LARGEST = 4
_TREND_BEGINS, _TREND_ENDS = 1.0, 0.25


@dataclass(frozen=True)
class Moves:
    """`sizes` are in units of the median recent move, so the level, sign and unit of the price do not matter.

    `made[i]` is how many moves there had been by close `i`.

    >>> moves = Moves.of(np.array([1.0, 0.0, 0.0, -1.0, 2.0]))
    >>> moves.sizes.tolist(), moves.made.tolist()
    ([-1.0, -1.0, 3.0], [0, 1, 1, 2, 3])
    """

    sizes: Floats
    made: Ints

    @classmethod
    def of(cls, closes: Floats) -> "Moves":
        signs = signs_of(closes)
        changes = np.diff(closes)[signs != 0]
        usual = pd.Series(np.abs(changes)).rolling(_SCALE_MOVES, min_periods=1).median().to_numpy()
        return cls(np.clip(changes / usual, -_LARGEST, _LARGEST), np.append(0, np.cumsum(signs != 0)))

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def rose(self) -> Bools:
        return self.sizes > 0

    @property
    def regimes(self) -> Ints:
        """Places in `REGIMES`. A trend ends at a lower strength than it begins, so that it does not flicker."""
        window = np.ones(TREND_MOVES)
        strength = sums_before(self.sizes, window) / np.sqrt(sums_before(self.sizes**2, window) + 1)
        return 1 + _held(strength) - _held(-strength)


def signs_of(closes: Floats) -> Floats:
    """1, −1, or 0 for a close that differs from the one before by no more than rounding in the last digits."""
    changes = np.diff(closes)
    return np.sign(changes) * (np.abs(changes) > 1e-12 * np.abs(closes[:-1]))


def is_coarse(closes: Floats) -> bool:
    """Whether the closes often stand still, and mostly move by their smallest step."""
    moved = signs_of(closes) != 0
    sizes = np.abs(np.diff(closes))[moved]
    return bool(moved.mean() < 0.9 and np.median(sizes) < 1.5 * sizes.min())


def sums_before(values: Floats, weights: Floats) -> Floats:
    """Weighted sums of the rows before each row, and before the one to come. The last weight is the newest row's.

    >>> sums_before(np.array([1.0, 2.0, 4.0]), np.array([0.5, 1.0])).tolist()
    [0.0, 1.0, 2.5, 5.0]
    """
    return np.einsum("...w,w->...", windows_before(values, len(weights)), weights)


def windows_before(values: Floats | Bools, length: int) -> Floats:
    """A view with the earlier rows along a new last axis, and zeros before the first."""
    return sliding_window_view(np.concatenate([np.zeros((length, *values.shape[1:])), values]), length, axis=0)


def _held(strength: Floats) -> Ints:
    switches = pd.Series(np.select([strength > _TREND_BEGINS, strength < _TREND_ENDS], [1, 0], np.nan))
    return switches.ffill().fillna(0).to_numpy(int)
