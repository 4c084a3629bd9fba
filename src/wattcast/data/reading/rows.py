"""The rows of one series, from one table or several, in order and with each time once."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from wattcast.data.failures import Failure, refusal, sparing
from wattcast.data.history import Floats, Ints, Repair
from wattcast.data.reading.clock import Clocks, as_index, place, shown
from wattcast.data.reading.columns import series_rows
from wattcast.data.reading.stamps import Stamps
from wattcast.data.reading.table import key
from wattcast.data.step import YEAR
from wattcast.errors import InputError

OBSERVED = np.iinfo(np.int64).min  # the issue time of a row that is no forecast
_OTHER_SERIES = (
    "If the rows are of different series, name the column that tells them apart with --id. "
    "Otherwise delete the wrong row."
)


@dataclass(frozen=True)
class Part:
    """One table's times and values. The first of `values` is the column that matters most."""

    stamps: Stamps
    values: dict[str, Floats]
    issued: Ints | None = None


@dataclass(frozen=True)
class Rows:
    """Sorted by issue time, then by time. Row `i` was read from row `lines[i]` of `sources[files[i]]`."""

    times: Ints
    issued: Ints
    values: dict[str, Floats]
    sources: tuple[str, ...]
    files: Ints
    lines: Ints
    notes: tuple[str, ...] = ()
    repairs: tuple[Repair, ...] = ()

    def take(self, which: Ints | slice) -> "Rows":
        values = {name: column[which] for name, column in self.values.items()}
        times, issued, files, lines = (a[which] for a in (self.times, self.issued, self.files, self.lines))
        return replace(self, times=times, issued=issued, values=values, files=files, lines=lines)

    def only(self, names: Iterable[str | None]) -> "Rows":
        return replace(self, values={name: self.values[name] for name in names if name in self.values})

    def where(self, index: int) -> str:
        return f"{self.sources[self.files[index]]}, row {self.lines[index]}"


def gather(
    parts: list[Part], id_column: str | None, clocks: Clocks, remedy: str = "", failures: list[Failure] | None = None
) -> dict[str | None, Rows]:
    """`remedy` is what to tell a user whose file has two values for one time."""
    if not remedy:
        remedy = "" if clocks.customers else "If the clock went back then, give its zone with --tz. "
        remedy += _OTHER_SERIES
    spelling: dict[str, str] = {}
    failed: set[str] = set()
    pieces: dict[str | None, list[Rows]] = defaultdict(list)
    for part in parts:
        table = part.stamps.table
        known = {key(name): name for name in spelling}
        spelling |= {name: spelling[known[key(name)]] if key(name) in known else name for name in part.values}
        for series, rows in series_rows(table, id_column).items():
            if series in failed:
                continue
            lines = table.rows[rows]
            issued = np.broadcast_to(OBSERVED, len(lines)) if part.issued is None else part.issued[rows]
            values = {spelling[name]: column[rows] for name, column in part.values.items()}
            source = table.name if series is None else f"{table.name} (series {series!r})"
            with sparing(series, failures):
                placed = place(part.stamps, rows, next(iter(values.values())), clocks, issued)
                piece = Rows(placed.times, issued, values, (source,), np.broadcast_to(0, len(lines)), lines)
                if not placed.kept.all():
                    piece = piece.take(np.flatnonzero(placed.kept))
                pieces[series].append(_each_time_once(replace(piece, notes=placed.notes), clocks, remedy))
        failed = {each.series for each in failures or ()}
    whole = {series: _revised(found, clocks) for series, found in pieces.items() if series not in failed}
    _check_spelling(whole)
    if failures and not whole:
        raise refusal(failures)
    return whole


def _check_spelling(stacked: dict[str | None, Rows]) -> None:
    """Ids that differ only in case, and never share a time, are one series that was typed in two ways."""
    first: dict[str, Rows] = {}
    for series, rows in stacked.items():
        twin = first.setdefault(str(series).casefold(), rows)
        if twin is not rows and not np.isin(rows.times, twin.times).any():
            raise InputError(f"{rows.where(0)}: the id differs only in case from {twin.where(0)}. Spell them alike.")


def one_series(parts: list[Part], remedy: str) -> Rows:
    """The rows of files by date that all tell of one thing. They may revise some values, but not most."""
    rows = gather(parts, None, Clocks(None), remedy)[None]
    leaps = np.flatnonzero((np.diff(rows.times) > 2 * YEAR) & (rows.times[1:] > time.time())) + 1
    if len(leaps):
        raise InputError(
            f"{rows.where(leaps[0])}: {shown(rows.times[leaps[0]], None)[:10]} is in the future, years after the row "
            "before. Correct it, and write years with four digits."
        )
    shared = sum(len(part.stamps.wall) for part in parts) - len(rows.times)
    for repair in rows.repairs:
        if repair.kind == "revised" and repair.count > max(10, shared / 2):
            raise InputError(
                f"{' and '.join(dict.fromkeys(rows.sources))} disagree on {repair.count:,} of the days that they "
                "share, so they are not one series. Give them one at a time."
            )
    return replace(rows, notes=(*(note for part in parts for note in part.stamps.table.notes), *rows.notes))


def _sorted(rows: Rows) -> tuple[Rows, Ints]:
    """The rows in order, and where each distinct time begins among them."""
    rows = rows.take(np.lexsort((rows.times, rows.issued)))
    new = (rows.times[1:] != rows.times[:-1]) | (rows.issued[1:] != rows.issued[:-1])
    return rows, np.flatnonzero(np.r_[True, new])


def _disagreements(values: Floats, starts: Ints) -> Ints:
    return np.flatnonzero(np.fmax.reduceat(values, starts) > np.fmin.reduceat(values, starts))


def _collapsed(rows: Rows, starts: Ints) -> Rows:
    """One row for each time, with the last value that each column has for it."""
    order = np.arange(len(rows.times))
    values = {
        name: column[np.maximum(starts, np.maximum.reduceat(np.where(np.isnan(column), 0, order), starts))]
        for name, column in rows.values.items()
    }
    return replace(rows.take(starts), values=values)


def _repair(column: str, kind: str, times: Ints, action: str, clocks: Clocks) -> Repair:
    start, end = as_index(np.array([times.min(), times.max()]), clocks.customers)
    return Repair(column, kind, start, end, len(times), action)


def _each_time_once(rows: Rows, clocks: Clocks, remedy: str) -> Rows:
    forward = np.diff(rows.times)
    if (forward > 0).all() and (rows.issued == OBSERVED).all():
        return rows
    notes = ["The rows were put in order of time."] if (forward < 0).any() and rows.issued.max() == OBSERVED else []
    rows, starts = _sorted(rows)
    for name, column in rows.values.items():
        if len(clashes := _disagreements(column, starts)):
            same = np.arange(*np.r_[starts, len(column)][clashes[0] : clashes[0] + 2])
            one, other = sorted(same[[np.nanargmin(column[same]), np.nanargmax(column[same])]])
            raise InputError(
                f"{rows.sources[0]}, rows {rows.lines[one]} and {rows.lines[other]}: "
                f"{shown(rows.times[one], clocks.customers)} has two values of {name!r}, {column[one]:g} and "
                f"{column[other]:g}. {remedy}"
            )
    repairs = []
    if len(copies := np.delete(rows.times, starts)):
        notes.append(f"{rows.sources[0]}: dropped {len(copies)} row(s) that repeat another.")
        repairs.append(_repair(next(iter(rows.values)), "duplicate", copies, "the copy was dropped", clocks))
    return replace(_collapsed(rows, starts), notes=(*rows.notes, *notes), repairs=tuple(repairs))


def _revised(pieces: list[Rows], clocks: Clocks) -> Rows:
    """Where files overlap, the one that reaches later wins; of two that end together, the later listed."""
    if len(pieces) == 1:
        return pieces[0]
    columns = _distinct(name for piece in pieces for name in piece.values)

    def column(piece: Rows, name: str) -> Floats:
        return piece.values.get(name, np.full(len(piece.times), np.nan))

    pieces = sorted(pieces, key=lambda p: p.times[~np.isnan(column(p, columns[0]))].max(initial=OBSERVED))
    rows, starts = _sorted(
        Rows(
            np.concatenate([piece.times for piece in pieces]),
            np.concatenate([piece.issued for piece in pieces]),
            {name: np.concatenate([column(piece, name) for piece in pieces]) for name in columns},
            tuple(piece.sources[0] for piece in pieces),
            np.concatenate([piece.files + at for at, piece in enumerate(pieces)]),
            np.concatenate([piece.lines for piece in pieces]),
        )
    )
    action = "taken from the file that reaches later"
    revisions = [
        _repair(name, "revised", rows.times[starts[changed]], action, clocks)
        for name, values in rows.values.items()
        if len(changed := _disagreements(values, starts))
    ]
    notes = [note for piece in pieces for note in piece.notes]
    notes += [f"The files disagree on {r.count} value(s) of {r.column!r}, which were {action}." for r in revisions]
    repairs = (*(repair for piece in pieces for repair in piece.repairs), *revisions)
    return replace(_collapsed(rows, starts), notes=_distinct(notes), repairs=repairs)


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))
