"""What every model does. Combinators take models and return one, under the same contract."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Protocol, Self

import numpy as np

from wattcast.data.history import Bools, Floats, Ints
from wattcast.data.origins import Origins
from wattcast.models.compute import Compute


@dataclass(frozen=True)
class Forecast:
    """Arrays are `[origin, lead]`, for the origins with these `numbers`.

    `doubt` grows as the inputs get less like any learned from, and `dissent` as an ensemble's members differ.
    `unseen` marks the values whose outcome the model had not been trained on.
    """

    numbers: Ints
    values: Floats
    doubt: Floats
    dissent: Floats
    unseen: Bools

    @classmethod
    def of(cls, origins: Origins, values: Floats) -> "Forecast":
        none = np.zeros(values.shape)
        return Forecast(origins.numbers, values, none, none, np.ones(values.shape, bool))

    @classmethod
    def blank(cls, origins: Origins) -> "Forecast":
        """The record of a model that has forecast nothing yet."""
        return cls.of(origins[:0], np.empty((0, len(origins.leads))))

    def first_of(self, later: Origins) -> int:
        """The number of the first origin here or, in a blank record, of the first to come."""
        return int(self.numbers[0] if len(self.numbers) else later.numbers[0])

    def at(self, numbers: Ints) -> Self:
        rows = np.searchsorted(self.numbers, numbers)
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def then(self, later: Self) -> Self:
        """These forecasts up to where `later` begins, and then those."""
        rows = np.searchsorted(self.numbers, later.numbers[0])
        names = [field.name for field in fields(self)]
        both = type(self)(*(np.concatenate([getattr(self, name)[:rows], getattr(later, name)]) for name in names))
        # Forecasting an origin again does not undo having been trained on its outcome.
        again = slice(rows, min(len(self.numbers) - 1, len(both.numbers)) if len(self.numbers) else 0)
        both.unseen[again] &= self.unseen[again]
        return both


@dataclass(frozen=True)
class LeftOut:
    """A model that has no part in a blend: it `needs` a longer history, or else met this `failure`."""

    name: str
    needs: int = 0
    failure: str | None = None


@dataclass(frozen=True)
class Fitted(ABC):
    """A trained model. Its `record` is what it forecast for earlier origins: combinators learn from that."""

    record: Forecast

    @abstractmethod
    def advance(self, views: Sequence[Origins]) -> tuple[Self, Sequence[Forecast]]:
        """Walk on from the record's last origin, adapting to each outcome as it becomes known.

        The views are the same consecutive origins under different inputs, and each gets a forecast. The first
        has the inputs as observed, and alone is learned from and recorded. After a revision of the data, the walk
        may begin earlier in the record.
        """

    @property
    def left_out(self) -> tuple[LeftOut, ...]:
        return ()

    def predict(self, origins: Origins) -> Forecast:
        """Forecast any origins from the record's last on, as if every one in between had been issued too."""
        return self.advance(self._views(origins))[1][-1].at(origins.numbers)

    def update(self, origins: Origins) -> Self:
        """Move on to the last of these origins. Later forecasts are unchanged, but have less to catch up on."""
        return self.advance(self._views(origins)[:1])[0]

    def _views(self, origins: Origins) -> list[Origins]:
        last = int(self.record.numbers[-1])
        if origins.numbers[0] < last:
            raise ValueError("A model cannot forecast from an origin earlier than one it has learned up to.")
        walk = origins.since(last)
        return [walk.observed(), walk] if walk.uses_forecasts else [walk]


class Model(Protocol):
    """Frozen settings."""

    @property
    def name(self) -> str: ...

    @property
    def needs(self) -> int:
        """The fewest days with readings (rows, for longer steps) that it can learn from."""

    def fit(self, origins: Origins, compute: Compute) -> Fitted:
        """Learn from consecutive origins, with what the last of them knew."""


class Wrapper:
    """A combinator around one model goes by that model's name and needs."""

    model: Model

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def needs(self) -> int:
        return self.model.needs


@dataclass(frozen=True)
class Static(Fitted):
    """A trained model that does not adapt."""

    @abstractmethod
    def forecast(self, origins: Origins) -> Floats: ...

    def advance(self, views: Sequence[Origins]) -> tuple[Self, list[Forecast]]:
        forecasts = [Forecast.of(view, self.forecast(view)) for view in views]
        return replace(self, record=self.record.then(forecasts[0])), forecasts
