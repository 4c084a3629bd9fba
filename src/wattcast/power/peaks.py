"""Each day's peak, from whole paths: its size, and the chance of its falling in each hour."""

import numpy as np
import pandas as pd

from wattcast.data.history import Floats


def peaks_of(times: pd.DatetimeIndex, paths: Floats) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each local day, and one for each clock hour. `paths` are `[path, time]`."""
    wall = times.tz_localize(None).to_numpy()
    dates, hours = wall.astype("datetime64[D]").astype(wall.dtype), times - (wall - wall.astype("datetime64[h]"))
    days, firsts, chances = [], [], []
    for date in np.unique(dates):
        rows = np.flatnonzero(dates == date)
        day = paths[:, rows]
        peaks = day.max(axis=1, keepdims=True)
        shares = ((highest := day == peaks) / highest.sum(axis=1, keepdims=True)).mean(axis=0)
        _, first, hour = np.unique(hours.to_numpy(wall.dtype)[rows], return_index=True, return_inverse=True)
        by_hour = np.bincount(hour, shares)
        days.append((date, *np.quantile(peaks, [0.5, 0.1, 0.9]), hours[rows[first[by_hour.argmax()]]], by_hour.max()))
        firsts += list(rows[first])
        chances += list(by_hour)
    return (
        pd.DataFrame(days, columns=["date", "peak", "peak_q10", "peak_q90", "likeliest_hour", "probability"]),
        pd.DataFrame({"time": hours[firsts], "probability": chances}),
    )
