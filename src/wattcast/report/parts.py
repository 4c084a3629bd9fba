"""The parts of a summary or a page. They hold plain text; whatever shows them escapes it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Text:
    text: str
    tone: Literal["answer", "plain", "caution", "aside"] = "plain"


@dataclass(frozen=True)
class Bullets:
    title: str
    items: Sequence[str]


@dataclass(frozen=True)
class Commands:
    title: str
    lines: Sequence[str]


@dataclass(frozen=True)
class Table:
    """The first column, and those named in `words`, are set flush left; the rest are numbers."""

    title: str
    columns: Mapping[str, Sequence[str]]
    words: Sequence[str] = ()

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*self.columns.values(), strict=True))

    @property
    def flush_left(self) -> list[bool]:
        return [place == 0 or name in self.words for place, name in enumerate(self.columns)]


@dataclass(frozen=True)
class Figures:
    """Headline numbers, each as label, value and detail."""

    items: Sequence[tuple[str, str, str]]


@dataclass(frozen=True)
class Chart:
    title: str
    figure: Mapping[str, Any]
    half: bool = False


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence["Part"]
    folded: bool = False


Line: TypeAlias = Text | Bullets | Commands | Table
Part: TypeAlias = Line | Figures | Chart | Section


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    parts: Sequence[Part]


def table_of(title: str, rows: Sequence[dict[str, str]], words: Sequence[str] = ()) -> Table:
    names = dict.fromkeys(name for row in rows for name in row)
    return Table(title, {name: [row.get(name, "") for row in rows] for name in names}, words)


def printable(text: object) -> str:
    r"""Control characters spelled out, so that a column's name cannot steer a terminal.

    >>> print(printable("zone\x1b[2J"))
    zone\x1b[2J
    """
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(text))
