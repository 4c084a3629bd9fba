"""How a file of any kind is read. Load has the `inspect` command; the other kinds are laid out here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from wattcast.commands import call
from wattcast.data.history import History
from wattcast.data.reading import ReadOptions, names
from wattcast.data.reading.closes import read_closes
from wattcast.data.reading.files import tables
from wattcast.data.reading.stations import read_station
from wattcast.data.reading.thermometers import by_element, role_of, titled
from wattcast.data.reading.time_columns import DATE_PARTS, DAY_OF_YEAR
from wattcast.data.reading.yearly import read_annual_temperature, read_yearly
from wattcast.errors import InputError
from wattcast.report import charts
from wattcast.report.parts import Bullets, Chart, Line, Page, Text, printable
from wattcast.report.repairs import repaired
from wattcast.report.result import Result
from wattcast.report.saving import Destinations
from wattcast.report.wording import counted, joined
from wattcast.report.yearly_charts import YEARS
from wattcast.web.jobs import INSPECT, JOBS, KINDS

_ROWS_SHOWN, _COLUMNS_SHOWN, _CHARTS_SHOWN, _LONGEST_CELL = 5, 100, 8, 60
_POWER = f"{names.LOAD}|{names.OUTPUT}|^y$"
_MARKET = "clos(e|ing)|settle|open|ticker|observation date"
_NOT_WARMING = f"co ?2|emissions?|coal|oil|gas|total|forcing|gdp|population|{_POWER}"


@dataclass(frozen=True, repr=False, eq=False)
class Reading(Result):
    """`drawn` has a column for each chart."""

    rows: pd.DataFrame
    source: str
    answer: str
    notes: Sequence[str]
    drawn: pd.DataFrame
    repairs: Sequence[Line] = ()

    def to_dict(self) -> dict[str, Any]:
        return {"rows": len(self.rows), "columns": list(self.rows.columns), "notes": list(self.notes)}

    def summary(self) -> list[Line]:
        return [Text(self.answer, "answer"), *[Bullets("Assumed", self.notes)] * bool(self.notes), *self.repairs]

    def page(self) -> Page:
        axis, drawn = YEARS if self.drawn.index.dtype.kind == "i" else {}, []
        for name, values in self.drawn.iloc[:, :_CHARTS_SHOWN].items():
            figure = charts.figure([charts.line(str(name), values.index, values, width=1.3)], xaxis=axis)
            drawn.append(Chart(str(name), figure, half=self.drawn.shape[1] > 1))
        answer, *rest = self.summary()
        return Page("How the data was read", self.source, [answer, *drawn, *rest])


def glance_at(given: Mapping[str, Any]) -> dict[str, Any]:
    """The file's kind and first rows, which help most when it cannot be read."""
    options: ReadOptions = {"sheet": given.get("sheet"), "encoding": given.get("encoding")}
    try:
        table = titled(tables(given["source"][:1], options)[0])
        kind = given.get("holds") or likely_kind(list(by_element(table)[0].columns))
    except InputError:  # the reader will say why
        return {"holds": given.get("holds") or "load", "columns": [], "rows": []}
    columns = list(table.columns)[:_COLUMNS_SHOWN]
    cells = [
        [printable(cell[:_LONGEST_CELL]) for cell in table.text(name, _ROWS_SHOWN).to_pylist()] for name in columns
    ]
    return {"holds": kind, "columns": list(map(printable, columns)), "rows": list(zip(*cells, strict=True))}


def likely_kind(columns: Sequence[str]) -> str:
    """
    >>> [likely_kind(header.split()) for header in ("time load temp", "date tmax", "date close", "year co2 coal")]
    ['load', 'station', 'market', 'yearly']
    """

    def any_says(pattern: str) -> bool:
        return any(names.says(name, pattern) for name in columns)

    year, month, day = DATE_PARTS
    dated = any_says(f"{day}|{DAY_OF_YEAR}|date|{names.CLOCK}") or (any_says(month) and any_says(_POWER))
    if any(names.is_just(name, year) for name in columns) and not dated:
        return "yearly" if any_says(_NOT_WARMING) else "warming"
    if any_says(_POWER):
        return "load"
    if any_says(_MARKET):
        return "market"
    return "station" if any(map(role_of, columns)) and not any_says(names.PRICE) else "load"


def inspect(given: dict[str, Any], outputs: Mapping[str, str]) -> Result:
    if (kind := given.pop("holds")) not in KINDS:
        raise InputError(f"--holds {kind!r} is not a kind of file. Choose from {', '.join(KINDS)}.")
    if foreign := [JOBS[INSPECT].options[name].flag for name in given if name not in KINDS[kind].options]:
        raise InputError(f"{foreign[0]} cannot apply to a file read as {kind}. Leave it out, or give another --holds.")
    if kind == "load":
        return call(INSPECT, {**given, **outputs})
    source = given.pop("source")
    options: dict[str, Any] = {name: ",".join(v) if isinstance(v, list) else v for name, v in given.items()}
    if kind == "station":
        result = _of_history(read_station(source, **options), "day")
    elif kind == "market":
        result = _of_history(read_closes(source, **options), "close")
    else:
        result = (_of_warming if kind == "warming" else _of_yearly)(source, options)
    return result.saved(Destinations.checked(outputs["output"], outputs["report"]))


def _of_history(history: History, noun: str) -> Reading:
    inputs = {each.name: each.values for each in history.inputs}
    rows = pd.DataFrame({"time": history.times, "actual": history.readings, **inputs})
    usable, unit = int(np.isfinite(history.readings).sum()), f" in °{history.unit}" * (noun == "day")
    answer = (
        f"{counted(usable, noun)} of {history.target}{unit}, "
        f"from {history.times[0]:%Y-%m-%d} to {history.times[-1]:%Y-%m-%d}."
    )
    drawn = pd.DataFrame({history.target: history.readings}, history.times)
    return Reading(rows, history.source, answer, history.notes, drawn, [repaired([history])])


def _of_warming(source: object, options: dict[str, Any]) -> Reading:
    read = read_annual_temperature(source, **options)
    answer = f"{counted(len(read.years), 'year')} of {read.target}, from {read.years[0]} to {read.years[-1]}."
    rows = pd.DataFrame({"year": read.years, "actual": read.values})
    return Reading(rows, read.source, answer, read.notes, pd.DataFrame({read.target: read.values}, read.years))


def _of_yearly(source: object, options: dict[str, Any]) -> Reading:
    read = read_yearly(source, **options)
    frame, notes = read.frame, list(read.notes)
    more = [f"{len(read.measures) - _CHARTS_SHOWN:,} more"] * (len(read.measures) > _CHARTS_SHOWN)
    answer = f"{joined([*read.measures[:_CHARTS_SHOWN], *more])}, from {frame['year'].min()} to {frame['year'].max()}."
    if read.labels:
        series = frame.groupby(list(read.labels), sort=False)
        label, frame = next(iter(series))
        notes.append(
            f"{joined(list(read.labels))}: {len(series):,} series. The charts show {' '.join(map(str, label))}."
        )
    return Reading(
        read.frame, read.source, f"Yearly figures of {answer}", notes, frame.set_index("year")[read.measures]
    )
