"""A checked history: one series and its inputs on a complete grid of instants."""

from dataclasses import dataclass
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
