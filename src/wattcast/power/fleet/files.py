"""Reading a large fleet a piece or a file at a time. Reading takes several times the memory of what it gives."""

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import pyarrow as pa

from wattcast.data.failures import Failure, refusal
from wattcast.data.history import History
from wattcast.data.reading import ReadOptions, Source, read
from wattcast.data.reading.options import check
from wattcast.data.sources import each_of
from wattcast.errors import InputError
from wattcast.power.fleet import workers
from wattcast.power.fleet.pieces import Piece, Reader, Split
from wattcast.power.fleet.shelf import Shelved, needing_room
from wattcast.report.saving import scratch_folder

Read = tuple[Shelved[History], list[Failure]]

_LARGE_BYTES = 2**26
# The weather is read again for every piece.
_MOST_WEATHER_BYTES = 2**23
_FEWEST_PIECES_FOR_WORKERS = 8


def read_fleet(source: Source, benchmark: str | None, named: Sequence[str], options: ReadOptions, jobs: int) -> Read:
    """Whatever cannot be read in pieces or in turn is read at once, so that a fault is one of the whole."""
    check(options)
    reader, files = partial(_read, benchmark, named, options), _files(source)
    if files and _has_little_weather(options) and (split := Split.of(files, options)):
        try:
            return _by_piece(split, partial(_read, benchmark, named, options | {"id": split.label}), jobs)
        except InputError:
            if not split.can_be_read_whole:
                raise
    elif len(files) > 1 and _size(files) > _LARGE_BYTES:
        with suppress(InputError):
            if found := _by_file(each_of(source), reader):
                return found
    failures: list[Failure] = []
    return Shelved(reader(source, failures)), failures


def _read(
    benchmark: str | None, named: Sequence[str], options: ReadOptions, source: Source, failures: list[Failure]
) -> list[History]:
    histories = read(source, benchmark=benchmark, failures=failures, named=named, **options)
    pa.default_memory_pool().release_unused()
    return histories


def _by_piece(split: Split, reader: Reader, jobs: int) -> Read:
    histories: Shelved[History] = Shelved()
    places, failures, pieces = [], [], split.pieces()
    with needing_room(), scratch_folder() as scratch, ExitStack() as stack:
        found: Iterable[tuple[list[History], list[Failure]]] = (piece.read(reader, scratch) for piece in pieces)
        if jobs > 1 and len(pieces) >= _FEWEST_PIECES_FOR_WORKERS:
            found = stack.enter_context(workers.local(jobs, len(pieces))).map(Piece.read, pieces, reader, scratch)
        for own, failed in found:
            failures += failed
            for history in own:
                histories.append(history)
                places.append(split.place_of(history))
    if not histories:
        raise refusal(failures)
    failures.sort(key=lambda each: split.ids.get(each.series, 0))
    return histories.at(sorted(range(len(places)), key=places.__getitem__)), failures


def _by_file(files: Sequence[Source], reader: Reader) -> Read | None:
    """None if they share a series."""
    histories: Shelved[History] = Shelved()
    failures: list[Failure] = []
    names: list[str | None] = []
    for file in files:
        for history in reader(file, failures):
            histories.append(history)
            names.append(history.series)
        if None in names or len({*names, *(each.series for each in failures)}) < len(names) + len(failures):
            return None
    return histories, failures


def _files(source: Source) -> list[Path]:
    """Empty unless all can be read twice."""
    parts = each_of(source)
    paths = [Path(part).expanduser() for part in parts if isinstance(part, str | os.PathLike) and part != "-"]
    return paths if sum(map(os.path.isfile, paths)) == len(parts) else []


def _size(files: Sequence[Path]) -> int:
    return sum(file.stat().st_size for file in files)


def _has_little_weather(options: ReadOptions) -> bool:
    if (weather := options.get("weather")) is None:
        return options.get("location") is None
    return options.get("location") is None and 0 < _size(_files(weather)) <= _MOST_WEATHER_BYTES
