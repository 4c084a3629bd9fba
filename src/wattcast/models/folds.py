"""Training once, in two copies that each leave out different weeks, so that some errors are honest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from wattcast.data.history import Bools, Floats
from wattcast.data.origins import Origins
from wattcast.models.compute import Compute

Part = TypeVar("Part")

_MOST_CELLS = 150_000


def affordable(origins: Origins) -> Origins:
    """The newest origins, up to a number of values beyond which more cost time and teach little."""
    return origins[-max(_MOST_CELLS // len(origins.leads), 365 * origins.per_cycle) :]


def last_year(origins: Origins) -> Origins:
    return origins[-365 * origins.per_cycle :]


@dataclass(frozen=True)
class Folds(Generic[Part]):
    """Of the last year's weeks, each part leaves out every fourth. Forecasts are the parts' mean."""

    parts: list[Part]

    @classmethod
    def train(
        cls, origins: Origins, learnable: Bools, compute: Compute, train: Callable[[Bools, int], Part]
    ) -> "Folds[Part]":
        """`train` gets the cells to learn from and a seed."""
        left_out = _left_out(origins)

        def train_part(index: int) -> Part:
            cells = learnable & ~left_out[index]
            with compute.core():
                return train(cells if cells.any() else learnable, 2 * compute.seed + index)

        return cls(compute.map(train_part, range(len(left_out))))

    def mean(self, predict: Callable[[Part], Floats], compute: Compute) -> Floats:
        mean: Floats = np.mean(compute.map(predict, self.parts), axis=0)
        return mean

    def hindcast(self, origins: Origins, predict: Callable[[Part], Floats], compute: Compute) -> tuple[Floats, Bools]:
        """Values for the last origins trained on, from the part that left them out if one did, and which those are."""
        values, left_out = compute.map(predict, self.parts), _left_out(origins)
        return np.select(left_out, values, np.mean(values, axis=0)), np.any(left_out, axis=0)


def _left_out(origins: Origins) -> list[Bools]:
    """Weeks go by the outcome's date, so that no other lead gives it away."""
    age = (origins.known[-1] - 1 - origins.cells) // origins.slots
    run = age // (7 if origins.has_days else 1)
    return [(age >= 0) & (age < 364) & (run % 4 == turn) for turn in (1, 3)]
