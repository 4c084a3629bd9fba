"""Reading a large fleet a file at a time. A file takes several times the memory of the histories made from it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path

import pyarrow as pa

from wattcast.data.failures import Failure
from wattcast.data.history import History
from wattcast.data.reading import Source
from wattcast.errors import InputError

Reader = Callable[[Source, list[Failure]], list[History]]

_LARGE_BYTES = 2**26


def read_in_turn(source: Source, read: Reader) -> tuple[list[History], list[Failure]]:
    """Files that share a series, or that cannot be read alone, are read together."""
    if isinstance(source, list | tuple) and len(source) > 1 and _size(source) > _LARGE_BYTES:
        histories: list[History] = []
        failures: list[Failure] = []
        with suppress(InputError):
            for file in source:
                histories += _released(read(file, failures))
                names = [each.series for each in histories] + [each.series for each in failures]
                if None in names or len(set(names)) < len(names):
                    break
            else:
                return histories, failures
        histories.clear()
    failures = []
    return _released(read(source, failures)), failures


def _size(files: Sequence[object]) -> int:
    """0 unless all can be read twice."""
    paths = [Path(file).expanduser() for file in files if isinstance(file, str | PathLike)]
    return sum(path.stat().st_size for path in paths) if sum(map(Path.is_file, paths)) == len(files) else 0


def _released(histories: list[History]) -> list[History]:
    pa.default_memory_pool().release_unused()
    return histories
