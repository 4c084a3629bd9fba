"""Finds the table in a text file or a sheet: its separator, its header, and the lines that are not data."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.csv

from wattcast.data.reading import names
from wattcast.data.reading.dates import STARTS_WITH_DATE
from wattcast.data.reading.table import Table, column_names
from wattcast.errors import InputError

_SAMPLE_ROWS = 200
_NUMBER = re.compile(r"[-+−]?[\d.,]*\d")


class NoTable(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} has no rows of data. It needs a header, then rows that each hold a time and a value."
        )


@dataclass(frozen=True)
class _Head:
    names: list[str]
    preamble: Sequence[Sequence[str]]
    length: int  # rows above the data


def from_text(text: str, name: str) -> Table:
    opening = text[: 2**20]
    if "\0" in opening[:200]:
        raise InputError(f"{name} is not plain text. If it is UTF-16, give --encoding utf-16-le.")
    lines = list(islice(io.StringIO(opening, newline=""), _SAMPLE_ROWS))
    separator = _separator(lines)
    try:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        sample = [(row, reader.line_num) for row in reader]
        head = _find_head([row for row, _ in sample], name)
        body = text[sum(map(len, lines[: sample[head.length - 1][1]])) :] if head.length else text
        # Arrow is the fast parser, but takes neither ragged rows nor a space before a quote.
        table = (
            None if separator == " " or f'{separator} "' in opening else _parse(body, separator, head, name)
        )
        if table is None:
            rows = csv.reader(io.StringIO(body, newline=""), delimiter=separator, skipinitialspace=True)
            table = _from_rows(list(rows), head, name)
    except csv.Error as error:
        raise InputError(
            f"{name} cannot be split into cells ({error}). Look for an unclosed quote."
        ) from None
    return replace(table, point_likely=separator == ",")


def from_cells(rows: Sequence[Sequence[str]], name: str) -> Table:
    head = _find_head(rows[:_SAMPLE_ROWS], name)
    return _from_rows(rows[head.length :], head, name)


def _separator(lines: list[str]) -> str:
    """The one that splits most lines alike. The header tells it from a decimal comma."""
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines]

    def agreeing(separator: str) -> int:
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        return max(counts.values(), default=0)

    best = max("\t;,|", key=agreeing)
    return best if 4 * agreeing(best) >= sum(bool(line.strip()) for line in lines) else " "


def _find_head(sample: Sequence[Sequence[str]], name: str) -> _Head:
    """The header is the row above the longest run of dated rows."""
    filled = {at: cells for at, row in enumerate(sample) if (cells := [c.strip() for c in row if c.strip()])}
    dated = {at: any(map(STARTS_WITH_DATE.match, cells)) for at, cells in filled.items()}
    if 2 * sum(dated.values()) < len(dated) - 30 or not any(dated.values()):
        dated = {
            at: all(map(_NUMBER.fullmatch, cells[:2])) and len(cells) > 1 for at, cells in filled.items()
        }
    runs = [list(run) for is_data, run in groupby(filled, dated.get) if is_data]
    if not runs:
        raise NoTable(name)
    first = max(runs, key=len)[0]

    above = [at for at in filled if at < first and not dated[at]]
    wide = [at for at in above if len(filled[at]) > max(1, len(filled[first]) // 2)] or [
        at for at in above if len(sample[at]) == len(sample[first]) and not sample[at][0].strip()
    ]
    if not wide:
        start = next(at for at in filled if dated[at] and len(filled[at]) >= len(filled[first]))
        return _Head(column_names([""] * len(sample[first]), name), sample[:start], start)
    timed = [at for at in wide if any(names.says(cell, names.TIME) for cell in filled[at])]
    worded = [at for at in wide if not any(map(_NUMBER.fullmatch, filled[at]))]
    row = ([at for at in timed if at in worded] or timed or worded or wide)[-1]
    if row - 1 in timed and _are_units(filled[row]):
        row -= 1
    header, length = list(sample[row]), row + 1
    if length in filled and not dated[length] and _are_units(filled[length]):
        pairs = zip_longest(header, sample[length], fillvalue="")
        header = [f"{title} ({unit.strip(' ()[]')})" if unit.strip() else title for title, unit in pairs]
        length += 1
    return _Head(column_names(header, name), sample[:row], length)


def _are_units(cells: list[str]) -> bool:
    return any(names.unit_of(f"({cell})") and len(cell) < 9 for cell in cells) and not any(
        map(_NUMBER.fullmatch, cells)
    )


def _parse(body: str, separator: str, head: _Head, name: str) -> Table | None:
    try:
        parsed = pyarrow.csv.read_csv(
            pa.BufferReader(body.encode()),
            pyarrow.csv.ReadOptions(column_names=head.names),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values='"' in body, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(head.names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    columns = {title: parsed[title].combine_chunks() for title in head.names}
    return Table(name, columns, np.arange(parsed.num_rows) + head.length + 1, preamble=head.preamble)


def _from_rows(rows: Sequence[Sequence[str]], head: _Head, name: str) -> Table:
    width = len(head.names)
    for number, row in enumerate(rows, head.length + 1):
        if len(row) > width and "".join(row[width:]).strip() and any(map(_NUMBER.fullmatch, row)):
            raise InputError(
                f"{name}, row {number}: {len(row)} cells stand under a header of {width}. "
                "Put quotes around any value that holds the separator, or name every column."
            )
    columns = {
        title: pa.array([row[at] or None if at < len(row) else None for row in rows], pa.string())
        for at, title in enumerate(head.names)
    }
    return Table(name, columns, np.arange(len(rows)) + head.length + 1, preamble=head.preamble)
