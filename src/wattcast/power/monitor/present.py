"""The moment of the check: what had arrived by then, and what is overdue."""

import time
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, History, Ints
from wattcast.data.runs import instants
from wattcast.data.step import DAY, Step, localize
from wattcast.errors import InputError
from wattcast.evaluation.drift import DAYS_USED
from wattcast.power.monitor.record import Record, times_of
from wattcast.report.wording import counted, stamp

# A long weekend without a delivery is no fault.
_ALLOWANCE = Step(3 * DAY)
_ROWS_ALLOWED = 2
_GAPS_COMPARED = 14


@dataclass(frozen=True)
class Present:
    """`now` is on the file's clock. What came after it is hidden only where it was `stated`."""

    now: pd.Timestamp
    stated: bool
    allowance: Step

    @classmethod
    def of(cls, as_of: str | date | None, allowance: str | None, history: History) -> "Present":
        step, zone = history.step, history.times.tz
        usual = _ALLOWANCE if step.mean_seconds <= DAY else step * _ROWS_ALLOWED
        allowed = usual if allowance is None else Step.parse(allowance, "--allowance")
        if not allowed.mean_seconds:
            raise InputError(f"--allowance {allowance} would make everything late. Give a duration such as 12h.")
        now = pd.Timestamp(datetime.now(zone).replace(microsecond=0)) if as_of is None else _moment(as_of, zone)
        return cls(now, as_of is not None, allowed)

    @property
    def seconds(self) -> int:
        return int(instants(pd.DatetimeIndex([self.now]))[0])

    def readings(self, history: History) -> Floats:
        return np.where(_ends(history) <= self.seconds, history.readings, np.nan) if self.stated else history.readings

    def forecasts(self, forecasts: pd.DataFrame) -> pd.DataFrame:
        return forecasts[self._made(forecasts) <= self.seconds] if self.stated else forecasts

    def stale_readings(self, record: Record) -> str | None:
        read = np.flatnonzero(np.isfinite(record.readings))
        if not len(read):
            return "Readings are stale: there is no usable one."
        history, ends = record.history, _ends(record.history)[read]
        if (age := self.seconds - int(ends[-1])) > self.allowance.mean_seconds:
            last = stamp(history.times[read[-1]], history.step)
            return f"Readings are stale: the last usable one, for {last}, is {_span(age)} old."
        # Such days are not scored, so a trickle of readings would hide any fault. The newest may just be unfinished.
        counts = np.unique((ends - 1) // DAY, return_counts=True)[1]
        whole = counts.cumsum()[counts >= np.median(counts[-DAYS_USED:]) / 2][-1] - 1
        if (age := self.seconds - int(ends[whole])) > self.allowance.mean_seconds + DAY:
            return f"Readings are stale: for {_span(age)}, no day has had half as many usable ones as is usual."
        return None

    def stale_forecasts(self, record: Record) -> str | None:
        """The next is due after the job's usual pause or, after a first forecast, when that runs out."""
        history, made = record.history, int(self._made(record.forecasts).max())
        gaps = np.diff(record.forecasts["issued"])[-_GAPS_COMPARED:]
        pause = (
            int(np.median(gaps)) if len(gaps) else int(record.forecasts["points"].iloc[0]) * history.step.mean_seconds
        )
        if self.seconds - made - pause <= self.allowance.mean_seconds:
            return None
        last = stamp(times_of([made], history.times.tz)[0], history.step)
        return f"Forecasts are stale: the last one, of {last}, is {_span(self.seconds - made)} old."

    def logged(self, forecasts: pd.DataFrame) -> Ints:
        """On the file's clock, which is taken to be this computer's where it has no zone."""
        return forecasts["logged"].to_numpy(np.int64) + (0 if self.now.tz else time.localtime().tm_gmtoff)

    def _made(self, forecasts: pd.DataFrame) -> Ints:
        """Tomorrow's forecast is logged before its issue time, and one filled in later is logged after it."""
        return np.minimum(forecasts["issued"].to_numpy(np.int64), self.logged(forecasts))


def _moment(as_of: str | date, zone: tzinfo | None) -> pd.Timestamp:
    """A day without a time counts in full."""
    text = (as_of.isoformat() if isinstance(as_of, date) else str(as_of)).strip()
    try:
        moment = datetime.fromisoformat(text) + timedelta(days=len(text) <= len("2025-07-31"))
        if moment.tzinfo is None:
            return localize(pd.DatetimeIndex([moment]), zone)[0]
        shown = pd.Timestamp(moment.astimezone(UTC)).tz_convert(zone)
    except (ValueError, OverflowError):
        raise InputError(f"--as-of {as_of!r} is not a time. Give one such as 2025-07-31 or 2025-07-31T06:00.") from None
    if zone is None:
        raise InputError(f"--as-of {text} has an offset, and the readings have no time zone. Leave the offset out.")
    return shown


def _ends(history: History) -> Ints:
    starts, step = instants(history.times), history.step
    last = history.times[-1].tz_localize(None)
    return np.append(starts[1:], starts[-1] + int((last + step.offset - last).total_seconds()))


def _span(seconds: int) -> str:
    size, noun = (DAY, "day") if seconds >= 2 * DAY else (3600, "hour") if seconds >= 7200 else (60, "minute")
    return counted(seconds // size, noun)
