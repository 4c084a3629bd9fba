"""Made-up files for trying each job. Every one comes from a fixed seed."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from wattcast.data.smoothing import discounted_mean, discounted_sum
from wattcast.power.simulated import simulated_utility

_LAST_YEAR = 2024


def _station() -> pd.DataFrame:
    """Thirty years at the simulated utility, whose own weather fills the last three."""
    hourly = simulated_utility().query("temperature > -90")
    recent = hourly.groupby(hourly["time"].dt.date)["temperature"].agg(["max", "min"])
    days, random = pd.date_range("1995-01-01", recent.index[-1]), np.random.default_rng(11)
    summer = np.cos(2 * np.pi * (days.day_of_year.to_numpy() - 202) / 365.25)
    spells = discounted_sum(random.normal(0, 0.66, len(days)), 0.72) * (3.5 - summer)
    mean = 12.5 + 12 * summer + spells + np.linspace(-0.9, 0, len(days))
    swing = np.abs(4.4 + summer + random.normal(0, 1, len(days)))
    table = pd.DataFrame({"max": mean + swing, "min": mean - swing}, days.date)
    table.update(recent)
    return pd.DataFrame(
        {"date": days.strftime("%Y-%m-%d"), "tmax (°C)": table["max"], "tmin (°C)": table["min"]}
    ).round(1)


def _market() -> pd.DataFrame:
    """A random walk, in which there is no skill to be found."""
    days, random = pd.bdate_range("2016-01-01", "2025-07-22"), np.random.default_rng(12)
    volatility = 0.011 * np.exp(discounted_sum(random.normal(0, 0.06, len(days)), 0.98))
    closes = 50 * np.exp(np.cumsum(volatility * random.normal(size=len(days))))
    return pd.DataFrame({"date": days.strftime("%Y-%m-%d"), "close": closes.round(2)})


def _forcing() -> pd.DataFrame:
    years = np.arange(1850, 2126)
    past, since = 2.8 * np.expm1((years - 1850) / 60) / np.expm1(174 / 60), np.maximum(years - _LAST_YEAR, 0)
    futures = {"low": 0.045 * since * np.exp(-since / 28), "middle": 2 * -np.expm1(-since / 42), "high": 0.05 * since}
    return pd.concat(
        pd.DataFrame({"scenario": name, "year": years, "total": (np.minimum(past, 2.8) + added).round(3)})
        for name, added in futures.items()
    )


def _warming() -> pd.DataFrame:
    past = _forcing().query(f"scenario == 'middle' and year <= {_LAST_YEAR}")
    noise = discounted_sum(np.random.default_rng(13).normal(0, 0.1, len(past)), 0.4)
    temperature = 13.7 + 0.58 * discounted_mean(past["total"].to_numpy(), 0.85) + noise
    return pd.DataFrame({"year": past["year"], "temperature (°C)": temperature.round(2)})


def _emissions() -> pd.DataFrame:
    years, random = np.arange(1970, _LAST_YEAR + 1), np.random.default_rng(14)
    economy = random.normal(0, 0.016, len(years))
    # Each fuel's first use, mean growth and carbon.
    fuels = {"coal": (60, 0.014, 95), "oil": (95, 0.012, 68), "gas": (35, 0.026, 54), "electricity": (18, 0.032, 0)}
    use = pd.DataFrame(
        {
            name: first * np.exp(np.cumsum(growth + economy + random.normal(0, 0.012, len(years))))
            for name, (first, growth, _) in fuels.items()
        }
    )
    co2 = use @ [carbon for *_, carbon in fuels.values()] * random.normal(1, 0.002, len(years))
    return pd.DataFrame({"year": years, "co2": co2, **use}).round(1)


SAMPLES: dict[str, Callable[[], pd.DataFrame]] = {
    "utility": simulated_utility,
    "station": _station,
    "market": _market,
    "forcing": _forcing,
    "warming": _warming,
    "emissions": _emissions,
}
