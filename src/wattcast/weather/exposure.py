"""A load or revenue history as totals over months and fortnights."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wattcast.data.history import History, Ints
from wattcast.data.reading import Source, names, read
from wattcast.data.reading.options import FileOptions, Names, check
from wattcast.data.step import DAY, Step
from wattcast.errors import InputError

_LEAST_READ = 0.9
_FORTNIGHT = 14
_AMOUNTS = r"\w*(revenue|sales|income|margin|profit|cost|energy)\w*"
_METER_FAULTS = ("dead meter", "stuck meter", "spike")


class ExposureOptions(FileOptions, total=False):
    tz: str | None
    file_tz: str | None
    stamps: str | None
    exclude: Names | None


@dataclass(frozen=True)
class Exposure:
    """Its tables have the `time` at which each period starts, its `days`, and its total `exposure`."""

    history: History

    @classmethod
    def read(cls, source: Source, options: ExposureOptions) -> "Exposure":
        check(options, ExposureOptions)
        history, *others = read(source, **options)
        if others:
            raise InputError(
                f"--exposure {history.source} holds {len(others) + 1} series. Give a file or --target of one."
            )
        if history.step.mean_seconds > DAY and history.step != Step(months=1):
            raise InputError(
                f"{history.source} has rows of {history.step}, which do not add up to months. Give days or months."
            )
        return as_read if (as_read := cls(history))._is_metered else cls(_as_written(history))

    @property
    def months(self) -> pd.DataFrame:
        firsts = self._days.astype("datetime64[M]")
        return self._totals(firsts.astype("datetime64[D]"), pd.DatetimeIndex(firsts).days_in_month.to_numpy())

    @property
    def fortnights(self) -> pd.DataFrame:
        """Two a month, so twice as much to learn from, and each with every weekday alike. Or else the months."""
        if self.history.step.months:
            return self.months
        into = (self._days - self._days.astype("datetime64[M]")).astype(int) % _FORTNIGHT
        # A month's last few days are too few to make a third.
        return self._totals(self._days - into.astype("timedelta64[D]"), np.full(len(into), _FORTNIGHT))

    @property
    def note(self) -> str:
        how = "its mean times its hours, so MW become MWh" if self._is_power else "the sum of its rows"
        return (
            f"A month's {self.history.target!r} is {how}. Up to a tenth of its rows may be missing, and take the mean."
        )

    @property
    def _days(self) -> NDArray[np.datetime64]:
        return self.history.times.tz_localize(None).to_numpy().astype("datetime64[D]")

    @property
    def _is_power(self) -> bool:
        unit, target = self.history.unit, self.history.target
        return unit.endswith("W") if unit else self.history.step.sub_daily and not names.says(target, _AMOUNTS)

    @property
    def _is_metered(self) -> bool:
        return self._is_power or str(self.history.unit).endswith("Wh") or names.says(self.history.target, names.LOAD)

    def _totals(self, starts: NDArray[np.datetime64], lengths: Ints) -> pd.DataFrame:
        """From each row's period. One that lacks over a tenth of its rows is left out."""
        periods = pd.DataFrame({"time": starts, "days": lengths, "value": self.history.readings})
        table = periods.groupby(["time", "days"], as_index=False)["value"].agg(["mean", "count"])
        step, days = self.history.step, table["days"]
        rows = 1 if step.months else days * DAY / step.seconds
        table["exposure"] = table["mean"] * (24 * days if self._is_power else rows)
        return table.loc[table["count"] >= _LEAST_READ * rows, ["time", "days", "exposure"]]


def _as_written(history: History) -> History:
    """Unlike a meter's readings, money may fall to nothing, turn negative or leap, and that is the risk to hedge."""
    readings = history.readings.copy()
    for repair in history.repairs:
        if repair.kind in _METER_FAULTS:
            rows = history.times.slice_indexer(repair.start, repair.end)
            readings[rows] = history.actual[rows]
    return replace(history, readings=readings, repairs=tuple(r for r in history.repairs if r.kind not in _METER_FAULTS))
