"""Celsius or Fahrenheit: from what a file says, or from values that allow only one. Never a guess."""

import html
import re
from typing import Literal

import numpy as np
import pandas as pd

from wattcast.data.extremes import LIMITS
from wattcast.data.history import Floats
from wattcast.data.reading import names
from wattcast.data.reading.numbers import numbers
from wattcast.data.reading.table import Table, key, without_unit
from wattcast.errors import InputError

Unit = Literal["C", "F"]

_SPELLINGS = {
    "C": "celsius|centigrade|(deg|temp|tmp|tmax|tmin)?c",
    "F": "fahrenheit|(deg|temp|tmp|tmax|tmin)?f",
    "K": "kelvin|k",
}
_IN_PROSE = r"(?i)celsius|fahrenheit|(?:[°º]|deg(?:rees?|\.)?) ?[CF]\b|[(\[][CF][)\]]|[℃℉]"
_TENTHS = r"(?i)\b0[.,]1\b(?! ?m)|tenths?|1/10"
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


def in_degrees(table: Table, columns: list[str]) -> tuple[list[Floats], list[str], list[str]]:
    """The columns in whole degrees, the units that the file states for them, and notes."""
    values = [numbers(table, name) for name in columns]
    plain = np.column_stack(values)
    plain[(np.abs(plain) >= 999) | (plain == -99.9)] = np.nan  # codes for "missing"
    read = plain[~np.isnan(plain)]
    whole = bool((read % 1 == 0).all())
    described = [_description(table, name) for name in columns]
    units = {stated_unit(table, name) for name in columns}
    if units == {"K"} or (units == {None} and not whole and _share((read > 180) & (read < 335)) > 1 - _FEW):
        return [(each - 273.15).round(6) for each in values], ["C"], ["Kelvin were turned into °C."]

    spans = np.ptp(plain, axis=1)
    too_large = _share(np.abs(read) > LIMITS["F"][1]) > _FEW or _share(spans[~np.isnan(spans)] > 45) > 0.5
    ghcn = "Q_FLAG" in table.columns and "ELEMENT" in table.columns
    tenths = whole and (too_large or ghcn or any(re.search(_TENTHS, text) for text in described))
    if units == {None}:
        units = {"C" if ghcn else _unit_of_layout(table, columns, whole, tenths)}
    stated = [unit for unit in units if unit]
    return (
        ([each / 10 for each in values], stated, ["Values are tenths of a degree."]) if tenths else (values, stated, [])
    )


def stated_unit(table: Table, name: str) -> str | None:
    """From the column's name, its cells, a column of units, or the lines above the header."""
    cells = " ".join(table.text(name, 200).to_pylist())
    units = [title for title in table.columns if names.is_just(title, "(temp(erature)? )?units?|uom")]
    about_temperature = [line for line in table.prose if names.says(line, r"\w*temp\w*|units?|celsius|fahrenheit")]

    def spelled_out(text: str) -> str:
        return " ".join(re.findall(_IN_PROSE, html.unescape(text)))

    places = (
        name,
        spelled_out(cells),
        " ".join(table.text(units[0]).unique().to_pylist()[:20]) if units else "",
        spelled_out(_description(table, name)),
        spelled_out(" ".join(about_temperature)),
    )
    return next(filter(None, map(unit_in, places)), None)


def _description(table: Table, name: str) -> str:
    """The column's name, and the lines above the header that explain it."""
    mention = re.compile(rf"^[#%\d\s-]*{re.escape(without_unit(name))}\b")
    return " ".join([name, *filter(mention.match, table.prose)])


def _unit_of_layout(table: Table, columns: list[str], whole: bool, tenths: bool) -> str | None:
    """Publishers whose files do not name the unit, because their documentation does."""
    titles = set(map(key, table.columns))
    if {"stationsid", "messdatum"} <= titles or {"staid", "souid"} <= titles:  # DWD, ECA&D
        return "C"
    if "frshtt" in titles:  # NOAA's Global Summary of the Day
        return "F"
    if {"STATION", "DATE"} <= set(table.columns) and set(columns) <= {"TMAX", "TMIN", "TAVG"}:
        ghcn_ids = all(re.fullmatch(r"(GHCND:)?[A-Z]{2}\w{9}", cell) for cell in table.text("STATION", 20).to_pylist())
        # NOAA gives °F in whole degrees, and °C to a tenth or as tenths.
        return "C" if ghcn_ids and (tenths or not whole) else None
    return None


def settle_unit(
    given: Unit | None, stated: set[str], days: pd.DatetimeIndex, columns: list[Floats], source: str
) -> tuple[Unit, str]:
    """The unit of `columns`, which have a value for each of `days`, and a sentence on how it is known."""
    if len(stated) > 1:
        raise InputError(f"{source}: some temperatures are in °C and others are not. Convert them to one unit.")
    said = parse_unit(next(iter(stated), None))
    if given and said and given != said:
        raise InputError(f"{source} is in °{said}, by its header or format, so --unit {given} is wrong. Leave it out.")
    every = np.column_stack(columns)
    every[(every < LIMITS["F"][0]) | (every > LIMITS["F"][1])] = np.nan
    highs = np.fmax.reduce(every, axis=1)
    hot = highs > LIMITS["C"][1]
    too_hot = hot.sum() > max(_FEW * np.isfinite(highs).sum(), 2)
    too_cold = not too_hot and _only_celsius(pd.DataFrame(every, days).mean(axis=1))
    hot_days = f"{hot.sum():,} days, from {days[hot.argmax()]:%Y-%m-%d}, are hotter than any ever measured in °C"
    frozen = "in °F these would be the seasons of no weather station"
    if too_hot and "C" in (given, said):
        fix = "Correct its header" if said else "Give --unit F"
        raise InputError(f"{source} cannot be in °C: {hot_days}. {fix}, or convert the rows that are in °F.")
    if said:
        return said, f"Temperatures are in °{said}, by the file's header or format."
    if too_cold and given == "F":
        raise InputError(f"{source} cannot be in °F: {frozen}. Give --unit C, or write (°F) in the header.")
    if given:
        return given, f"Temperatures are in °{given}, as --unit says."
    if too_hot:
        return "F", f"Temperatures are in °F: {hot_days}."
    if too_cold:
        return "C", f"Temperatures are in °C: {frozen}."
    raise InputError(
        f"{source} does not say its unit, and temperatures from {np.nanmin(every):g} to {np.nanmax(every):g} "
        "could be °C or °F. Give --unit C or --unit F."
    )


def _only_celsius(daily: "pd.Series[float]") -> bool:
    """Any climate in °C is a cold one in °F, so this needs all twelve months and rules out the cold ones there are.

    Where summer stays under 28 °F, on the ice sheets, winter is far below -10 °F. Where a northern summer
    stays under 36 °F, on Arctic coasts and high peaks, winter is below 12 °F.
    """
    read = daily.dropna()
    months = read.groupby(pd.DatetimeIndex(read.index).month)
    if (months.size() >= 10).sum() < 12:
        return False
    means = months.mean().to_numpy()
    northern = 3 <= means.argmax() <= 8
    return bool((means.max() < 28 and means.min() > -10) or (northern and means.max() < 36 and means.min() > 12))


def _share(which: Floats | np.ndarray) -> float:
    return float(which.sum() / max(len(which), 1))
