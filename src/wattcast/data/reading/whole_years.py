"""From tables of years or months to one frame that has a row for each whole year of each series."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from wattcast.data.history import Bools, Floats
from wattcast.data.reading import names
from wattcast.data.reading.numbers import holds_numbers, numbers
from wattcast.data.reading.table import Table, source_name, tidied
from wattcast.data.reading.years import UNFINISHED, Years
from wattcast.data.repairs import is_code
from wattcast.errors import InputError

_MOST_TEXT_COLUMNS = 50
_MONTH_COUNT = r"((n|no|num|number|count) ?)?(of )?months?( count| used| available| covered)?"


@dataclass(frozen=True, eq=False)
class Yearly:
    """`frame` has a text column for each of `labels`, an integer `year`, and numbers: NaN where a cell is missing."""

    frame: pd.DataFrame
    source: str
    notes: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()

    @property
    def measures(self) -> list[str]:
        return [name for name in self.frame.columns if name not in ("year", *self.labels)]


def whole_years(found: list[Years]) -> Yearly:
    name = source_name([years.table for years in found])
    if len({years.months is None for years in found}) > 1:
        raise InputError(f"{name}: some files have months and others years. Give files of one layout.")
    marks = [_unfinished(years) for years in found]
    frames = [_frame(years)[~unfinished] for years, unfinished in zip(found, marks, strict=True)]
    rows = pd.concat(frames, keys=[years.table.name for years in found])
    measures = list(rows.select_dtypes(float).columns)
    if not measures:
        raise InputError(f"{name} has no column of numbers beside the year. Check the file.")
    if mixed := [title for frame in frames for title in frame.select_dtypes(float) if rows[title].dtype != float]:
        raise InputError(f"{name}: column {mixed[0]!r} holds text in only some of the files. Correct its cells.")
    if len(rows.select_dtypes(exclude="number").columns) > _MOST_TEXT_COLUMNS:
        raise InputError(f"{name} has over {_MOST_TEXT_COLUMNS} columns of text. Delete those that name no series.")
    times = ["year"] if found[0].months is None else ["year", "month"]
    labels = _labels(rows.drop(columns=measures), times)
    rows[labels] = rows[labels].fillna("")
    _check_each_once(rows, [*labels, *times], measures)

    notes = [note for years in found for note in years.table.notes]
    short = {int(year) for years, unfinished in zip(found, marks, strict=True) for year in years.years[unfinished]}
    whole = rows.groupby([*labels, *times])[measures].first()
    if "month" in times:
        by_year = whole.groupby([*labels, "year"])
        months = by_year.count()
        whole = by_year.mean().where(months == 12)
        short |= set(whole.index.get_level_values("year")[((months > 0) & (months < 12)).any(axis=1)])
        notes.append("Each year is the mean of its twelve months.")
    if short:
        years = ", ".join(map(str, sorted(short))) if len(short) <= 8 else f"{len(short)} years up to {max(short)}"
        notes.append(f"Left out where the file has only part of the year: {years}.")
    frame = whole.dropna(how="all").reset_index()
    if frame.empty:
        raise InputError(f"{name} has no whole year. Give a value for each year, or for all twelve of its months.")
    return Yearly(frame, name, tuple(dict.fromkeys(notes)), tuple(labels))


def _unfinished(years: Years) -> Bools:
    """Rows of a year that is marked, has a remark such as "partial", or counts fewer than twelve months."""
    table = years.table
    unfinished = np.zeros(len(table.rows), bool) if years.unfinished is None else years.unfinished.copy()
    for name in table.columns if years.months is None else ():
        if names.is_just(name, _MONTH_COUNT):
            unfinished |= numbers(table, name) < 12
        elif not holds_numbers(table, name):
            unfinished |= np.asarray(pc.match_substring_regex(table.text(name), UNFINISHED))
    return unfinished


def _frame(years: Years) -> pd.DataFrame:
    """One table's rows, under their row numbers."""
    table = years.table
    columns: dict[str, object] = {"year": years.years} | ({} if years.months is None else {"month": years.months})
    for name in table.columns:
        if name in years.columns or names.is_just(name, rf"(year|index|row|unnamed)( \d+)?|{_MONTH_COUNT}"):
            continue
        if years.months is not None and (repeated := re.fullmatch(r"(.*) #\d+", name)):
            columns.setdefault(repeated[1], _numbers(table, name))  # later ones are means over longer times
        elif holds_numbers(table, name) or not any(map(_is_word, table.text(name).unique().to_pylist())):
            columns[name] = _numbers(table, name)
        else:
            columns[name] = [tidied(cell) for cell in table.text(name).to_pylist()]
    return pd.DataFrame(columns, table.rows)


def _is_word(cell: str) -> bool:
    return re.fullmatch(r"(?i)\W*(n/?a|nan|null|none)?", cell) is None


def _numbers(table: Table, name: str) -> Floats:
    values = numbers(table, name)
    return np.where(is_code(values) & (values < 0), np.nan, values)


def _labels(rows: pd.DataFrame, times: list[str]) -> list[str]:
    """The columns of text that name a series. One that changes within a series holds remarks."""
    worded = [name for name in rows.columns if name not in times]
    needed, repeats = list(worded), rows.duplicated().sum()
    for name in sorted(worded, key=lambda name: -rows[name].nunique()):
        others = [other for other in needed if other != name]
        if rows.duplicated([*others, *times]).sum() == repeats:
            needed = others
    series = len(rows.drop_duplicates(needed)) if needed else 1
    return [name for name in worded if len(rows.drop_duplicates([*needed, name])) == series]


def _check_each_once(rows: pd.DataFrame, keys: list[str], measures: list[str]) -> None:
    groups = rows.groupby(keys)[measures]
    clashes = (rows[measures] != groups.transform("first")) & rows[measures].notna()
    if clashes.any(axis=None):
        at = int(clashes.any(axis=1).argmax())
        (source, line), when = rows.index[at], " ".join(map(str, rows[keys].iloc[at]))
        raise InputError(
            f"{source}, row {line}: {when} has a second value of {clashes.iloc[at].idxmax()!r}. "
            "Delete the wrong row, or add a column of text that tells the series apart."
        )
