"""Simulated closes."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter


def prices(days, seed=0, autocorrelation=0, drift=0):
    shocks = np.random.default_rng(seed).normal(0, 0.01, days)
    return 100 * np.exp(np.cumsum(drift + lfilter([1], [1, -autocorrelation], shocks)))


def market(closes, start="2021-01-04", freq="B"):
    return pd.DataFrame({"date": pd.date_range(start, periods=len(closes), freq=freq), "close": closes})
