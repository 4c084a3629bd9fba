"""What one series' result has to carry, to be reconciled with others afterwards."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, Ints
from wattcast.data.origins import Origins
from wattcast.evaluation.rolling import QUANTILES, Instants
from wattcast.models.bounds import bounds
from wattcast.models.contract import Forecast
from wattcast.models.reconciliation import Errors

Scored = TypeVar("Scored")


@dataclass(frozen=True)
class Leeway:
    """One model's errors; and for each row, the first day that was not known, and the values that it may take."""

    errors: Errors
    known: Ints
    floor: Floats
    ceiling: Floats

    @classmethod
    def of(cls, origins: Origins, instants: Instants, *forecasts: Forecast) -> "Leeway":
        errors = Errors.of(origins, *forecasts)
        floor, ceiling = (instants.pick(np.broadcast_to(each, origins.cells.shape)) for each in bounds(origins))
        return cls(errors, errors.known[instants.origin], floor, ceiling)

    def moved(self, values: Floats, before: Floats, after: Floats) -> Floats:
        """`[..., row]` quantiles or paths, moved as far as their forecast was."""
        return np.clip(values + (after - before), np.minimum(self.floor, after), np.maximum(self.ceiling, after))

    def table(self, rows: pd.DataFrame, after: Floats) -> pd.DataFrame:
        quantiles = self.moved(rows[QUANTILES].to_numpy().T, rows["forecast"].to_numpy(), after)
        return rows.assign(forecast=after, **dict(zip(QUANTILES, quantiles, strict=True)))


@dataclass(frozen=True)
class ForecastLeeway:
    """`paths` are `[path, row]`, and give the peaks. A large fleet keeps only the means to fetch them."""

    leeway: Leeway
    paths: Floats | Callable[[], Floats]

    @property
    def all_paths(self) -> Floats:
        return self.paths() if callable(self.paths) else self.paths


@dataclass(frozen=True)
class BacktestLeeway(Generic[Scored]):
    """`tables` are the rows of every model and baseline, and `scored` makes the result from such tables."""

    by_model: dict[str, Leeway]
    tables: list[pd.DataFrame]
    scored: Callable[[list[pd.DataFrame]], Scored]
