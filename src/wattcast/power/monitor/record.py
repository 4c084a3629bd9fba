"""One series' forecasts as first logged, beside its readings."""

from dataclasses import dataclass
from datetime import UTC, tzinfo
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wattcast.data.history import Floats, History
from wattcast.data.runs import instants
from wattcast.data.step import DAY
from wattcast.evaluation.drift import DAYS_USED
from wattcast.store.log_format import VALUES
from wattcast.store.log_reading import points_of

_SPARE_DAYS = 30


@dataclass(frozen=True)
class Record:
    """`forecasts` has one row for each issue time. `readings` are the history's, as far as they had come."""

    log: Path
    history: History
    readings: Floats
    forecasts: pd.DataFrame

    def newest_points(self) -> pd.DataFrame:
        """Enough to judge by, so that the work does not grow with the age of the log."""
        days = self.forecasts["issued"].to_numpy() // DAY
        read = instants(self.history.times)[np.isfinite(self.readings)]
        due = np.unique(days[days <= read.max(initial=0) // DAY])[-DAYS_USED - _SPARE_DAYS :]
        return points_of(self.log, self.forecasts["id"][days >= (due[0] if len(due) else days[0])])

    def all_rows(self) -> pd.DataFrame:
        return self.rows(points_of(self.log, self.forecasts["id"]))

    def rows(self, points: pd.DataFrame) -> pd.DataFrame:
        zone = self.history.times.tz
        places = pd.Index(self.forecasts["id"]).get_indexer(pd.Index(points["forecast_id"]))
        order = np.argsort(places, kind="stable")
        points, forecasts = points.iloc[order], self.forecasts.iloc[places[order]]
        read = pd.Index(instants(self.history.times)).get_indexer(pd.Index(points["time"]))
        return pd.DataFrame(
            {
                "issued": times_of(forecasts["issued"], zone),
                "time": times_of(points["time"], zone),
                "model": forecasts["model"].array,
                **{name: points[name].to_numpy() for name in VALUES},
                "actual": np.where(read >= 0, self.readings[read], np.nan),
                "logged": times_of(forecasts["logged"], zone or UTC),
                "degraded": forecasts["degraded"].array,
            }
        )


def times_of(seconds: ArrayLike, zone: tzinfo | None) -> pd.DatetimeIndex:
    times = pd.DatetimeIndex(np.asarray(seconds, np.int64).astype("datetime64[s]")).as_unit("us")
    return times if zone is None else times.tz_localize(UTC).tz_convert(zone)
