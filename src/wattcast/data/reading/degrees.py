"""Celsius or Fahrenheit: from what a file says, or from values that allow only one. Never a guess."""

import html
import re
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wattcast.data.extremes import LIMITS
from wattcast.data.history import Bools, Floats
from wattcast.data.reading import names
from wattcast.data.reading.numbers import numbers
from wattcast.data.reading.table import Table, key, without_unit
from wattcast.data.repairs import is_code
from wattcast.errors import InputError

Unit = Literal["C", "F"]

_SPELLINGS = {
    "C": "celsius|centigrade|(deg|temp|tmp|tmax|tmin)?c",
    "F": "fahrenheit|(deg|temp|tmp|tmax|tmin)?f",
    "K": "kelvin|k",
}
_IN_PROSE = r"(?i)celsius|fahrenheit|(?:[°º]|deg(?:rees?|\.)?) ?[CF]\b|[(\[][CF][)\]]|[℃℉]"
_TENTHS = r"(?i)\b0[.,]1\b(?! ?m)|tenths?|1/10"
_FROM_KELVIN = "Kelvin were turned into °C."
_FEW = 0.02  # up to this share of values may be slips, and say nothing about the unit


def parse_unit(text: str | None) -> Unit | None:
    unit = None if text is None else unit_in(str(text))
    if text is not None and unit not in ("C", "F"):
        raise InputError(f"--unit {text!r} is not understood. Give C or F.")
    return "C" if unit == "C" else "F" if unit else None


def unit_in(text: str) -> str | None:
    """
    >>> unit_in("Max Temp (°C)"), unit_in("tmax_f"), unit_in("tmax")
    ('C', 'F', None)
    """
    said = [unit for unit, pattern in _SPELLINGS.items() if names.says(re.sub("[°º]", " ", text), pattern)]
    return said[0] if len(said) == 1 else None


def in_degrees(table: Table, columns: list[str]) -> tuple[list[Floats], set[str], list[str]]:
    """The columns in degrees Celsius or Fahrenheit, the units that the file states for them, and notes."""
    values = [numbers(table, name) for name in columns]
    plain = np.column_stack(values)
    plain[(np.abs(plain) >= 999) | (plain == -99.9)] = np.nan  # codes for "missing"
    read, spans = plain[~np.isnan(plain)], np.ptp(plain[~np.isnan(plain).any(axis=1)], axis=1)
    whole = bool((read % 1 == 0).all())
    units = set().union(*(stated_units(table, name) for name in columns))
    ghcn = {"element", "qflag"} <= set(map(key, table.columns))
    tenths = whole and (ghcn or any(re.search(_TENTHS, _description(table, name)) for name in columns))

    # A warm place in tenths looks like kelvin, but for how far apart its extremes are.
    like_kelvin = not units and not tenths and _share((read > 180) & (read < 335)) > 1 - _FEW
    if like_kelvin and whole and len(columns) == 1:
        raise InputError(
            f"{table.name}, column {columns[0]!r} may hold kelvin or tenths of a degree. "
            "Write (K) or (0.1 °C) after its name."
        )
    if units == {"K"} or (like_kelvin and (not whole or _share(spans < 25) > 0.5)):
        return [np.where(is_code(each), np.nan, each - 273.15).round(6) for each in values], {"C"}, [_FROM_KELVIN]
    tenths |= whole and (_share(np.abs(read) > LIMITS["F"][1]) > _FEW or _share(spans > 45) > 0.5)
    units = units or ({"C"} if ghcn else _units_of_layout(table, columns, whole and not tenths))
    if tenths:
        return [each / 10 for each in values], units, ["Values are tenths of a degree."]
    return values, units, []


def stated_units(table: Table, name: str) -> set[str]:
    """From the column's name, its cells and a column of units; failing those, from the lines above the header."""
    written = [name]
    if name in table.columns and pa.types.is_string(table.columns[name].type):
        written += pc.struct_field(pc.extract_regex(table.text(name), r"(?P<unit>[CF℃℉])$"), 0).unique().to_pylist()
    for title in table.columns:
        if names.is_just(title, rf"(temp(erature)? )?({names.UNIT_COLUMN})"):
            written += table.text(title).unique().to_pylist()
    if units := {unit for text in written if text and (unit := unit_in(text))}:
        return units
    about_temperature = [line for line in table.prose if names.says(line, r"\w*temp\w*|units?|celsius|fahrenheit")]
    for text in (_description(table, name), " ".join(about_temperature)):
        if unit := unit_in(" ".join(re.findall(_IN_PROSE, html.unescape(text)))):
            return {unit}
    return set()


def _description(table: Table, name: str) -> str:
    """The column's name, and the lines above the header that explain it."""
    mention = re.compile(rf"^[#%\d\s-]*{re.escape(without_unit(name))}\b")
    return " ".join([name, *filter(mention.match, table.prose)])


def _units_of_layout(table: Table, columns: list[str], whole_degrees: bool) -> set[str]:
    """For publishers whose files do not name the unit, because their documentation does."""
    titles = set(map(key, table.columns))
    if {"stationsid", "messdatum"} <= titles or {"staid", "souid"} <= titles:  # DWD, ECA&D
        return {"C"}
    if "frshtt" in titles:  # NOAA's Global Summary of the Day
        return {"F"}
    station = next((table.text(name, 1)[0].as_py() for name in table.columns if key(name) == "station"), "")
    noaa = re.fullmatch(r"(GHCND:)?[A-Z]{2}\w{9}", station) and set(map(key, columns)) <= {"tmax", "tmin", "tavg"}
    # NOAA's daily summaries give °F in whole degrees, and °C to a tenth or as tenths.
    return {"C"} if noaa and not whole_degrees else set()


def settle_unit(given: Unit | None, stated: set[str], daily: pd.DataFrame, source: str) -> tuple[Unit, str]:
    """The unit of the temperatures in `daily`, which has a row for every day, and a sentence on how it is known."""
    if len(stated) > 1:
        units = " and others in ".join(sorted(stated))
        raise InputError(f"{source}: some temperatures are in {units}. Convert them to one unit.")
    said = parse_unit(next(iter(stated), None))
    if given and said and given != said:
        raise InputError(f"{source} is in °{said}, by its header or format, so --unit {given} is wrong. Leave it out.")
    # 99.9 may be a hot day in °F, but is also written for "missing" in °C.
    daily = daily.where((daily >= LIMITS["F"][0]) & (daily <= LIMITS["F"][1]) & (daily != 99.9)).dropna(how="all")
    if daily.empty:
        raise InputError(f"{source}: no value is a possible temperature in °C or °F. Check --target.")
    hot = daily.index[daily.max(axis=1) > LIMITS["C"][1]]
    means = daily.mean(axis=1)
    if len(hot) > max(_FEW * len(daily), 2):
        why = f"{len(hot):,} days, from {hot[0]:%Y-%m-%d}, are hotter than any ever measured in °C"
        if _only_celsius(means[:366]) or _only_celsius(means[-366:]):
            raise InputError(f"{source} seems to be partly in °C, and yet {why}. Convert the rows to one unit.")
        if "C" in (given, said):
            raise InputError(f"{source} cannot be in °C: {why}. {'Correct its header' if said else 'Give --unit F'}.")
        shown: Unit | None = "F"
    else:
        shown, why = "C" if _only_celsius(means) else None, "no weather station has such seasons in °F"
    if said:
        return said, f"Temperatures are in °{said}, by the file's header or format."
    if given == "F" and shown == "C":
        raise InputError(f"{source} cannot be in °F: {why}. Give --unit C, or write (°F) in the header.")
    if given:
        return given, f"Temperatures are in °{given}, as --unit says."
    if shown:
        return shown, f"Temperatures are in °{shown}: {why}."
    raise InputError(
        f"{source} does not say its unit, and temperatures from {daily.min().min():g} to {daily.max().max():g} "
        "could be °C or °F. Give --unit C or --unit F."
    )


def _only_celsius(daily: "pd.Series[float]") -> bool:
    """Any climate in °C is a cold one in °F, so this needs all twelve months and rules out the cold ones there are.

    Where summer stays under 28 °F, on the ice sheets, winter is far below -10 °F. Where a northern summer
    stays under 36 °F, on Arctic coasts and high peaks, winter is below 12 °F.
    """
    months = daily.groupby(pd.DatetimeIndex(daily.index).month)
    if (months.size() >= 10).sum() < 12:
        return False
    means = months.mean().to_numpy()
    northern = 3 <= means.argmax() <= 8
    return bool((means.max() < 28 and means.min() > -10) or (northern and means.max() < 36 and means.min() > 12))


def _share(which: Bools) -> float:
    return float(which.sum() / max(len(which), 1))
