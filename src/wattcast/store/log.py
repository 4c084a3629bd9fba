"""Writing to the log of issued forecasts: a SQLite file that only ever grows."""

import hashlib
import json
import os
import sqlite3
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from wattcast.data.history import History, Ints
from wattcast.errors import InputError
from wattcast.report.saving import PathName, writing
from wattcast.report.wording import counted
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
        path = Path(name).expanduser()
        others = [each for source in sources for each in (source if isinstance(source, list | tuple) else [source])]
        real = Path(os.path.realpath(path))
        if any(isinstance(each, str | os.PathLike) and Path(each).expanduser().resolve() == real for each in others):
            raise InputError(f"--log {path} is also an input or output of this job. Give the log a file of its own.")
        with writing(path):
            if not real.parent.is_dir():
                raise InputError(f"--log {path}: there is no folder {real.parent}. Create it, or give another path.")
            if path.exists():
                with log_format.reading(path):
                    if not os.access(path, os.W_OK):
                        raise InputError(f"--log {path} is read-only. Make it writable, or give another path.")
            tempfile.TemporaryFile(dir=real.parent).close()  # the journal goes beside the log
        return cls(path)

    def append(self, entries: Sequence[Entry]) -> str:
        """Logs all of the entries or none, and says what was done."""
        with log_format.appending(self.path) as database:
            now, revisions = int(time.time()), []
            for entry in entries:
                series = _series_id(database, entry.history)
                for _, rows in entry.rows.groupby(["issued", "model"], sort=False):
                    revisions.append(_add(database, series, entry, rows, now))
        counts = {
            "added": revisions.count(1),
            "there already": revisions.count(None),
            "kept as a later revision, which monitor does not score": sum((each or 0) > 1 for each in revisions),
        }
        done = "; ".join(f"{counted(count, 'forecast')} {what}" for what, count in counts.items() if count)
        return f"The log {self.path}: {done or 'nothing added'}."


def seconds(times: pd.DatetimeIndex) -> Ints:
    """Since 1970: in UTC, or on the clock as it stands where the times have no zone."""
    return times.as_unit("s").to_numpy("datetime64[s]").astype(np.int64)


def _series_id(database: sqlite3.Connection, history: History) -> int:
    key = history.series, history.target, str(history.step), history.unit, history.times.tz is not None
    columns = "(name, target, step, unit, zoned)"
    found = database.execute(f"SELECT id FROM series WHERE {columns} IS (?, ?, ?, ?, ?)", key).fetchone()
    return int(found[0]) if found else _insert(database, f"series {columns}", key)


def _add(database: sqlite3.Connection, series: int, entry: Entry, rows: pd.DataFrame, now: int) -> int | None:
    """The revision that the forecast became, or None if the log had it."""
    times, model = pd.DatetimeIndex(rows["time"]), str(rows["model"].iloc[0])
    issued, starts = int(seconds(pd.DatetimeIndex(rows["issued"][:1]))[0]), seconds(times)
    values = rows[list(log_format.VALUES)].to_numpy("<f8")
    degraded = json.dumps(list(entry.degraded)) if entry.degraded else None
    content = json.dumps([model, degraded, starts.tolist()]).encode() + values.tobytes()
    digest = hashlib.sha256(content).digest()[:16]
    earlier = database.execute("SELECT digest FROM forecasts WHERE series_id = ? AND issued = ?", (series, issued))
    if (digest,) in (digests := earlier.fetchall()):
        return None
    revision, zone = len(digests) + 1, None if times.tz is None else str(times.tz)
    forecast = _insert(
        database,
        "forecasts (series_id, issued, revision, logged, model, degraded, zone, last_time, last_reading, digest)",
        (series, issued, revision, now, model, degraded, zone, *_last_reading(entry.history, issued), digest),
    )
    offsets = (seconds(times.tz_localize(None)) - starts).tolist() if zone else [None] * len(times)
    database.executemany(
        f"INSERT INTO points VALUES (?, ?, ?{', ?' * len(log_format.VALUES)})",
        ((forecast, *point) for point in zip(starts.tolist(), offsets, *values.T.tolist(), strict=True)),
    )
    return revision


def _last_reading(history: History, issued: int) -> tuple[int | None, float | None]:
    """Lets a later reader tell whether its file lines up with the one that was forecast from."""
    starts = seconds(history.times)
    read = np.flatnonzero(np.isfinite(history.readings) & (starts < issued))
    return (int(starts[read[-1]]), float(history.readings[read[-1]])) if len(read) else (None, None)


def _insert(database: sqlite3.Connection, into: str, values: tuple[object, ...]) -> int:
    return database.execute(f"INSERT INTO {into} VALUES ({', '.join('?' * len(values))})", values).lastrowid or 0
