"""Files of radiative forcing, as one unbroken path for each scenario."""

from dataclasses import dataclass
from datetime import date
from pathlib import PurePath

import numpy as np
import pandas as pd

from wattcast.data.reading.names import is_just, says
from wattcast.data.reading.options import Names, Source, listed
from wattcast.data.reading.table import key, quoted, without_unit
from wattcast.data.reading.yearly import Yearly, read_yearly
from wattcast.data.sources import each_of
from wattcast.errors import InputError

HISTORY = "historical"

_TOTAL = r"(total|net|(total |net )?((effective )?(radiative )?forcing|erf|rf)( total)?)( w ?m 2)?"
_SCENARIO = r"ssp|rcp|\w*scenarios?|pathway|experiment"
_PAST = r"hist\w*|obs\w*"
_LARGEST, _LONGEST_GAP, _MOST_SCENARIOS = 30, 25, 50
# A solar cycle, so that the editions' ideas of the sun average out.
_YEARS_COMPARED = 11


@dataclass(frozen=True)
class Forcing:
    """`paths` has a row for every year and a column for each scenario, in W/m²."""

    paths: pd.DataFrame
    notes: list[str]


@dataclass(frozen=True)
class _Path:
    name: str
    source: str
    values: "pd.Series[float]"

    @property
    def is_history(self) -> bool:
        return says(self.name, _PAST) and self.values.index[-1] <= date.today().year


def read_forcing(source: Source, columns: Names | None, until: int | None) -> Forcing:
    """A history is used as far as it goes, or to `until`; each scenario takes over from there."""
    files = [read_yearly(each) for each in each_of(source)]
    wanted = listed(columns)
    if unknown := [name for name in wanted if not any(key(name) in map(key, _numeric(file)) for file in files)]:
        choices = quoted(dict.fromkeys(name for file in files for name in _numeric(file)))
        raise InputError(f"--forcing-column {unknown[0]!r} is in no file of --forcing. Choose from {choices}.")
    chosen = [(file, _columns(file, wanted)) for file in files]
    paths = [path for file, names in chosen for path in _paths(file, names)]
    _check_apart(paths)
    notes = [f"Forcing in W/m² is {quoted(names)} of {file.source}." for file, names in chosen]
    history = next((path for path in paths if path.is_history), None)
    scenarios = {path.name: path.values for path in paths if path is not history}
    if history and scenarios:
        scenarios, note = _joined(history.values, scenarios, until)
        notes.append(note)
    elif history:
        scenarios = {HISTORY: history.values}
    if any((np.diff(values.index) > 1).any() for values in scenarios.values()):
        notes.append("Years that the forcing lacks are interpolated.")
    return Forcing(
        pd.DataFrame({name: _every_year(name, values) for name, values in scenarios.items()}).dropna(), notes
    )


def _numeric(file: Yearly) -> list[str]:
    return [name for name in file.frame.columns if name not in ("year", *file.labels) and file.frame[name].count()]


def _columns(file: Yearly, wanted: list[str]) -> list[str]:
    numeric = _numeric(file)
    if named := [name for name in numeric if key(name) in map(key, wanted)]:
        return named
    totals = [name for name in numeric if is_just(without_unit(name), _TOTAL)]
    if len(totals or numeric) == 1:
        return totals or numeric
    if any(says(name, _SCENARIO) for name in numeric):
        return [name for name in numeric if says(name, f"{_SCENARIO}|{_PAST}")]
    raise InputError(
        f"{file.source}: the total forcing could be any of {quoted(totals or numeric)}. "
        "Name it with --forcing-column; several names make a scenario each."
    )


def _paths(file: Yearly, columns: list[str]) -> list[_Path]:
    labels = [name for name in file.labels if file.frame[name].nunique() > 1 or says(name, _SCENARIO)]
    paths = []
    for words, rows in file.frame.groupby(labels, sort=False) if labels else [((), file.frame)]:
        for column in columns:
            values = rows.set_index("year")[column].dropna().sort_index()
            if values.empty:
                continue
            if values.abs().max() > _LARGEST:
                raise InputError(
                    f"{file.source}, column {column!r}: {values.abs().max():g} in {values.abs().idxmax()} "
                    "cannot be a radiative forcing. Give it in W/m², not as a concentration or as emissions."
                )
            name = " ".join([*map(str, words), *[column] * (len(columns) > 1 or says(column, _SCENARIO))])
            stem = "forcing" if file.source == "the frame" else PurePath(file.source).stem
            paths.append(
                _Path(name or (HISTORY if values.index[-1] <= date.today().year else stem), file.source, values)
            )
    return paths


def _check_apart(paths: list[_Path]) -> None:
    if not 0 < len(paths) <= _MOST_SCENARIOS:
        raise InputError(f"--forcing has {len(paths)} scenarios. Give from 1 to {_MOST_SCENARIOS}.")
    sources: dict[str, str] = {}
    for path in paths:
        what = "a history of forcing" if path.is_history else f"the scenario {path.name!r}"
        if what in sources:
            raise InputError(f"{sources[what]} and {path.source} each have {what}. Give it once, or rename one.")
        sources[what] = path.source


def _joined(
    history: "pd.Series[float]", scenarios: dict[str, "pd.Series[float]"], until: int | None
) -> tuple[dict[str, "pd.Series[float]"], str]:
    """Editions differ by more than a year's change, so each scenario is moved to meet the history."""
    start = max(values.index[0] for values in scenarios.values())
    past = history if until is None else history.loc[: max(until, start, history.index[0])]
    joined, shifts = {}, []
    for name, values in scenarios.items():
        gaps = (past.iloc[-_YEARS_COMPARED:] - values).dropna()
        shifts.append(gaps.median() if len(gaps) else 0)
        joined[name] = pd.concat([past, values.loc[past.index[-1] + 1 :] + shifts[-1]])
    amounts = " to ".join(dict.fromkeys(f"{shift:+z.2f}" for shift in (min(shifts), max(shifts))))
    moved = f", moved by {amounts} W/m² to meet it" * bool(any(shifts))
    return joined, f"The history of forcing is used to {past.index[-1]}. The scenarios follow{moved}."


def _every_year(name: str, values: "pd.Series[float]") -> "pd.Series[float]":
    if len(gaps := np.flatnonzero(np.diff(values.index) > _LONGEST_GAP)):
        first, last = values.index[gaps[0] : gaps[0] + 2]
        raise InputError(f"--forcing: {name!r} has nothing between {first} and {last}. Add the years between.")
    return values.reindex(range(values.index[0], values.index[-1] + 1)).interpolate()
