"""Times of day kept apart from the date: clock times, numbered hours and periods, or a column for each."""

import re
from dataclasses import dataclass, replace
from datetime import tzinfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wattcast.data.history import Floats, Ints
from wattcast.data.reading import names
from wattcast.data.reading.dates import parse_times
from wattcast.data.reading.numbers import complete, numbers
from wattcast.data.reading.table import Table
from wattcast.data.step import DAY

_TOTALS = r"total|summ?e?|mean|average|avg|min|max|peak"
_SLOT = r"(?i)(h|he|hr|hour([ _]?ending)?|p|sp|period)?[ _]?\d\d?\*?"


@dataclass(frozen=True)
class TimeOfDay:
    """`numbered` rows may count time elapsed since midnight. A count `from_one` marks each interval's end."""

    seconds: Ints
    offsets: Floats | None = None
    numbered: bool = False
    from_one: bool = False


def time_of_day(table: Table, within: list[str], clock: tzinfo | None) -> TimeOfDay:
    """From a column of times, hours or periods, and perhaps one of minutes or of parts of the hour."""
    name = within[0]
    if pa.types.is_duration(table.columns[name].type):
        return TimeOfDay(
            table.columns[name].fill_null(0).cast(pa.duration("s"), safe=False).to_numpy().astype(np.int64)
        )
    text = pc.replace_substring_regex(table.text(name), r"^(\d\d?) *[-–] *\d\d?$", r"\1:00")  # 00 - 01
    if pc.any(pc.match_substring_regex(text, r"(?i):|\d ?[ap]\.?m|\dh\d")).as_py():
        text = pc.replace_substring_regex(text, "^1 day, 0:|^1900-01-01 00:", "24:")  # as a spreadsheet has it
        seconds, offsets = parse_times(table, name, text, clock)
        return TimeOfDay(seconds, offsets, numbered=bool(seconds.max() > DAY))

    bare = pc.replace_substring_regex(text, r"^[A-Za-z]+ ?|\s*[A-Za-z*]+$", "")  # HE02, 02X
    count = complete(replace(table, columns={name: bare}, point_likely=True), name)
    top, from_one = count.max(), bool(count.min() >= 1 and (count % 1 == 0).all())
    if 300 < top <= 2400 and count.min() >= 0 and (count % 100 < 60).all():
        return TimeOfDay(_seconds(count // 100 * 60 + count % 100))
    per_day = next((n for n in (24, 48, 96, 144, 288) if top <= n * 25 / 24), None)
    if per_day is None or count.min() < 0:
        worst = int(count.argmin() if per_day else count.argmax())
        raise table.fault(worst, name, "is not an hour or a period of the day. Correct it.")
    if 0 < top < 1:
        return TimeOfDay(_seconds(count * 1440))  # a spreadsheet's share of the day
    if top == 25:
        # Some markets number the repeated hour 25, and put it after the hour that it repeats.
        before = np.r_[np.nan, count[:-1]]
        count = np.where((count == 25) & (before < 4), before, count)
    from_one &= bool(top >= per_day - 1 or names.says(name, names.PERIOD))
    minutes = count * 1440 / per_day
    if len(within) > 1:
        part = complete(table, within[1]).clip(0, 60)
        if names.says(within[1], names.PERIOD):
            return TimeOfDay(_seconds(minutes + 60 * (part / max(part.max(), 1) - from_one)), None, True, True)
        if from_one and part[count == top].any():  # hour 24 has minutes, so hour 1 is the one from midnight
            minutes -= 60
        return TimeOfDay(_seconds(minutes + part))
    return TimeOfDay(_seconds(minutes), None, True, from_one)


def with_closing_midnights(days: Ints, time: TimeOfDay) -> TimeOfDay:
    """Where each day's rows run from just after midnight to "00:00" under the same date, that is 24:00."""
    seconds = time.seconds
    midnights = np.flatnonzero(seconds[1:] == 0) + 1
    midnights = midnights[seconds[midnights - 1] != 0]  # stacked series have several rows for one time
    closing = (days[midnights] == days[midnights - 1]) & (seconds[midnights - 1] >= 0.75 * DAY)
    # Runs or stations stacked over a single day look the same, except that the very first row opens the day.
    first_later = np.argmax(seconds != 0)
    opens = seconds[0] == 0 and days[first_later] == days[0]
    if opens or not len(closing) or closing.mean() < 0.9:
        return time
    return replace(time, seconds=np.where(seconds == 0, DAY, seconds))


def _seconds(minutes: Floats) -> Ints:
    return minutes.round().astype(np.int64) * 60


def slot_columns(table: Table) -> list[str]:
    """The columns of a table that has a row for each day and a column for each hour or period."""
    slots = [name for name in table.columns if re.fullmatch(_SLOT, name)]
    slots = slots or [name for name in table.columns if re.match(r"\d\d?:\d\d", name)]
    return slots if len(slots) in (24, 25, 48, 50, 96, 100) else []


def one_row_a_slot(table: Table, slots: list[str]) -> Table:
    values = np.column_stack([numbers(table, name) for name in slots])
    day, slot = np.nonzero(~np.isnan(values))
    labels = pa.array([re.sub(r"^\D+", "", name) for name in slots])
    # A day's total would tell each of its hours about the later ones.
    totals = [name for name in table.columns if names.says(name, _TOTALS) and names.kind_of(name) == "other"]
    rest = table.only(name for name in table.columns if name not in (*slots, *totals))
    long = rest.take(day).noting(f"Each row is a day, with its readings in {slots[0]!r} to {slots[-1]!r}.")
    return replace(long, columns={**long.columns, "period": labels.take(slot), "load": pa.array(values[day, slot])})
