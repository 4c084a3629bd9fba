"""From paths, standard input and frames to tables. The kind of a file is told by its first bytes."""

import bz2
import gzip
import io
import lzma
import math
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import pandas as pd
import pyarrow as pa
from charset_normalizer import from_bytes

from wattcast.data.reading.cells import from_text
from wattcast.data.reading.formats import from_ghcn, from_json
from wattcast.data.reading.frames import from_frame, from_parquet
from wattcast.data.reading.limits import SHEET_CELL_COST, Allowance
from wattcast.data.reading.options import ReadOptions, Source
from wattcast.data.reading.table import Table
from wattcast.data.reading.workbooks import from_workbook, sheet_extent
from wattcast.data.sources import each_of
from wattcast.errors import InputError

_PACKED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".dly", ".xlsx", ".xls", ".parquet")
_DOCUMENTATION = re.compile(r"\.|readme|metadat|.*_note\.txt|(sources|stations|elements)\.txt")
_DAMAGE = (OSError, EOFError, RuntimeError, UnicodeError, BadZipFile, zlib.error, lzma.LZMAError, pa.ArrowException)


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
        return [from_frame(source)]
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
        raise InputError(f"{name} is damaged or locked ({str(error)[:200]}). Download or save it again.") from None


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
    elif not data.startswith(_ZIP) or _is_xlsx(data):
        yield data, name
    else:
        members = list(_members(data, name, allowance, _is_data))
        if not members:
            raise InputError(f"{name} holds no CSV, text, xlsx, xls or Parquet file. Unpack it, or save it as one.")
        yield from members


def _is_xlsx(data: bytes) -> bool:
    return "xl/workbook.xml" in ZipFile(io.BytesIO(data)).namelist()


def _is_data(member: str) -> bool:
    name = Path(member).name.lower()
    return name.endswith(_DATA_SUFFIXES) and not _DOCUMENTATION.match(name)


def _members(
    data: bytes, name: str, allowance: Allowance, wanted: Callable[[str], bool]
) -> Iterator[tuple[bytes, str]]:
    archive = ZipFile(io.BytesIO(data))
    allowance.add_bytes(sum(member.file_size for member in archive.infolist()), f"{name}, unpacked,")
    for member in filter(wanted, sorted(archive.namelist())):
        with archive.open(member) as stream:  # in parts, since the size that a zip states may be wrong
            yield _read_limited(stream, name), f"{name}/{member}"


def _from_bytes(data: bytes, name: str, options: ReadOptions, allowance: Allowance, worded: bool) -> Table:
    if data.startswith(_ZIP):
        if not _is_xlsx(data):
            raise InputError(f"{name} is an archive inside another, or a workbook that is not xlsx. Unpack it first.")
        extents = [sheet_extent(xml) for xml, _ in _members(data, name, allowance, lambda part: part.endswith(".xml"))]
        Allowance().add_cells(*max(extents, key=math.prod), name, SHEET_CELL_COST)
    if data.startswith((_ZIP, _XLS)):
        return from_workbook(data, name, options.get("sheet"), allowance, worded)
    if options.get("sheet") is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheets. Leave out --sheet.")
    if data.startswith(b"PAR1"):
        return from_parquet(data, name, allowance)
    text = _as_utf8(data, name, options.get("encoding"))
    return (
        from_json(text, name, allowance) or from_ghcn(text, name) or from_text(text, name, options, allowance, worded)
    )


def _as_utf8(data: bytes, name: str, encoding: str | None) -> bytes:
    # Tables look like garbled prose, so the look of the text is given no weight: the first encoding that fits wins.
    encodings = [encoding.lower().removesuffix("-sig")] if encoding else _ENCODINGS
    text = from_bytes(data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=encodings).best()
    if text is None:
        raise InputError(
            f"{name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}, a workbook or Parquet. "
            "Name its encoding with --encoding, or save it as UTF-8."
        )
    return str(text).encode()
