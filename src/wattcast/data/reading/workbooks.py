"""The first sheet of a workbook that holds a table."""

import pickle
import re
import subprocess
import sys
from collections.abc import Generator
from contextlib import closing, suppress
from functools import lru_cache
from typing import Any

from wattcast.data.reading import sheets
from wattcast.data.reading.cells import NoTable, from_cells
from wattcast.data.reading.limits import SHEET_CELL_COST, Allowance
from wattcast.data.reading.table import Table, cell_text, quoted
from wattcast.errors import InputError

_SHEET_TAG = re.compile(rb"""<(?:\w+:)?(row|c)(?=[\s/>])(?:[^<>]*?\sr\s*=\s*["']([A-Za-z]{0,9})(\d{1,12}))?[^<>]*>""")


def from_workbook(data: bytes, name: str, sheet: str | None, allowance: Allowance, worded: bool) -> Table:
    with closing(_answers(data, name, sheet)) as answers:
        titles = next(answers)
        if sheet is not None and sheet not in titles:
            raise InputError(f"{name} has no sheet {sheet!r}. Give --sheet one of {quoted(titles)}.")
        for title in titles if sheet is None else [sheet]:
            height, width = next(answers)
            allowance.add_cells(height, width, name, SHEET_CELL_COST)
            with suppress(NoTable):
                table = from_cells([[cell_text(cell) for cell in row] for row in next(answers)], name, worded)
                others = quoted(other for other in titles if other != title)
                return table.noting(f"Read sheet {title!r}; --sheet picks from {others}.") if others else table
    raise NoTable(name)


def _answers(data: bytes, name: str, sheet: str | None) -> Generator[Any, None, None]:
    """The titles, then each sheet's size and its rows."""
    command, pipe = [sys.executable, "-P", sheets.__file__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        assert process.stdin and process.stdout
        try:
            pickle.dump((data, sheet), process.stdin)
            process.stdin.close()
            while True:
                yield pickle.load(process.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise InputError(
                f"{name} is a damaged or locked workbook, or takes over {sheets.MOST_BYTES // 2**30} GiB to open. "
                "Delete any stray cells beyond the table, and save it again as xlsx or CSV."
            ) from None
        finally:
            process.kill()


def sheet_extent(xml: bytes) -> tuple[int, int]:
    """The last row and column with content. The workbook library allocates all that lies before them.

    A sheet's own `dimension` is not used: it may be absent, and it counts cells that are only formatted.
    """
    row = column = rows = columns = 0
    for tag in _SHEET_TAG.finditer(xml):
        kind, letters, number = tag.groups()
        if kind == b"row":
            row, column = int(number) if number else row + 1, 0
            continue
        column = _column_number(letters) if letters else column + 1
        if not tag[0].endswith(b"/>"):
            rows, columns = max(rows, int(number or row)), max(columns, column)
    return rows, columns


@lru_cache(maxsize=1024)
def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))
