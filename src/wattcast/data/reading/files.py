"""From paths, standard input and frames to tables. The kind of a file is told by its first bytes."""

import bz2
import gzip
import io
import lzma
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

from wattcast.data.reading.cells import NoTable, from_cells, from_text
from wattcast.data.reading.options import ReadOptions, Source
from wattcast.data.reading.table import Column, Table, cell_text, column_names, quoted
from wattcast.errors import InputError

MAX_BYTES = 2**30
MAX_CELLS = 10**9

_PACKED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xls", ".parquet")
_DAMAGE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, pa.ArrowException)


def tables(source: Source, options: ReadOptions) -> list[Table]:
    parts = source if isinstance(source, list | tuple) else [source]
    if not parts:
        raise InputError("No file was given. Give a path, '-' for standard input, or a DataFrame.")
    found = [table for part in parts for table in _tables(part, options)]
    return [replace(table, decimal=options.get("decimal")) for table in found]


def _tables(source: Source, options: ReadOptions) -> list[Table]:
    if not isinstance(source, str | PathLike):
        return [_from_frame(source)]
    name = "standard input" if source == "-" else str(source)
    try:
        if source == "-":
            data = _read_limited(sys.stdin.buffer, name)
        else:
            path = Path(source).expanduser()
            _check_size(path.stat().st_size, name)
            with path.open("rb") as stream:  # a pipe has no size until it is read
                data = stream.read() if path.is_file() else _read_limited(stream, name)
    except OSError as error:
        raise InputError(f"{name} cannot be opened: {error.strerror}. Check the path.") from None
    try:
        return [_from_bytes(*member, options) for member in _unpacked(data, name)]
    except _DAMAGE as error:
        raise InputError(f"{name} is damaged or locked ({error}). Download or save it again.") from None


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} holds more than the limit of {MAX_BYTES / 2**30:g} GiB. Split it.")


def _read_limited(stream: IO[bytes], name: str) -> bytes:
    parts, size = [], 0
    while part := stream.read(2**22):
        _check_size(size := size + len(part), name)
        parts.append(part)
    return b"".join(parts)


def _unpacked(data: bytes, name: str) -> Iterator[tuple[bytes, str]]:
    opener = next((opener for magic, opener in _PACKED.items() if data.startswith(magic)), None)
    if opener:
        yield _read_limited(opener(io.BytesIO(data)), f"{name}, unpacked,"), name
    elif not data.startswith(b"PK\x03\x04") or _WORKBOOK_PARTS & set((archive := _zip(data, name)).namelist()):
        yield data, name
    else:
        inside = [m for m in sorted(archive.namelist()) if not Path(m).name.lower().startswith((".", "readme"))]
        members = [member for member in inside if member.lower().endswith(_DATA_SUFFIXES)]
        if not members:
            raise InputError(f"{name} holds no CSV, text, workbook or Parquet file. Unpack it and look.")
        for member in members:
            yield archive.read(member), f"{name}/{member}"


def _zip(data: bytes, name: str) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    _check_size(sum(member.file_size for member in archive.infolist()), f"{name}, unpacked,")
    return archive


def _from_bytes(data: bytes, name: str, options: ReadOptions) -> Table:
    if data.startswith(b"PK\x03\x04"):
        _zip(data, name)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _from_workbook(data, name, options.get("sheet"))
    if options.get("sheet") is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheets. Leave out --sheet.")
    if data.startswith(b"PAR1"):
        return _from_parquet(data, name)
    return from_text(_as_utf8(data, name, options.get("encoding")), name, options)


def _as_utf8(data: bytes, name: str, encoding: str | None) -> bytes:
    if encoding is None and data.isascii():
        return data
    from charset_normalizer import from_bytes

    encodings = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    matches = from_bytes(data, cp_isolation=encodings, threshold=np.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)  # it fits nearly anything
    if match is None:
        raise InputError(
            f"{name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}, a workbook or Parquet. "
            "Name its encoding with --encoding, or save it as UTF-8."
        )
    return data if match.encoding == "utf_8" and not match.bom else str(match).encode()


def _from_workbook(data: bytes, name: str, sheet: str | None) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = book.sheet_names
        if sheet is not None and sheet not in titles:
            raise InputError(f"{name} has no sheet {sheet!r}. Give --sheet one of {quoted(titles)}.")
        for title in titles if sheet is None else [sheet]:
            rows = book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            try:
                table = from_cells([[cell_text(cell) for cell in row] for row in rows], name)
            except NoTable:
                continue
            others = quoted(other for other in titles if other != title)
            return table.noting(f"Read sheet {title!r}; --sheet picks from {others}.") if others else table
    except CalamineError as error:
        raise InputError(f"{name} cannot be read as a workbook ({error}). Save it again as xlsx.") from None
    raise NoTable(name)


def _from_parquet(data: bytes, name: str) -> Table:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(data))
    if file.metadata.num_rows * file.metadata.num_columns > MAX_CELLS:
        raise InputError(f"{name} has more than the limit of {MAX_CELLS:,} cells. Split it.")
    table = file.read()
    return _from_arrow(table.column_names, table.columns, name)


def _from_frame(frame: Any) -> Table:
    if isinstance(frame, pd.Series):
        frame = frame.to_frame("load" if frame.name is None else frame.name)
    if isinstance(frame, pd.DataFrame):
        index = frame.index
        levels = [index.get_level_values(level) for level in range(index.nlevels)]
        labelled = [
            (level.name or "time", level)
            for level in levels
            if (level.name or level.dtype.kind not in "iu") and level.name not in frame.columns
        ]
        pairs = [*labelled, *frame.items()]
        return _from_arrow([str(name) for name, _ in pairs], [_arrow(cells) for _, cells in pairs], "the frame")
    if not hasattr(frame, "__arrow_c_stream__"):
        raise InputError(
            f"A {type(frame).__name__} cannot be read. Give a path, a list of paths, or a pandas or Polars DataFrame."
        )
    table = pa.table(frame)
    return _from_arrow(table.column_names, table.columns, "the frame")


def _arrow(cells: Any) -> Column:
    if isinstance(cells.dtype, pd.PeriodDtype):
        cells = pd.PeriodIndex(cells).to_timestamp()
    if cells.dtype == object:  # may mix numbers with text, or times of several offsets
        return pa.array([cell_text(cell) for cell in cells], pa.string(), mask=np.asarray(pd.isna(cells)))
    return pa.array(cells, from_pandas=True)


def _from_arrow(header: list[str], arrays: list[Column], name: str) -> Table:
    columns = {}
    for title, array in zip(column_names(header, name), arrays, strict=True):
        if isinstance(array, pa.ChunkedArray):
            array = array.combine_chunks()
        kind = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
        if pa.types.is_large_string(kind) or pa.types.is_string_view(kind) or pa.types.is_null(kind):
            kind = pa.string()
        if pa.types.is_dictionary(array.type):
            array = array.dictionary.cast(kind).take(array.indices)
        if not (pa.types.is_nested(kind) or pa.types.is_binary(kind) or isinstance(kind, pa.ExtensionType)):
            columns[title] = array.cast(kind)
    if not columns or not len(arrays[0]):
        raise NoTable(name)
    return Table(name, columns, np.arange(1, len(arrays[0]) + 1))
