"""What every layout has: the frame of the page, many series, what was assumed and what was repaired."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from wattcast.power.series_results import SeriesResult
from wattcast.report.parts import Bullets, Line, Page, Part, Section, Table, Text, table_of
from wattcast.report.repairs import repaired
from wattcast.report.wording import subject

One = TypeVar("One", bound=SeriesResult)

_FEATURED = 8
_SERIES_ON_SCREEN, _SERIES_ON_PAGE = 24, 200
_MOST_NOTES, _MOST_VARIANTS = 30, 3


def featured(parts: Sequence[SeriesResult]) -> list[int]:
    """The places of the series that a page shows in full: the largest few."""
    sizes = [part.meter.size for part in parts]
    return sorted(np.argsort(np.negative(sizes), kind="stable")[:_FEATURED].tolist())


def summary_of(parts: Sequence[One], answer: Sequence[Line], overview: Callable[[One], dict[str, str]]) -> list[Line]:
    table = _overview(parts, overview, _SERIES_ON_SCREEN)
    return [*answer, *table, _assumed(parts), _repaired(parts)]


def page_of(
    title: str,
    parts: Sequence[One],
    answer: Sequence[Part],
    overview: Callable[[One], dict[str, str]],
    sections: Callable[[One], list[Part]],
) -> Page:
    """`answer` and `overview` are for several series; one alone goes straight to its `sections`."""
    history = parts[0].history
    about = history.series if len(parts) == 1 else f"{len(parts):,} series"
    targets = ", ".join(dict.fromkeys(part.history.target for part in parts[:_FEATURED]))
    body = sections(parts[0].in_full()) if len(parts) == 1 else [*answer, *_overview(parts, overview, _SERIES_ON_PAGE)]
    if len(parts) > 1:
        body += [Text(f"The {_FEATURED} largest are shown in full below.", "aside")] * (len(parts) > _FEATURED)
        shown = [parts[at].in_full() for at in featured(parts)]
        body += [Section(str(part.history.series), sections(part), folded=True) for part in shown]
    basis = Section("What was assumed and repaired", [_assumed(parts), _repaired(parts)])
    return Page(title + (f": {about}" if about else ""), subject(targets, history.source), [*body, basis])


def _overview(parts: Sequence[One], row: Callable[[One], dict[str, str]], most: int) -> list[Table]:
    if len(parts) == 1:
        return []
    title = "Each series" if len(parts) <= most else f"The first {most} of {len(parts):,} series"
    return [table_of(title, [{"Series": str(part.history.series), **row(part.in_full())} for part in parts[:most]])]


def _assumed(parts: Sequence[SeriesResult]) -> Bullets:
    holders: dict[str, list[str]] = {}
    for part in parts:
        for note in dict.fromkeys(part.notes):
            holders.setdefault(note, []).append(str(part.history.series))
    notes = [note for note, names in holders.items() if len(names) == len(parts)]
    alike: dict[str, list[str]] = {}
    for note, names in holders.items():
        if len(names) < len(parts):
            alike.setdefault(re.sub(r"\d+", "", note), []).append(note)
    own = [line for variants in alike.values() for line in _by_holder(variants, holders)]
    more = [f"And {len(own) - _MOST_NOTES:,} more, which --json lists."] * (len(own) > _MOST_NOTES)
    return Bullets("Assumed", [*notes, *own[:_MOST_NOTES], *more])


def _by_holder(variants: list[str], holders: dict[str, list[str]]) -> list[str]:
    """Of many notes that differ only in their figures, the first stands for the rest."""
    lines = [
        f"{', '.join(holders[note]) if len(holders[note]) < 4 else f'{len(holders[note]):,} series'}: {note}"
        for note in variants
    ]
    others = len({name for note in variants[1:] for name in holders[note]})
    return lines if len(lines) <= _MOST_VARIANTS else [f"{lines[0]} Likewise {others:,} more, with their own figures."]


def _repaired(parts: Sequence[SeriesResult]) -> Table | Text:
    return repaired([part.history for part in parts])
