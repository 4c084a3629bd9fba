"""Columns and weather on the grid, as inputs: what was observed, and beside it what was forecast."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from wattcast.data.history import WEATHER_KINDS, Floats, Input, Ints, Runs
from wattcast.data.reading import names
from wattcast.data.reading.clock import as_index
from wattcast.data.reading.spacing import Grid, carried
from wattcast.data.reading.table import key, without_unit
from wattcast.data.runs import Track
from wattcast.errors import InputError


@dataclass
class _Column:
    observed: Floats | None = None
    undated: Floats | None = None  # forecasts without issue times
    dated: list[tuple[Ints, Floats, Ints]] = field(default_factory=list)  # rows, values, issue times


def build_inputs(grid: Grid, own: dict[str, Floats], tracks: tuple[Track, ...], last_reading: int) -> list[Input]:
    """A column in both the load file and the weather is one input, and the load file's values stand."""
    columns: dict[str, _Column] = defaultdict(_Column)
    titles = _titles([*own, *dict.fromkeys(track.name for track in tracks)])

    def add(name: str, values: Floats) -> None:
        column = columns[titles[name]]
        if _is_weather_forecast(name):
            column.undated = _filled(column.undated, values)
        else:
            column.observed = _filled(column.observed, values)

    for name, values in own.items():
        add(name, values)
    for track in tracks:
        rows, values, used = carried(grid, track.times, track.values, track.step)
        if not len(rows):
            continue
        if track.issued is None:
            add(track.name, grid.spread(rows, values))
        else:
            columns[titles[track.name]].dated.append((rows, values, track.issued[used]))
    return [_input(name, column, grid, last_reading) for name, column in columns.items()]


def _is_weather_forecast(name: str) -> bool:
    return names.kind_of(name) in WEATHER_KINDS and names.says(name, names.FORECAST)


def _titles(columns: list[str]) -> dict[str, str]:
    """For each column, the input that it belongs to: `X_forecast` goes to `X`."""
    plain = {name for name in columns if not _is_weather_forecast(name)}
    by_key: dict[str, str] = {}
    titles = {name: by_key.setdefault(key(name), name) for name in columns}
    subjects = {key(names.subject(name)): titles[name] for name in columns if name in plain}
    bare = {key(names.subject(without_unit(name))): titles[name] for name in columns if name in plain}
    for name in set(columns) - plain:
        subject = key(names.subject(name))
        titles[name] = subjects.get(subject) or bare.get(subject) or titles[name]
    return titles


def _filled(first: Floats | None, second: Floats) -> Floats:
    return second if first is None else np.where(np.isnan(first), second, first)


def _input(name: str, column: _Column, grid: Grid, last_reading: int) -> Input:
    runs, values = None, column.observed
    if column.dated and column.undated is not None:
        raise InputError(f"{name!r} has forecasts both with and without issue times. Leave one kind out with --ignore.")
    if column.dated:
        rows, forecasts, issued = (np.concatenate(part) for part in zip(*column.dated, strict=True))
        order = np.lexsort((issued, rows))
        rows, forecasts, issued = rows[order], forecasts[order], issued[order]
        runs = Runs(rows, forecasts, as_index(issued, grid.zone))
        in_time = np.flatnonzero(issued <= grid.starts[rows])
        newest = in_time[np.diff(rows[in_time], append=-1) != 0]
        stand_in = grid.spread(rows[newest], forecasts[newest])
    elif column.undated is not None:
        rows = np.flatnonzero(~np.isnan(column.undated))
        runs, stand_in = Runs(rows, column.undated[rows]), column.undated.copy()
    if values is None:
        values = stand_in
        values[last_reading + 1 :] = np.nan
    kind = names.kind_of(name)
    if kind == "holiday":
        values = np.ceil(values)
    return Input(
        name,
        kind,
        values,
        kind != "other" or runs is not None or names.says(name, names.KNOWN_CALENDAR),
        runs,
    )
