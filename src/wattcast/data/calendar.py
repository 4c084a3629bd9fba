"""What kind of day each row of the grid is. All of it is known in advance."""

from dataclasses import dataclass
from functools import lru_cache
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wattcast.data.history import Bools, Floats, History, Ints
from wattcast.data.regions import public_holidays, region_of, zone_of

UNNAMED_HOLIDAY = "Holiday"

# The series of a fleet, and one day's forecast after another, ask for the same years.
_holidays = lru_cache(maxsize=64)(public_holidays)


@dataclass(frozen=True)
class Calendar:
    """One value a day; for weekly or monthly data, one a row, with `holiday` as a share of its days."""

    dates: pd.DatetimeIndex
    region: str | None
    weekday: Ints
    weekend: Bools
    rest_day: int
    holiday: Floats
    holiday_name: NDArray[np.str_]
    daylight_saving: Bools

    @classmethod
    def of(cls, history: History, edges: pd.DatetimeIndex) -> "Calendar":
        """The calendar of the periods between consecutive `edges`, which are local midnights."""
        days = pd.date_range(edges[0], edges[-1], inclusive="left")
        region = history.country or (region_of(history.zone) if history.zone else None)
        names = np.full(len(days), "", dtype=object)
        for column in history.inputs:
            if column.kind == "holiday":
                flagged = history.times[column.values > 0].tz_localize(None).normalize()
                names[days.isin(flagged)] = UNNAMED_HOLIDAY
        weekend = {5, 6}
        if region:
            public = _holidays(region, range(days[0].year, days[-1].year + 1))
            found = days.get_indexer(pd.DatetimeIndex(list(public)))
            names[found[found >= 0]] = np.array(list(public.values()), dtype=object)[found >= 0]
            weekend = public.weekend
        firsts = days.get_indexer(edges[:-1])
        return cls(
            dates=edges[:-1],
            region=region,
            weekday=days.day_of_week.to_numpy()[firsts],
            weekend=days.day_of_week.isin(list(weekend))[firsts],
            rest_day=max(weekend, default=6),
            holiday=np.add.reduceat(names != "", firsts) / np.diff(firsts, append=len(days)),
            holiday_name=names[firsts].astype(str),
            daylight_saving=_daylight_saving(days, history.zone or (zone_of(region) if region else None))[firsts],
        )

    @property
    def day_off(self) -> Floats:
        return np.maximum(self.weekend, self.holiday)

    @property
    def day_type(self) -> NDArray[np.str_]:
        return np.select([self.holiday == 1, self.weekend], ["holiday", "weekend"], "working day")


def _daylight_saving(days: pd.DatetimeIndex, zone: str | None) -> Bools:
    if zone is None:
        return np.zeros(len(days), bool)
    clock = ZoneInfo(zone)
    return np.array(list(map(clock.dst, (days + pd.Timedelta(hours=12)).to_pydatetime())), bool)
