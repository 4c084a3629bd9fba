"""Stretches of months that stand apart from the rest, such as a lockdown, and lasting steps in the level."""

from dataclasses import dataclass, replace

import numpy as np

from wattcast.data.history import Bools, Floats, Ints
from wattcast.models.long_term.level import TYPICAL, Kernel, Months, noise_of
from wattcast.models.long_term.response import robust_spread

_LONGEST_PASSING, _LONGEST_UNFINISHED, _SHORTEST_RISE = 18, 12, 3
_LEAST_SIZE = 0.05
_FEWEST_MONTHS, _FEWEST_LEFT = 18, 14
_MOST_BREAKS = 8


@dataclass(frozen=True)
class Breaks:
    """`steps` maps a month's number to the size of the step there.

    `unfinished` is the depth of a fall that runs to the end of the history, or 0.
    """

    left_out: Bools
    steps: dict[int, float]
    unfinished: float

    def stepped(self, months: Months) -> Months:
        before = months.numbers[:, None] < np.array(list(self.steps))
        return replace(months, effects=np.hstack([months.effects, before]))


def find_breaks(values: Floats, months: Months) -> Breaks:
    """Take out the most significant stretch, and look again."""
    found = Breaks(np.zeros(len(values), bool), {}, 0.0)
    recovery = np.zeros(len(values) + 1, int)  # for the month after a fall, how long the recovery may still take
    for _ in range(_MOST_BREAKS):
        kept = np.flatnonzero(~found.left_out)
        if len(kept) < _FEWEST_MONTHS:
            break
        sizes, scores = _stretches(values[kept], found.stepped(months[kept]))
        first, last = np.indices(sizes.shape)
        length, to_end = months.numbers[kept][last] - months.numbers[kept][first] + 1, last == len(kept) - 1
        step = to_end & np.where(sizes < 0, length > _LONGEST_UNFINISHED, length >= _SHORTEST_RISE)
        needed = _evidence_needed(step | (sizes > 0), length <= recovery[kept][first], length * ~step, to_end)
        possible = np.where(step, first > 0, length <= min(_LONGEST_PASSING, len(kept) - _FEWEST_LEFT))
        possible &= (last >= first) & (np.abs(sizes) > _LEAST_SIZE) & (scores > needed)
        if not possible.any():
            break
        at = np.unravel_index(np.where(possible, scores - needed / 4, -np.inf).argmax(), sizes.shape)
        start, end, size = kept[at[0]], kept[at[1]], float(sizes[at])
        if step[at]:
            found.steps[int(months.numbers[start])] = size
            continue
        found.left_out[start : end + 1] = True
        recovery[end + 1] = (size < 0) * ((recovery[start] or _LONGEST_PASSING) - length[at])
        if size < 0 and end == len(values) - 1:
            found = replace(found, unfinished=size)
    return found


def _evidence_needed(rare: Bools, recovering: Bools, length: Ints, to_end: Bools) -> Floats:
    """In deviations. Passing falls are the commonest kind, and most end slowly.

    A wandering level makes long stretches by itself, above all at the end, where nothing shows a return.
    """
    usual = np.select([rare, recovering], [5.0, 2.2], 4.0)
    return usual + 0.1 * np.maximum(length - 6, 0) + 1.2 * (to_end & ~recovering & (length > 3))


def _stretches(values: Floats, months: Months) -> tuple[Floats, Floats]:
    """`[first, last]`: how far each stretch lies from what the other months imply, and in how many deviations."""
    values, kernel = values - np.median(values), Kernel(months)
    whiten = np.linalg.inv(np.linalg.cholesky(kernel(TYPICAL, noise_of(values, kernel))))
    surprises = whiten @ values
    running = np.pad(whiten.cumsum(axis=1), ((0, 0), (1, 0)))
    sums, products = surprises @ running, running.T @ running
    total = sums[1:] - sums[:-1, None]
    precision = products.diagonal()[1:] + products.diagonal()[:-1, None] - 2 * products[:-1, 1:]
    precision = np.maximum(precision, 1e-9)
    # The first months only settle the season, so they hold no surprise; few others make the noise uncertain.
    explained, freedom = total**2 / precision, len(values) - 9
    rest = np.maximum(surprises @ surprises - explained, 0) / freedom
    noise = np.sqrt(np.maximum(rest, robust_spread(surprises[8:]) ** 2)) + 1e-9
    return total / precision, np.sqrt(explained) / noise / (1 + 3 / freedom)
