"""Whether a part that fails ends the run, or is left out of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

tolerated = ContextVar("tolerated", default=False)


@contextmanager
def tolerating(wanted: bool) -> Iterator[None]:
    token = tolerated.set(wanted)
    try:
        yield
    finally:
        tolerated.reset(token)


def described(name: str, error: Exception) -> str:
    return f"The {name} failed ({type(error).__name__}: {str(error).partition('. ')[0][:200]})."
