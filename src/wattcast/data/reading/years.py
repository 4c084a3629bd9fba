"""Which year, and which month, each row of a table is about. Unlike dates, years may lie before 1800."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wattcast.data.history import Bools, Ints
from wattcast.data.reading import names
from wattcast.data.reading.clock import as_index, usual_step
from wattcast.data.reading.dates import month_named
from wattcast.data.reading.numbers import numbers
from wattcast.data.reading.options import ReadOptions
from wattcast.data.reading.stamps import data_rows, read_stamps
from wattcast.data.reading.table import Table, find_all, quoted
from wattcast.data.reading.time_columns import DATE_PARTS
from wattcast.errors import InputError

_YEAR = r"^(?P<year>\d{1,4})(?:[.,](?P<fraction>\d*))?(?P<mark>\s*\*+|\s*\(?\pL[^\d]*)?$"
_YEAR_AND_MONTH = r"^(?P<year>[12]\d{3})[-/Mm]?(?P<month>0[1-9]|1[0-2])(?:-\d\d(?:[T ]00:00:00[.0]*)?)?$"
UNFINISHED = r"(?i)\b(partial|incomplete|ytd|to date|so far)\b"


@dataclass(frozen=True)
class Years:
    """`months` count from 1, and are None where a row is a year. `unfinished` rows are marked as part of a year."""

    table: Table
    columns: tuple[str, ...]
    years: Ints
    months: Ints | None = None
    unfinished: Bools | None = None


def read_years(table: Table, options: ReadOptions) -> Years:
    stated = find_all(options.get("time"), table.columns, "--time", table.name)
    titled = [name for name in table.columns if names.is_just(name, rf"(decimal )?({DATE_PARTS[0]}|years)( \d+)?")]
    timely = [name for name in table.columns if names.says(name, names.TIME)]
    for name in stated[:1] or [*titled, *timely, next(iter(table.columns))]:
        if any(names.is_just(title, DATE_PARTS[2]) for title in table.columns):
            break
        if _mostly(table, name, _YEAR if name in (*stated, *titled) else r"^[12]\d{3}([.,]\d*)?$"):
            return _from_year_column(data_rows(table, name), name, stated[1:])
        if _mostly(table, name, _YEAR_AND_MONTH) and (found := _from_iso(data_rows(table, name), name)):
            return found
    return _from_dates(table, options)


def _mostly(table: Table, name: str, pattern: str) -> bool:
    cells = table.text(name, 200)
    return bool(2 * pc.match_substring_regex(cells, pattern).true_count > pc.not_equal(cells, "").true_count)


def _from_year_column(table: Table, name: str, stated_month: list[str]) -> Years:
    parts = pc.extract_regex(table.text(name), _YEAR)
    if parts.null_count:
        raise table.fault(
            int(np.asarray(parts.is_null()).argmax()), name, "is not a year. Correct the cell or delete the row."
        )
    years = parts.field("year").cast(pa.int64()).to_numpy()
    month = next(iter(stated_month or [title for title in table.columns if names.is_just(title, DATE_PARTS[1])]), None)
    if month:
        return Years(table, (name, month), years, _months(table, month))
    if len(by_month := {month_named(title): title for title in table.columns if month_named(title)}) == 12:
        return _one_row_a_month(table, name, years, [by_month[month] for month in range(1, 13)])
    fractions = np.array([float(f"0.{digits}") for digits in parts.field("fraction").to_pylist()])
    if len(np.unique(fractions.round(2))) >= 12:
        # A month is written as its start (.000, .083) or its middle (.042, .125); some round it to two places.
        return Years(table, (name,), years, np.floor(12 * fractions + 0.2).astype(np.int64).clip(0, 11) + 1)
    marked = pc.match_substring_regex(parts.field("mark"), rf"{UNFINISHED}|\*|\bjan|\bto |through")
    return Years(table, (name,), years, None, np.asarray(marked))


def _months(table: Table, name: str) -> Ints:
    coded = table.text(name).dictionary_encode()
    known = [int(cell) if re.fullmatch(r"\d\d?", cell) else month_named(cell) for cell in coded.dictionary.to_pylist()]
    months = np.array(known)[coded.indices.to_numpy()]
    if (wrong := (months < 1) | (months > 12)).any():
        raise table.fault(int(wrong.argmax()), name, "is not a month. Correct the cell or delete the row.")
    return np.asarray(months)


def _one_row_a_month(table: Table, name: str, years: Ints, columns: list[str]) -> Years:
    """Other numbers in such a table are means of its months, so only its text is kept."""
    values = np.column_stack([numbers(table, column) for column in columns])
    # Where spaces separate the cells, the seasons of an unfinished year slide left into its missing months.
    last_column = list(table.columns.values())[-1]
    if last_column.is_null()[-2:].to_pylist() == [False, True]:
        values[-1, -1] = np.nan
    worded = [title for title in table.columns if title not in columns and _mostly(table, title, r"\pL")]
    rest = table.only([name, *worded])
    rows = np.repeat(np.arange(len(years)), 12)
    long = rest.take(rows).noting(f"Each row is a year, with its months in {columns[0]!r} to {columns[-1]!r}.")
    long = replace(long, columns={**long.columns, "value": pa.array(values.ravel())})
    return Years(long, (name,), years[rows], np.tile(np.arange(1, 13), len(years)))


def _from_iso(table: Table, name: str) -> Years | None:
    text = table.text(name)
    parts = pc.extract_regex(text, _YEAR_AND_MONTH)
    if parts.null_count:
        return None
    years, months = (parts.field(part).cast(pa.int64()).to_numpy() for part in ("year", "month"))
    daily = len(text.unique()) > 2 * len(np.unique(12 * years + months))
    return None if daily else _by_month_or_year(table, (name,), years, months)


def _from_dates(table: Table, options: ReadOptions) -> Years:
    [stamps] = read_stamps([table], options, None)
    step = usual_step(stamps.wall)
    if step and not step.months:
        raise InputError(
            f"{table.name}: the rows in {quoted(stamps.columns)} are {step} apart. Give a value for each month or year."
        )
    times = as_index(stamps.wall, None)
    table = replace(stamps.table, notes=stamps.table.notes[:-1])
    return _by_month_or_year(table, stamps.columns, times.year.to_numpy(np.int64), times.month.to_numpy(np.int64))


def _by_month_or_year(table: Table, columns: tuple[str, ...], years: Ints, months: Ints) -> Years:
    if len(np.unique(12 * years + months)) > 1.5 * len(np.unique(years)):
        return Years(table, columns, years, months)
    # Years that are dated by their ends, and a last one that stops short.
    return Years(table, columns, years, None, (months < 12) & (np.median(months) == 12))
