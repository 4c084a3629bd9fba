"""Keeping what a large fleet needs only now and then in a temporary file, and out of memory."""

import os
import pickle
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import IO, Any, Generic, TypeVar

import pyarrow as pa

from wattcast.errors import InputError

Value = TypeVar("Value")

_HELD_IN_MEMORY = 32


class Shelf:
    """Its file has no name, and is gone with the last value kept on it or with the process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def keep(self, value: Value) -> Callable[[], Value]:
        """Returns a function that fetches a copy."""
        content = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        packed = pa.compress(content, "zstd", asbytes=True)
        with needing_room(), self._lock:
            start = self._file.seek(0, os.SEEK_END)
            self._file.write(packed)
            self._file.flush()
        return _Kept(self, start, len(packed), len(content))

    def fetch(self, start: int, length: int, size: int) -> Any:
        with self._lock:
            self._file.seek(start)
            packed = self._file.read(length)
        return pickle.loads(pa.decompress(packed, size, "zstd"))

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.raw.close)  # without trying again a write that has failed
        return file


@contextmanager
def needing_room() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"A large fleet needs temporary files, and they cannot be written: {error.strerror or error}. "
            "Free some space, or name another folder in TMPDIR."
        ) from None


@dataclass(frozen=True, slots=True)
class _Kept(Generic[Value]):
    shelf: Shelf
    start: int
    length: int
    size: int

    def __call__(self) -> Value:
        value: Value = self.shelf.fetch(self.start, self.length, self.size)
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled result must not depend on this process's file."""
        return partial, (_itself, self())


class Shelved(Sequence[Value]):
    """A list that holds only its first few items in memory."""

    def __init__(self, values: Iterable[Value] = ()) -> None:
        self._shelf = Shelf()
        self._items: list[Callable[[], Value]] = []
        for value in values:
            self.append(value)

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, place: int) -> Value:  # type: ignore[override]
        return self._items[place]()

    def __setitem__(self, place: int, value: Value) -> None:
        self._items[place] = self._put(place, value)

    def append(self, value: Value) -> None:
        self._items.append(self._put(len(self), value))

    def at(self, places: Iterable[int]) -> "Shelved[Value]":
        chosen: Shelved[Value] = Shelved()
        chosen._items = [self._items[place] for place in places]
        return chosen

    def _put(self, place: int, value: Value) -> Callable[[], Value]:
        return partial(_itself, value) if place < _HELD_IN_MEMORY else self._shelf.keep(value)


def _itself(value: Value) -> Value:
    return value
