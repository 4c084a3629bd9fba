"""Named columns that remember where they came from, so that a refusal can name the place."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from wattcast.data.history import Bools, Ints
from wattcast.data.reading.options import Names, listed
from wattcast.errors import InputError

Column: TypeAlias = Any  # a pyarrow.Array

MAX_COLUMNS = 16_384
_LONGEST_NAME = 500  # messages and notes quote it


@dataclass(frozen=True)
class Table:
    """`rows` are the numbers that an editor or a spreadsheet shows; `preamble` stood above the header.

    `decimal` is the decimal mark if the user stated it. With `point_likely`, as in a comma-separated file,
    1.234 and 1,234 are read the English way unless other numbers show otherwise.
    """

    name: str
    columns: dict[str, Column]
    rows: Ints
    decimal: str | None = None
    point_likely: bool = True
    preamble: Sequence[Sequence[str]] = ()
    notes: tuple[str, ...] = ()

    def take(self, which: Ints | Bools) -> "Table":
        pick = pc.filter if which.dtype == bool else pc.take
        columns = {name: pick(column, pa.array(which)) for name, column in self.columns.items()}
        return replace(self, columns=columns, rows=self.rows[which])

    def only(self, names: Iterable[str]) -> "Table":
        return replace(self, columns={name: self.columns[name] for name in names})

    def noting(self, *notes: str) -> "Table":
        return replace(self, notes=(*self.notes, *notes))

    def text(self, name: str, limit: int | None = None) -> Column:
        """The first `limit` cells of a column as trimmed text with plain spaces, empty where a cell is."""
        column = self.columns[name][:limit]
        if pa.types.is_floating(column.type):  # Arrow would write a large whole number with an exponent
            column = pa.array([cell_text(cell) for cell in column.to_pylist()], pa.string())
        text = pc.utf8_trim_whitespace(column.cast(pa.string())).fill_null("")
        return pc.replace_substring_regex(text, r"\pZ", " ") if pc.string_is_ascii(text).false_count else text

    @property
    def prose(self) -> list[str]:
        """The lines above the header, with a space between their cells."""
        return [tidied(" ".join(row)) for row in self.preamble]

    def fault(self, index: int, name: str, problem: str) -> InputError:
        cell = cell_text(self.columns[name][index].as_py())
        return InputError(f"{self.name}, row {self.rows[index]}, column {name!r}: {cell[:60]!r} {problem}")


def source_name(tables: Sequence[Table]) -> str:
    sources = list(dict.fromkeys(table.name for table in tables))
    return sources[0] if len(sources) == 1 else f"{sources[0]} and {len(sources) - 1} more"


def column_names(header: Iterable[str], source: str) -> list[str]:
    """Header cells tidied, with a name for each blank one and a position after each repeated one."""
    names = [tidied(cell)[:_LONGEST_NAME] for cell in header]
    if len(names) > MAX_COLUMNS:
        raise InputError(
            f"{source} has {len(names):,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Split it, or stack its series in rows with an id column."
        )
    counts = Counter(names)
    return [
        f"unnamed {place}" if not name else f"{name} #{place}" if counts[name] > 1 else name
        for place, name in enumerate(names, 1)
    ]


def tidied(text: str) -> str:
    """The same for texts that look the same, however their accents and spaces were typed."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else "" if cell != cell else repr(cell)
    return "" if cell is None else str(cell)


def key(name: str) -> str:
    """A name without its case and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", name).casefold())


def without_unit(name: str) -> str:
    return re.split(r"[(\[]", name)[0].strip() or name


def find(wanted: str, names: Collection[str], option: str, source: str) -> str:
    """The column that an option means: by its name, by its name less the unit, or by how its name starts."""
    if wanted in names:
        return wanted
    sought = key(wanted)
    matches = (
        [name for name in names if key(name) == sought]
        or [name for name in names if key(without_unit(name)) == sought]
        or [name for name in names if name.casefold().startswith(f"{wanted.casefold()} ")]
    )
    if len(matches) == 1:
        return matches[0]
    problem = "could mean several columns" if matches else "is not a column that can be used"
    raise InputError(f"{source}: {option} {wanted!r} {problem}. Choose from {quoted(matches or names)}.")


def find_all(wanted: Names | None, names: Iterable[str], option: str, source: str) -> list[str]:
    names = dict.fromkeys(names)
    if isinstance(wanted, str) and wanted in names:  # a name may hold a comma
        return [wanted]
    return list(dict.fromkeys(find(name, names, option, source) for name in listed(wanted)))


def quoted(names: Iterable[str], most: int = 12) -> str:
    first = [repr(name[:80]) for name in islice(names, most + 1)]
    return ", ".join(first[:most]) + (" and more" if len(first) > most else "")
