"""A checked history: one series and its inputs on a complete grid of instants."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wattcast.data.step import Step

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]

Kind = Literal["temperature", "moisture", "weather", "holiday", "forecast", "other"]
WEATHER_KINDS: tuple[Kind, ...] = ("temperature", "moisture", "weather")

SeriesKind = Literal["load", "net-load", "price", "wind", "solar"]
RENEWABLES: tuple[SeriesKind, ...] = ("wind", "solar")


@dataclass(frozen=True)
class Repair:
    """One stretch of one column that was not taken as it stood."""

    column: str
    kind: str
    start: pd.Timestamp
    end: pd.Timestamp
    count: int
    action: str


@dataclass(frozen=True)
class Runs:
    """Forecasts of one input: `values[i]` is for row `rows[i]` of the history and came out at `issued[i]`.

    Without issue times there is one forecast a row, taken to be known whenever it is asked for.
    """

    rows: Ints
    values: Floats
    issued: pd.DatetimeIndex | None = None

    def where(self, kept: Bools) -> "Runs":
        return Runs(self.rows[kept], self.values[kept], None if self.issued is None else self.issued[kept])


@dataclass(frozen=True)
class Input:
    """A column that may explain the target. `values` are as observed, NaN where missing or rejected."""

    name: str
    kind: Kind
    values: Floats
    ahead: bool
    runs: Runs | None = None


@dataclass(frozen=True)
class History:
    """Every array has one value for each of `times`, the starts of the intervals in the customers' clock.

    `actual` is the target as read. `readings` is the same with NaN wherever a value is rejected or excluded:
    only those are learned from and scored. Whether a value is rejected never depends on a later one.
    """

    source: str
    target: str
    step: Step
    times: pd.DatetimeIndex
    actual: Floats
    readings: Floats
    inputs: tuple[Input, ...] = ()
    series: str | None = None
    unit: str | None = None
    country: str | None = None
    zone: str | None = None  # only where the user or the frame stated it, never where it was inferred
    benchmark: Floats | None = None
    repairs: tuple[Repair, ...] = ()
    notes: tuple[str, ...] = ()
    kind: SeriesKind = "load"
    place: tuple[float, float] | None = None  # a solar plant's latitude and longitude

    def first(self, count: int) -> "History":
        """As if the file ended after so many rows."""
        inputs = (
            replace(each, values=each.values[:count], runs=each.runs and each.runs.where(each.runs.rows < count))
            for each in self.inputs
        )
        return replace(
            self,
            times=self.times[:count],
            actual=self.actual[:count],
            readings=self.readings[:count],
            inputs=tuple(inputs),
            benchmark=None if self.benchmark is None else self.benchmark[:count],
            repairs=tuple(repair for repair in self.repairs if repair.start <= self.times[count - 1]),
        )
