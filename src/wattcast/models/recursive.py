"""Robust recursive least squares with forgetting, a block of rows at a time.

Within a block, one Cholesky factor gives every prediction that the row-by-row recursion would have made, at the
speed of matrix products. Blocks begin at fixed row numbers, so results do not depend on how rows are batched.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import dsyrk, dtrsm
from scipy.linalg.lapack import dposv, dpotrf, dtrtrs

from wattcast.data.history import Bools, Floats, Ints

BLOCK = 80
_HUBER = 2.0
_NOISE_KEEP = 0.6


@dataclass(frozen=True)
class Moments:
    """What one regression has learned: discounted products of `[columns, target]`, and its errors' size."""

    products: Floats
    error_sum: float = 0.0
    error_count: float = 0.0

    @classmethod
    def empty(cls, columns: int) -> "Moments":
        return cls(np.zeros((columns + 1, columns + 1), order="F"))


@dataclass(frozen=True)
class Rows:
    """Consecutive rows from number `first`. Row `i` is predicted from the first `settled[i]` of them.

    `variants` are other columns for the last rows, to be predicted but not learned from.
    """

    first: int
    columns: Floats
    target: Floats
    learnable: Bools
    settled: Ints
    variants: list[Floats]


def learn_at_once(columns: Floats, target: Floats, learnable: Bools, ridge: Floats, keep: float) -> Moments:
    """The moments after these rows, by one weighted solve. Huber weights then come from that solve's residuals."""
    if not learnable.any():
        return Moments.empty(len(ridge))
    weighted = np.column_stack([columns, target]) * (learnable * keep ** (np.arange(len(target))[::-1] / 2))[:, None]
    products = weighted.T @ weighted
    coefficients = dposv(products[:-1, :-1] + np.diag(ridge), products[-1, :-1])[1]
    errors = np.abs(target - columns @ coefficients)
    typical = errors[learnable].mean()
    large = learnable & (errors > _HUBER * typical)
    excess = weighted[large] * np.sqrt(1 - _HUBER * typical / errors[large])[:, None]
    return Moments((products - excess.T @ excess).T, typical * BLOCK, BLOCK)


def run(moments: Moments, rows: Rows, ridge: Floats, keep: float, until: int) -> tuple[Moments, Floats, Floats]:
    """The moments before row number `until`, a block's start, and `[1 + variant, row]` predictions and leverages."""
    count, width = rows.columns.shape
    predictions, leverages = np.zeros((2, 1 + len(rows.variants), count))
    kept, penalty = moments, np.diag(ridge).T
    for start in range(-(rows.first % BLOCK), count, BLOCK):
        if rows.first + start == until:
            kept = moments
        a, b = max(start, 0), min(start + BLOCK, count)
        low, high = np.searchsorted(rows.settled, [a, start + BLOCK])
        # In these coordinates the coefficients known at the block's start have unit covariance.
        factor = dpotrf(moments.products[:width, :width] + penalty, lower=1, overwrite_a=1, clean=0)[0]
        white = _whiten(factor, np.vstack([rows.columns[a : max(b, high)], moments.products[width, :width]]))
        learned, coefficients = white[: b - a], white[-1]
        covariance = white[:-1] @ learned.T
        residuals = rows.target[a:b] - learned @ coefficients
        recency = keep ** (-(np.arange(a, b) - start + 1) / 2)
        weights, error_sum, error_count = _weigh(moments, covariance[: b - a], residuals, rows.learnable[a:b], recency)
        block_factor, innovations = _innovate(covariance[: b - a], residuals, weights)

        asked = [(low, white[low - a : high - a], covariance[low - a : high - a])]
        for columns in rows.variants:
            skipped = count - len(columns)
            begin = min(max(low, skipped), high)
            other = _whiten(factor, columns[max(begin - skipped, 0) : max(high - skipped, 0)])
            asked.append((begin, other, other @ learned.T))
        for index, (begin, query, cross) in enumerate(asked):
            if begin < high:
                gain = dtrtrs(block_factor, (cross * weights).T, lower=1)[0].T
                gain *= np.arange(a, b) < rows.settled[begin:high, None]
                predictions[index, begin:high] = query @ coefficients + gain @ innovations
                leverages[index, begin:high] = np.vecdot(query, query) - np.vecdot(gain, gain)

        weighted = np.column_stack([rows.columns[a:b], rows.target[a:b]]) * weights[:, None]
        products = dsyrk(keep**BLOCK, weighted.T, beta=keep**BLOCK, c=moments.products, lower=1)
        moments = Moments(products, _NOISE_KEEP * error_sum, _NOISE_KEEP * error_count)
    return kept, predictions, leverages


def _whiten(factor: Floats, columns: Floats) -> Floats:
    white: Floats = dtrsm(1.0, factor, columns, side=1, lower=1, trans_a=1) if len(columns) else columns
    return white


def _innovate(covariance: Floats, residuals: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each row's standardised error given the rows before it."""
    system = np.multiply.outer(weights, weights)
    system *= covariance
    system.ravel()[:: len(weights) + 1] += 1
    factor = dpotrf(system.T, lower=1, overwrite_a=1, clean=0)[0]
    return factor, dtrtrs(factor, weights * residuals, lower=1)[0]


def _weigh(
    moments: Moments, covariance: Floats, residuals: Floats, learnable: Bools, recency: Floats
) -> tuple[Floats, float, float]:
    """Huber weights. Errors are judged against the row's own leverage: a spike counts little, a heat wave fully."""
    errors = np.abs(_innovate(covariance, residuals, learnable * recency)[1]) / recency
    sums = moments.error_sum + np.cumsum(errors)
    counts = moments.error_count + np.cumsum(learnable)
    limit = _HUBER * sums / np.maximum(counts, 1) + 1e-12
    return learnable * recency * np.sqrt(limit / np.maximum(errors, limit)), sums[-1], counts[-1]
