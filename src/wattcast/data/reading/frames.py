"""Tables whose columns have types already: Parquet files, and pandas or Polars frames."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wattcast.data.reading.cells import NoTable
from wattcast.data.reading.limits import Allowance
from wattcast.data.reading.table import Column, Table, cell_text, column_names
from wattcast.errors import InputError

_CONVERT = "Convert it to real numbers, times or text, or drop it."


def from_parquet(data: bytes, name: str, allowance: Allowance) -> Table:
    from pyarrow.parquet import ParquetFile

    outline = ParquetFile(pa.BufferReader(data))
    about, unpacked = outline.metadata, f"{name}, unpacked,"
    allowance.add_cells(about.num_rows, about.num_columns, name)
    allowance.add_bytes(sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups)), unpacked)
    flat = [field.name for field in outline.schema_arrow if not pa.types.is_nested(field.type)]
    # Text is stored once however many rows hold it, so it is measured before it is spelled out.
    table = ParquetFile(pa.BufferReader(data), read_dictionary=flat).read(flat)
    for part in (part for column in table.columns if pa.types.is_dictionary(column.type) for part in column.chunks):
        allowance.add_bytes(pc.sum(pc.binary_length(part.dictionary).take(part.indices)).as_py() or 0, unpacked)
    return _from_arrow(table.column_names, table.columns, name)


def from_frame(frame: Any) -> Table:
    if isinstance(frame, pd.DataFrame):
        index = frame.index
        levels = [index.get_level_values(level) for level in range(index.nlevels)]
        labelled = [
            (level.name or "time", level)
            for level in levels
            if (level.name or level.dtype.kind not in "iu") and level.name not in frame.columns
        ]
        pairs = [*labelled, *frame.items()]
        header = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name, _ in pairs]
        return _from_arrow(header, [_arrow(*pair) for pair in pairs], "the frame")
    if not hasattr(frame, "__arrow_c_stream__"):
        raise InputError(
            f"A {type(frame).__name__} cannot be read. Give a path, a list of paths, or a pandas or Polars DataFrame."
        )
    try:
        table = pa.table(frame)
    except pa.ArrowException as error:
        raise InputError(f"The frame has a column that cannot be read ({error}). {_CONVERT}") from None
    return _from_arrow(table.column_names, table.columns, "the frame")


def _arrow(name: object, cells: Any) -> Column:
    if isinstance(cells.dtype, pd.PeriodDtype):
        cells = pd.PeriodIndex(cells).to_timestamp()
    if cells.dtype == object:  # may mix numbers with text, or times of several offsets
        return pa.array([cell_text(cell) for cell in cells], pa.string(), mask=np.asarray(pd.isna(cells)))
    try:
        return pa.array(cells, from_pandas=True)
    except (pa.ArrowException, TypeError, OverflowError):
        raise InputError(f"The frame's column {name!r} holds {cells.dtype}, which cannot be read. {_CONVERT}") from None


def _from_arrow(header: list[str], arrays: list[Column], name: str) -> Table:
    columns = {}
    for title, array in zip(column_names(header, name), arrays, strict=True):
        if isinstance(array, pa.ChunkedArray):
            array = array.combine_chunks()
        coded = pa.types.is_dictionary(array.type)
        kind = array.type.value_type if coded else array.type
        if pa.types.is_large_string(kind) or pa.types.is_string_view(kind) or pa.types.is_null(kind):
            kind = pa.string()
        if not _holds_cells(kind):
            continue
        try:
            columns[title] = array.dictionary.cast(kind).take(array.indices) if coded else array.cast(kind)
            _check_cells(columns[title])
        except (pa.ArrowException, ValueError, OverflowError, LookupError) as error:
            raise InputError(f"{name}, column {title!r} cannot be read ({str(error)[:200]}). {_CONVERT}") from None
    if not columns or not len(arrays[0]):
        raise NoTable(name)
    return Table(name, columns, np.arange(1, len(arrays[0]) + 1))


def _check_cells(column: Column) -> None:
    """Damage shows as text that is not UTF-8, or as a time that no calendar or zone has."""
    column.validate(full=True)
    if pa.types.is_temporal(column.type):
        ticks = column.view(f"int{column.type.bit_width}")
        pa.array(pc.min_max(ticks).as_py().values(), ticks.type).view(column.type).to_pylist()


def _holds_cells(kind: Any) -> bool:
    """Lists, bytes and the like are neither a time, a value nor an id."""
    tests = (pa.types.is_string, pa.types.is_primitive, pa.types.is_decimal)
    return any(test(kind) for test in tests) and not pa.types.is_interval(kind)
