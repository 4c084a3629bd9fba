"""Simulated stations, whose laws are known."""

import numpy as np
import pandas as pd


def anomalies(days, slope, shock, random):
    values = shock * random.standard_normal(days)
    values[0] /= np.sqrt(1 - slope**2)
    for day in range(1, days):
        values[day] += slope * values[day - 1]
    return values


def station(years=12, *, end="2024-12-31", seed=0, warming=0.0, winter_wildness=0.0):
    """In °C: 10 on average, 12 colder in mid-January, with anomalies that keep 0.7 a day and deviate by 3.5."""
    random, dates = np.random.default_rng(seed), pd.date_range(end=end, periods=round(365.25 * years))
    season = np.cos(2 * np.pi * (dates.day_of_year.to_numpy() - 15) / 365.25)
    trend = warming / 3652.5 * np.arange(1 - len(dates), 1)
    mean = 10 - 12 * season + trend + (1 + winter_wildness * season) * anomalies(len(dates), 0.7, 2.5, random)
    half = random.uniform(2, 6, len(dates))
    return pd.DataFrame({"date": dates, "tmax (°C)": mean + half, "tmin (°C)": mean - half})


def steady(start, end, high, low, unit="F"):
    return pd.DataFrame({"date": pd.date_range(start, end), f"tmax (°{unit})": high, f"tmin (°{unit})": low})


def means(frame):
    return frame.set_index("date").mean(axis=1)


def altered_after(frame, day):
    """Another, still plausible, climate from the next day on."""
    changed, later = frame.copy(), frame["date"] > day
    changed.loc[later, frame.columns[1]] += 4
    changed.loc[later, frame.columns[2]] += 1
    return changed
