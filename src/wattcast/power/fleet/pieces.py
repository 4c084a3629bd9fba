"""Cutting large Parquet files of stacked series into pieces of whole series, whatever the order of their rows."""

import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wattcast.data.failures import Failure, refusal
from wattcast.data.history import History, Ints
from wattcast.data.reading import ReadOptions, Source
from wattcast.data.reading.columns import id_column
from wattcast.data.reading.files import tables
from wattcast.data.reading.limits import MAX_BYTES, MAX_CELLS
from wattcast.data.reading.options import listed
from wattcast.data.reading.stamps import read_stamps
from wattcast.data.reading.table import cell_text, column_names, tidied
from wattcast.data.reading.variables import widened
from wattcast.errors import InputError
from wattcast.power.fleet.shelf import Shelf

Reader = Callable[[Source, list[Failure]], list[History]]

CELLS = 4_000_000

# A small file that unpacks to more than these allow is left to the reader, which refuses it.
_MOST_CELLS_A_BYTE, _LONGEST_TEXT = 10, 256
_ROW_NUMBERS = re.compile(r"(?:, |from )rows? \d+(?: and \d+)?")


@dataclass(frozen=True)
class Piece:
    """For each file, batches of its rows. Their numbers in it are kept as differences, which take no room."""

    batches: dict[Path, list[Callable[[], tuple[Any, Ints]]]]

    def read(self, read: Reader, scratch: Path) -> tuple[list[History], list[Failure]]:
        """The reader is given a copy under `scratch`, and its messages are made to name the real files and rows."""
        from pyarrow.parquet import write_table

        copies: dict[str, tuple[Path, Ints]] = {}

        def restated(text: str) -> str:
            for copy, (file, rows) in copies.items():
                if copy in text:
                    text = _renumbered(text, rows).replace(copy, str(file))
            return text

        failures: list[Failure] = []
        try:
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                for file, kept in self.batches.items():
                    batches, steps = zip(*(fetch() for fetch in kept), strict=True)
                    numbers = np.concatenate([each.cumsum() for each in steps])
                    copies[copy := str(Path(folder, f"{len(copies)}.parquet"))] = file, numbers
                    write_table(pa.Table.from_batches(batches), copy, compression="none", use_dictionary=False)
                histories = read(list(copies), failures)
        except InputError as error:
            if not failures or error.args != refusal(failures).args:
                raise InputError(restated(str(error))) from None
            histories = []  # all of this piece's series failed, which spares the other pieces
        return (
            [replace(each, source=restated(each.source), notes=tuple(map(restated, each.notes))) for each in histories],
            [replace(each, reason=restated(each.reason)) for each in failures],
        )


def _renumbered(text: str, rows: Ints) -> str:
    def number(found: re.Match[str]) -> str:
        return str(rows[int(found[0]) - 1]) if int(found[0]) <= len(rows) else found[0]

    return _ROW_NUMBERS.sub(lambda found: re.sub(r"\d+", number, found[0]), text)


@dataclass(frozen=True)
class Split:
    """`ids` gives each value of the column `label` its place in the order of the files."""

    files: Sequence[Path]
    label: str
    ids: dict[str, int]
    cells: list[int]

    @classmethod
    def of(cls, files: Sequence[Path], options: ReadOptions) -> "Split | None":
        """None unless these are large Parquet files of several stacked series."""
        with suppress(ValueError, OSError, pa.ArrowException):  # the reader says what is wrong
            cells = list(map(_cells, files))
            if all(cells) and sum(cells) > 2 * CELLS and (label := _label(files, options)):
                ids = dict.fromkeys(name for file in files for name in _ids(file, label))
                if len(ids) > 1:
                    return cls(files, label, {name: place for place, name in enumerate(ids)}, cells)
        return None

    @property
    def can_be_read_whole(self) -> bool:
        return max(self.cells) <= MAX_CELLS

    def pieces(self) -> list[Piece]:
        """Series are dealt out in turn, so that each piece looks to the reader like the whole."""
        pieces, shelf = [Piece({}) for _ in range(min(-(-sum(self.cells) // CELLS), len(self.ids)))], Shelf()
        for file in self.files:
            first_row = 1
            for batch in _batches(file):
                names, codes = _coded(batch, self.label)
                owners = (np.array([self.ids[name] for name in names]) % len(pieces))[codes]
                order, counts = np.argsort(owners, kind="stable"), np.bincount(owners, minlength=len(pieces))
                for piece, rows in zip(pieces, np.split(order, counts.cumsum()[:-1]), strict=True):
                    if len(rows):
                        steps = np.diff(rows + first_row, prepend=0)
                        piece.batches.setdefault(file, []).append(shelf.keep((batch.take(rows), steps)))
                first_row += len(batch)
        return pieces

    def place_of(self, history: History) -> int:
        name = str(history.series)
        return self.ids.get(name if name in self.ids else name.removesuffix(f"/{history.target}"), 0)


def _opened(file: Path, **how: Any) -> Any:
    from pyarrow.parquet import ParquetFile

    return ParquetFile(file, buffer_size=2**20, pre_buffer=False, **how)


def _cells(file: Path) -> int:
    with file.open("rb") as stream:
        if stream.read(4) != b"PAR1":
            return 0
    about = _opened(file).metadata
    cells: int = about.num_rows * about.num_columns
    largest = max((about.row_group(at).total_byte_size for at in range(about.num_row_groups)), default=0)
    return cells * (largest <= MAX_BYTES and cells <= max(MAX_CELLS, _MOST_CELLS_A_BYTE * file.stat().st_size))


def _batches(file: Path, *, coded_text: bool = False, only: Sequence[str] | None = None) -> Iterator[Any]:
    flat = [field.name for field in _opened(file).schema_arrow if not pa.types.is_nested(field.type)]
    try:
        with _opened(file, read_dictionary=flat if coded_text else None) as parquet:
            yield from parquet.iter_batches(max(CELLS // max(len(flat), 4), 1), columns=only or flat, use_threads=False)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{file} is damaged or locked ({error}). Download or save it again.") from None


def _label(files: Sequence[Path], options: ReadOptions) -> str | None:
    """The id column, as the reader finds it in the first rows. None if a file has text too long to spell out."""
    for file in files:
        text = [each.name for each in _opened(file).schema if each.physical_type == "BYTE_ARRAY"]
        for batch in _batches(file, coded_text=True, only=text) if text else ():
            words = [column.dictionary for column in batch.columns if pa.types.is_dictionary(column.type)]
            if any((pc.max(pc.binary_length(each)).as_py() or 0) > _LONGEST_TEXT for each in words):
                return None
    stamped = read_stamps(tables(next(_batches(files[0])), options), options, None)
    return id_column([widened(each, options) for each in stamped], options.get("id"), listed(options.get("ignore")))


def _ids(file: Path, label: str) -> Iterator[str]:
    titles = _opened(file).schema_arrow.names
    for batch in _batches(file, only=[titles[_place(label, titles)]]):
        yield from _coded(batch, label)[0]


def _place(label: str, titles: list[str]) -> int:
    return column_names(titles, "").index(label)


def _coded(batch: Any, label: str) -> tuple[list[str], Ints]:
    """The ids in the order of their first rows, as the reader spells them, and which each row has."""
    column = batch.column(_place(label, batch.schema.names))
    plain = column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
    coded = pc.dictionary_encode(plain, null_encoding="encode")
    return [tidied(cell_text(cell)) for cell in coded.dictionary.to_pylist()], coded.indices.to_numpy()
