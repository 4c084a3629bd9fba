"""Burn analysis: what the same dates brought in past years."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, Ints
from wattcast.models.temperature.normals import Normal
from wattcast.report.wording import counted
from wattcast.weather.indices import Index
from wattcast.weather.periods import Period, dates_of
from wattcast.weather.station import Station

BURN, BURN_YEARS = "burn", 10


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

    def indices(self, index: Index, normal: Normal) -> dict[str, Floats]:
        """As they were; and with each day moved by how much its normal will have changed by the period."""
        then = normal.at(self.days.ravel()).reshape(self.days.shape)
        days = {BURN: self.temperatures, "detrended burn": self.temperatures + normal.at(self.period.days) - then}
        return {name: index.daily(each).sum(axis=1) for name, each in days.items()}


def burn_samples(
    station: Station, index: Index, period: Period, settled: float, years: int
) -> tuple[dict[str, Floats], str]:
    """What is `settled` plus the period's index in each of the last years, raw and detrended; and a note."""
    if not (past := PastYears.of(station, period).latest(years)):
        return {}, "There is no burn analysis: no past year has these dates without long gaps."
    first, last = past.table(index)["year"].iloc[[0, -1]]
    which = f"{counted(len(past), 'year')}, from {first} to {last}" if first < last else f"{first} alone"
    skipped = " Years with long gaps are left out." * bool(last - first >= len(past))
    samples = {name: settled + each for name, each in past.indices(index, station.warming).items()}
    return samples, f"Burn analysis replays the open days of {which}.{skipped}"
