"""Reading the log of issued forecasts. Each call is one short transaction, so that writers barely wait."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wattcast.store import log_format


@dataclass(frozen=True)
class LoggedSeries:
    id: int
    name: str | None
    target: str
    step: str
    unit: str | None
    zoned: bool


def series_in(path: Path) -> list[LoggedSeries]:
    found = _select(path, "SELECT id, name, target, step, unit, zoned FROM series ORDER BY id")
    return [LoggedSeries(*row) for row in found]


def forecasts_of(path: Path, series: Iterable[int]) -> pd.DataFrame:
    """Every revision, by issue time and then in the order logged. Times are seconds since 1970."""
    columns = ["id", "issued", "logged", "model", "degraded", "zone", "start", "points", "last_time", "last_reading"]
    found = _select(
        path,
        f"SELECT {', '.join(columns)} FROM forecasts WHERE series_id IN (SELECT value FROM json_each(?)) "
        "ORDER BY issued, id",
        json.dumps(list(series)),
    )
    forecasts = pd.DataFrame(found, columns=columns)
    forecasts["degraded"] = pd.array([" ".join(json.loads(row[4])) if row[4] else "" for row in found], "str")
    return forecasts


def points_of(path: Path, forecasts: Iterable[int]) -> pd.DataFrame:
    columns = ["forecast_id", "time", "utc_offset", *log_format.VALUES]
    found = _select(
        path,
        f"SELECT {', '.join(columns)} FROM points WHERE forecast_id IN (SELECT value FROM json_each(?)) "
        "ORDER BY forecast_id, time",
        json.dumps(list(forecasts)),
    )
    points = pd.DataFrame(np.array(found, float).reshape(-1, len(columns)), columns=columns)
    return points.assign(**{name: points[name].to_numpy(np.int64) for name in ("forecast_id", "time")})


def _select(path: Path, query: str, *values: object) -> list[Any]:
    with log_format.reading(path) as database:
        return database.execute(query, values).fetchall() if database else []
