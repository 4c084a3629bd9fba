"""Units of power, energy and price that stand in the cells, or in a column of their own, moved into the header."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wattcast.data.reading import names
from wattcast.data.reading.numbers import holds_numbers
from wattcast.data.reading.stamps import Stamps
from wattcast.data.reading.table import Column, Table

_AFTER_A_NUMBER = rf"(?i)^(?P<number>[^\pL]*\d) *(?P<unit>(?:{names.MONEY_PER})?(?:{names.UNIT}))$"


def with_units(stamps: Stamps) -> Stamps:
    table = stamps.table
    free = [name for name in table.columns if name not in stamps.columns and not names.says(name, names.ID)]
    found = {name: split for name in free if (split := _split_cells(table, name))} or _from_unit_column(table, free)
    columns = {}
    for name, column in table.columns.items():
        cells, unit = found.get(name, (column, None))
        if unit and names.unit_of(name) not in (None, unit):
            raise table.fault(0, name, f"is in {unit}, and the header says {names.unit_of(name)}. Correct one of them.")
        columns[f"{name} ({unit})" if unit and not names.unit_of(name) else name] = cells
    return replace(stamps, table=replace(table, columns=columns))


def _split_cells(table: Table, name: str) -> tuple[Column, str | None] | None:
    """The numbers and the unit of a column such as "512 kW"."""
    if not pa.types.is_string(table.columns[name].type):
        return None
    first = table.text(name, 200)
    if (
        2 * pc.match_substring_regex(first, _AFTER_A_NUMBER).true_count
        <= pc.match_substring_regex(first, r"\d").true_count
    ):
        return None
    text = table.text(name)
    parts = pc.extract_regex(text, _AFTER_A_NUMBER)
    number, unit = (pc.struct_field(parts, field) for field in ("number", "unit"))
    return pc.coalesce(number, text), _one_unit(table, name, unit.fill_null(""))


def _from_unit_column(table: Table, free: list[str]) -> dict[str, tuple[Column, str | None]]:
    """It is for the measurement before it, or else the only one. Stacked series may each have their own."""
    label = next((name for name in free if names.is_just(name, names.UNIT_COLUMN)), None)
    if label is None:
        return {}
    units = {names.unit_of(cell) for cell in table.text(label).unique().to_pylist() if cell}
    values = [name for name in free if names.kind_of(name) == "other" and not names.is_bookkeeping(name)]
    values = [name for name in values if holds_numbers(table, name)]
    before = free[: free.index(label)][-1:]
    values = [name for name in values if name in before] or values
    return {values[0]: (table.columns[values[0]], units.pop())} if len(values) == len(units) == 1 else {}


def _one_unit(table: Table, name: str, written: Column) -> str | None:
    units = {cell: names.unit_of(cell) for cell in written.unique().to_pylist() if cell}
    first, *_ = units.values()
    if others := [cell for cell, unit in units.items() if unit != first]:
        row = int(np.asarray(pc.equal(written, others[0])).argmax())
        raise table.fault(row, name, f"is not in {first}, as the rows before are. Convert them to one unit.")
    return first
