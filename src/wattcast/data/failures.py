"""The series of a fleet that could not be done. One that fails spares the rest."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from wattcast.errors import InputError


@dataclass(frozen=True)
class Failure:
    series: str
    reason: str


@contextmanager
def sparing(series: str | None, failures: list[Failure] | None) -> Iterator[None]:
    """Add a refusal of one named series to `failures`, and go on. Without such a list, it ends the run."""
    try:
        yield
    except InputError as error:
        if series is None or failures is None:
            raise
        failures.append(Failure(series, str(error)))


def refusal(failures: list[Failure]) -> InputError:
    """For a run in which no series is left."""
    first, others = failures[0], len(failures) - 1
    rest = f" The other {others:,} failed too." if others > 1 else " The other one failed too." * others
    return InputError(f"{first.reason} This is about the series {first.series!r}.{rest}")
