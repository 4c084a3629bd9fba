"""Doing the same work on every series, a part of the fleet at a time, here or on other processes."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, TypeVar, Unpack

from wattcast.data.failures import Failure, refusal
from wattcast.data.history import History
from wattcast.data.reading import ReadOptions, Source, read
from wattcast.errors import InputError
from wattcast.models.compute import Compute
from wattcast.power.fleet import workers
from wattcast.power.fleet.files import read_in_turn

Done = TypeVar("Done")
Task = Callable[[Compute], Done]

# Starting workers takes about as long as this many quick forecasts.
_FEWEST_FOR_WORKERS = 8
_LARGEST_PART, _PARTS_FOR_EACH_WORKER = 10, 4

_log = logging.getLogger(__name__)


@dataclass
class Fleet:
    """The series that wait to be worked on, and those that have failed so far."""

    waiting: list[History]
    failures: list[Failure] = field(default_factory=list)

    @classmethod
    def read(
        cls, source: Source, benchmark: str | None = None, named: Sequence[str] = (), **reading: Unpack[ReadOptions]
    ) -> "Fleet":
        def histories(files: Source, failures: list[Failure]) -> list[History]:
            return read(files, benchmark=benchmark, failures=failures, named=named, **reading)

        return cls(*read_in_turn(source, histories))

    def __len__(self) -> int:
        return len(self.waiting) + len(self.failures)

    def work(self, task_for: Callable[[History], Task[Done]], compute: Compute, cluster: str | None) -> list[Done]:
        """The results of the series that do not fail, in order. A task may be pickled and done elsewhere.

        Each history is let go as it is handed out, so that the results take its place in memory.
        """
        count = len(self.waiting)
        with ExitStack() as stack:
            if count >= _FEWEST_FOR_WORKERS:
                stack.enter_context(workers.silenced("wattcast.evaluation"))  # it tells of each model trained
            if cluster is None and (compute.jobs == 1 or count < _FEWEST_FOR_WORKERS):
                done: Iterator[list[Any]] = (_do(part, compute) for part in self._parts(task_for, 1))
            else:
                pool = stack.enter_context(workers.remote(cluster) if cluster else workers.local(compute.jobs, count))
                size = min(max(count // (pool.size * _PARTS_FOR_EACH_WORKER), 1), _LARGEST_PART)
                done = pool.map(_do, self._parts(task_for, size), replace(compute, jobs=1))
            outcomes = list(_with_progress(chain.from_iterable(done), count))
        failures = [each for each in outcomes if isinstance(each, Failure)]
        if len(failures) == count:
            raise refusal(failures + self.failures)
        self.failures += failures
        return [each for each in outcomes if not isinstance(each, Failure)]

    def _parts(
        self, task_for: Callable[[History], Task[Done]], size: int
    ) -> Iterator[list[tuple[str | None, Task[Done]]]]:
        while self.waiting:
            part, self.waiting[:size] = self.waiting[:size], []
            yield [(history.series, task_for(history)) for history in part]


def _do(part: Sequence[tuple[str | None, Task[Done]]], compute: Compute) -> list[Done | Failure]:
    outcomes: list[Done | Failure] = []
    for series, task in part:
        try:
            outcomes.append(task(compute))
        except Exception as error:
            if series is None:
                raise
            fault = f"wattcast met a fault of its own ({type(error).__name__}: {str(error)[:200]})."
            outcomes.append(Failure(series, str(error) if isinstance(error, InputError) else fault))
    return outcomes


def _with_progress(outcomes: Iterator[Done], count: int) -> Iterator[Done]:
    started, told = time.monotonic(), 0
    for finished, outcome in enumerate(outcomes, 1):
        if count >= _FEWEST_FOR_WORKERS and (tenths := 10 * finished // count) > told:
            minutes, told = (time.monotonic() - started) / finished * (count - finished) / 60, tenths
            left = f"; about {minutes:,.0f} minutes left" * (minutes > 2)
            _log.info("Finished %s of %s series%s", f"{finished:,}", f"{count:,}", left)
        yield outcome
