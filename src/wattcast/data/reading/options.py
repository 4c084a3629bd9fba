"""What a user can say about a file."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

# A path, several paths, "-" for standard input, or a pandas or Polars frame.
Source = str | PathLike[str] | Sequence[str | PathLike[str]] | Any
Names = str | Sequence[str]


class ReadOptions(TypedDict, total=False):
    """Options of every command that reads a series. None means not given; lists may be typed as "a,b"."""

    time: Names | None
    target: Names | None
    id: str | None
    tz: str | None
    file_tz: str | None
    country: str | None
    stamps: Literal["start", "end"] | str | None
    dates: Literal["dmy", "mdy"] | str | None
    decimal: str | None
    encoding: str | None
    sheet: str | None
    step: str | None
    ahead: Names | None
    ignore: Names | None
    exclude: Names | None
    weather: Source | None
    location: str | tuple[float, float] | None
    weather_key: str | None
    weather_url: str | None
