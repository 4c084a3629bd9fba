"""Each day's peak, from whole paths: its size, and the chance of its falling in each hour."""

import numpy as np
import pandas as pd

from wattcast.data.history import Floats


def peaks_of(times: pd.DatetimeIndex, paths: Floats) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each local day, and one for each clock hour. `paths` are `[path, time]`."""
    wall = times.tz_localize(None)
    hours = times - (wall - wall.floor("h"))
    days, chances = [], []
    for date, rows in pd.Series(np.arange(len(times))).groupby(wall.normalize()):
        day = paths[:, rows]
        highest = day == day.max(axis=1, keepdims=True)
        shares = (highest / highest.sum(axis=1, keepdims=True)).mean(axis=0)
        by_hour = pd.Series(shares).groupby(hours[rows]).sum()
        days.append((date, *np.quantile(day.max(axis=1), [0.5, 0.1, 0.9]), by_hour.idxmax(), by_hour.max()))
        chances.append(by_hour)
    return (
        pd.DataFrame(days, columns=["date", "peak", "peak_q10", "peak_q90", "likeliest_hour", "probability"]),
        pd.concat(chances).rename_axis("time").reset_index(name="probability"),
    )
