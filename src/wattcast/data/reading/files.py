"""From paths, standard input and frames to tables. The kind of a file is told by its first bytes."""

import bz2
import gzip
import io
import lzma
import math
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from charset_normalizer import from_bytes

from wattcast.data.reading.cells import NoTable, from_cells, from_text
from wattcast.data.reading.formats import from_ghcn, from_json
from wattcast.data.reading.limits import SHEET_CELL_COST, Allowance, sheet_extent
from wattcast.data.reading.options import ReadOptions, Source
from wattcast.data.reading.table import Column, Table, cell_text, column_names, quoted
from wattcast.data.sources import each_of
from wattcast.errors import InputError

_PACKED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_XLSX_PART = "xl/workbook.xml"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".dly", ".xlsx", ".xls", ".parquet")
_DOCUMENTATION = re.compile(r"\.|readme|metadat|.*_note\.txt|(sources|stations|elements)\.txt")
_CONVERT = "Convert it to real numbers, times or text, or drop it."
_DAMAGE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, pa.ArrowException)


def tables(source: Source, options: ReadOptions, unnamed: str = "load", *, worded: bool = False) -> list[Table]:
    """`unnamed` is what to call a pandas Series that has no name.

    A `worded` file need hold no numbers. Its header cannot be told by its look, and is left among the rows.
    """
    parts = each_of(source)
    parts = [p.to_frame(unnamed if p.name is None else p.name) if isinstance(p, pd.Series) else p for p in parts]
    if not parts:
        raise InputError("No file was given. Give a path, '-' for standard input, or a DataFrame.")
    found = [table for part in parts for table in _tables(part, options, worded)]
    return [replace(table, decimal=options.get("decimal")) for table in found]


def _tables(source: Source, options: ReadOptions, worded: bool) -> list[Table]:
    if not isinstance(source, str | PathLike):
        return [_from_frame(source)]
    name = "standard input" if source == "-" else str(source)
    try:
        if source == "-":
            data = _read_limited(sys.stdin.buffer, name)
        else:
            path = Path(source).expanduser()
            Allowance().add_bytes(path.stat().st_size, name)
            with path.open("rb") as stream:  # a pipe has no size until it is read
                data = stream.read() if path.is_file() else _read_limited(stream, name)
    except OSError as error:
        raise InputError(f"{name} cannot be opened: {error.strerror}. Check the path.") from None
    allowance = Allowance()
    try:
        return [_from_bytes(*member, options, allowance, worded) for member in _unpacked(data, name, allowance)]
    except _DAMAGE as error:
        raise InputError(f"{name} is damaged or locked ({error}). Download or save it again.") from None


def _read_limited(stream: IO[bytes], name: str) -> bytes:
    parts, allowance = [], Allowance()
    while part := stream.read(2**22):
        allowance.add_bytes(len(part), name)
        parts.append(part)
    return b"".join(parts)


def _unpacked(data: bytes, name: str, allowance: Allowance) -> Iterator[tuple[bytes, str]]:
    opener = next((opener for magic, opener in _PACKED.items() if data.startswith(magic)), None)
    if opener:
        yield _read_limited(opener(io.BytesIO(data)), f"{name}, unpacked,"), name
    elif not data.startswith(_ZIP) or _XLSX_PART in zipfile.ZipFile(io.BytesIO(data)).namelist():
        yield data, name
    else:
        members = list(_members(data, name, allowance, _is_data))
        if not members:
            raise InputError(f"{name} holds no CSV, text, xlsx, xls or Parquet file. Unpack it, or save it as one.")
        yield from members


def _is_data(member: str) -> bool:
    name = Path(member).name.lower()
    return name.endswith(_DATA_SUFFIXES) and not _DOCUMENTATION.match(name)


def _members(
    data: bytes, name: str, allowance: Allowance, wanted: Callable[[str], bool]
) -> Iterator[tuple[bytes, str]]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    allowance.add_bytes(sum(member.file_size for member in archive.infolist()), f"{name}, unpacked,")
    for member in filter(wanted, sorted(archive.namelist())):
        with archive.open(member) as stream:  # in parts, since the size that a zip states may be wrong
            yield _read_limited(stream, name), f"{name}/{member}"


def _from_bytes(data: bytes, name: str, options: ReadOptions, allowance: Allowance, worded: bool) -> Table:
    if data.startswith((_ZIP, _XLS)):
        return _from_workbook(data, name, options.get("sheet"), allowance, worded)
    if options.get("sheet") is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheets. Leave out --sheet.")
    if data.startswith(b"PAR1"):
        return _from_parquet(data, name, allowance)
    text = _as_utf8(data, name, options.get("encoding"))
    return (
        from_json(text, name, allowance) or from_ghcn(text, name) or from_text(text, name, options, allowance, worded)
    )


def _as_utf8(data: bytes, name: str, encoding: str | None) -> bytes:
    if encoding is None and data.isascii():  # already UTF-8, and decoding it would double the time to read
        return data
    # Tables look like garbled prose, so the look of the text is given no weight: the first encoding that fits wins.
    encodings = [encoding] if encoding else _ENCODINGS
    text = from_bytes(data, steps=1, chunk_size=1, threshold=np.inf, cp_isolation=encodings).best()
    if text is None:
        raise InputError(
            f"{name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}, a workbook or Parquet. "
            "Name its encoding with --encoding, or save it as UTF-8."
        )
    return str(text).encode()


def _from_workbook(data: bytes, name: str, sheet: str | None, allowance: Allowance, worded: bool) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    if data.startswith(_ZIP):
        if _XLSX_PART not in zipfile.ZipFile(io.BytesIO(data)).namelist():
            raise InputError(f"{name} is an archive inside another, or a workbook that is not xlsx. Unpack it first.")
        extents = [sheet_extent(xml) for xml, _ in _members(data, name, allowance, lambda part: part.endswith(".xml"))]
        allowance.add_cells(*max(extents, key=math.prod), name, SHEET_CELL_COST)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = book.sheet_names
        if sheet is not None and sheet not in titles:
            raise InputError(f"{name} has no sheet {sheet!r}. Give --sheet one of {quoted(titles)}.")
        for title in titles if sheet is None else [sheet]:
            found = book.get_sheet_by_name(title, load_merged_cells=False)
            if data.startswith(_XLS):  # small enough by its format to be counted once it is open
                allowance.add_cells(found.total_height + 1, found.total_width + 1, name, SHEET_CELL_COST)
            rows = found.to_python(skip_empty_area=False)
            try:
                table = from_cells([[cell_text(cell) for cell in row] for row in rows], name, worded)
            except NoTable:
                continue
            others = quoted(other for other in titles if other != title)
            return table.noting(f"Read sheet {title!r}; --sheet picks from {others}.") if others else table
    except CalamineError as error:
        raise InputError(f"{name} cannot be read as a workbook ({error}). Save it again as xlsx.") from None
    raise NoTable(name)


def _from_parquet(data: bytes, name: str, allowance: Allowance) -> Table:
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


def _from_frame(frame: Any) -> Table:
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
        kind = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
        if pa.types.is_large_string(kind) or pa.types.is_string_view(kind) or pa.types.is_null(kind):
            kind = pa.string()
        if _holds_cells(kind):
            coded = pa.types.is_dictionary(array.type)
            columns[title] = array.dictionary.cast(kind).take(array.indices) if coded else array.cast(kind)
    if not columns or not len(arrays[0]):
        raise NoTable(name)
    return Table(name, columns, np.arange(1, len(arrays[0]) + 1))


def _holds_cells(kind: Any) -> bool:
    """Lists, bytes and the like are neither a time, a value nor an id."""
    tests = (pa.types.is_string, pa.types.is_primitive, pa.types.is_decimal)
    return any(test(kind) for test in tests) and not pa.types.is_interval(kind)
