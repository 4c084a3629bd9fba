"""The files that the commands are timed on, in three sizes. No default was chosen on any of them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import wattcast
from wattcast.data.reading import read
from wattcast.store.log import Entry, ForecastLog

SIZES = ("small", "usual", "ten times")
HOLIDAYS = "US-NY"


@dataclass(frozen=True)
class Inputs:
    """Each file is written into `folder` when it is first asked for."""

    data: Path
    folder: Path
    size: str

    def sized(self, small: int, usual: int) -> int:
        return dict(zip(SIZES, (small, usual, 10 * usual), strict=True))[self.size]

    @property
    def days(self) -> int:
        return self.sized(91, 728)

    @cached_property
    def load(self) -> Path:
        """New York's hours up to the end of 2019. The last day has only its weather."""
        table = pd.read_csv(self.data / "load/covid_nyiso.csv", index_col="time", parse_dates=True)
        table = _tiled(table.loc[:"2019", ["load", "temperature", "humidity"]].tail(24 * 728), 24 * self.days)
        table["load"] = table["load"].mask(table["load"] == 0).ffill()  # the peer needs every reading
        table.loc["2019-12-31", "load"] = np.nan
        return self._written("load", table)

    @property
    def model(self) -> Path:
        return self.folder / "load.wattcast"

    @property
    def training(self) -> dict[str, object]:
        return {"source": self.load, "country": HOLIDAYS, "until": "2019-12-23", "output": self.model}

    @property
    def trained(self) -> Path:
        """The default model, a week old."""
        if not self.model.exists():
            wattcast.train(**self.training)
        return self.model

    @cached_property
    def log(self) -> Path:
        """A forecast for each day of the load's later half. The same rows lie beside it as a CSV file."""
        rows = wattcast.backtest(self.load, model="naive", test=f"{self.days // 2}d", country=HOLIDAYS).rows
        rows = rows[rows["model"] == "naive"].drop(columns="actual")
        rows.to_csv(self.folder / "log.csv", index=False)
        [history] = read(self.load, country=HOLIDAYS)
        ForecastLog.checked(path := self.folder / "log.db").append([Entry(history, rows)])
        return path

    @cached_property
    def long_load(self) -> Path:
        """England and Wales: four years of days, four of half-hours, or forty."""
        table = pd.read_csv(self.data / "load/england_wales.csv", usecols=["load"])
        table.index = pd.date_range("2021-01-01", periods=len(table), freq="30min", name="time")
        if self.size == "small":
            return self._written("long-load", table.resample("D").mean().round())
        return self._written("long-load", _tiled(table.tail(48 * 1456), 48 * self.sized(0, 1456)))

    @cached_property
    def _temperature(self) -> "pd.Series[float]":
        days = pd.date_range(f"{2025 - self.sized(8, 22)}-01-01", "2024-12-31", name="date")
        summer = np.cos(2 * np.pi * (days.day_of_year.to_numpy() - 202) / 365.25)
        return pd.Series(12 + 12 * summer + (3.5 - summer) * _wander(len(days), 0.72), days)

    @cached_property
    def station(self) -> Path:
        swing = np.abs(4.5 + _wander(len(self._temperature), 0.3, seed=1))
        table = pd.DataFrame({"tmax (°C)": self._temperature + swing, "tmin (°C)": self._temperature - swing})
        return self._written("station", table.round(1))

    @cached_property
    def exposure(self) -> Path:
        """Daily sales that follow the station's heating degree days."""
        cold = (18 - self._temperature).clip(lower=0).tail(365 * self.sized(4, 10))
        return self._written("exposure", (900 + 25 * cold + 40 * _wander(len(cold), 0.8, seed=2)).to_frame("load"))

    @cached_property
    def warming(self) -> Path:
        years = pd.RangeIndex(2025 - self.sized(50, 100), 2025, name="year")
        degrees = 13.7 + 1.3 * np.exp((years - 2024) / 45) + 0.12 * _wander(len(years), 0.4)
        return self._written("warming", pd.DataFrame({"temperature (°C)": degrees}, years).round(2))

    @cached_property
    def emissions(self) -> Path:
        years, random = pd.RangeIndex(2025 - self.sized(30, 55), 2025, name="year"), np.random.default_rng(0)
        growth = 0.015 + random.normal(0, 0.016, (len(years), 1)) + random.normal(0, 0.012, (len(years), 4))
        use = pd.DataFrame(50 * np.exp(growth.cumsum(axis=0)), years, ["coal", "oil", "gas", "electricity"])
        return self._written("emissions", use.assign(co2=use @ [95, 68, 54, 0]).round(2))

    @property
    def closes(self) -> int:
        return self.sized(500, 5000)

    @cached_property
    def market(self) -> Path:
        days = pd.bdate_range(end="2024-12-31", periods=self.closes, name="date")
        returns = np.random.default_rng(0).standard_t(5, len(days)) / 130
        return self._written("market", pd.DataFrame({"close": 1000 * np.exp(returns.cumsum())}, days).round(4))

    def _written(self, name: str, table: pd.DataFrame) -> Path:
        table.to_csv(path := self.folder / f"{name}.csv")
        return path


def _tiled(table: pd.DataFrame, rows: int) -> pd.DataFrame:
    """The last rows of the table, repeated back in time as needed. Noise keeps the copies from being alike."""
    back = np.arange(rows)[::-1]
    times = pd.date_range(end=table.index[-1], periods=rows, freq=table.index[1] - table.index[0], name="time")
    tiled = table.iloc[-1 - back % len(table)].set_index(times)
    return tiled.assign(load=(tiled["load"] * (1 + 0.01 * _wander(rows, 0.9) * (back >= len(table)))).round())


def _wander(count: int, persistence: float, seed: int = 0) -> np.ndarray:
    return lfilter([np.sqrt(1 - persistence**2)], [1, -persistence], np.random.default_rng(seed).normal(size=count))
