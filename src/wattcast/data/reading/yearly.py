"""Tables by whole year: temperatures, radiative forcing, energy use."""

import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Unpack

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, Ints
from wattcast.data.reading import names
from wattcast.data.reading.degrees import stated_unit
from wattcast.data.reading.files import tables
from wattcast.data.reading.labels import pick
from wattcast.data.reading.numbers import holds_numbers, numbers
from wattcast.data.reading.options import FileOptions, ReadOptions, Source, check, listed
from wattcast.data.reading.table import Table, find, key, quoted, source_name
from wattcast.data.reading.thermometers import role_of
from wattcast.data.reading.years import Years, read_years
from wattcast.data.repairs import is_code
from wattcast.errors import InputError

_MONTH_COUNT = r"(n|no|num|number|count)?( of)? ?months?( count| used| available| covered)?"
_SPREAD = r"unc|\w*uncertainty|error|err|sigma|sd|std|ci|confidence|lower|upper|limit|bound"
_SMOOTHED = r"lowess|smooth(ed)?|moving|running|trend"


class YearlyOptions(FileOptions, total=False):
    """`target` names a column of numbers; for a temperature also the country or source, where a file has several."""


@dataclass(frozen=True, eq=False)
class Yearly:
    """`frame` has a text column for each of `labels`, an integer `year`, and numbers: NaN where a cell is missing."""

    frame: pd.DataFrame
    source: str
    notes: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class AnnualTemperature:
    """A value for each of `years`, which rise and leave out any that has none. `unit` is None unless stated."""

    source: str
    target: str
    years: Ints
    values: Floats
    unit: str | None
    notes: tuple[str, ...]


def read_yearly(source: Source, **options: Unpack[YearlyOptions]) -> Yearly:
    """Sorted by label and year. Months become the mean of a year that has all twelve.

    >>> read_yearly(pd.DataFrame({"Year": [1751.5, 1750.5], "total": [0.2, 0.3]})).frame.to_dict("list")
    {'year': [1750, 1751], 'total': [0.3, 0.2]}
    """
    yearly, _ = _read(source, check(options, YearlyOptions))
    if options.get("target") is None:
        return yearly
    chosen = [find(name, _numeric(yearly), "--target", yearly.source) for name in listed(options.get("target"))]
    return replace(yearly, frame=yearly.frame[[*yearly.labels, "year", *dict.fromkeys(chosen)]])


def read_annual_temperature(source: Source, **options: Unpack[YearlyOptions]) -> AnnualTemperature:
    """The one series of temperatures or anomalies in `source`, or the one that `target` names."""
    yearly, table = _read(source, check(options, YearlyOptions))
    frame, notes = yearly.frame, list(yearly.notes)
    target = options.get("target")
    words = [target] if isinstance(target, str) and target in frame else listed(target)
    if yearly.labels:
        wanted = next((word for word in words if key(word) not in map(key, frame.columns)), None)
        labels = frame[list(yearly.labels)]
        if len(labels.drop_duplicates()) > 1:
            chosen = pick(wanted, labels.itertuples(index=False, name=None), "--target", yearly.source)
            frame, words = frame[(labels == chosen).all(axis=1)], [word for word in words if word != wanted]
            notes.append(f"The series is {' '.join(chosen)!r}.")
    column = _temperature_column(_numeric(yearly), words, yearly.source)
    frame = frame.dropna(subset=column)
    if why := _unfinished(frame):
        notes.append(f"{frame['year'].iloc[-1]} is left out as only part of a year: {why}.")
        frame = frame.iloc[:-1]
    if frame.empty:
        raise InputError(f"{yearly.source}, column {column!r} has no whole year. Check the file and --target.")

    values = frame[column].to_numpy()
    prose = " ".join(table.prose)
    notes.append(f"The temperature is {column!r}.")
    if re.search(r"(?i)\bin 0\.01 deg", prose) and np.abs(values).max() > 10:
        values = values / 100
        notes.append("Values are hundredths of a degree, as the header says.")
    baseline = re.search(r"absolute temperature \(C\): (-?\d+\.\d+)", prose)
    if baseline and names.says(column, "anomaly") and not words:
        values = values + float(baseline[1])
        notes.append(f"The header's baseline of {baseline[1]} °C is added; --target anomaly leaves it out.")
    unit = stated_unit(table, column) if column in table.columns else None
    return AnnualTemperature(yearly.source, column, frame["year"].to_numpy(), values, unit, tuple(notes))


def _numeric(yearly: Yearly) -> list[str]:
    return [name for name in yearly.frame.columns if name not in ("year", *yearly.labels)]


def _temperature_column(columns: list[str], wanted: list[str], source: str) -> str:
    if len(wanted) > 1:
        raise InputError(f"{source}: --target names {quoted(wanted)}, and one series is read at a time. Give one.")
    if wanted:
        return find(wanted[0], columns, "--target", source)
    possible = [name for name in columns if not names.says(name, f"{_SPREAD}|{_SMOOTHED}")]
    absolute = [name for name in possible if role_of(name)]
    means = [name for name in absolute if role_of(name) == "mean"]
    matches = means or absolute or [name for name in possible if names.says(name, r"anom\w*|temp\w*")] or possible
    if len(matches) != 1:
        listing = quoted(matches or columns)
        raise InputError(f"{source}: the temperature could be any of {listing}. Name it with --target.")
    return matches[0]


def _unfinished(frame: pd.DataFrame) -> str | None:
    """Why the last row of a record of temperatures is not a whole year, if anything shows that."""
    if len(frame) and frame["year"].iloc[-1] == date.today().year:
        return "it has not ended"
    spreads = frame.select_dtypes(float)[[name for name in frame.select_dtypes(float) if names.says(name, _SPREAD)]]
    bounds = [name for name in spreads if names.says(name, "lower|upper")]
    if len(frame) < 6 or spreads.columns.empty:
        return None
    width = (spreads[bounds[1]] - spreads[bounds[0]]).abs() if len(bounds) == 2 else spreads.iloc[:, 0]
    return (
        "it is far less certain than the years before" if width.iloc[-1] > 2.5 * width.iloc[-6:-1].max() > 0 else None
    )


def _read(source: Source, options: ReadOptions) -> tuple[Yearly, Table]:
    found = [read_years(table, options) for table in tables(source, options)]
    name = source_name([years.table for years in found])
    if len({years.months is None for years in found}) > 1:
        raise InputError(f"{name}: some files have months and others years. Give files of one layout.")
    frames = [_frame(years) for years in found]
    rows = pd.concat(frames, keys=[years.table.name for years in found])
    numeric = [column for column in rows.select_dtypes(float) if column not in ("year", "month")]
    if not numeric:
        raise InputError(f"{name} has no column of numbers beside the year. Check the file.")
    times = ["year"] if found[0].months is None else ["year", "month"]
    labels = _labels(rows.drop(columns=numeric), times)
    rows[labels] = rows[labels].fillna("")
    _check_each_once(rows, [*labels, *times], numeric)

    notes = [note for years in found for note in years.table.notes]
    whole = rows.groupby([*labels, *times])[numeric].first()
    if "month" in times:
        by_year = whole.groupby([*labels, "year"])
        partial = (by_year.count() < 12) & (by_year.count() > 0)
        whole = by_year.mean().mask(partial)
        notes.append("Each year is the mean of its twelve months.")
        if short := sorted(set(whole.index.get_level_values("year")[whole.isna().all(axis=1) & partial.any(axis=1)])):
            notes.append(f"Left out for lack of some months: {_listed_years(short)}.")
    frame = whole.dropna(how="all").reset_index()
    if frame.empty:
        raise InputError(f"{name} has no whole year. Give a value for each year, or for all twelve of its months.")
    notes += [note for each in frames for note in each.attrs.get("notes", [])]
    return Yearly(frame, name, tuple(dict.fromkeys(notes)), tuple(labels)), found[0].table


def _listed_years(years: list[int]) -> str:
    return ", ".join(map(str, years)) if len(years) <= 8 else f"{len(years)} years from {years[0]} to {years[-1]}"


def _frame(years: Years) -> pd.DataFrame:
    """One table's rows under their row numbers, less those that it marks as part of a year."""
    table = years.table
    frame = pd.DataFrame({"year": years.years}, table.rows)
    if years.months is not None:
        frame["month"] = years.months
    unfinished = np.zeros(len(frame), bool) if years.unfinished is None else years.unfinished
    for name in table.columns:
        if name in years.columns or names.is_just(name, r"(year|month|index|row|unnamed)( \d+)?"):
            continue
        if years.months is None and names.is_just(name, _MONTH_COUNT):
            unfinished = unfinished | (numbers(table, name) < 12)
        elif re.fullmatch(r".* #\d+", name) and years.months is not None:
            if (title := name.rpartition(" #")[0]) not in frame:  # later ones are means over several years
                frame[title] = _numbers(table, name)
        elif holds_numbers(table, name) or not any(table.text(name).unique().to_pylist()):
            frame[name] = _numbers(table, name)
        else:
            frame[name] = table.text(name).to_pylist()
    if unfinished.any():
        short = _listed_years(sorted(set(years.years[unfinished])))
        frame = frame[~unfinished]
        frame.attrs["notes"] = [f"Left out as only part of a year: {short}."]
    return frame


def _numbers(table: Table, name: str) -> Floats:
    values = numbers(table, name)
    return np.where(is_code(values) & (values < 0), np.nan, values)


def _labels(rows: pd.DataFrame, times: list[str]) -> list[str]:
    """The columns of text that name a series. One that changes from year to year in a lone series is a remark."""
    worded = [name for name in rows.columns if name not in times]
    if rows.duplicated(times).any():
        return worded
    return [name for name in worded if rows[name].nunique() == 1]


def _check_each_once(rows: pd.DataFrame, keys: list[str], numeric: list[str]) -> None:
    groups = rows.groupby(keys)[numeric]
    clashes = (rows[numeric] != groups.transform("first")) & rows[numeric].notna()
    if clashes.any(axis=None):
        at = int(clashes.any(axis=1).argmax())
        (source, line), when = rows.index[at], " ".join(map(str, rows[keys].iloc[at]))
        raise InputError(
            f"{source}, row {line}: {when} has a second value of {clashes.iloc[at].idxmax()!r}. "
            "Delete the wrong row, or add a column of text that tells the series apart."
        )
