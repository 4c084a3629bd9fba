"""Making forecasts add up, by minimum trace with a shrunk covariance (Wickramasuriya, Athanasopoulos, Hyndman 2019).

That minimises squared error, and its weights are estimates. So a series takes only the share of its move that has
clearly lowered absolute errors before.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.data.origins import Origins
from wattcast.models.contract import Forecast

_DAYS, _FEWEST_DAYS_KEPT = 365, 30
_MOST_ERRORS = 2_000_000
_FEWEST_DAYS = 5
_MOST_TURNS = 4
_SHARES = np.linspace(0, 1, 5)
_STANDARD_ERRORS = 1.5


@dataclass(frozen=True)
class Errors:
    """One series' errors on outcomes that its model was not trained on, as `[day, sample]`; NaN where there is none.

    Days (rows, for longer steps) are those of the outcomes, counted from 1970. `known` is the first day whose
    readings had not all arrived, for each of the origins being reconciled.
    """

    first: int
    values: Floats
    known: Ints

    @classmethod
    def of(cls, origins: Origins, *forecasts: Forecast) -> "Errors":
        """`forecasts` are in order of time: a model's record, and those for these origins if it lacks them."""
        schedule, slots = origins.schedule, origins.slots
        epoch = origins.numbers[0] * schedule.spacing + schedule.phase - origins.starts[0]
        known = (origins.known + epoch) // slots
        past = replace(origins, numbers=np.concatenate([each.numbers for each in forecasts]))
        errors = past.outcomes - np.concatenate([np.where(each.unseen, each.values, np.nan) for each in forecasts])
        first = int(known[0]) - _DAYS
        days, slot = np.divmod(past.cells + epoch - first * slots, slots)
        # Where horizons overlap, an outcome was forecast several times.
        turn = np.broadcast_to(past.leads // schedule.spacing, days.shape)
        values = np.full((known[-1] - first, turn.max() + 1, slots), np.nan, np.float32)
        kept = (days >= 0) & (days < len(values))
        values[days[kept], turn[kept], slot[kept]] = errors[kept]
        return cls(first, values[:, :: -(-values.shape[1] // _MOST_TURNS)].reshape(len(values), -1), known)

    def before(self, day: int, count: int) -> Floats:
        days = np.arange(day - count, day) - self.first
        inside = (days >= 0) & (days < len(self.values))
        return np.where(inside[:, None], self.values.take(days, axis=0, mode="clip"), np.nan).astype(float)


def known_errors(series: Sequence[Errors], day: int) -> Floats:
    """`[day, sample, series]` before this day: a year's, or fewer where many series would make that slow."""
    samples = min(each.values.shape[1] for each in series)
    count = int(np.clip(_MOST_ERRORS // (samples * len(series)), _FEWEST_DAYS_KEPT, _DAYS))
    return np.stack([each.before(day, count)[:, :samples] for each in series], axis=-1)


def reconcile(
    forecasts: Floats, bounds: tuple[Floats, Floats], sums: Mapping[int, Sequence[int]], errors: Floats
) -> Floats:
    """`[time, series]` forecasts near these, in which each of `sums` equals its members.

    `errors` are `[day, sample, series]`, and `sums` lists lower totals first. A series that is no total stays
    within its `bounds`, which also stand in for its errors until it has some.

    >>> bounds = np.array([[0.0, 0, 0]]), np.array([[9.0, 9, 9]])
    >>> reconcile(np.array([[1.0, 2, 6]]), bounds, {2: [0, 1]}, np.full((1, 1, 3), np.nan))
    array([[2., 3., 5.]])
    """
    gaps = np.zeros((forecasts.shape[1], len(sums)))
    for column, (total, members) in enumerate(sums.items()):
        gaps[total, column], gaps[members, column] = 1, -1
    # The bounds are a 90% range, which is 3.3 deviations wide.
    weights = _minimum_trace(gaps, errors, (bounds[1] - bounds[0]).mean(axis=0) / 3.3)
    shares = _earned_shares(errors, errors @ gaps @ weights, sums)
    return _summed(np.clip(forecasts - forecasts @ gaps @ weights * shares, *bounds), sums)


def _summed(values: Floats, sums: Mapping[int, Sequence[int]]) -> Floats:
    for total, members in sums.items():
        values[..., total] = values[..., members].sum(axis=-1)
    return values


def _minimum_trace(gaps: Floats, errors: Floats, fallback: Floats) -> Floats:
    """`[gap, series]`: how much of each total's gap to its members each series gives up."""
    spread = _covariance_times(gaps, errors, fallback)
    system = gaps.T @ spread
    # Scaled, or a small region's sum would pass for rounding error beside a large one's.
    size = np.sqrt(np.where(system.diagonal() > 0, system.diagonal(), 1))
    return np.linalg.pinv(system / np.outer(size, size), hermitian=True) / np.outer(size, size) @ spread.T


def _earned_shares(errors: Floats, moves: Floats, sums: Mapping[int, Sequence[int]]) -> Floats:
    """For each series, the share of its past moves that most surely helped it, or a total above it if that is more.

    With too few days on which every series has an error, it is the whole.
    """
    whole = np.isfinite(moves.sum(axis=-1, keepdims=True))
    if (days := whole.any(axis=(1, 2))).sum() < _FEWEST_DAYS:
        return np.ones(errors.shape[-1])
    errors, moves = (_summed(np.where(whole, each, 0)[days], sums) for each in (errors, moves))
    misses = np.array([np.abs(errors - share * moves).sum(axis=1) for share in _SHARES])
    gains = misses[0] - misses
    shares: Floats = _SHARES[(gains.mean(axis=1) - _STANDARD_ERRORS * gains.std(axis=1) / days.sum() ** 0.5).argmax(0)]
    for total, members in reversed(list(sums.items())):
        shares[members] = np.maximum(shares[members], shares[total])
    return shares


def _covariance_times(matrix: Floats, errors: Floats, fallback: Floats) -> Floats:
    """The shrunk covariance times a matrix, so that thousands of series need no table of every pair."""
    present = np.isfinite(errors)
    present &= present.any(axis=1).sum(axis=0) >= _FEWEST_DAYS
    errors, counts = np.where(present, errors, 0), present.sum(axis=(0, 1))
    lengths = np.sqrt((errors**2).sum(axis=(0, 1)))
    deviations = np.where(counts > 0, lengths / np.sqrt(np.maximum(counts, 1)), fallback)
    standard = errors[present.any(axis=(1, 2))] / np.where(lengths > 0, lengths, 1)
    kept = 1 - shrinkage(standard)
    flat, scaled = standard.reshape(-1, len(deviations)), deviations[:, None] * matrix
    correlated = kept * flat.T @ (flat @ scaled) + (1 - kept * (lengths > 0))[:, None] * scaled
    return deviations[:, None] * correlated


def shrinkage(standard: Floats) -> float:
    """Schäfer and Strimmer's share of the correlations that is noise, for `[day, sample, series]` of unit length.

    A day's errors move together, so each day counts as one observation.
    """
    days, squares = len(standard), (standard**2).sum(axis=1)
    flat = standard.reshape(-1, standard.shape[-1])
    signal = _squared_products(flat) - (squares.sum(axis=0) ** 2).sum()
    if days < 2 or signal < 1e-12:
        return 1.0
    daily = _squared_products(standard) - (squares**2).sum()
    # Without a floor, two identical series would be taken to have no error of their own.
    return float(np.clip((days * daily - signal) / (days - 1) / signal, 1e-3, 1))


def _squared_products(table: Floats) -> float:
    """The sum of the squares of `table' table`, from whichever way round is smaller."""
    table = table if table.shape[-2] > table.shape[-1] else table.mT
    return float(((table.mT @ table) ** 2).sum())
