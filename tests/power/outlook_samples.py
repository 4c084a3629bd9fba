"""Nine years of the simulated utility, growing by 3% a year, and a station with forty years of its weather."""

from functools import cache

import numpy as np
import pandas as pd
from simulated import utility, warmed

END = "2020-12-31"


@cache
def _forty_years():
    return utility(days=14_610, start="1984-01-01")


@cache
def hourly(hot_summer=None):
    frame = _forty_years().query("time >= '2015-01-01'").reset_index(drop=True)
    if hot_summer:
        frame = warmed(frame, frame["time"].between(f"{hot_summer}-06-01", f"{hot_summer}-09-01").to_numpy(), 5)
    return frame.assign(load=frame["load"] * 1.03 ** (np.arange(len(frame)) / 8766))


@cache
def daily(hot_summer=None):
    return hourly(hot_summer).resample("D", on="time").mean().reset_index()


@cache
def station(warming=0.0):
    """`warming` is in degrees a decade."""
    days = _forty_years().resample("D", on="time")["temperature"].mean()
    days += warming * np.asarray((days.index - pd.Timestamp(END)).days) / 3652.5
    return pd.DataFrame({"tmax": days + 5, "tmin": days - 5}).round(2).reset_index(names="date")


def with_fall(start, end):
    return daily().assign(load=daily()["load"] * np.where(daily()["time"].between(start, end), 0.85, 1))
