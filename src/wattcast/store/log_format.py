"""The tables of a forecast log, and connections that have checked that a file is one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from wattcast.errors import InputError

APPLICATION_ID = int.from_bytes(b"WATT")
VERSION = 1
VALUES = ("forecast", "q05", "q10", "q20", "q30", "q40", "q50", "q60", "q70", "q80", "q90", "q95")

_WAIT_SECONDS = 120

_TABLES = (
    """CREATE TABLE series (
        id INTEGER PRIMARY KEY, name TEXT, target TEXT NOT NULL, step TEXT NOT NULL, unit TEXT, zoned INTEGER NOT NULL
    )""",
    """CREATE TABLE forecasts (
        id INTEGER PRIMARY KEY, series_id INTEGER NOT NULL REFERENCES series, issued INTEGER NOT NULL,
        revision INTEGER NOT NULL, logged INTEGER NOT NULL, model TEXT NOT NULL, degraded TEXT, zone TEXT,
        start INTEGER NOT NULL, points INTEGER NOT NULL, last_time INTEGER, last_reading REAL, digest BLOB NOT NULL,
        UNIQUE (series_id, issued, revision)
    )""",
    f"""CREATE TABLE points (
        forecast_id INTEGER NOT NULL REFERENCES forecasts, time INTEGER NOT NULL, utc_offset INTEGER,
        {", ".join(f"{name} REAL" for name in VALUES)}, PRIMARY KEY (forecast_id, time)
    ) WITHOUT ROWID""",
)

# INSERT OR REPLACE deletes without firing a delete trigger, so inserts are guarded too.
_TAKEN = {
    "series": "EXISTS (SELECT 1 FROM series WHERE id = NEW.id)",
    "forecasts": """EXISTS (SELECT 1 FROM forecasts WHERE id = NEW.id
        OR (series_id, issued, revision) = (NEW.series_id, NEW.issued, NEW.revision))""",
    "points": """NEW.forecast_id IS NOT (SELECT max(id) FROM forecasts)
        OR EXISTS (SELECT 1 FROM points WHERE (forecast_id, time) = (NEW.forecast_id, NEW.time))""",
}
_TRIGGERS = tuple(
    f"CREATE TRIGGER {table}_{event.lower()} BEFORE {event} ON {table} WHEN {condition} "
    "BEGIN SELECT RAISE(ABORT, 'A forecast log is append-only.'); END"
    for table, taken in _TAKEN.items()
    for event, condition in {"UPDATE": "1", "DELETE": "1", "INSERT": taken}.items()
)


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection | None]:
    """None for a file that holds nothing yet."""
    # Not mode=ro: SQLite could then not undo the half-written transaction of a killed writer.
    with _connected(path, "rw") as database:
        database.execute("PRAGMA query_only = ON")
        database.execute("BEGIN")
        yield database if _has_tables(database, path) else None


@contextmanager
def appending(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction, which other writers wait for. It is kept only if the block ends normally."""
    with _connected(path, "rwc") as database:
        database.execute("BEGIN IMMEDIATE")
        if not _has_tables(database, path):
            marks = f"PRAGMA application_id = {APPLICATION_ID}", f"PRAGMA user_version = {VERSION}"
            for statement in (*marks, *_TABLES, *_TRIGGERS):
                database.execute(statement)
        yield database
        database.execute("COMMIT")


@contextmanager
def _connected(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    address = f"{path.absolute().as_uri()}?mode={mode}"
    try:
        if not path.exists():
            if mode == "rw":
                raise InputError(f"--log {path}: there is no such file. Give the log that forecast --log wrote.")
        elif not path.is_file() or path.stat().st_size == 1:  # SQLite takes one byte for none
            raise _not_a_log(path)
        with closing(sqlite3.connect(address, uri=True, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
            yield database
    except OSError as error:
        raise InputError(f"--log {path} cannot be opened: {error.strerror}. Give another path.") from None
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            raise _not_a_log(path) from None
        if code == sqlite3.SQLITE_BUSY:
            fix = "Close the program that holds it open, and try again."
        elif code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
            fix = "It is damaged: restore it from a copy, or start a new log."
        else:
            fix = "Check its permissions, its folder's, and the space on the disk."
        raise InputError(f"--log {path} cannot be used: {error}. {fix}") from None


def _has_tables(database: sqlite3.Connection, path: Path) -> bool:
    application, version, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (application or version or tables):
        return False
    if application != APPLICATION_ID:
        raise _not_a_log(path)
    if version > VERSION:
        raise InputError(
            f"--log {path} has format version {version}, and this wattcast knows up to {VERSION}. Upgrade wattcast."
        )
    return True


def _not_a_log(path: Path) -> InputError:
    return InputError(f"--log {path} is not a wattcast log. Give the log's own file, such as forecasts.db.")
