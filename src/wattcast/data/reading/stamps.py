"""From a table to each row's time on the wall clock."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wattcast.data.history import Bools, Floats, Ints
from wattcast.data.reading import names
from wattcast.data.reading.cells import NoTable
from wattcast.data.reading.dates import (
    STARTS_WITH_DATE,
    UndecidedOrder,
    Written,
    from_seconds,
    parse_stamps,
    parse_times,
    plainly_typed,
)
from wattcast.data.reading.day_parts import (
    TimeOfDay,
    one_row_a_slot,
    slot_columns,
    time_of_day,
    with_closing_midnights,
)
from wattcast.data.reading.numbers import complete
from wattcast.data.reading.options import ReadOptions, listed
from wattcast.data.reading.table import Table, find_all, key, quoted
from wattcast.data.reading.time_columns import (
    DAY_OF_YEAR,
    date_column,
    date_part_columns,
    holds_dates,
    ticks_a_day,
    time_of_day_columns,
)
from wattcast.data.step import DAY
from wattcast.errors import InputError

_SPREADSHEET_1970 = 25_569
_HEADER_CLOCKS = {
    "cet|mez": "Europe/Berlin",
    "eet": "Europe/Athens",
    "wet west": "Europe/Lisbon",
    "gmt bst": "Europe/London",
}


@dataclass(frozen=True)
class Stamps:
    """Each row of `table` with the seconds from 1970 to its time on the wall clock, as it is written.

    `midnights` is there if rows are numbered within their day, and so may count elapsed time instead.
    `clock` is the zone that the file itself names.
    """

    table: Table
    columns: tuple[str, ...]
    wall: Ints
    offsets: Floats | None
    ends: bool
    midnights: Ints | None
    clock: tzinfo | None
    order: str | None

    def take(self, which: Ints | Bools) -> "Stamps":
        offsets = None if self.offsets is None else self.offsets[which]
        midnights = None if self.midnights is None else self.midnights[which]
        return replace(self, table=self.table.take(which), wall=self.wall[which], offsets=offsets, midnights=midnights)

    def noting(self, *notes: str) -> "Stamps":
        return replace(self, table=self.table.noting(*notes))

    def on_days(self, days: Ints) -> "Stamps":
        """Each row standing for a calendar day, counted from 1970, which no zone moves."""
        return replace(self, wall=days * DAY, offsets=None, ends=False, midnights=None, clock=None)


def read_stamps(tables: list[Table], options: ReadOptions, clock: tzinfo | None) -> list[Stamps]:
    """The times of each table. One that shows the order of day and month settles it for those that do not."""

    def if_decided(table: Table) -> Stamps | None:
        try:
            return _stamps(table, options, clock)
        except UndecidedOrder:
            return None

    found = [if_decided(table) for table in tables]
    orders = {stamps.order for stamps in found if stamps and stamps.order}
    settled: ReadOptions = {**options, "dates": orders.pop() if len(orders) == 1 else None}
    return [stamps or _stamps(table, settled, clock) for stamps, table in zip(found, tables, strict=True)]


def _stamps(table: Table, options: ReadOptions, clock: tzinfo | None) -> Stamps:
    stated = find_all(options.get("time"), table.columns, "--time", table.name)
    stated.sort(key=lambda name: not holds_dates(table, name))
    table, used, written = _dates(table, stated, options.get("dates"), clock)
    time = TimeOfDay(written.seconds, written.offsets)
    within = [name for name in stated if name not in used]
    dates_only = not written.seconds.any()
    if dates_only and not within:
        slots = slot_columns(table)
        if slots and not set(slots) & set(listed(options.get("target"))):
            return _stamps(one_row_a_slot(table, slots), {**options, "time": [*used, "period"]}, clock)
        if len(np.unique(written.days)) < len(written.days):
            within = time_of_day_columns(table, used)
    if within:
        time = time_of_day(table, within, clock)
        used += within

    time = with_closing_midnights(written.days, time)
    offsets = time.offsets
    for name in table.columns:
        if offsets is None and names.is_just(name, "time ?zone|tz"):
            labels = table.text(name)
            if pc.all(pc.match_substring_regex(labels, "^[A-Z]{3,4}$")).as_py():
                offsets = parse_times(table, name, labels, clock)[1]

    # A settlement is stamped when its interval closes; a settlement day with numbered periods is just a date.
    titled_end = any(map(names.marks_end, used)) or (not dates_only and names.says(used[0], "settlement ?date"))
    ends = titled_end or time.from_one or bool(time.seconds.max() >= DAY and time.seconds.min() > 0)
    if options.get("stamps") == "start" and time.from_one:
        raise InputError(
            f"{table.name}: column {used[-1]!r} counts the day's intervals from 1, so the first starts at "
            "midnight. Leave out --stamps."
        )
    if options.get("stamps"):
        ends = options.get("stamps") == "end"
    wall = written.days + time.seconds
    if titled_end and ends and not time.seconds.any():
        wall = wall + DAY  # a week that ends on Sunday includes Sunday

    order = {"dmy": ", day first", "mdy": ", month first", "ymd": ", year first"}.get(written.order or "", "")
    marks = f", and mark the {'end' if ends else 'start'} of each interval" if ends or time.seconds.any() else ""
    table = table.noting(f"Times are in {quoted(used)}{order}{marks}.")
    midnights = written.days if time.numbered else None
    own_clock = _named_clock(table, used) or (_market_clock(table, used) if clock else None)
    return Stamps(table, tuple(used), wall, offsets, ends, midnights, own_clock, written.order)


def _dates(
    table: Table, stated: list[str], order: str | None, clock: tzinfo | None
) -> tuple[Table, list[str], Written]:
    """The rows that are data, the columns that date them, and those dates."""
    main, parts = stated[0] if stated else date_column(table), date_part_columns(table)
    if main is not None and (main not in parts or holds_dates(table, main)):
        table = data_rows(table, main)
        return table, [main], read_column(table, main, order, clock)
    if not parts:
        raise InputError(
            f"{table.name}: no column holds dates. Name the one that does with --time; "
            f"there are {quoted(table.columns)}."
        )
    table = data_rows(table, parts[0])
    return table, parts, _from_parts(table, parts)


def data_rows(table: Table, name: str) -> Table:
    """Without blank rows, comments, repeats of the header, and what follows the last dated row."""
    if not len(table.rows):
        raise NoTable(table.name)
    column = plainly_typed(table.columns[name])
    table = replace(table, columns={**table.columns, name: column})
    if pa.types.is_string(column.type):
        text = table.text(name)
        dated = np.array(pc.ascii_is_decimal(pc.utf8_slice_codeunits(text, 0, 1)))
        if not dated.all():
            unsure = pc.filter(text, ~dated).to_pylist()
            dated[~dated] = [STARTS_WITH_DATE.match(cell) is not None for cell in unsure]
        dated[-1:] &= not re.fullmatch(r"\d+ [A-Za-z]+", text[-1].as_py())  # a footer such as "744 lines"
    else:
        dated = ~np.asarray(column.is_null(nan_is_null=True))
    if dated.all():
        return table
    if not dated.any():
        raise table.fault(0, name, "is not a date. Name the column of times with --time.")
    others = np.flatnonzero(~dated)
    undated = table.take(others)
    cells = [undated.text(title).to_pylist() for title in table.columns]
    last, skipped = np.flatnonzero(dated)[-1], []
    for index, row in zip(others, zip(*cells, strict=True), strict=True):
        if not any(row):
            continue
        if index < last and not row[0].startswith("#") and any(re.match(r"[-+]?\d", cell) for cell in row):
            raise table.fault(int(index), name, "is not a date. Correct the cell or delete the row.")
        skipped.append(table.rows[index])
    if skipped:
        table = table.noting(f"{table.name}: skipped {len(skipped)} row(s) without a date, from row {skipped[0]}.")
    return table.take(dated)


def read_column(table: Table, name: str, order: str | None, clock: tzinfo | None) -> Written:
    """One column of dates or of dates with times, in any notation."""
    ticks = ticks_a_day(table.text(name, 1)[0].as_py())
    if ticks is None:
        return parse_stamps(table, name, order, clock)
    days = complete(replace(table, point_likely=True), name) / ticks - (_SPREADSHEET_1970 if ticks == 1 else 0)
    # Day numbers are often saved with five decimals, which is to the nearest second or so.
    wall = (np.clip(days, -1e6, 1e6) * 1440).round().astype(np.int64) * 60
    return from_seconds(table, name, wall, None if ticks == 1 else np.zeros(len(wall)))


def _from_parts(table: Table, parts: list[str]) -> Written:
    year, month, *day = (complete(table, name).clip(0, 9999) for name in parts)
    if names.is_just(parts[1], DAY_OF_YEAR):
        dates = pd.to_datetime(pd.Series(1000 * year + month).map("{:.0f}".format), format="%Y%j", errors="coerce")
        dates = dates.where(dates.dt.year == year)
    else:
        fields = pd.DataFrame({"year": year, "month": month, "day": day[0] if day else 1})
        dates = pd.to_datetime(fields, errors="coerce")
    if dates.isna().any():
        raise table.fault(int(dates.isna().argmax()), parts[-1], "does not make a date. Correct the row.")
    return from_seconds(table, parts[0], dates.to_numpy("datetime64[s]").astype(np.int64))


def _market_clock(table: Table, used: list[str]) -> tzinfo | None:
    """Australia's national market keeps UTC+10 in every region all year, and its files do not say so."""
    titles = set(map(key, table.columns))
    is_aemo = key(used[0]) == "settlementdate" and len(used) == 1 and titles & {"regionid", "duid", "totaldemand"}
    return timezone(timedelta(hours=10)) if is_aemo else None


def _named_clock(table: Table, used: list[str]) -> tzinfo | None:
    if zone := getattr(table.columns[used[0]].type, "tz", None):
        return pd.DatetimeTZDtype(tz=zone).tz
    title = " ".join(used)
    match = re.search(r"(?i)(?:UTC|GMT) ?([-+])(\d\d?)(?::?([0-5]\d))?", title)
    if match and not names.says(title, "cest|mesz|eest|west|bst"):
        minutes = min(int(match[2]), 14) * 60 + int(match[3] or 0)
        return timezone(timedelta(minutes=minutes if match[1] == "+" else -minutes))
    for pattern, zone in _HEADER_CLOCKS.items():
        if names.says(title, pattern):
            return ZoneInfo(zone)
    if names.says(title, "utc|gmt"):
        return UTC
    for titles, values in zip(table.preamble, table.preamble[1:], strict=False):
        offset = dict(zip(titles, values, strict=False)).get("utc_offset_seconds", "")
        if re.fullmatch(r"-?[0-5]?\d{1,4}", offset):
            return timezone(timedelta(seconds=int(offset)))
    return None
