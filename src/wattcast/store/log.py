"""Writing to the log of issued forecasts: a SQLite file that only ever grows."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from wattcast.data.history import History
from wattcast.data.runs import instants
from wattcast.report.saving import PathName, checked_path
from wattcast.store import log_format


@dataclass(frozen=True)
class Entry:
    """One series' forecast `rows`. `degraded` says what they had to do without; it is empty for a full forecast."""

    history: History
    rows: pd.DataFrame
    degraded: Sequence[str] = ()


@dataclass(frozen=True)
class ForecastLog:
    path: Path

    @classmethod
    def checked(cls, name: PathName, *sources: object) -> "ForecastLog":
        """Creates nothing. `sources` are the job's other files: paths, lists of them, or frames."""
        if (path := checked_path(name, "--log", *sources)).exists():
            with log_format.reading(path):
                pass
        return cls(path)

    def append(self, entries: Iterable[Entry]) -> str:
        """Logs all of the entries or none, and says what was done."""
        with log_format.appending(self.path) as database:
            now, revisions = int(time.time()), []
            for entry in entries:
                series = _series_id(database, entry.history)
                for _, rows in entry.rows.groupby(["issued", "model"], sort=False):
                    revisions.append(_add(database, series, entry, rows, now))
        outcomes = {
            "added to": revisions.count(1),
            "already in": revisions.count(None),
            "kept as a later revision in": sum((each or 0) > 1 for each in revisions),
        }
        sentences = [
            f"{_share(count, len(revisions))} {outcome} the log {self.path}."
            for outcome, count in outcomes.items()
            if count
        ]
        return " ".join(sentences) + " Only the first is scored." * any((each or 0) > 1 for each in revisions)


def _share(count: int, total: int) -> str:
    if count == total:
        return "The forecast was" if total == 1 else f"All {total:,} forecasts were"
    return f"{count:,} of the {total:,} forecasts {'was' if count == 1 else 'were'}"


def _series_id(database: sqlite3.Connection, history: History) -> int:
    zoned = history.times.tz is not None
    key = history.series, history.target, str(history.step), history.unit, zoned
    columns = "name", "target", "step", "unit", "zoned"
    found = database.execute(f"SELECT id FROM series WHERE ({', '.join(columns)}) IS (?, ?, ?, ?, ?)", key).fetchone()
    return int(found[0]) if found else _insert(database, "series", **dict(zip(columns, key, strict=True)))


def _add(database: sqlite3.Connection, series: int, entry: Entry, rows: pd.DataFrame, now: int) -> int | None:
    """The revision that the forecast became, or None if the log had it."""
    times, model = pd.DatetimeIndex(rows["time"]), str(rows["model"].iloc[0])
    issued, starts = int(instants(pd.DatetimeIndex(rows["issued"][:1]))[0]), instants(times)
    values = rows[list(log_format.VALUES)].to_numpy("<f8")
    degraded = json.dumps(list(entry.degraded)) if entry.degraded else None
    content = json.dumps([model, degraded, starts.tolist()]).encode() + values.tobytes()
    digest = hashlib.sha256(content).digest()[:16]
    earlier = database.execute("SELECT digest FROM forecasts WHERE series_id = ? AND issued = ?", (series, issued))
    if (digest,) in (digests := earlier.fetchall()):
        return None
    revision, zone = len(digests) + 1, None if times.tz is None else str(times.tz)
    last_time, last_reading = _last_reading(entry.history, issued)
    forecast = _insert(
        database,
        "forecasts",
        series_id=series,
        issued=issued,
        revision=revision,
        logged=now,
        model=model,
        degraded=degraded,
        zone=zone,
        start=int(starts[0]),
        points=len(starts),
        last_time=last_time,
        last_reading=last_reading,
        digest=digest,
    )
    offsets = (instants(times.tz_localize(None)) - starts).tolist() if zone else [None] * len(times)
    database.executemany(
        f"INSERT INTO points VALUES (?, ?, ?{', ?' * len(log_format.VALUES)})",
        ((forecast, *point) for point in zip(starts.tolist(), offsets, *values.T.tolist(), strict=True)),
    )
    return revision


def _last_reading(history: History, issued: int) -> tuple[int | None, float | None]:
    """Lets a later reader tell whether its file lines up with the one that was forecast from."""
    starts = instants(history.times)
    read = np.flatnonzero(np.isfinite(history.readings) & (starts < issued))
    return (int(starts[read[-1]]), float(history.readings[read[-1]])) if len(read) else (None, None)


def _insert(database: sqlite3.Connection, table: str, **values: object) -> int:
    statement = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
    return database.execute(statement, tuple(values.values())).lastrowid or 0
