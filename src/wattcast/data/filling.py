"""Filling gaps from earlier readings alone."""

from collections.abc import Sequence

import numpy as np

from wattcast.data.history import Floats, Ints


def fill_from_past(values: Floats, periods: tuple[int, ...]) -> Floats:
    """Repeat the newest reading a whole period earlier, moved to meet the last reading before the gap.

    The longest of `periods` that has such a reading is used. Values before the first reading stay NaN.

    >>> fill_from_past(np.array([1, 5, 1, np.nan]), (2,))
    array([1., 5., 1., 5.])
    """
    gaps = np.flatnonzero(np.isnan(values))
    if not len(gaps):
        return values
    last = _last_reading(values, 1)[gaps]
    gaps, last = gaps[last >= 0], last[last >= 0]
    guess = values[last]
    for period in sorted(periods):
        earlier = np.concatenate([np.full(period, -1), _last_reading(values, period)])
        shape = np.where(earlier >= 0, values[earlier], np.nan)
        drift = np.nan_to_num(values[last] - shape[last]) * 0.5 ** ((gaps - last) / min(periods))
        guess = np.where(np.isnan(shape[gaps]), guess, shape[gaps] + drift)
    filled = values.copy()
    # Meeting the last reading must not invent a value beyond all that came before, such as a negative load.
    filled[gaps] = np.clip(guess, np.fmin.accumulate(values)[gaps], np.fmax.accumulate(values)[gaps])
    return filled


def fill_from_others(values: Floats, others: Sequence[Floats], period: int) -> Floats:
    """Fill one station's gaps from the first other that has a reading then, plus how the two last differed.

    >>> fill_from_others(np.array([3, np.nan, np.nan]), [np.array([1, 7, np.nan])], 1)
    array([ 3.,  9., nan])
    """
    filled = values.copy()
    gaps = np.flatnonzero(np.isnan(values) & np.logical_or.accumulate(~np.isnan(values)))
    for other in others:
        if np.isfinite(other[gaps]).any():
            filled[gaps] = other[gaps] + fill_from_past(values - other, (period,))[gaps]
            gaps = gaps[np.isnan(filled[gaps])]
    return filled


def _last_reading(values: Floats, period: int) -> Ints:
    """The index of the newest reading a whole number of periods back, itself included; -1 if there is none."""
    index = np.where(np.isnan(values), -1, np.arange(len(values)))
    padded = np.pad(index, (0, -len(values) % period), constant_values=-1)
    return np.maximum.accumulate(padded.reshape(-1, period)).ravel()[: len(values)]
