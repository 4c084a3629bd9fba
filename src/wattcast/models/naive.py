"""The seasonal naive forecast: the same slot of the last week known, or the same row of the last year."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Floats
from wattcast.data.origins import Origins
from wattcast.models.compute import Compute
from wattcast.models.contract import Forecast, Static
from wattcast.models.folds import last_year
from wattcast.models.lags import Lags


@dataclass(frozen=True)
class Naive:
    name = "seasonal naive"
    needs = 14

    def fit(self, origins: Origins, compute: Compute) -> "FittedNaive":
        return FittedNaive(Forecast.blank(origins)).advance([last_year(origins)])[0]


@dataclass(frozen=True)
class FittedNaive(Static):
    def forecast(self, origins: Origins) -> Floats:
        seasonal = origins.target.at(Lags(origins).season_lag())
        return np.where(np.isnan(seasonal), origins.target.latest(1), seasonal)
