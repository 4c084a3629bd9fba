"""What a model of yearly temperature does. Its series has one value a year, NaN where a year is missing."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Protocol

import numpy as np

from wattcast.data.history import Floats
from wattcast.models.compute import Compute

Z_95 = NormalDist().inv_cdf(0.95)


@dataclass(frozen=True)
class Projection:
    """Each coming year's value and its 90% interval. `about` is what the fit found, in a sentence."""

    forecast: Floats
    q05: Floats
    q95: Floats
    about: str = ""

    @classmethod
    def normal(cls, mean: Floats, deviation: Floats) -> "Projection":
        return cls(mean, mean - Z_95 * deviation, mean + Z_95 * deviation)

    @property
    def columns(self) -> dict[str, Floats]:
        return {"forecast": self.forecast, "q05": self.q05, "q95": self.q95}


class Projector(Protocol):
    def project(self, series: Floats, years: int, compute: Compute) -> Projection: ...


def scatter(series: Floats) -> float:
    """The standard deviation of a year about its neighbours' level."""
    return float(np.diff(series[np.isfinite(series)]).std() / np.sqrt(2))
