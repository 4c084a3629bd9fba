"""Choosing among an input's forecasts by when they came out."""

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, Ints, Runs


def instants(times: pd.DatetimeIndex) -> Ints:
    """Seconds since 1970: true ones where the times have a zone."""
    return times.as_unit("s").asi8


def newest_forecast(runs: Runs, rows: Ints, asked: Ints) -> Floats:
    """For each row, the newest forecast out by the instant `asked`; NaN where there is none."""
    rows, asked = np.broadcast_arrays(rows, asked)
    usable = np.isfinite(runs.values)
    if not usable.any():
        return np.full(rows.shape, np.nan)
    issued = np.full(len(runs.rows), np.iinfo(np.int64).min) if runs.issued is None else instants(runs.issued)
    issues, rank = np.unique(issued[usable], return_inverse=True)
    keys = runs.rows[usable].astype(np.int64) * len(issues) + rank
    order = np.argsort(keys, kind="stable")
    found = np.searchsorted(keys[order], rows * len(issues) + np.searchsorted(issues, asked, "right")) - 1
    chosen = order[found]
    return np.where((found >= 0) & (runs.rows[usable][chosen] == rows), runs.values[usable][chosen], np.nan)
