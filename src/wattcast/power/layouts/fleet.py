"""What a fleet adds to any job's summary and page: the series that failed, and those that need attention."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import pandas as pd

from wattcast.report.parts import Line, Page, Part, Table, Text
from wattcast.report.wording import joined

Shown = TypeVar("Shown", bound=Part)

_ON_SCREEN, _ON_PAGE = 10, 200
_NAMED = 5


def summary(lines: Sequence[Line], attention: pd.DataFrame, done: int) -> list[Line]:
    return _after_the_answer(lines, _attention(attention, done, _ON_SCREEN))


def page(plain: Page, attention: pd.DataFrame, done: int) -> Page:
    return replace(plain, parts=_after_the_answer(plain.parts, _attention(attention, done, _ON_PAGE)))


def _after_the_answer(parts: Sequence[Shown], added: list[Text | Table]) -> list[Shown | Text | Table]:
    place = next((place for place, part in enumerate(parts) if not isinstance(part, Text)), len(parts))
    return [*parts[:place], *added, *parts[place:]]


def _attention(attention: pd.DataFrame, done: int, most: int) -> list[Text | Table]:
    if attention.empty:
        return [Text("No series stands out as needing attention.")] * (done > 1)
    failed, shown = attention.loc[attention["failed"], "series"].tolist(), attention[:most]
    names = joined(failed if len(failed) <= _NAMED else [*failed[: _NAMED - 1], f"{len(failed) - _NAMED + 1:,} more"])
    verb = "is" if len(failed) == 1 else "are"
    caution = Text(f"{len(failed):,} of {done + len(failed):,} series failed and {verb} left out: {names}.", "caution")
    more = f" (the first {most} of {len(attention):,}; --json lists all)" * (len(attention) > most)
    why = ["Failed: " * lost + text for lost, text in zip(shown["failed"], shown["why"], strict=True)]
    table = Table("Needs attention, worst first" + more, {"Series": shown["series"].tolist(), "Why": why}, ["Why"])
    return [caution, table] if failed else [table]
