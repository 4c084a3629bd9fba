"""A market's closing prices, read into a history with a row for each day that has one."""

from typing import Unpack

import numpy as np
import pyarrow.compute as pc

from wattcast.data.history import Bools, Floats, History, Ints
from wattcast.data.reading import names
from wattcast.data.reading.clock import as_index, usual_step
from wattcast.data.reading.columns import id_column, only_column
from wattcast.data.reading.files import tables
from wattcast.data.reading.labels import series_and_column
from wattcast.data.reading.numbers import holds_numbers, numbers
from wattcast.data.reading.options import FileOptions, Names, Source, check
from wattcast.data.reading.rows import Part, one_series
from wattcast.data.reading.spacing import check_span
from wattcast.data.reading.stamps import Stamps, read_stamps
from wattcast.data.reading.table import Table, find, key, source_name
from wattcast.data.repairs import screen_closes
from wattcast.data.step import DAY, Step
from wattcast.errors import InputError

_TICKER = r"ticker|symbol|instrument|pair|series( id)?|unique id"
_NOT_A_CLOSE = (
    r"open(ing)?|high|low|vol|volume|change|chg|returns?|interest|dividends?|splits?|gains|turnover|trades|prev(ious)?"
    r"|eroffnung|hoch|tief|volumen|apertura|maximo|minimo|var|ouv|haut|bas|ac.l.s|yuksek|dusuk|hac|fark"
)
_CLOSE = r"clos(e|ing)|schluss\w*|cierre|cloture|chiusura|fechamento|kapan.s"
_CLOSE_NAMES = (
    lambda name: names.says(name, r"settle(ment)?"),
    lambda name: names.says(name, _CLOSE) and not names.says(name, "adj(usted)?"),
    lambda name: names.says(name, _CLOSE),
    lambda name: names.is_just(name, r"(px )?last( price)?|price|value|y|zuletzt|ultimo|dernier|simdi"),
)
_FRIDAY, _SATURDAY, _SUNDAY = 4, 5, 6


class CloseOptions(FileOptions, total=False):
    """`target` names the column of closes, or the ticker."""


def read_closes(source: Source, **options: Unpack[CloseOptions]) -> History:
    """Oldest first, with no row for a day without a close. `step` is a day, or the week or month of such a file.

    >>> import pandas as pd
    >>> frame = pd.DataFrame({"Date": ["2024-01-08", "2024-01-05"], "Open": [3, 1], "Close": [4, 2]})
    >>> read_closes(frame).readings.tolist()
    [2.0, 4.0]
    """
    shared = check(options, CloseOptions)
    stamped = read_stamps(tables(source, shared, "close"), shared, None)
    name = source_name([stamps.table for stamps in stamped])
    stamped, ticker, wanted = _one_ticker(stamped, options.get("target"), name)
    columns = [_close_column(stamps.table, wanted, stamps.columns) for stamps in stamped]
    target = columns[0]
    if other := next((column for column in columns if key(column) != key(target)), None):
        raise InputError(f"{name}: the closes are {target!r} in one file and {other!r} in another. Give one market.")
    parts = [_daily_part(stamps, column, target) for stamps, column in zip(stamped, columns, strict=True)]
    rows = one_series(parts, "Delete the wrong row, or give a file of one market.")

    notes = [*rows.notes, f"The close is {target!r}."]
    closes, repairs = screen_closes(target, as_index(rows.times, None), rows.values[target])
    if empty := int(np.isnan(closes).sum()):
        notes.append(f"Left out {empty:,} row(s) without a close.")
    rows = rows.take(np.flatnonzero(~np.isnan(closes)))
    step = usual_step(rows.times)
    if step is None:
        raise InputError(f"{name}, column {target!r} has fewer than two closes. Check the file and --target.")
    if len(rows.times) < 10 and not step.months:
        step = Step(DAY)  # a weekend may be the commonest of so few distances
    check_span(rows, step, None)
    if step != Step(DAY):
        notes.append(f"The closes are {step} apart, so each move is over that time and not over a day.")
    elif (padding := _weekend_padding(rows.times // DAY, rows.values[target])).any():
        notes.append(f"Left out {padding.sum():,} weekend row(s) that only repeat the last close.")
        rows = rows.take(np.flatnonzero(~padding))
    return History(
        source=name,
        target=target,
        step=step,
        times=as_index(rows.times, None),
        actual=rows.values[target],
        readings=rows.values[target],
        series=ticker,
        repairs=(*rows.repairs, *repairs),
        notes=tuple(dict.fromkeys(notes)),
    )


def _one_ticker(
    stamped: list[Stamps], target: Names | None, source: str
) -> tuple[list[Stamps], str | None, str | None]:
    """The rows of one ticker, that ticker, and what is left of --target to name a column."""
    first = stamped[0].table
    common = [name for name in first.columns if all(name in stamps.table.columns for stamps in stamped)]
    label = next((name for name in common if names.is_just(name, _TICKER)), None) or id_column(stamped, None, ())
    tickers = [(cell,) for stamps in stamped for cell in stamps.table.text(label).unique().to_pylist()] if label else []
    ticker, column = series_and_column(target, tickers, list(first.columns), source)
    if not label:
        return stamped, None, column
    stamped = [stamps.take(np.asarray(pc.equal(stamps.table.text(label), ticker[0]))) for stamps in stamped]
    return [stamps for stamps in stamped if len(stamps.wall)], ticker[0], column


def _close_column(table: Table, wanted: str | None, taken: tuple[str, ...]) -> str:
    free = [name for name in table.columns if name not in taken]
    if wanted is not None:
        # A ticker names all its columns, as in "Close GC=F" and "Open GC=F".
        own = [name for name in free if wanted.casefold() in name.casefold().split()]
        if not own or key(wanted) in map(key, free):
            return find(wanted, free, "--target", table.name)
        if len(own) == 1:
            return own[0]
        free = own
    possible = [name for name in free if not names.is_bookkeeping(name) and not names.says(name, _NOT_A_CLOSE)]
    possible = [name for name in possible if holds_numbers(table, name) or names.is_just(name, _CLOSE)]
    return only_column(table, possible, _CLOSE_NAMES, "the close")


def _daily_part(stamps: Stamps, column: str, target: str) -> Part:
    closes, step = numbers(stamps.table, column), usual_step(stamps.wall)
    if step and step.sub_daily and not np.isnan(closes).all():
        last = _last_of_each_day(stamps.wall, ~np.isnan(closes))
        stamps, closes = stamps.take(last), closes[last]
        note = f"Rows are {step} apart. The close is each finished day's last price, by the clock of the file."
        return Part(stamps.noting(note).on_days(stamps.wall // DAY), {target: closes})
    days, late = stamps.wall // DAY, stamps.wall % DAY >= DAY // 2
    # East of Greenwich a date's midnight, written in UTC, falls on the evening before.
    in_utc = stamps.offsets is not None and not stamps.offsets.any() and not (stamps.wall % 1800).any()
    if in_utc and _SUNDAY in _weekdays(days[late]) and _FRIDAY not in _weekdays(days[late]):
        days = days + late
        stamps = stamps.noting("Times late in the day in UTC are midnights of the next day.")
    return Part(stamps.on_days(days), {target: closes})


def _last_of_each_day(wall: Ints, priced: Bools) -> Ints:
    """The file's last day counts only if it runs as late as most days do."""
    rows = np.flatnonzero(priced)[np.argsort(wall[priced], kind="stable")]
    last = rows[np.diff(wall[rows] // DAY, append=-(10**9)) != 0]
    closing = wall[last] % DAY
    return last[:-1] if len(last) > 1 and closing[-1] < np.median(closing[:-1][-10:]) else last


def _weekdays(days: Ints) -> Ints:
    return (days + 3) % 7


def _weekend_padding(days: Ints, closes: Floats) -> Bools:
    """Saturdays and Sundays that repeat the close before, for as long as nearly all earlier ones did too."""
    weekend = _weekdays(days) >= _SATURDAY
    repeats = weekend & (np.diff(closes, prepend=np.nan) == 0)
    return repeats & (np.cumsum(repeats) >= 0.9 * (np.cumsum(weekend) - weekend[0]))
