"""What one command costs through Python, the command line and HTTP."""

import pickle
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import httpx
import psutil
from harness import Cost, memory_of, watched

Options = Mapping[str, object]

DOORS = ("Python", "CLI", "HTTP")

_CALL = """
import operator, pickle, sys, time, wattcast
name, options, calls = pickle.loads(bytes.fromhex(sys.argv[1]))
job = operator.attrgetter(name)(wattcast)
for _ in range(calls):
    started = time.perf_counter()
    job(**options)
print(time.perf_counter() - started)
"""
_SECONDS_PER_POLL = 0.03


def python(command: str, options: Options, calls: int) -> Cost:
    """The last of so many calls in a new process."""
    order = pickle.dumps((command.replace(" ", "."), dict(options), calls))
    cost, printed = watched([sys.executable, "-c", _CALL, order.hex()])
    return replace(cost, seconds=float(printed))


def command_line(command: str, options: Options) -> Cost:
    flags = [f"--{name.rstrip('_').replace('_', '-')}={value}" for name, value in options.items() if name != "source"]
    source = [options["source"]] if "source" in options else []
    alerts = [1] * (command == "monitor")
    return watched([sys.executable, "-m", "wattcast", *command.split(), *source, *flags], [0, *alerts])[0]


@dataclass(frozen=True)
class Server:
    client: httpx.Client
    pid: int

    def run(self, command: str, options: Options) -> Cost:
        """From the first upload to the result in hand. The memory is the server's and all its workers'."""
        with memory_of(self.pid) as megabytes:
            started = time.perf_counter()
            body = {name: self._upload(value) if isinstance(value, Path) else value for name, value in options.items()}
            run = self._ask("POST", f"/api/jobs/{command.replace(' ', '-')}", json=body)
            while run["status"] in ("queued", "running"):
                time.sleep(_SECONDS_PER_POLL)
                run = self._ask("GET", f"/api/runs/{run['id']}")
            if run["status"] != "done":
                raise SystemExit(f"{command} failed on the server: {run['error']}")
            self._ask("GET", f"/api/runs/{run['id']}/result")
            seconds = time.perf_counter() - started
        self.rest()
        return Cost(seconds, max(megabytes))

    def rest(self) -> None:
        """Wait while it starts its next worker, which would slow whatever is timed next."""
        before = None
        while before != (before := self._work_done()):
            time.sleep(0.1)

    def _work_done(self) -> list[float]:
        seconds = []
        for worker in psutil.Process(self.pid).children(recursive=True):
            with suppress(psutil.Error):
                seconds.append(sum(worker.cpu_times()[:2]))
        return seconds

    def _upload(self, path: Path) -> int:
        return self._ask("POST", "/api/files", files={"file": (path.name, path.read_bytes())})["id"]

    def _ask(self, method: str, path: str, **content: object) -> dict:
        if not (answer := self.client.request(method, path, **content)).is_success:
            raise SystemExit(f"{method} {path} was refused: {answer.text}")
        return answer.json()
