"""How much one file may hold, counted before the memory is spent."""

from dataclasses import dataclass

from wattcast.errors import InputError

MAX_BYTES = 2**30
MAX_CELLS = 100_000_000
SHEET_CELL_COST = 4  # a sheet's cells pass through Python objects


@dataclass
class Allowance:
    """One for each file given, shared by everything packed inside it."""

    size: int = 0
    cells: int = 0

    def add_bytes(self, size: int, name: str) -> None:
        self.size += size
        if self.size > MAX_BYTES:
            raise InputError(f"{name} holds more than the limit of {MAX_BYTES / 2**30:g} GiB. Split it.")

    def add_gaps(self, cells: int, name: str) -> None:
        """Rows that a file lacks take memory too."""
        self.cells += cells
        if cells and self.cells > MAX_CELLS:
            raise InputError(f"{name} lacks over {MAX_CELLS:,} values between its rows. Check its dates, or split it.")

    def add_cells(self, rows: int, columns: int, name: str, cost: int = 1) -> None:
        self.cells += rows * columns * cost
        if self.cells > MAX_CELLS:
            raise InputError(
                f"{name} reaches to row {rows:,} and column {columns:,}, and the limit for the whole file is "
                f"{MAX_CELLS // cost:,} cells. Delete any stray cells beyond the table, or split it."
            )
