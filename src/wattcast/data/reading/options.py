"""What a user can say about a file."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, TypeAlias, TypedDict, cast, get_args

from wattcast.data.history import SeriesKind
from wattcast.data.step import Step
from wattcast.errors import InputError

# A path, several paths, "-" for standard input, or a pandas or Polars frame.
Source: TypeAlias = str | PathLike[str] | Sequence[str | PathLike[str]] | Any
Names: TypeAlias = str | Sequence[str]


class FileOptions(TypedDict, total=False):
    """Options for any kind of file. None means not given; lists may be typed as "a,b"."""

    time: Names | None
    target: Names | None
    dates: str | None
    decimal: str | None
    encoding: str | None
    sheet: str | None


class ReadOptions(FileOptions, total=False):
    """Options of every command that reads load, prices or output."""

    id: str | None
    kind: SeriesKind | None
    site: str | tuple[float, float] | None
    tz: str | None
    file_tz: str | None
    country: str | None
    stamps: str | None
    step: str | None
    ahead: Names | None
    ignore: Names | None
    exclude: Names | None
    weather: Source | None
    location: str | tuple[float, float] | None
    weather_key: str | None
    weather_url: str | None


_FOLLOWS = "follows"  # set by a job, never by its user
_CHOICES = {
    "stamps": ("start", "end"),
    "dates": ("dmy", "mdy", "ymd"),
    "decimal": (".", ","),
    "kind": get_args(SeriesKind),
}


def following(options: ReadOptions, step: Step) -> ReadOptions:
    """For rows that follow on from a history of this step. They may hold the coming inputs and no reading."""
    return cast(ReadOptions, {**options, _FOLLOWS: step})


def step_followed(options: Mapping[str, object]) -> Step | None:
    return step if isinstance(step := options.get(_FOLLOWS), Step) else None


def check(options: Mapping[str, object], kind: type = ReadOptions) -> ReadOptions:
    """Refuses what the TypedDict `kind` does not declare. Returns the options that all readers share."""
    for name, value in options.items():
        if name not in kind.__annotations__ and not (name == _FOLLOWS and step_followed(options)):
            known = ", ".join(_flag(option) for option in kind.__annotations__)
            raise InputError(f"There is no option {_flag(name)}. Those for reading are {known}.")
        if value is None:
            continue
        if name in _CHOICES and value not in _CHOICES[name]:
            choices = " or ".join(map(repr, _CHOICES[name]))
            raise InputError(f"{_flag(name)} {value!r} is not understood. Give {choices}.")
        if name in ("weather_key", "weather_url") and options.get("location") is None:
            raise InputError(f"{_flag(name)} applies only to weather that is fetched. Add --location LAT,LON.")
    return cast(ReadOptions, {name: value for name, value in options.items() if name in ReadOptions.__annotations__})


def listed(names: Names | None) -> list[str]:
    parts = names.split(",") if isinstance(names, str) else [] if names is None else names
    return [text for part in parts if (text := str(part).strip())]


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
