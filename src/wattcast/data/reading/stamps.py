"""Which columns tell the time, and what time they tell: from a table to each row's wall-clock time."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wattcast.data.history import Floats, Ints
from wattcast.data.reading import names
from wattcast.data.reading.dates import (
    STARTS_WITH_COMPACT_DATE,
    STARTS_WITH_DATE,
    UndecidedOrder,
    Written,
    from_seconds,
    parse_stamps,
    parse_times,
)
from wattcast.data.reading.numbers import numbers
from wattcast.data.reading.options import ReadOptions
from wattcast.data.reading.table import Table, find_all, quoted, without_unit
from wattcast.data.step import DAY
from wattcast.errors import InputError

_SPREADSHEET_1970 = 25_569
_DAY_PARTS = ("year|yr|yyyy|jahr|annee|ano", "month|mo|mm|monat|mois|mes", "day|dy|dd|tag|jour|dia")
_HEADER_CLOCKS = {
    "cet cest|mez mesz": "Europe/Berlin",
    "eet eest": "Europe/Athens",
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
    parts = [name for part in _DAY_PARTS for name in table.columns if names.is_just(name, part)]
    main = stated[0] if stated else _date_column(table)
    if main is None or (main in parts and not holds_dates(table, main)):
        if len(parts) < 2 or not names.is_just(parts[0], _DAY_PARTS[0]):
            raise InputError(
                f"{table.name}: no column holds dates. Name the one that does with --time; "
                f"there are {quoted(table.columns)}."
            )
        used = parts[:3]
        table = _data_rows(table, used[0])
        written = _from_parts(table, used)
    else:
        used = [main]
        table = _data_rows(table, main)
        written = read_column(table, main, options.get("dates"), clock)

    days, seconds, offsets = written.days, written.seconds, written.offsets
    within = [name for name in stated if name not in used]
    dates_only = not seconds.any()
    if dates_only and not within and not options.get("target") and (slots := _slot_columns(table)):
        return _stamps(_one_row_a_slot(table, slots), {**options, "time": [*used, "period"]}, clock)
    numbered = counted = False
    if within := within or (_time_of_day_columns(table, used) if dates_only else []):
        seconds, offsets, numbered, counted = _time_of_day(table, within, clock)
        used += within
    if zone := next((name for name in table.columns if names.is_just(name, "time ?zone|tz")), None):
        labels = table.text(zone)
        if offsets is None and pc.all(pc.match_substring_regex(labels, "^[A-Z]{3,4}$")).as_py():
            offsets = parse_times(table, zone, labels, clock)[1]
        used.append(zone)

    titled_end = any(_marks_end(name) for name in used) or (
        not dates_only and any(names.says(name, r"settlement ?date") for name in used)
    )
    shown_end = counted or titled_end or (seconds.max() >= DAY and seconds.min() > 0)
    ends = options.get("stamps") == "end" if options.get("stamps") else bool(shown_end)
    if options.get("stamps") == "start" and counted and seconds.min() > 0:
        raise InputError(
            f"{table.name}: column {used[-1]!r} counts the day's intervals from 1, so the first starts at "
            "midnight. Leave out --stamps."
        )
    wall = (
        days + seconds + (DAY if titled_end and ends and not seconds.any() else 0)
    )  # a last day is included

    order = {"dmy": ", day first", "mdy": ", month first"}.get(written.order or "", "")
    table = table.noting(
        f"Times are in {quoted(used)}{order}, and mark the {'end' if ends else 'start'} of each interval."
    )
    named = _named_clock(table, used)
    return Stamps(table, tuple(used), wall, offsets, ends, days if numbered else None, named, written.order)


def _marks_end(name: str) -> bool:
    return names.says(name, names.END) and not names.says(name, "start|from|begin|von")


def _sample(table: Table, name: str) -> list[str]:
    first = replace(table, columns={name: table.columns[name][:2000].drop_null()})
    return [cell for cell in first.text(name, 200).to_pylist() if cell]


def holds_dates(table: Table, name: str) -> bool:
    kind = table.columns[name].type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return True
    timely = names.says(name, f"{names.DATE}|{names.CLOCK}|{names.ISSUED}")
    if not timely and not pa.types.is_string(kind):
        return False
    cells = _sample(table, name)[:20]
    dated = [
        STARTS_WITH_DATE.match(cell) or (timely and (STARTS_WITH_COMPACT_DATE.match(cell) or _ticks(cell)))
        for cell in cells
    ]
    return 2 * sum(map(bool, dated)) > len(cells)


def _ticks(cell: str) -> int | None:
    """How many make a day, if the cell is a spreadsheet's day number or a Unix time."""
    if re.fullmatch(r"[2-6]\d{4}([.,]\d+)?", cell):
        return 1
    if re.fullmatch(r"(\d{9}|1[0-8]\d{8})(\d{3}){0,3}", cell):
        return int(DAY * 1000 ** ((len(cell) - 9) // 3))
    return None


def _date_column(table: Table) -> str | None:
    """Of several, one that tells the rows apart; then one that marks starts; then one that is in UTC."""
    dated = [name for name in table.columns if holds_dates(table, name)]
    dated = [name for name in dated if not names.says(name, names.ISSUED)] or dated
    if len(dated) < 2:
        return dated[0] if dated else None
    distinct = {name: len(table.columns[name][:50_000].unique()) for name in dated}
    finest = [name for name in dated if distinct[name] >= 0.9 * max(distinct.values())]
    return min(finest, key=lambda name: (_marks_end(name), not names.says(name, "utc|gmt")))


def _data_rows(table: Table, name: str) -> Table:
    """Without blank rows, comments, repeats of the header, and what follows the last dated row."""
    column = table.columns[name]
    if pa.types.is_string(column.type):
        text = table.text(name)
        dated = np.array(pc.ascii_is_decimal(pc.utf8_slice_codeunits(text, 0, 1)))
        if not dated.all():
            unsure = pc.filter(text, ~dated).to_pylist()
            dated[~dated] = [STARTS_WITH_DATE.match(cell) is not None for cell in unsure]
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
        table = table.noting(
            f"{table.name}: skipped {len(skipped)} row(s) without a date, from row {skipped[0]}."
        )
    return table.take(dated)


def read_column(table: Table, name: str, order: str | None, clock: tzinfo | None) -> Written:
    """One column of dates or of dates with times, in any notation."""
    ticks = _ticks(table.text(name, 1)[0].as_py())
    if ticks is None:
        return parse_stamps(table, name, order, clock)
    days = _complete(replace(table, point_likely=True), name) / ticks - (
        _SPREADSHEET_1970 if ticks == 1 else 0
    )
    # Day numbers are often saved with five decimals, which is to the nearest second or so.
    wall = (np.clip(days, -1e6, 1e6) * 1440).round().astype(np.int64) * 60
    return from_seconds(table, name, wall, None if ticks == 1 else np.zeros(len(wall)))


def _complete(table: Table, name: str) -> Floats:
    values = numbers(table, name)
    if np.isnan(values).any():
        raise table.fault(int(np.isnan(values).argmax()), name, "does not tell the time. Fill in the cell.")
    return values


def _from_parts(table: Table, parts: list[str]) -> Written:
    year, month, *day = (_complete(table, name).clip(0, 9999) for name in parts)
    dates = pd.to_datetime(
        pd.DataFrame({"year": year, "month": month, "day": day[0] if day else 1}), errors="coerce"
    )
    if dates.isna().any():
        raise table.fault(int(dates.isna().argmax()), parts[-1], "does not make a date. Correct the row.")
    return from_seconds(table, parts[0], dates.to_numpy("datetime64[s]").astype(np.int64))


def _time_of_day_columns(table: Table, used: list[str]) -> list[str]:
    """For a table of bare dates: the column of hours or periods, and that of minutes or parts of the hour."""
    free = [name for name in table.columns if name not in used and not holds_dates(table, name)]
    clocked = [name for name in free if re.match(r"\d{1,2}:\d\d", next(iter(_sample(table, name)), ""))]
    clocked = [name for name in clocked if not names.says(name, rf"sun\w*|max|min|peak|{names.ISSUED}")]
    if clocked:
        return [min(clocked, key=_marks_end)]
    qualifier = (
        r"(settlement|trading|delivery|opr|local|time|start|beginning|of|the|day|no|number|id|\w[sdp]t)"
    )

    def counts(pattern: str) -> list[str]:
        whole = rf"({qualifier} )*({pattern})( ({qualifier}|{names.END}|utc))*"
        return [name for name in free if names.is_just(without_unit(name), whole) and _sample(table, name)][
            :1
        ]

    hours, periods = counts(f"{names.CLOCK}|hourending|hh"), counts(names.PERIOD)
    return hours + (counts("minutes?|min") or periods) if hours else periods


def _time_of_day(
    table: Table, within: list[str], clock: tzinfo | None
) -> tuple[Ints, Floats | None, bool, bool]:
    """Seconds into the day; offsets; whether the rows are numbered; and whether that is from 1."""
    name = within[0]
    if pa.types.is_duration(table.columns[name].type):
        return table.columns[name].cast(pa.duration("s")).cast(pa.int64()).to_numpy(), None, False, False
    text = table.text(name)
    if pc.any(pc.match_substring_regex(text, r"(?i):|\d ?[ap]\.?m")).as_py():
        # A spreadsheet's 24:00 is a duration of one day.
        seconds, offsets = parse_times(
            table, name, pc.replace_substring_regex(text, "^1 day, 0:", "24:"), clock
        )
        return seconds, offsets, bool(seconds.max() > DAY), False

    bare = pc.replace_substring_regex(text, r"^[A-Za-z]+ ?|\s*[A-Za-z*]+$", "")  # HE02, 02X
    count = _complete(replace(table, columns={name: bare}, point_likely=True), name)
    top, counted = count.max(), bool(count.min() >= 1 and (count % 1 == 0).all())
    if len(within) > 1:
        part = _complete(table, within[1])
        if names.says(within[1], names.PERIOD):
            return ((count - counted + part / part.max()) * 3600).round().astype(np.int64), None, True, True
        return (count * 3600 + part * 60).astype(np.int64), None, False, False
    if top > 300 and top <= 2400 and (count % 100 < 60).all():
        return (count // 100 * 3600 + count % 100 * 60).astype(np.int64), None, False, False
    per_day = next((n for n in (24, 48, 96, 144, 288) if top <= n * 25 / 24), None)
    if per_day is None or count.min() < 0:
        raise table.fault(
            int(np.abs(count).argmax()), name, "is not an hour or a period of the day. Correct it."
        )
    if top < 1 and top > 0:
        per_day = 1  # a spreadsheet's share of the day
    # Some markets number the repeated hour 25 and put it in its place, after the hour that it repeats.
    count = np.where(
        (count == 25) & (np.roll(count, 1) < 4) & (np.roll(count, -1) < 5) & (top == 25),
        np.roll(count, 1),
        count,
    )
    counted = counted and bool(top >= per_day - 1 or names.says(name, names.PERIOD))
    return (count * 1440 / per_day).round().astype(np.int64) * 60, None, True, counted


def _slot_columns(table: Table) -> list[str]:
    """The columns of a table that has a row for each day and a column for each hour or period."""
    slots = [
        name for name in table.columns if re.fullmatch(r"(?i)(h|he|hr|hour|p|sp|period)?[ _]?\d\d?\*?", name)
    ]
    slots = slots or [name for name in table.columns if re.match(r"\d\d?:\d\d", name)]
    return slots if len(slots) in (24, 25, 48, 50, 96, 100) else []


def _one_row_a_slot(table: Table, slots: list[str]) -> Table:
    values = np.column_stack([numbers(table, name) for name in slots])
    day, slot = np.nonzero(~np.isnan(values))
    labels = pa.array([re.sub(r"^\D+", "", name) for name in slots])
    rest = replace(table, columns={name: cells for name, cells in table.columns.items() if name not in slots})
    long = rest.take(day).noting(f"Each row is a day, with its readings in {slots[0]!r} to {slots[-1]!r}.")
    return replace(
        long, columns={**long.columns, "period": labels.take(slot), "load": pa.array(values[day, slot])}
    )


def _named_clock(table: Table, used: list[str]) -> tzinfo | None:
    if zone := getattr(table.columns[used[0]].type, "tz", None):
        return pa.lib.string_to_tzinfo(zone)  # type: ignore[no-any-return]
    title = " ".join(used)
    for pattern, zone in _HEADER_CLOCKS.items():
        if names.says(title, pattern):
            return ZoneInfo(zone)
    if match := re.search(r"(?i)(?:UTC|GMT) ?([-+])(\d\d?)(?::?([0-5]\d))?", title):
        minutes = min(int(match[2]), 14) * 60 + int(match[3] or 0)
        return timezone(timedelta(minutes=minutes if match[1] == "+" else -minutes))
    if names.says(title, "utc|gmt"):
        return UTC
    for titles, values in zip(table.preamble, table.preamble[1:], strict=False):
        offset = dict(zip(titles, values, strict=False)).get("utc_offset_seconds", "")
        if re.fullmatch(r"-?[0-5]?\d{1,4}", offset):
            return timezone(timedelta(seconds=int(offset)))
    return None
