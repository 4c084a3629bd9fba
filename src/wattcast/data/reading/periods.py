"""The periods that --exclude names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo

import numpy as np

from wattcast.data.history import Bools, Ints
from wattcast.data.reading.clock import first_instants
from wattcast.data.reading.dates import FIRST_YEAR, LAST_YEAR
from wattcast.data.reading.options import Names, listed
from wattcast.data.step import DAY
from wattcast.errors import InputError


@dataclass(frozen=True)
class Period:
    """From `start` up to but not including `stop`, in seconds from 1970."""

    text: str
    start: int
    stop: int

    @classmethod
    def parse(cls, text: str, zone: tzinfo | None) -> "Period":
        """START..END or one date. The end is included: all of it if it is a day."""
        first, dots, last = (part.strip() for part in text.partition(".."))
        last = last if dots else first
        try:
            start, end = _instant(first, zone), _instant(last, zone)
            stop = _instant(last, zone, later=DAY) if re.fullmatch(r"\d{4}-?\d\d-?\d\d", last) else end + 1
        except ValueError:
            raise InputError(
                f"--exclude {text!r} is not a period. Give START..END, as in 2024-07-01..2024-07-03 or "
                "2024-07-01T14:00..2024-07-01T18:00."
            ) from None
        if stop <= start:
            raise InputError(f"--exclude {text!r} ends before it starts. Put the earlier date first.")
        return cls(text, start, stop)


def excluded_periods(texts: Names | None, zone: tzinfo | None, series: list[Ints], source: str) -> list[Period]:
    """Each must touch the rising times of one of `series`."""
    periods = [Period.parse(text, zone) for text in listed(texts)]
    for period in periods:
        if not any(times[0] < period.stop and times[-1] >= period.start for times in series):
            raise InputError(f"{source} has no row in --exclude {period.text}. Check the dates, or leave it out.")
    return periods


def within(periods: Sequence[Period], starts: Ints, stops: Ints) -> Bools:
    """Which of these intervals touch any of the periods."""
    touched = np.zeros(len(starts), bool)
    for period in periods:
        touched |= (stops > period.start) & (starts < period.stop)
    return touched


def _instant(text: str, zone: tzinfo | None, later: int = 0) -> int:
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is not None and zone is not None:
        return int(moment.timestamp())
    # A year such as 9999 only says "to the end", and is beyond what a zone can place.
    wall = min(max(moment.replace(tzinfo=None), datetime(FIRST_YEAR - 1, 1, 1)), datetime(LAST_YEAR + 1, 1, 1))
    return int(first_instants(np.array([wall], "datetime64[s]").astype(np.int64) + later, zone)[0])
