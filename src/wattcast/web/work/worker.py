"""One run. The order is a line of JSON on standard input; progress and then the outcome go back the same way."""

import json
import logging
import os
import signal
import sys
import threading
import traceback
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from wattcast.commands import call
from wattcast.errors import InputError
from wattcast.models.start_up import keep_out_scikit_learn
from wattcast.report.export import encoded
from wattcast.report.parts import printable
from wattcast.report.saving import save
from wattcast.web.jobs import INSPECT, JOBS
from wattcast.web.work.digest import digest_of
from wattcast.web.work.inspection import glance_at, inspect

_FAULT = "wattcast failed on a fault of its own ({}). The server's log has the details."


@dataclass(frozen=True)
class Upload(os.PathLike[str]):
    """Opened by its place in the store, and spoken of by the name that its owner gave it."""

    name: str
    path: str

    def __fspath__(self) -> str:
        return self.path

    def __str__(self) -> str:
        return self.name


class _Channel(logging.Handler):
    def __init__(self, stream: IO[str]) -> None:
        super().__init__()
        self._stream = stream

    def emit(self, record: logging.LogRecord) -> None:
        self.send("progress", record.getMessage())

    def send(self, key: str, text: str) -> None:
        self._stream.write(json.dumps({key: printable(text)}) + "\n")
        self._stream.flush()


def run() -> int:
    channel = _Channel(os.fdopen(os.dup(1), "w"))
    os.dup2(2, 1)  # whatever a library prints must not pass for a message
    import_module("wattcast.power.inspect")  # while it waits: most of what any job loads
    if not (line := sys.stdin.readline()):
        return 0
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    logger = logging.getLogger("wattcast")
    logger.setLevel(logging.INFO)
    logger.addHandler(channel)
    try:
        channel.send("answer", _do(**json.loads(line)))
    except InputError as error:
        channel.send("error", str(error))
    except MemoryError:
        channel.send("error", "The job ran out of memory. Try less data, or a smaller model.")
    except Exception as error:
        traceback.print_exc()
        channel.send("error", _FAULT.format(type(error).__name__))
    return 0


def _end_with_the_server() -> None:
    """The pipe closes however the server ends."""
    os.read(0, 1)
    if hasattr(os, "killpg"):  # the group that it leads holds any processes that its job started
        os.killpg(os.getpid(), signal.SIGTERM)
    os._exit(1)


def _do(job: str, options: dict[str, Any], files: dict[str, list[str]], folder: str) -> str:
    keep_out_scikit_learn(job)
    Path(folder).mkdir()
    os.chdir(folder)  # so that no message has a path of the server's in it
    chosen, uploads = JOBS[job], {int(id): Upload(*each) for id, each in files.items()}
    options |= {name: [uploads[id] for id in ids] for name, ids in chosen.uploads(options).items()}
    given = {chosen.options[name].name: value for name, value in options.items()}
    outputs = {"output": "rows.csv", "report": "report.html"}
    if job == INSPECT:
        glance = glance_at(given)
        _write("glance.json", glance)
        result = inspect({**given, "holds": glance["holds"]}, outputs)
    else:
        result = call(chosen.command, given | outputs)
    digest = digest_of(result)
    save(Path("rows.parquet"), encoded(result.rows, ".parquet"))
    _write("result.json", result.to_dict())
    _write("digest.json", digest)
    return digest["answer"]


def _write(name: str, content: object) -> None:
    save(Path(name), json.dumps(content, allow_nan=False).encode())
