"""Files and runs: their records in SQLite, their contents in a folder beside it."""

import json
import os
import re
import shutil
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import IO, Any

from starlette.exceptions import HTTPException

from wattcast.errors import InputError
from wattcast.report.parts import printable
from wattcast.web.jobs import INSPECT
from wattcast.web.records import File, Limits, Run, Status, size_in_words

_VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, size INTEGER NOT NULL,
    simulated INTEGER NOT NULL, created TEXT NOT NULL
);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, job TEXT NOT NULL, status TEXT NOT NULL DEFAULT 'queued',
    options TEXT NOT NULL, files TEXT NOT NULL, simulated INTEGER NOT NULL, progress TEXT, answer TEXT, error TEXT,
    size INTEGER NOT NULL DEFAULT 0, created TEXT NOT NULL, started TEXT, finished TEXT
);
CREATE INDEX runs_by_status ON runs (status);
PRAGMA user_version = {_VERSION};
COMMIT;
"""
_DATABASE, _LOCK = "wattcast.db", "server.lock"
_ACTIVE = "status IN ('queued', 'running')"
_READS = "EXISTS (SELECT 1 FROM json_each(files) WHERE key = CAST(? AS TEXT))"
_INSPECTS = f"job = '{INSPECT}'"
_AHEAD = f"""
SELECT count(*) FROM runs AS other WHERE runs.status = 'queued' AND other.status = 'queued' AND other.id < runs.id
AND (other.{_INSPECTS}) = (runs.{_INSPECTS})
"""
_LONGEST_NAME = 120


class Store:
    """Contents are complete before a record points to them, and are named by id alone. One server holds a folder."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        self.folder, self.limits, self._turn = folder, limits, threading.RLock()
        try:
            with ExitStack() as opened:
                opened.enter_context(closing(_hold(folder)))
                self._db = opened.enter_context(closing(_open(folder / _DATABASE)))
                self._recover()
                self._opened = opened.pop_all()
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"{folder} cannot be used: {cause}. Give another --folder.") from None

    def close(self) -> None:
        self._opened.close()

    def used(self) -> int:
        return int(self._sql("SELECT total(size) + (SELECT total(size) FROM runs) FROM files")[0][0])

    def file_path(self, id: int) -> Path:
        return self.folder / "files" / str(id)

    def run_folder(self, id: int) -> Path:
        return self.folder / "runs" / str(id)

    def files(self) -> list[File]:
        return [File(**row) for row in self._sql("SELECT * FROM files ORDER BY id DESC")]

    def file(self, id: int) -> File:
        if not (rows := self._sql("SELECT * FROM files WHERE id = ?", id)):
            raise HTTPException(404, f"There is no file {id}. It may have been deleted.")
        return File(**rows[0])

    def add_file(self, name: str, content: IO[bytes], simulated: bool = False) -> File:
        draft = self.folder / "files" / f"{os.urandom(8).hex()}.part"
        try:
            with draft.open("xb") as stream:
                shutil.copyfileobj(content, stream)
                stream.flush()
                os.fsync(stream.fileno())
                size = stream.tell()
            with self._transaction():
                self._check_room(size)
                insert = "INSERT INTO files (name, size, simulated, created) VALUES (?, ?, ?, ?) RETURNING id"
                [[id]] = self._sql(insert, self._free_name(name), size, simulated, _now())
                draft.replace(self.file_path(id))
                return self.file(id)
        finally:
            draft.unlink(missing_ok=True)

    def delete_file(self, id: int) -> None:
        with self._transaction():
            name = self.file(id).name
            if readers := self._runs(f"{_ACTIVE} AND {_READS}", id):
                raise HTTPException(409, f"Run {readers[0].id} needs {name}. Cancel it, or wait for it to end.")
            self._sql("DELETE FROM files WHERE id = ?", id)
        self.file_path(id).unlink(missing_ok=True)

    def run(self, id: int) -> Run:
        if not (found := self._runs("id = ?", id)):
            raise HTTPException(404, f"There is no run {id}. It may have been deleted.")
        return found[0]

    def runs(self, limit: int, before: int | None = None, inspections: bool = True) -> list[Run]:
        return self._runs(f"id < coalesce(?, id + 1) AND (? OR NOT {_INSPECTS})", before, inspections, limit=limit)

    def inspections(self, file: int) -> list[Run]:
        """Those with the file among their sources, newest first."""
        return [run for run in self._runs(f"{_INSPECTS} AND {_READS}", file) if file in run.options["source"]]

    def add_run(self, job: str, options: Mapping[str, Any], file_ids: Sequence[int]) -> Run:
        with self._transaction():
            files = [self.file(id) for id in file_ids]
            self._check_room(1)
            waiting = f"SELECT count(*) FROM runs WHERE status = 'queued' AND ({_INSPECTS}) = ?"
            if self._sql(waiting, job == INSPECT)[0][0] >= self.limits.queue:
                raise HTTPException(429, f"The queue is full: it holds {self.limits.queue}. Wait, or cancel a run.")
            names, simulated = {file.id: file.name for file in files}, any(file.simulated for file in files)
            insert = "INSERT INTO runs (job, options, files, simulated, created) VALUES (?, ?, ?, ?, ?) RETURNING id"
            [[id]] = self._sql(insert, job, json.dumps(options), json.dumps(names), simulated, _now())
            return self.run(id)

    def start_next(self, inspections: bool) -> Run | None:
        oldest = f"SELECT min(id) FROM runs WHERE status = 'queued' AND ({_INSPECTS}) = ?"
        start = f"UPDATE runs SET status = 'running', started = ? WHERE id = ({oldest}) RETURNING id"
        with self._turn:
            started = self._sql(start, _now(), inspections)
            return self.run(started[0][0]) if started else None

    def note_progress(self, id: int, text: str) -> None:
        self._sql("UPDATE runs SET progress = ? WHERE id = ? AND status = 'running'", text, id)

    def end_run(self, id: int, status: Status, answer: str | None = None, error: str | None = None) -> None:
        """Its process must have ended. A run ends once: whatever comes second changes nothing."""
        folder, kept = self.run_folder(id), status in ("done", "failed")
        with self._turn:
            size = sum(path.stat().st_size for path in folder.glob("*")) if kept else 0
            end = (
                f"UPDATE runs SET status = ?, answer = ?, error = ?, size = ?, finished = ? WHERE id = ? AND {_ACTIVE}"
            )
            if self._sql(f"{end} RETURNING id", status, answer, error, size, _now(), id) and not kept:
                shutil.rmtree(folder, ignore_errors=True)

    def delete_run(self, id: int) -> None:
        self._sql("DELETE FROM runs WHERE id = ?", id)
        shutil.rmtree(self.run_folder(id), ignore_errors=True)

    def _recover(self) -> None:
        """Tidy what a killed server left."""
        for run in self._runs("status = 'running'"):
            self.end_run(run.id, "interrupted")
        for table, remove in (("files", Path.unlink), ("runs", shutil.rmtree)):
            (self.folder / table).mkdir(exist_ok=True)
            known = {str(id) for [id] in self._sql(f"SELECT id FROM {table}")}
            for path in (self.folder / table).glob("[0-9a-f]*"):
                if path.name not in known and re.fullmatch(r"\d+|\w{16}\.part", path.name):
                    remove(path)

    def _check_room(self, size: int) -> None:
        if (used := self.used()) + size > self.limits.storage:
            amounts = f"{size_in_words(used)} of the {size_in_words(self.limits.storage)} allowed"
            raise HTTPException(507, f"There is no room: files and runs hold {amounts}. Delete some.")

    def _free_name(self, name: str) -> str:
        last = printable(re.split(r"[/\\]", name)[-1]).strip(" .")
        path = PurePosixPath(last[-_LONGEST_NAME:] or "upload")
        names = chain([path.name], (f"{path.stem} ({number}){path.suffix}" for number in count(2)))
        return next(name for name in names if not self._sql("SELECT 1 FROM files WHERE name = ?", name))

    def _runs(self, where: str, *values: object, limit: int = -1) -> list[Run]:
        query = f"SELECT *, ({_AHEAD}) AS ahead FROM runs WHERE {where} ORDER BY id DESC LIMIT ?"
        rows = self._sql(query, *values, limit)
        return [
            Run(**{**row, "options": json.loads(row["options"]), "files": json.loads(row["files"])}) for row in rows
        ]

    def _sql(self, statement: str, *values: object) -> list[sqlite3.Row]:
        with self._turn:
            return self._db.execute(statement, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._turn, self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield


def _hold(folder: Path) -> sqlite3.Connection:
    """An open transaction is a lock on every platform, and ends with the process however that ends."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (folder / _DATABASE).exists() and any(folder.glob("[!.]*")) and not (folder / _LOCK).exists():
        raise InputError(f"{folder} holds files that are not the server's. Give --folder a new or empty folder.")
    held = sqlite3.connect(folder / _LOCK, timeout=0, isolation_level=None)
    try:
        held.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        held.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        raise InputError(f"Another server is using {folder}. Stop it, or give another --folder.") from None
    return held


def _open(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    db.row_factory = sqlite3.Row
    [version] = db.execute("PRAGMA user_version").fetchone()
    if version > _VERSION:
        db.close()
        raise InputError(f"{path} was made by a newer wattcast. Upgrade, or give another --folder.")
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;" + _SCHEMA * (not version))
    return db


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")
