"""A simulated utility whose make-up is known, so that tests can ask for the right answer."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from wattcast.errors import InputError

COMFORT = 18
COOLING = 25
HEATING = 12
DAY_OFF = -150
QUANTILES = ["q05", *(f"q{level}" for level in range(10, 100, 10)), "q95"]


def wander(random, hours, half_life, size):
    """Noise with this standard deviation, which forgets half of itself in so many hours."""
    keep = 0.5 ** ((hours[1] - hours[0]) / half_life)
    return lfilter([size * np.sqrt(1 - keep**2)], [1, -keep], random.normal(size=len(hours)))


def utility(days=150, step="1h", start="2023-01-02", tz=None, holidays=(), noise=1.0, seed=0):
    """`time, load, temperature`. Load rises by `COOLING` a degree above `COMFORT`, and by `HEATING` below it."""
    if step in ("D", "W-MON", "MS"):
        hourly = utility(days, "1h", start, tz, holidays, noise, seed).set_index("time")
        return hourly.resample(step, label="left", closed="left").mean().reset_index()
    first = pd.Timestamp(start)
    last = (first + pd.Timedelta(days=days)).tz_localize(tz, ambiguous=True, nonexistent="shift_forward")
    times = pd.date_range(first.tz_localize(tz), last, freq=step, inclusive="left")
    wall, random = times.tz_localize(None), np.random.default_rng(seed)
    elapsed, hour = np.asarray((times - times[0]) / pd.Timedelta("1h")), np.asarray(wall.hour + wall.minute / 60)
    season = -8 * np.cos(2 * np.pi * (np.asarray(wall.day_of_year) - 15) / 365.25)
    temperature = 16 + season + 4 * np.cos(2 * np.pi * (hour - 15) / 24) + wander(random, elapsed, 36, 4)
    off = (wall.day_of_week >= 5) | wall.normalize().isin(pd.DatetimeIndex(holidays))
    habits = 1000 - 150 * np.cos(2 * np.pi * (hour - 3) / 24) + 200 * np.exp(-(((hour - 18) / 2) ** 2)) + DAY_OFF * off
    unexplained = wander(random, elapsed, 6, 10) + wander(random, elapsed, 240, 8) + random.normal(0, 3, len(times))
    return pd.DataFrame(
        {"time": times, "load": habits + weather_load(temperature) + noise * unexplained, "temperature": temperature}
    )


@cache
def plant(kind, days=200, step="2h"):
    """The target comes second, under a name that says nothing of wind or sun."""
    frame, random = utility(days, step), np.random.default_rng(3)
    times = frame["time"]
    hours = np.asarray((times - times[0]) / pd.Timedelta("1h"))
    if kind == "wind":
        east, north = (wander(random, hours, 12, 6) for _ in range(2))
        power = 30 * np.clip((np.hypot(east, north) + random.normal(0, 0.3, len(times)) - 3) / 9, 0, 1) ** 2
        return pd.DataFrame({"time": times, "power": power, "u100": east, "v100": north})
    if kind == "solar":
        ghi = 900 * np.sin(np.pi * (hours % 24 - 6.5) / 11).clip(0) * (hours % 24 > 6)
        ghi *= (0.7 + wander(random, hours, 12, 0.2)).clip(0.1, 1)
        power = ghi / 20 * random.normal(1, 0.02, len(times))
        return pd.DataFrame({"time": times, "power": power, "ghi": ghi, "module_temperature": 10 + power})
    if kind == "net-load":
        return frame.assign(load=frame["load"] - 1050)
    wind = 300 + wander(random, hours, 12, 150)
    price = (frame["load"] - wind - 600) / 10 + random.normal(0, 1, len(times))
    return pd.DataFrame({"time": times, "price": price, "load_forecast": frame["load"], "wind_power_forecast": wind})


def weather_load(temperature):
    return COOLING * np.maximum(temperature - COMFORT, 0) + HEATING * np.maximum(COMFORT - temperature, 0)


def warmed(frame, rows, degrees):
    """The same utility, had these rows been warmer."""
    temperature = frame["temperature"] + degrees * np.isin(np.arange(len(frame)), np.arange(len(frame))[rows])
    load = frame["load"] + weather_load(temperature) - weather_load(frame["temperature"])
    return frame.assign(load=load, temperature=temperature)


def emptied(frame, rows=24):
    """The file that an analyst has: the last rows hold inputs, and no load yet."""
    return frame.assign(load=frame["load"].mask(np.arange(len(frame)) >= len(frame) - rows))


def weather_runs(frame, hours=(6, 18), reach="4D", error=1.5, seed=1):
    """`issued, time, temperature`: a run at these hours of each day, which gets worse with the lead."""
    random, runs = np.random.default_rng(seed), []
    for issued in frame["time"][frame["time"].dt.hour.isin(hours) & (frame["time"].dt.minute == 0)]:
        covered = frame[frame["time"].between(issued, issued + pd.Timedelta(reach), "right")]
        miss = error * random.normal() * np.sqrt((covered["time"] - issued) / pd.Timedelta("1D"))
        runs.append(
            pd.DataFrame({"issued": issued, "time": covered["time"], "temperature": covered["temperature"] + miss})
        )
    return pd.concat(runs, ignore_index=True)


def width(rows):
    return (rows["q90"] - rows["q10"]).mean()


def refused(job, source, **options):
    with pytest.raises(InputError) as error:
        job(source, **options)
    return str(error.value)


def noted(result, words):
    return any(words in note for note in result.notes)
