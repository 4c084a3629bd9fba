"""A table of children and their parents, and the series that its names mean."""

import re
from collections import Counter
from collections.abc import Iterable
from graphlib import CycleError

from wattcast.data.hierarchy import Hierarchy
from wattcast.data.reading.cells import NoTable
from wattcast.data.reading.files import tables
from wattcast.data.reading.options import Source
from wattcast.data.reading.table import Table, key, quoted, tidied, without_unit
from wattcast.errors import InputError

_LAYOUT = "It needs two columns, child and parent, and a row for each child."


def read_hierarchy(source: Source) -> Hierarchy:
    parents: dict[str, str] = {}
    try:
        found = tables(source, {}, worded=True)
    except NoTable:
        raise InputError(f"--hierarchy is empty, or has one column. {_LAYOUT}") from None
    name = "the hierarchy" if found[0].name == "the frame" else found[0].name
    for row, child, parent in (pair for table in found for pair in _pairs(table, name)):
        if not child:
            raise InputError(f"{name}, row {row}: the parent {quoted([parent])} has no child beside it. Fill it in.")
        # A top total may be listed with no parent.
        if parent and parents.setdefault(child, parent) != parent:
            both = " and ".join(quoted([each]) for each in (parents[child], parent))
            raise InputError(f"{name}, row {row}: {quoted([child])} has two parents, {both}. Keep one.")
    hierarchy = Hierarchy(name, parents)
    try:
        if not hierarchy.children:
            raise InputError(f"{name} names no child with a parent. {_LAYOUT}")
    except CycleError as error:
        circle = " is in ".join(quoted([each]) for each in error.args[1][:12])
        raise InputError(f"{name} goes in a circle: {circle}. Remove one of those rows.") from None
    return hierarchy


def meanings(names: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """Which of `known` each name means, where it means one. Case, a unit and leading zeros may differ.

    >>> meanings(["7", "north", "8"], ["007", "North (MW)"])
    {'7': '007', 'north': 'North (MW)'}
    """
    names, known = list(names), dict.fromkeys(known)
    others = known.keys() - names
    counts = Counter(map(_loose, others))
    alike = {_loose(each): each for each in others if counts[_loose(each)] == 1}
    found = {name: name if name in known else alike.pop(_loose(name), None) for name in names}
    return {name: meant for name, meant in found.items() if meant is not None}


def _loose(name: str) -> str:
    return re.sub(r"^0+(?=\d)", "", _whole(without_unit(name)).casefold()).replace("_", " ")


def _whole(name: str) -> str:
    """A column of numbers with an empty cell is often written as 1.0, 2.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", name)


def _pairs(table: Table, name: str) -> list[tuple[int, str, str]]:
    """Each row's number, child and parent."""
    columns = [[_whole(tidied(cell)) for cell in table.text(column).to_pylist()] for column in table.columns]
    rows = [(int(row), cells) for row, *cells in zip(table.rows, *columns, strict=True) if any(cells)]
    header = list(table.columns)
    if header[0] == "column 1" and (above := _header_length([cells for _, cells in rows])):
        header, rows = rows[above - 1][1], [row for row in rows[above:] if row[1] != rows[above - 1][1]]
    child, parent = ([at for at, title in enumerate(header) if word in key(title)] for word in ("child", "parent"))
    rest = [at for at in range(len(header)) if at not in child + parent and any(cells[at] for _, cells in rows)]
    # Where titles do not say, the child comes first.
    places = child + parent if child and parent else child + rest + parent
    if rows and (len(places) != 2 or places[0] in parent):
        raise InputError(f"{name} has the columns {quoted(header)}. {_LAYOUT}")
    return [(row, cells[places[0]], cells[places[1]]) for row, cells in rows]


def _header_length(rows: list[list[str]]) -> int:
    """Up to the usual titles. Without those, a header is the first full row, if its names come up nowhere else."""
    if titled := [at for at, cells in enumerate(rows) if {"child", "parent"} & set(map(key, cells))]:
        return titled[0] + 1
    first = next((at for at, cells in enumerate(rows[:-1]) if sum(map(bool, cells)) > 1), None)
    if first is None or {cell for cells in rows[first + 1 :] for cell in cells if cell} & set(rows[first]):
        return 0
    return first + 1
