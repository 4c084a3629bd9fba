"""Which columns of a yearly table are emissions and fuels."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wattcast.climate.choices import assignments, check_year, last_year
from wattcast.climate.countries import rows_of
from wattcast.data.history import Floats, Ints
from wattcast.data.reading.names import is_just, says
from wattcast.data.reading.options import Names
from wattcast.data.reading.table import find, quoted, without_unit
from wattcast.data.reading.yearly import Yearly
from wattcast.errors import InputError
from wattcast.models.annual.fuel_mix import FOSSIL, FUELS
from wattcast.report.wording import counted, joined

_EMISSIONS = r"co ?2e?|carbon|ghg|emissions?"
_FUEL_NAMES = {
    "coal": "coal(cons)?|solid fuels?",
    "oil": "oil(cons)?|petroleum|liquids",
    "gas": "(natural |nat ?)?gas(cons)?",
    "electricity": "electricity|electric|elect?",
    "biofuels": "bio ?fuels?",
}
_USE = r"consumption|cons|use|demand"
_NOT_AN_AMOUNT = r"per|capita|share|change|growth|pct|percent|intensity|price|cumulative|reserves?|imports?|exports?"
_LONGEST_RECORD = 150


@dataclass(frozen=True)
class Energy:
    """A row for every year. `use` has a column for each of `FUELS`; `columns` names those that the file has."""

    source: str
    country: str | None
    target: str
    columns: dict[str, str]
    years: Ints
    emissions: Floats
    use: Floats
    notes: list[str]


def recognise(
    table: Yearly,
    country: str | None,
    target: str | None,
    fuels: Names | Mapping[str, str] | None,
    since: int | None,
    until: int | None,
) -> Energy:
    rows, country = rows_of(table, country)
    numeric = [name for name in rows.columns if name not in table.labels]
    target = _emissions(numeric, table.source) if target is None else find(target, numeric, "--target", table.source)
    columns = _fuels([name for name in numeric if name != target], fuels, table.source)
    where = table.source + f", {country}" * bool(country)

    # Publishers write 0 for the years before a country existed.
    reported = rows.index[rows[target] > 0]
    if reported.empty:
        raise InputError(f"{where}: column {target!r} has no emissions above zero. Check --target and --country.")
    last = last_year(reported, until, where)
    check_year("--since", since)
    if since is not None and since > last:
        raise InputError(f"--since {since} is after the last year used of {where}. Give one before {last}.")
    rows = rows.reindex(range(max(since or 0, reported[0], last - _LONGEST_RECORD), last + 1))
    for name in (target, *columns.values()):
        if (rows[name] < 0).any():
            raise InputError(
                f"{where}, column {name!r}: {rows[name].min():g} in {rows[name].idxmin()} is negative. "
                "Give amounts, not growth rates."
            )
    columns = {fuel: name for fuel, name in columns.items() if (rows[name] > 0).any()}
    if not columns.keys() & set(FUELS[FOSSIL]):
        raise InputError(
            f"{where} has no use of coal, oil or gas among {quoted(numeric)}. "
            "Name a column with --fuel, such as --fuel coal=COLUMN."
        )
    emissions = rows[target].where(rows[target] > 0)
    use = pd.DataFrame({fuel: rows[name] for fuel, name in columns.items()}).reindex(columns=FUELS)
    renamed = [fuel if fuel == name else f"{fuel} ({name!r})" for fuel, name in columns.items()]
    notes = [*table.notes, f"Emissions are {target!r}, {rows.index[0]} to {last}. The fuels are {joined(renamed)}."]
    if absent := [fuel for fuel in FUELS if fuel not in columns]:
        notes.append(f"Left out, as absent or never used: {joined(absent)}.")
    if late := [f"{fuel} in {year}" for fuel in columns if (year := (use[fuel] > 0).idxmax()) > rows.index[0]]:
        notes.append(f"Starting late: {joined(late)}.")
    if emissions.hasnans:
        notes.append(f"Without emissions, and so without a tier: {counted(emissions.isna().sum(), 'year')}.")
    return Energy(
        table.source, country, target, columns, np.array(rows.index), emissions.to_numpy(), use.to_numpy(float), notes
    )


def _emissions(numeric: list[str], source: str) -> str:
    possible = [name for name in numeric if says(name, _EMISSIONS) and not says(name, _NOT_AN_AMOUNT)]
    totals = [name for name in possible if not says(name, "|".join(_FUEL_NAMES.values()))]
    plain = [name for name in totals if is_just(without_unit(name), r"(total )?co ?2( emissions?)?")]
    if len(found := plain or totals) != 1:
        doubt = "the emissions could be any of" if found else "no column is named as emissions, among"
        raise InputError(f"{source}: {doubt} {quoted(found or numeric)}. Name them with --target.")
    return found[0]


def _fuels(numeric: list[str], given: Names | Mapping[str, str] | None, source: str) -> dict[str, str]:
    named = assignments(given, "--fuel", "COLUMN")
    columns = {fuel: find(name, numeric, "--fuel", source) for fuel, name in named.items()}
    free = [name for name in numeric if name not in columns.values() and not says(name, _NOT_AN_AMOUNT)]
    for fuel, pattern in _FUEL_NAMES.items():
        # Electricity from coal is neither the use of coal nor that of electricity.
        others = "|".join(each for each in _FUEL_NAMES.values() if each != pattern)
        possible = [name for name in free if says(name, pattern) and not says(name, others)]
        plain = [name for name in possible if is_just(without_unit(name), pattern)]
        found = plain or [name for name in possible if says(name, _USE)] or possible
        if fuel not in columns and len(found) > 1:
            raise InputError(f"{source}: the use of {fuel} could be any of {quoted(found)}. Give --fuel {fuel}=COLUMN.")
        if found:
            columns.setdefault(fuel, found[0])
    return {fuel: columns[fuel] for fuel in FUELS if fuel in columns}
