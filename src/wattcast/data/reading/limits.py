"""How much one file may hold, counted before the memory is spent."""

import re
from dataclasses import dataclass
from functools import lru_cache

from wattcast.errors import InputError

MAX_BYTES = 2**30
MAX_CELLS = 100_000_000
SHEET_CELL_COST = 4  # a sheet's cells pass through Python objects

_SHEET_TAG = re.compile(rb"""<(?:\w+:)?(row|c)(?=[\s/>])(?:[^<>]*?\sr\s*=\s*["']([A-Za-z]{0,9})(\d{1,12}))?[^<>]*>""")


@dataclass
class Allowance:
    """One for each file given, shared by everything packed inside it."""

    size: int = 0
    cells: int = 0

    def add_bytes(self, size: int, name: str) -> None:
        self.size += size
        if self.size > MAX_BYTES:
            raise InputError(f"{name} holds more than the limit of {MAX_BYTES / 2**30:g} GiB. Split it.")

    def add_cells(self, rows: int, columns: int, name: str, cost: int = 1) -> None:
        self.cells += rows * columns * cost
        if self.cells > MAX_CELLS:
            raise InputError(
                f"{name} reaches to row {rows:,} and column {columns:,}, and the limit for the whole file is "
                f"{MAX_CELLS // cost:,} cells. Delete any stray cells beyond the table, or split it."
            )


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
