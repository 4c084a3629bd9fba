"""Which columns of a station's table hold the air temperature, and which of their values are flagged as bad."""

import re
from dataclasses import replace
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from wattcast.data.history import Bools
from wattcast.data.reading import names
from wattcast.data.reading.numbers import holds_numbers
from wattcast.data.reading.options import Names
from wattcast.data.reading.stamps import Stamps
from wattcast.data.reading.table import Table, find_all, quoted, without_unit
from wattcast.errors import InputError

Role = Literal["maximum", "minimum", "mean"]

_ROLES: dict[Role, str] = {
    "maximum": r"(t|tas|temp)?max(imum|imal|imale|ima)?(t|temp)?[cf]?|t[xh]k?|txx|high(est)?|hi|hochst\w*",
    "minimum": r"(t|tas|temp)?min(imum|imal|imale|ima)?(t|temp)?[cf]?|tnk?|low(est)?|lo|tiefst\w*",
    "mean": r"(t|temp)?(mean|avg|average|med|media|moy|moyenne|mittel)(t|temp)?[cf]?|tg|tmk?|tt",
}
_TEMPERATURE = r"\w*temperatu+r[aeo]?s?|(air)?temp[cf]?|tmp[cf]?|dry ?bulb|t|tair|tas"
_FILLER = (
    r"air|daily|hourly|day|outdoor|outside|ambient|observed|at|in|of|the|2|m|tu"
    r"|tenths?|deg(rees?)?|celsius|fahrenheit|[cfk]"
)
_NOT_A_READING = (
    r"flags?|quality|q|qn|qc|attributes|source|days|accumulation|time|hour|dew\w*|wet|apparent|feels\w*|soil|grass"
    r"|ground|sea|water|surface|skin|range|normal|record|anomaly|departure|forecast|uncertainty"
)


_METEOSTAT = ("date", "tavg (°C)", "tmin (°C)", "tmax (°C)", "prcp", "snow", "wdir", "wspd", "wpgt", "pres", "tsun")
_GHCN = ("ID", "DATE", "ELEMENT", "DATA_VALUE", "M_FLAG", "Q_FLAG", "S_FLAG", "OBS_TIME")


def titled(table: Table) -> Table:
    """With names for the columns of the bulk files that come without a header: Meteostat's and GHCN-Daily's."""
    if "column 3" not in table.columns:
        return table
    cells = table.text("column 3", 1000).to_pylist()
    if len(table.columns) == len(_GHCN) and all(re.fullmatch(r"[A-Z][A-Z\d]{3}", cell) for cell in cells):
        return replace(table, columns=dict(zip(_GHCN, table.columns.values(), strict=True)))
    if len(table.columns) == len(_METEOSTAT) and re.fullmatch(r"\d{4}-\d\d-\d\d", table.text("column 1", 1)[0].as_py()):
        named = replace(table, columns=dict(zip(_METEOSTAT, table.columns.values(), strict=True)))
        return named.noting(f"{table.name} has no header, and is read as Meteostat's 11 columns.")
    return table


def role_of(name: str) -> Role | None:
    """
    >>> [role_of(name) for name in ("TXK", "Min Temp (°C)", "temperature_2m", "Max Temp Flag", "max_wind")]
    ['maximum', 'minimum', 'mean', None, None]
    """
    title = without_unit(name)
    if names.says(title, _NOT_A_READING):
        return None
    known = "|".join((*_ROLES.values(), _TEMPERATURE, _FILLER))
    only_known = all(re.fullmatch(known, word) for word in names.words(title).split())
    if not only_known and names.kind_of(title) != "temperature":
        return None
    said = (role for role, pattern in _ROLES.items() if names.says(title, pattern))
    return next(said, "mean" if names.says(title, _TEMPERATURE) else None)


def by_element(table: Table) -> list[Table]:
    """A table whose rows each hold one element, as GHCN-Daily's do, becomes one table for each temperature."""
    label = next((name for name in table.columns if names.is_just(name, "element|datatype|parameter|variable")), None)
    value = next((name for name in table.columns if names.is_just(name, "(data )?value")), None)
    if label is None or value is None:
        return [table]
    elements = table.text(label)
    parts = []
    for element in filter(role_of, elements.unique().to_pylist()):
        part = table.take(np.asarray(pc.equal(elements, element)))
        columns = {element if name == value else name: cells for name, cells in part.columns.items()}
        parts.append(replace(part, columns=columns))
    return parts or [table]


def temperature_columns(stamped: list[Stamps], wanted: Names | None) -> list[dict[Role, str]]:
    """For each table, its column for each role. Those that --target names may be in different tables."""
    free = [[name for name in stamps.table.columns if name not in stamps.columns] for stamps in stamped]
    every = dict.fromkeys(name for columns in free for name in columns)
    source = stamped[0].table.name
    chosen = find_all(wanted, every, "--target", source)
    if not chosen:
        return [_by_name(stamps.table, columns) for stamps, columns in zip(stamped, free, strict=True)]
    if len(chosen) > 2:
        raise InputError(f"{source}: --target takes one temperature, or a maximum and a minimum. Give fewer.")
    if role_of(chosen[0]) == "minimum" or role_of(chosen[-1]) == "maximum":
        chosen.reverse()
    roles: dict[Role, str] = {"maximum": chosen[0], "minimum": chosen[1]} if chosen[1:] else {"mean": chosen[0]}
    return [{role: name for role, name in roles.items() if name in columns} for columns in free]


def _by_name(table: Table, free: list[str]) -> dict[Role, str]:
    filled = [name for name in free if holds_numbers(table, name)]
    found = {role: [name for name in filled if role_of(name) == role] for role in _ROLES}
    if len(found["mean"]) > 1 and found["maximum"] and found["minimum"]:
        found["mean"] = []
    if not any(found.values()) and not any(map(role_of, free)):
        found["mean"] = [name for name in filled if names.is_just(without_unit(name), r"y|value|column \d+")]
    if several := next((columns for columns in found.values() if len(columns) > 1), None):
        raise InputError(
            f"{table.name}: several columns could be the temperature: {quoted(several)}. "
            "Name one with --target, or two as --target MAXIMUM,MINIMUM."
        )
    if not any(found.values()):
        raise InputError(
            f"{table.name}: no column looks like an air temperature and holds numbers. Name one with --target, "
            f"or two as --target MAXIMUM,MINIMUM; there are {quoted(free)}."
        )
    return {role: columns[0] for role, columns in found.items() if columns}


def flagged(table: Table, column: str) -> Bools:
    """Where the publisher marks a value as having failed a check, or as covering several days.

    Estimated or unchecked values pass. So do ECA&D's "suspect" ones, which are mostly real: it marks every day whose
    maximum is under a neighbouring minimum, as happens when the two are read at different hours.
    """
    failures = {
        f"{column}_ATTRIBUTES": "^[^,]*,[A-Z],",  # NOAA: the flags of measurement, quality and source
        "Q_FLAG": "[A-Z]",  # GHCN-Daily
        f"Days of accumulation of {without_unit(column)}": r"^([2-9]|\d\d)",  # Bureau of Meteorology
    }
    bad = np.zeros(len(table.rows), bool)
    spelled = {name.casefold(): name for name in table.columns}
    for title, pattern in failures.items():
        if name := spelled.get(title.casefold()):
            bad |= np.asarray(pc.match_substring_regex(table.text(name), pattern))
    return bad
