"""A made-up utility, with the habits and the faults of a real one."""

import numpy as np
import pandas as pd

from wattcast.data.history import Floats
from wattcast.data.regions import public_holidays
from wattcast.data.smoothing import discounted_mean, discounted_sum

ZONE, COUNTRY = "America/New_York", "US"

_FIRST_DAY, _LAST_DAY = "2022-07-01", "2025-07-22"
_MEAN_MW = 1400
# Load without heating or cooling, every two hours from midnight.
_WORKING_DAY = (0.80, 0.74, 0.75, 0.90, 1.04, 1.06, 1.06, 1.05, 1.07, 1.12, 1.09, 0.95)
_DAY_OFF = (0.80, 0.74, 0.72, 0.76, 0.86, 0.94, 0.96, 0.95, 0.97, 1.03, 1.02, 0.92)


def simulated_utility() -> pd.DataFrame:
    """Three years of hourly load and temperature. The last day, a hot one, has only its temperature."""
    random = np.random.default_rng(7)
    times = pd.date_range(_FIRST_DAY, f"{_LAST_DAY} 23:00", freq="h", tz=ZONE)
    temperature = _temperature(times, random)
    table = pd.DataFrame(
        {"load_mw": _load(times, temperature, random).round(1), "temperature": temperature.round(1)}, times
    )
    table.loc[_LAST_DAY:, "load_mw"] = np.nan
    return _with_faults(table).reset_index(names="time")


def _temperature(times: pd.DatetimeIndex, random: np.random.Generator) -> Floats:
    hour, count = times.hour.to_numpy(), len(times)
    summer = np.cos(2 * np.pi * (times.day_of_year.to_numpy() - 202) / 365.25)
    spells = discounted_mean(_wander(random, count, hours=70), 0.85) * (3.6 - summer)
    swing = (4.2 + summer + _wander(random, count, hours=30)) * np.cos(2 * np.pi * (hour - 15) / 24)
    # Steer the last days into a warm spell, whatever was drawn for them.
    nearness = np.exp(-((np.arange(count)[::-1] / 72) ** 2))
    temperature: Floats = 12.5 + 12 * summer + spells + nearness * (3 - spells) + swing
    return temperature


def _load(times: pd.DatetimeIndex, temperature: Floats, random: np.random.Generator) -> Floats:
    days, hour, count = times.tz_localize(None).normalize(), times.hour.to_numpy(), len(times)
    holidays = pd.DatetimeIndex(list(public_holidays(COUNTRY, range(days[0].year, days[-1].year + 1))))
    year_end = (days.month == 12) & (days.day >= 24)
    off = np.select([days.isin(holidays), days.day_of_week == 6, days.day_of_week == 5, year_end], [0.9, 1.0, 0.8, 0.5])
    working, resting = (np.interp(hour, range(0, 24, 2), shape, period=24) for shape in (_WORKING_DAY, _DAY_OFF))
    habit = (1 - off) * working + off * resting

    felt = 0.6 * discounted_mean(temperature, 0.6) + 0.4 * discounted_mean(temperature, 0.96)  # buildings lag
    cooling = 0.016 * np.logaddexp(0, felt - 18) ** 1.4
    heating = 0.014 * np.logaddexp(0, 12 - felt)
    growth = 0.015 * np.arange(count) / 8766
    noise = 0.012 * _wander(random, count, hours=200) + (0.011 + 0.02 * cooling) * _wander(random, count, hours=5)
    load: Floats = _MEAN_MW * habit * (1 + cooling + heating) * np.exp(growth + noise)
    return load


def _wander(random: np.random.Generator, count: int, hours: float) -> Floats:
    """Noise with a deviation of one that takes about so many hours to forget."""
    keep = 1 - 1 / hours
    return discounted_sum(random.normal(0, np.sqrt(1 - keep**2), count), keep)


def _with_faults(table: pd.DataFrame) -> pd.DataFrame:
    table.loc["2023-05-16 14:00":"2023-05-16 14:00", "load_mw"] *= 10
    table.loc["2023-10-11 09:00":"2023-10-12 06:00", "load_mw"] = 0
    table.loc["2024-02-06 03:00":"2024-02-06 05:00", "temperature"] = -99
    return table.drop(table.loc["2025-03-19 08:00":"2025-03-19 12:00"].index)
