"""What the server keeps, as the API shows it."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

MEGABYTE = 10**6

Status = Literal["queued", "running", "done", "failed", "cancelled", "interrupted"]


class Record(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, frozen=True)


class Limits(Record):
    upload: int
    """The largest file, in bytes."""
    storage: int
    """The most that all files and runs may hold, in bytes."""
    queue: int
    """How many runs may wait."""
    workers: int
    """How many jobs run at once."""


class File(Record):
    id: int
    """What a job's options name the file by."""
    name: str
    """As uploaded, with a number added if the name was taken."""
    size: int
    """In bytes."""
    simulated: bool
    """Whether it is sample data."""
    created: datetime
    """When it was uploaded."""


class Run(Record):
    id: int
    """Runs are numbered in the order they were asked for."""
    job: str
    """Such as weather-price."""
    status: Status
    """Queued and running are the only ones that change."""
    options: dict[str, Any]
    """Those that were given."""
    files: dict[int, str]
    """The name of each file that it reads, by id."""
    simulated: bool
    """Whether any of those is sample data."""
    ahead: int
    """While it is queued, how many runs wait before it."""
    progress: str | None
    """What it last said it was doing."""
    answer: str | None
    """When done, the result in a sentence."""
    error: str | None
    """When failed, the cause and the fix."""
    size: int
    """The bytes that its results take."""
    created: datetime
    """When it was asked for."""
    started: datetime | None
    """When it left the queue."""
    finished: datetime | None
    """When it ended."""

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")


def size_in_words(size: int) -> str:
    """
    >>> size_in_words(12), size_in_words(4_940_000), size_in_words(5000 * MEGABYTE)
    ('1 kB', '4.9 MB', '5,000 MB')
    """
    if size < MEGABYTE:
        return f"{-(-size // 1000)} kB"
    return f"{size / MEGABYTE:,.1f}".removesuffix(".0") + " MB"
