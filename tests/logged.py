"""Forecasts with known errors, and logs of them."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import ndtri
from simulated import QUANTILES

from wattcast.data.reading import read
from wattcast.store.log import Entry, ForecastLog

SPREAD = 10


def meter(days=60, step="h", tz=None, start="2023-09-01", seed=0):
    """`time, load`: a known pattern plus noise of size `SPREAD`, half of which lasts through the day and beyond."""
    times = pd.date_range(start, pd.Timestamp(start) + pd.Timedelta(days=days), freq=step, tz=tz, inclusive="left")
    random, day = np.random.default_rng(seed), pd.factorize(times.date)[0]
    shared = lfilter([np.sqrt(1 - 0.3**2)], [1, -0.3], random.normal(size=day[-1] + 1))[day]
    noise = SPREAD * np.sqrt(0.5) * (shared + random.normal(size=len(times)))
    return pd.DataFrame({"time": times, "load": pattern(times) + noise})


def pattern(times):
    return 1000 + 100 * np.sin(np.asarray(times.hour) / 24 * 2 * np.pi)


def entry(history, rows=slice(None), error=0.0, model="fast", degraded=()):
    """Each day's forecast of the pattern, issued at its midnight, with the right quantiles."""
    times = history.times[rows]
    values = pattern(times) + error
    quantiles = {name: values + SPREAD * ndtri(int(name[1:]) / 100) for name in QUANTILES}
    table = {"issued": times.normalize(), "time": times, "model": model, "forecast": values, **quantiles}
    return Entry(history, pd.DataFrame(table), degraded)


def log_of(path, frame, rows=slice(None), error=0.0, model="fast", degraded=(), **reading):
    entries = [entry(history, rows, error, model, degraded) for history in read(frame, **reading)]
    return ForecastLog.checked(path).append(entries)
