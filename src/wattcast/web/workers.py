"""Running the queue. Each run has a process of its own, so that pages stay quick and a cancel is a kill."""

import json
import logging
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any, cast

import anyio
from starlette.exceptions import HTTPException

from wattcast.web.records import Run, Status
from wattcast.web.store import Store

_WORK = [sys.executable, "-P", "-m", "wattcast.web.work"]
_DIED = "The job's process ended without a result. It may have run out of memory: try less data, or a smaller model."

_log = logging.getLogger(__name__)


class Workers:
    """Inspections have a lane to themselves, so that a new file never waits behind a long job."""

    def __init__(self, store: Store) -> None:
        self._store, self._changed, self._stopping = store, threading.Condition(), False
        self._busy: dict[int, subprocess.Popen[str]] = {}
        self._errands = anyio.Semaphore(2)
        lanes = [True] + [False] * store.limits.workers
        self._lanes = [threading.Thread(target=self._lane, args=[inspections], daemon=True) for inspections in lanes]

    def start(self) -> None:
        for lane in self._lanes:
            lane.start()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            for id in self._busy:
                self.end(id, "interrupted")
            self._changed.notify_all()
        for lane in self._lanes:
            lane.join()

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def end(self, id: int, status: Status) -> None:
        """Stop a run, whether it is queued or running. One that has ended stays as it is."""
        with self._changed:
            if process := self._busy.get(id):
                _kill(process)
            self._store.end_run(id, status)

    async def errand(self, *arguments: str) -> bytes:
        """What a short task that needs the numerical libraries prints."""
        async with self._errands:
            done = await anyio.run_process([*_WORK, *arguments], stdin=subprocess.DEVNULL, check=False)
        if done.returncode == 2:
            raise HTTPException(422, done.stdout.decode())
        if done.returncode:
            raise RuntimeError(done.stderr.decode(errors="replace"))
        return done.stdout

    def _lane(self, inspections: bool) -> None:
        while not self._stopping:
            try:
                self._take_one(inspections)
            except Exception:  # such as a full disk: the queue must move again once that is mended
                _log.exception("A worker failed, and will be started again.")
                with self._changed:
                    self._changed.wait(5)

    def _take_one(self, inspections: bool) -> None:
        process, run, outcome = _spawn(), None, {"error": _DIED}
        try:
            with self._changed:
                while not self._stopping and not (run := self._store.start_next(inspections)):
                    self._changed.wait()
                if run is None:
                    return
                if process.poll() is not None:  # killed while it waited
                    _dismiss(process)
                    process = _spawn()
                self._busy[run.id] = process
            outcome = self._follow(run, process) or outcome
        finally:
            _dismiss(process)
            if run:
                with self._changed:
                    self._busy.pop(run.id, None)
                    self._store.end_run(run.id, "done" if "answer" in outcome else "failed", **outcome)

    def _follow(self, run: Run, process: subprocess.Popen[str]) -> dict[str, str] | None:
        order: dict[str, Any] = {
            "job": run.job,
            "options": run.options,
            "files": {id: [name, str(self._store.file_path(id))] for id, name in run.files.items()},
            "folder": str(self._store.run_folder(run.id)),
        }
        with suppress(BrokenPipeError, json.JSONDecodeError):  # killed in the middle of a line
            print(json.dumps(order), file=process.stdin, flush=True)
            for message in map(json.loads, cast(IO[str], process.stdout)):
                if "progress" not in message:
                    return message
                self._store.note_progress(run.id, message["progress"])
        return None


def _spawn() -> subprocess.Popen[str]:
    """Before there is work, so that its libraries are loaded by then. In its own group, Ctrl+C does not reach it."""
    return subprocess.Popen(_WORK, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, process_group=0)


def _dismiss(process: subprocess.Popen[str]) -> None:
    with suppress(BrokenPipeError), process:
        _kill(process)


def _kill(process: subprocess.Popen[str]) -> None:
    """With any processes that its job started."""
    if process.returncode is None and hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGTERM)  # which their resource trackers outlive, to tidy up
    process.kill()
    process.wait()
