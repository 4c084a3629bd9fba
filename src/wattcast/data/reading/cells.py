"""Finds the table in a text file or a sheet: its separator, its header, and the lines that are not data."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from wattcast.data.reading import names
from wattcast.data.reading.dates import STARTS_WITH_DATE
from wattcast.data.reading.limits import Allowance
from wattcast.data.reading.options import ReadOptions
from wattcast.data.reading.table import Table, column_names, key
from wattcast.errors import InputError

_SAMPLE_ROWS = 200
_NUMBER = re.compile(r"[-+−]?[\d.,]*\d")
_YEAR_OR_DAY = re.compile(r"[12]\d{3}([01]\d[0-3]\d)?(\.0)?")


class NoTable(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} has no rows of data. It needs a header, then rows that each hold a time, such as "
            "2024-01-31 13:00, and a value in another cell."
        )


@dataclass(frozen=True)
class _Head:
    names: list[str]
    preamble: Sequence[Sequence[str]]
    length: int  # rows above the data


def from_text(utf8: bytes, name: str, options: ReadOptions, allowance: Allowance, worded: bool = False) -> Table:
    opening = utf8[: 2**20].decode(errors="ignore")
    if "\0" in opening[:200]:
        raise InputError(f"{name} is not plain text. If it is UTF-16, give --encoding utf-16-le.")
    lines = list(islice(io.StringIO(opening, newline=""), _SAMPLE_ROWS))
    separator = _separator(lines)
    try:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        sample = [(row, reader.line_num) for row in reader]
        head = _find_head([row for row, _ in sample], name, worded)
        above = lines[: sample[head.length - 1][1]] if head.length else []
        body = memoryview(utf8)[len("".join(above).encode()) :]
        allowance.add_cells(_count(body, "\r" if lines[0].endswith("\r") else "\n"), len(head.names), name)
        table = None
        # Arrow is the fast parser, but takes neither ragged rows nor a space before a quote.
        if separator != " " and f'{separator} "' not in opening:
            plain = separator == "," and options.get("decimal") != ","
            first_rows = [row for row, _ in sample[head.length : -1]] if plain else []
            for types in (_evident_types(head, first_rows, options.get("id")), {}):
                table = table or _parse(body, separator, b'"' in utf8, head, types, name)
        if table is None:
            text = io.TextIOWrapper(io.BytesIO(body), "utf-8", newline="")
            table = _from_rows(csv.reader(text, delimiter=separator, skipinitialspace=True), head, name)
    except csv.Error as error:
        raise InputError(f"{name} cannot be split into cells ({error}). Look for an unclosed quote.") from None
    return replace(table, point_likely=separator == ",")


def from_cells(rows: Sequence[Sequence[str]], name: str, worded: bool = False) -> Table:
    head = _find_head(rows[:_SAMPLE_ROWS], name, worded)
    return _from_rows(rows[head.length :], head, name)


def _count(body: memoryview, character: str) -> int:
    """In pieces that stay in the processor's cache, which is several times faster than `bytes.count`."""
    codes = np.frombuffer(body, np.uint8)
    return sum(int(np.count_nonzero(codes[at : at + 2**18] == ord(character))) for at in range(0, len(codes), 2**18))


def _separator(lines: list[str]) -> str:
    """The one that splits most lines alike. The header tells it from a decimal comma."""
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines]

    def agreeing(separator: str) -> int:
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        return max(counts.values(), default=0)

    best = max("\t;,|", key=agreeing)
    return best if 4 * agreeing(best) >= sum(bool(line.strip()) for line in lines) else " "


def _find_head(sample: Sequence[Sequence[str]], name: str, keep_header: bool) -> _Head:
    filled = {at: cells for at, row in enumerate(sample) if (cells := [c.strip() for c in row if c.strip()])}
    if keep_header and any(len(cells) > 1 for cells in filled.values()):
        return _Head(column_names((f"column {at + 1}" for at in range(max(map(len, sample)))), name), (), 0)
    data = _data_like(filled)
    runs = [list(run) for is_data, run in groupby(filled, data.__contains__) if is_data]
    if not any(sum(bool(re.search(r"\d", cell)) for cell in filled[at]) > 1 for at in data):
        raise NoTable(name)
    # A title may hold a date or two, but not several rows of them.
    first = max(runs, key=lambda run: min(len(run), 4))[0]
    width = len(filled[first])

    above = [at for at in filled if at < first and at not in data]
    wide = [at for at in above if len(filled[at]) > max(1, width // 2)]
    wide = wide or [at for at in above if len(sample[at]) == len(sample[first]) and not sample[at][0].strip()]
    if not wide:
        start = min(at for at in data if len(filled[at]) >= width)
        numbered = (f"column {place}" for place in range(1, len(sample[first]) + 1))
        return _Head(column_names(numbered, name), sample[:start], start)
    if above[-3:-1] == wide[-2:] and (levels := _levels([sample[at] for at in above[-3:]])):
        return _Head(column_names(levels, name), sample[: wide[-2]], first)
    timed = [at for at in wide if any(names.says(cell, names.TIME) for cell in filled[at])]
    worded = [at for at in wide if not any(map(_NUMBER.fullmatch, filled[at]))]
    row = ([at for at in timed if at in worded] or timed or worded or wide)[-1]
    if row - 1 in wide and _are_units(filled[row]):
        row -= 1
    row = next(at for at in wide if filled[at] == filled[row])  # files that were joined repeat their header

    header, length = list(sample[row]), row + 1
    if header[0] in ("%", "#") and len(filled[row]) > width:  # a comment's mark, split off by a space
        header = " ".join(header[1:]).split(",") if header[1].endswith(",") else header[1:]
    if length in above and _are_units(filled[length]):
        pairs = zip_longest(header, sample[length], fillvalue="")
        header = [f"{title} ({unit.strip(' ()[]')})" if unit.strip() else title for title, unit in pairs]
        length += 1
    return _Head(column_names(header, name), sample[:row], length)


def _levels(rows: list[Sequence[str]]) -> list[str]:
    """The names under a header of two levels as pandas writes it: two rows, then the index's name alone."""
    if len(rows) < 3 or not any(names.is_just(cell, names.TIME) for cell in rows[2]):
        return []
    return [own.strip() or f"{upper} {lower}" for upper, lower, own in zip_longest(*rows, fillvalue="")]


def _data_like(filled: dict[int, list[str]]) -> set[int]:
    """The rows that hold a date or, where times are bare numbers, those that begin with two numbers."""
    dated = {at for at, cells in filled.items() if any(map(STARTS_WITH_DATE.match, cells))}
    numeric = {at for at, cells in filled.items() if sum(bool(_NUMBER.match(c)) for c in cells[:3]) > 1}
    yearly = {at for at, cells in filled.items() if any(map(_YEAR_OR_DAY.fullmatch, cells[:-1]))}
    if 2 * max(len(dated), len(numeric)) < len(filled) < 2 * len(yearly):  # they follow a name and a code
        return yearly
    return dated if 4 * len(dated) >= len(numeric) else numeric


def _are_units(cells: list[str]) -> bool:
    return any(re.fullmatch(rf"[(\[]?(?:{names.UNIT}|%|°[CF]?)[)\]]?", cell) for cell in cells) and not any(
        _NUMBER.fullmatch(cell) or names.is_just(cell, "time|timestamp|date|date ?time") for cell in cells
    )


def _evident_types(head: _Head, rows: list[list[str]], id_column: str | None) -> dict[str, Any]:
    """Columns that can be converted while parsing, which is faster. Whatever may be an id stays text."""
    types = {}
    for title, cells in zip(head.names, zip(*rows, strict=False), strict=False):
        if names.says(title, names.ID) or key(title) == key(id_column or ""):
            continue
        if all(re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?", cell) for cell in cells):
            types[title] = pa.timestamp("s")
        elif "." in "".join(cells) and all(re.fullmatch(r"-?\d*(\.\d+)?", cell) for cell in cells):
            types[title] = pa.float64()
    return types


def _parse(
    body: memoryview, separator: str, has_quotes: bool, head: _Head, types: dict[str, Any], name: str
) -> Table | None:
    try:
        parsed = pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(column_names=head.names),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=has_quotes, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(head.names, pa.string()) | types,
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    columns = {title: parsed[title].combine_chunks() for title in head.names}
    return Table(name, columns, np.arange(parsed.num_rows) + head.length + 1, preamble=head.preamble)


def _from_rows(rows: Iterable[Sequence[str]], head: _Head, name: str) -> Table:
    """A batch at a time, since a cell takes several times the memory in Python that it takes in Arrow."""
    width, count = len(head.names), 0
    parts = [[pa.array([], pa.string())] for _ in head.names]
    remaining = iter(rows)
    while batch := list(islice(remaining, 2**20 // width)):
        for number, row in enumerate(batch, head.length + count + 1):
            if len(row) > width and "".join(row[width:]).strip() and any(map(_NUMBER.fullmatch, row)):
                raise InputError(
                    f"{name}, row {number}: {len(row)} cells stand under a header of {width}. "
                    "Put quotes around any value that holds the separator, or name every column."
                )
        for at, part in enumerate(parts):
            part.append(pa.array([row[at] or None if at < len(row) else None for row in batch], pa.string()))
        count += len(batch)
    columns = dict(zip(head.names, map(pa.concat_arrays, parts), strict=True))
    return Table(name, columns, np.arange(count) + head.length + 1, preamble=head.preamble)
