"""Burn analysis: what the same dates brought in past years."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, Ints
from wattcast.models.temperature.normals import Normal
from wattcast.weather.indices import Index
from wattcast.weather.periods import Period, dates_of
from wattcast.weather.station import Station

BURN_YEARS = 10


@dataclass(frozen=True)
class PastYears:
    """`days` and `temperatures` are `[year, day]`, oldest first. Years that could not be settled are left out."""

    period: Period
    days: Ints
    temperatures: Floats

    @classmethod
    def of(cls, station: Station, period: Period) -> "PastYears":
        years_back = np.arange((period.first - station.span.first) // 365, 0, -1)
        days = period.in_earlier_years(years_back)
        temperatures = station.settlement(days)
        whole = np.isfinite(temperatures).all(axis=1)
        return cls(period, days[whole], temperatures[whole])

    def __len__(self) -> int:
        return len(self.days)

    def latest(self, count: int) -> "PastYears":
        return PastYears(self.period, self.days[-count:], self.temperatures[-count:])

    def table(self, index: Index) -> pd.DataFrame:
        """Each year's index, by the year in which its period starts."""
        years = dates_of(self.days[:, 0]).year
        return pd.DataFrame({"year": years, "index": index.daily(self.temperatures).sum(axis=1)})

    def detrended(self, normal: Normal) -> Floats:
        """Each day moved by how much its normal has changed since, or will have by the period."""
        then = normal.at(self.days.ravel()).reshape(self.days.shape)
        return self.temperatures + normal.at(self.period.days) - then
