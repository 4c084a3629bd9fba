"""Which columns of a station's table hold the air temperature, and which of their values are flagged as bad."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from wattcast.data.history import Bools
from wattcast.data.reading import names
from wattcast.data.reading.numbers import holds_numbers
from wattcast.data.reading.options import Names
from wattcast.data.reading.table import Table, find_all, key, quoted, without_unit
from wattcast.errors import InputError

Role = Literal["maximum", "minimum", "mean"]

_ROLES: dict[Role, str] = {
    "maximum": r"(t|temp)?max(imum|imal|imale|ima)?(t|temp)?[cf]?|t[xh]k?|txx|high(est)?|hi|hochst\w*",
    "minimum": r"(t|temp)?min(imum|imal|imale|ima)?(t|temp)?[cf]?|tnk?|low(est)?|lo|tiefst\w*",
    "mean": r"(t|temp)?(mean|avg|average|med|media|moy|moyenne|mittel)(t|temp)?[cf]?|tg|tmk?|tt( tu)?",
}
_TEMPERATURE = r"\w*temperatu+r[aeo]?s?|(air)?temp[cf]?|tmp[cf]?|dry ?bulb|t|tair|tas(max|min)?"
_FILLER = r"air|daily|hourly|day|outdoor|outside|ambient|observed|at|in|of|the|2|m|deg(rees?)?|celsius|fahrenheit|[cfk]"
_NOT_A_READING = (
    r"flags?|quality|q|qn|qc|attributes|source|days|accumulation|time|hour|dew\w*|wet|apparent|feels\w*|soil|grass"
    r"|ground|sea|water|surface|skin|range|normal|record|anomaly|departure|forecast|uncertainty"
)


def role_of(name: str) -> Role | None:
    """
    >>> [role_of(name) for name in ("TXK", "Min Temp (°C)", "temperature_2m", "Max Temp Flag", "max_wind")]
    ['maximum', 'minimum', 'mean', None, None]
    """
    title = without_unit(name)
    if names.says(title, _NOT_A_READING):
        return None
    known = "|".join((*_ROLES.values(), _TEMPERATURE, _FILLER, "0 1|tenths?"))
    only_known = names.is_just(title, rf"((?:{known})\b ?)+")
    if not only_known and not (names.kind_of(title) == "temperature" and not names.says(title, r"t( \d+)?")):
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


def temperature_columns(table: Table, wanted: Names | None, taken: tuple[str, ...]) -> dict[Role, str]:
    free = [name for name in table.columns if name not in taken]
    chosen = find_all(wanted, free, "--target", table.name)
    if len(chosen) > 2:
        raise InputError(f"{table.name}: --target takes one temperature, or a maximum and a minimum. Give fewer.")
    if len(chosen) == 2:
        swapped = role_of(chosen[0]) == "minimum" or role_of(chosen[1]) == "maximum"
        return {"maximum": chosen[swapped], "minimum": chosen[not swapped]}
    if chosen:
        return {"mean": chosen[0]}

    filled = [name for name in free if holds_numbers(table, name)]
    found = {role: [name for name in filled if role_of(name) == role] for role in _ROLES}
    if len(found["mean"]) > 1 and found["maximum"] and found["minimum"]:
        found["mean"] = []
    if not any(found.values()):
        found["mean"] = [name for name in filled if names.is_just(without_unit(name), r"y|value|column \d+")][:2]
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
    """Where the publisher marks a value as having failed its checks. Estimated or unchecked values pass."""
    own = key(without_unit(column))
    failures = {
        f"q{own}": "^1$",  # ECA&D: suspect
        f"{own}attributes": "^[^,]*,[A-Z],",  # NOAA: the flags of measurement, quality and source
        "qflag": "[A-Z]",  # GHCN-Daily
    }
    bad = np.zeros(len(table.rows), bool)
    for name in table.columns:
        if pattern := failures.get(key(name)):
            bad |= pc.match_substring_regex(table.text(name), pattern).to_numpy(zero_copy_only=False)
    return bad
