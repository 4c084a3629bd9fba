"""A simulated planet and economy, whose true responses are known."""

import numpy as np
import pandas as pd

from wattcast.models.annual.energy_balance import response

YEARS = np.arange(1850, 2151)
SLOPES = {"cuts": -0.005, "middle": 0.025, "growth": 0.06}


def forcing(scenario="middle"):
    past = 2.8 * np.expm1((np.minimum(YEARS, 2020) - 1850) / 45) / np.expm1(170 / 45)
    eruptions = 1.5 * np.isin(YEARS, [1883, 1912, 1963, 1991])
    return pd.DataFrame({"year": YEARS, "total": past - eruptions + SLOPES[scenario] * np.maximum(YEARS - 2020, 0)})


def scenarios():
    return pd.concat([forcing(name).assign(scenario=name) for name in SLOPES], ignore_index=True)


def climate(scenario="middle", amplification=1.2):
    return pd.Series(14 + amplification * response(forcing(scenario)["total"].to_numpy()), YEARS)


def temperatures(first=1850, last=2020, noise=0.12, seed=0, amplification=1.2):
    weather = np.random.default_rng(seed).normal(0, noise, len(YEARS))
    values = (climate(amplification=amplification) + weather).loc[first:last]
    return pd.DataFrame({"year": values.index, "temperature": values.to_numpy()})


def energy(years=24, seed=0):
    """Fuels in one unit that share a business cycle, and their exact emissions. It ends in 2020."""
    random = np.random.default_rng(seed)
    rates = 0.015 + random.normal(0, 0.02, (years, 1)) + random.normal(0, 0.012, (years, 5))
    use = pd.DataFrame(
        [100, 120, 70, 900, 2] * np.cumprod(1 + rates, axis=0),
        columns=["coal", "oil", "gas", "electricity", "biofuels"],
    )
    co2 = 94.6 * use["coal"] + 73.3 * use["oil"] + 56.1 * use["gas"]
    return pd.concat([pd.DataFrame({"year": np.arange(2021 - years, 2021), "co2": co2}), use], axis=1)
