"""Tables by whole year: temperatures, radiative forcing, energy use."""

import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Unpack

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, Ints
from wattcast.data.reading import names
from wattcast.data.reading.cells import NoTable
from wattcast.data.reading.degrees import stated_units
from wattcast.data.reading.files import tables
from wattcast.data.reading.labels import series_and_column
from wattcast.data.reading.options import FileOptions, ReadOptions, Source, check
from wattcast.data.reading.table import Table, find, find_all, quoted
from wattcast.data.reading.thermometers import role_of
from wattcast.data.reading.whole_years import Yearly, whole_years
from wattcast.data.reading.years import Years, read_years
from wattcast.errors import InputError

__all__ = ["AnnualTemperature", "Yearly", "YearlyOptions", "read_annual_temperature", "read_yearly"]

_SPREAD = r"unc|\w*uncertainty|error|err|sigma|sd|std|ci|confidence|lower|upper|limit|bound"
_SEA_ICE = "Using air temperature above sea ice"
_SMOOTHED = r"lowess|(?<!no )smooth(ed|ing)?|moving|running|trend|(five|ten|twenty|\d+) (year|yr)"


class YearlyOptions(FileOptions, total=False):
    """`target` names a column of numbers; for a temperature also the country or source, where a file has several."""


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
    yearly = whole_years(_dated(source, check(options, YearlyOptions)))
    chosen = find_all(options.get("target"), yearly.measures, "--target", yearly.source)
    return replace(yearly, frame=yearly.frame[[*yearly.labels, "year", *chosen]]) if chosen else yearly


def read_annual_temperature(source: Source, **options: Unpack[YearlyOptions]) -> AnnualTemperature:
    """The one series of temperatures or anomalies in `source`, or the one that `target` names."""
    dated = _dated(source, check(options, YearlyOptions))
    yearly = whole_years(dated)
    labels, notes = yearly.frame[list(yearly.labels)], list(yearly.notes)
    series, wanted = series_and_column(
        options.get("target"), labels.itertuples(index=False, name=None), yearly.measures, yearly.source
    )
    column = _temperature_column(yearly.measures, wanted, yearly.source)
    frame = yearly.frame[(labels == list(series)).all(axis=1)].dropna(subset=column)
    notes.append(f"The temperature is {column!r}" + (f", of {' '.join(series)!r}." if series else "."))
    if len(frame) and (why := _unfinished(frame, yearly.measures)):
        notes.append(f"{frame['year'].iloc[-1]} is left out as only part of a year: {why}.")
        frame = frame.iloc[:-1]
    if frame.empty:
        raise InputError(f"{yearly.source}, column {column!r} has no whole year. Check the file and --target.")

    table = dated[0].table
    values, said = _as_the_header_says(
        frame[column].to_numpy(), table, wanted is None and names.says(column, "anomaly")
    )
    units = stated_units(table, column)
    unit = units.pop() if len(units) == 1 else None
    return AnnualTemperature(yearly.source, column, frame["year"].to_numpy(), values, unit, (*notes, *said))


def _dated(source: Source, options: ReadOptions) -> list[Years]:
    if isinstance(source, pd.Series | pd.DataFrame) and _indexed_by_year(source):
        source = source.rename_axis("year")
    try:
        return [_first_table(read_years(table, options)) for table in tables(source, options, "value")]
    except NoTable as error:
        raise InputError(f"{error} If each year is a column, turn the table so that each is a row.") from None


def _first_table(years: Years) -> Years:
    """Berkeley Earth's file for land and ocean has two tables, for two ways to treat sea ice."""
    again = np.flatnonzero(np.diff(years.years) < 0) + 1
    if len(again) != 1 or years.months is None or _SEA_ICE not in " ".join(years.table.prose):
        return years
    first = np.arange(again[0])
    table = years.table.take(first).noting("Read the first of two tables: air temperature above sea ice.")
    return replace(years, table=table, years=years.years[first], months=years.months[first])


def _indexed_by_year(source: "pd.Series[float] | pd.DataFrame") -> bool:
    """An unnamed index of numbers otherwise only counts the rows."""
    index, columns = source.index, getattr(source, "columns", [])
    dated = any(names.says(str(name), names.TIME) for name in columns)
    return index.names == [None] and index.dtype.kind in "iuf" and not dated and bool((index >= 1000).all())


def _temperature_column(columns: list[str], wanted: str | None, source: str) -> str:
    if wanted is not None:
        return find(wanted, columns, "--target", source)
    possible = [name for name in columns if not names.says(name, f"{_SPREAD}|{_SMOOTHED}")]
    absolute = [name for name in possible if role_of(name)]
    means = [name for name in absolute if role_of(name) == "mean"]
    matches = means or absolute or [name for name in possible if names.says(name, r"anom\w*|temp\w*")] or possible
    if len(matches) != 1:
        choices = quoted(matches or columns)
        raise InputError(f"{source}: the temperature could be any of {choices}. Name it with --target.")
    return matches[0]


def _unfinished(frame: pd.DataFrame, measures: list[str]) -> str | None:
    """Why the last row of a record of temperatures is not a whole year, if anything shows that."""
    if frame["year"].iloc[-1] == date.today().year:
        return "it has not ended"
    spreads = [name for name in measures if names.says(name, _SPREAD)]
    if len(frame) < 6 or not spreads:
        return None
    bounds = [name for name in spreads if names.says(name, "lower|upper")]
    width = (frame[bounds[1]] - frame[bounds[0]]).abs() if len(bounds) == 2 else frame[spreads[0]]
    doubtful = width.iloc[-1] > 2 * width.iloc[-6:-1].max() > 0
    return "it is over twice as uncertain as any of the five before" if doubtful else None


def _as_the_header_says(values: Floats, table: Table, to_absolute: bool) -> tuple[Floats, list[str]]:
    """GISTEMP's text tables count hundredths of a degree, and Berkeley Earth states the mean of its base period."""
    prose = " ".join(table.prose)
    if re.search(r"(?i)\bin 0?\.01 (deg|°?C\b)", prose) and np.abs(values).max() > 10:
        return values / 100, ["Values are hundredths of a degree, as the header says."]
    if to_absolute and (baseline := re.search(rf"(?:absolute temperature \(C\)|{_SEA_ICE}): (-?\d+\.\d+)", prose)):
        note = f"The header's baseline of {baseline[1]} °C is added; --target anomaly leaves it out."
        return values + float(baseline[1]), [note]
    return values, []
