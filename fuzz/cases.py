"""For each target, a call on changed files."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from fuzz import models, samples, tables
from wattcast.data.history import History
from wattcast.data.reading import read
from wattcast.data.reading.closes import read_closes
from wattcast.data.reading.hierarchies import read_hierarchy
from wattcast.data.reading.stations import read_station
from wattcast.data.reading.yearly import read_annual_temperature, read_yearly
from wattcast.power.forecast import forecast

_FILE = {"dates": ["dmy", "mdy", "ymd"], "decimal": [".", ","], "encoding": ["utf-16", "latin-1", "hex"]}
_LOAD = {
    "tz": ["Europe/Berlin", "Australia/Lord_Howe", "America/Santiago"],
    "file_tz": ["UTC", "+10:00"],
    "stamps": ["start", "end"],
    "step": ["1min", "1h", "1d", "1mo"],
    "exclude": ["2024-10-26..2024-10-27", "2024-01-01..9999-12-31"],
}
_STATION = {"unit": ["C", "C", "F"], "station": ["1"], "exclude": ["2024-01-01"]}


@dataclass(frozen=True)
class Case:
    function: Callable[..., Any]
    source: list[str]
    options: dict[str, Any]

    def run(self) -> None:
        result = self.function(self.source, **self.options)
        for history in result if isinstance(result, list) else [result]:
            if isinstance(history, History):
                assert history.times.is_monotonic_increasing and history.times.is_unique
                columns = [history.actual, history.readings, *(each.values for each in history.inputs)]
                assert all(len(column) == len(history.times) and not np.isinf(column).any() for column in columns)

    def __str__(self) -> str:
        return f"{self.function.__name__}({self.source}, **{self.options})"


def _written(path: Path, content: bytes) -> str:
    path.write_bytes(content)
    return str(path)


def _files(rows: samples.Rows, random: Random, folder: Path) -> list[str]:
    names = random.choice(["a"] * 6 + ["ab"])
    return [_written(folder / name, tables.saved(tables.changed(rows, random), random)) for name in names]


def _some(choices: dict[str, list[str]], random: Random) -> dict[str, Any]:
    often = ("tz", "unit")
    return {name: random.choice(each) for name, each in choices.items() if random.random() < 0.04 + (name in often) / 2}


def _reading(
    readers: list[Callable[..., Any]],
    layouts: list[samples.Rows],
    options: dict[str, Any],
    random: Random,
    folder: Path,
) -> Case:
    rows = random.choice(layouts)
    titles = [cell for cell in rows[0] if cell]
    named = {"time": [*titles, ",".join(titles[:2])], "target": [*titles, ",".join(titles[-2:]), "*", "a"]}
    options = _FILE | named | options | {name: titles for name, values in options.items() if not values}
    return Case(random.choice(readers), _files(rows, random, folder), _some(options, random))


def _weather(random: Random, folder: Path) -> Case:
    load = "".join(f"{time},{load}\n" for time, load, *_ in samples.LOAD[0])
    options = {"weather": _files(random.choice(samples.WEATHER), random, folder), **_some(_LOAD, random)}
    return Case(read, [_written(folder / "load.csv", load.encode())], options)


def _hierarchy(random: Random, folder: Path) -> Case:
    return Case(read_hierarchy, _files(random.choice(samples.HIERARCHY), random, folder), {})


def _model(random: Random, folder: Path) -> Case:
    sample = random.choice(models.SAMPLES)
    newer = _written(folder / "newer.csv", models.newer_rows(sample).to_csv().encode())
    return Case(forecast_from, [newer], {"from_": _written(folder / sample.stem, models.changed_model(sample, random))})


def forecast_from(source: list[str], from_: str) -> None:
    # A changed weight may overflow on the way; what counts is the forecast.
    with warnings.catch_warnings(action="ignore"):
        result = forecast(source, from_=from_, jobs=1)
        assert np.isfinite(result.rows.select_dtypes("number")).all(axis=None)


TARGETS: dict[str, Callable[[Random, Path], Case]] = {
    "load": partial(_reading, [read], samples.LOAD, _LOAD | {"id": [], "ahead": [], "ignore": []}),
    "weather": _weather,
    "station": partial(_reading, [read_station], samples.STATION, _STATION | {"id": []}),
    "closes": partial(_reading, [read_closes], samples.CLOSES, {}),
    "yearly": partial(_reading, [read_yearly, read_annual_temperature], samples.YEARLY, {}),
    "hierarchy": _hierarchy,
    "model": _model,
}
