"""What a temperature model has to beat."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Floats
from wattcast.data.origins import Origins
from wattcast.models.compute import Compute
from wattcast.models.contract import Forecast, Static
from wattcast.models.temperature.memory import Memory
from wattcast.models.temperature.normals import Fourier
from wattcast.models.temperature.process import Process
from wattcast.models.temperature.seasons import known


@dataclass(frozen=True)
class Persistence:
    """The last reading."""

    name = "persistence"
    needs = 1

    def fit(self, origins: Origins, compute: Compute) -> "FittedPersistence":
        return FittedPersistence(Forecast.blank(origins))


@dataclass(frozen=True)
class FittedPersistence(Static):
    def forecast(self, origins: Origins) -> Floats:
        return origins.target.latest(1).repeat(len(origins.leads), axis=1)


@dataclass(frozen=True)
class Climatology:
    """The Fourier series alone."""

    name = "climatology"
    needs = 365

    def fit(self, origins: Origins, compute: Compute) -> Process:
        days, readings = known(origins)
        normal = Fourier.fit(days, readings)
        shock = float(np.nanstd(readings - normal.at(days)))
        return Process(Forecast.blank(origins), normal, Memory.of_one_day(0, 0, shock))
