"""Which column names the series, which is the target, and which are inputs."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from wattcast.data.history import Floats, Ints
from wattcast.data.reading import names
from wattcast.data.reading.numbers import flags, holds_answers, holds_numbers, numbers
from wattcast.data.reading.options import Names, ReadOptions, listed
from wattcast.data.reading.stamps import Stamps
from wattcast.data.reading.table import Table, find, find_all, key, quoted, tidied, without_unit
from wattcast.data.reading.time_columns import holds_dates
from wattcast.errors import InputError

_CERTAIN_ID = r"unique id|item id|series( id)?"
_CODES = r"(type|status|quality|flag|version)$"  # as in LOAD_TYPE
_TARGET_NAMES = (
    lambda name: names.is_just(without_unit(name), r"y|target"),
    lambda name: names.is_just(without_unit(name), r"(load|demand|consumption)( [kmg]wh?)?"),
    lambda name: names.says(name, names.LOAD) and not names.says(name, names.PRICE),
    lambda name: names.says(name, names.OUTPUT) and not names.says(name, names.PRICE),
    lambda name: names.is_just(without_unit(name), r"value|actual|price"),
    lambda name: names.says(name, r"value|valeur|valor|wert"),
)


def id_column(stamped: list[Stamps], wanted: str | None, ignored: Collection[str]) -> str | None:
    """The column that tells stacked series apart: one without which many times would be there twice."""
    first = stamped[0]
    free = [name for name in first.table.columns if name not in (*first.columns, *ignored)]
    if wanted is not None:
        return find(str(wanted), free, "--id", first.table.name)
    free = [name for name in free if all(name in stamps.table.columns for stamps in stamped)]
    if certain := [name for name in free if names.is_just(name, _CERTAIN_ID)]:
        return certain[0]
    wall = np.concatenate([stamps.wall for stamps in stamped])
    if (np.diff(wall) > 0).all():
        return None
    files = np.concatenate([np.full(len(stamps.wall), at) for at, stamps in enumerate(stamped)])
    free = [name for name in free if not holds_dates(first.table, name)]
    titled = [name for name in free if names.says(name, names.ID)]
    worded = [name for name in free if names.kind_of(name) == "other" and not holds_numbers(first.table, name)]
    best, fewest = None, len(wall)
    for name in dict.fromkeys(titled + worded):
        cells = pa.concat_arrays([stamps.table.text(name) for stamps in stamped]).dictionary_encode()
        if not 1 < len(cells.dictionary) <= len(wall) / 2:
            continue
        # Files that revise each other share times too, so only a column named as an id tells files apart.
        keys = pd.factorize(wall)[0] * len(stamped) + (0 if name in titled else files)
        without, with_it = _repeats(keys), _repeats(keys * len(cells.dictionary) + cells.indices.to_numpy())
        if without > max(len(wall) / 20, 12) and with_it < min(fewest, without / 2):
            best, fewest = name, with_it
    return best


def _repeats(keys: Ints) -> int:
    """By sorting, since a hash table of a fleet's rows takes gigabytes."""
    ordered = np.sort(keys)
    return int((ordered[1:] == ordered[:-1]).sum())


def series_rows(table: Table, name: str | None) -> dict[str | None, Ints | slice]:
    """The rows of each series. Ids are text, so 007 stays 007, and a number 1 is "1"."""
    if name is None:
        return {None: slice(None)}
    coded = table.text(find(name, table.columns, "--id", table.name)).dictionary_encode()
    spelled = np.array([tidied(label) for label in coded.dictionary.to_pylist()], object)
    merged, labels = pd.factorize(spelled)
    codes = merged[coded.indices.to_numpy()]
    if "" in labels:
        raise table.fault(int((labels[codes] == "").argmax()), name, "names no series. Fill in the id.")
    parts = np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])
    return dict(zip(labels, parts, strict=True))


def measured(table: Table, taken: Collection[str], asked: Collection[str] = ()) -> dict[str, Floats]:
    """The values of every column that is not `taken` and holds a measurement, or that was `asked` for."""
    values, taken, asked = {}, set(taken), set(asked)
    for name in table.columns:
        if name in taken or (names.is_bookkeeping(name) and name not in asked):
            continue
        if name not in asked and table.columns[name].null_count == len(table.rows):
            continue
        if names.kind_of(name) == "holiday" or holds_answers(table, name):
            values[name] = flags(table, name)
        elif name in asked or holds_numbers(table, name):
            values[name] = numbers(table, name)
    return values


def with_empty_targets(stamps: Stamps, options: ReadOptions) -> Stamps:
    """For a table of nothing but inputs. Any other numbers may be the readings under a new name."""
    table, taken = stamps.table, set(map(key, [*stamps.columns, *listed(options.get("id"))]))
    plain = [name for name in table.columns if key(name) not in taken and names.kind_of(name) == "other"]
    plain = [name for name in plain if not names.is_bookkeeping(name) and not names.says(name, names.KNOWN_CALENDAR)]
    if any(holds_numbers(table, name) for name in plain):
        return stamps
    present = set(map(key, table.columns))
    absent = [name for name in listed(options.get("target")) if key(name) not in present]
    empty = dict.fromkeys(absent, pa.nulls(len(table.rows), pa.float64()))
    return replace(stamps, table=replace(table, columns=table.columns | empty))


def _spelled_out(wanted: Names | None, columns: list[str]) -> Names | None:
    """`meter_*` stands for every column that starts so. `*` alone leaves out the weather and the calendar."""
    if not any(name.endswith("*") and name not in columns for name in listed(wanted)):
        return wanted
    plain = [name for name in columns if names.kind_of(name) == "other" and not names.is_bookkeeping(name)]
    found = []
    for name in listed(wanted):
        start = name.removesuffix("*").casefold()
        matches = [
            each for each in (columns if start else plain) if name.endswith("*") and each.casefold().startswith(start)
        ]
        found += matches or [name]
    return found


def choose_targets(table: Table, wanted: Names | None, taken: Collection[str], inputs: Collection[str]) -> list[str]:
    """The columns named by --target, or else the one column that can be meant."""
    free = [name for name in table.columns if name not in taken]
    if targets := find_all(_spelled_out(wanted, free), free, "--target", table.name):
        return targets
    numeric = [name for name in free if not names.is_bookkeeping(name) and holds_numbers(table, name)]
    possible = [name for name in numeric if names.kind_of(name) == "other" and not names.says(name, _CODES)]
    possible = [name for name in possible if name not in inputs] or possible
    # An empty or garbled load column is not passed over for some other column of numbers.
    possible += [name for name in free if names.is_just(without_unit(name), "load|demand|y") and name not in numeric]
    return [only_column(table, possible, _TARGET_NAMES, "the one to forecast")]


def only_column(table: Table, possible: list[str], tests: Sequence[Callable[[str], bool]], what: str) -> str:
    """The first of `tests` that fits any column decides. Where none does, there must be just one."""
    matches = next(filter(None, (list(filter(fits, possible)) for fits in tests)), possible)
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{table.name}: several columns could be {what}: {quoted(matches)}. Name it with --target.")
    raise InputError(
        f"{table.name}: no column looks like {what}. Name it with --target; there are {quoted(table.columns)}."
    )
