"""Doing the same work on every series, a part of the fleet at a time, here or on other processes."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any, TypeVar, Unpack

from wattcast.data.failures import Failure, refusal
from wattcast.data.history import History
from wattcast.data.reading import ReadOptions, Source
from wattcast.errors import InputError
from wattcast.models.compute import Compute
from wattcast.power.fleet import workers
from wattcast.power.fleet.files import read_fleet
from wattcast.power.fleet.shelf import Shelved

Done = TypeVar("Done")
Task = Callable[[Compute], Done]

# Starting workers takes about as long as this many quick forecasts.
_FEWEST_FOR_WORKERS = 8
_LARGEST_PART, _PARTS_FOR_EACH_WORKER = 10, 4

_log = logging.getLogger(__name__)


@dataclass
class Fleet:
    """The series that wait to be worked on, and those that have failed so far."""

    waiting: Shelved[History]
    failures: list[Failure] = field(default_factory=list)

    @classmethod
    def read(
        cls,
        source: Source,
        benchmark: str | None = None,
        named: Sequence[str] = (),
        jobs: int = 1,
        **reading: Unpack[ReadOptions],
    ) -> "Fleet":
        return cls(*read_fleet(source, benchmark, named, reading, jobs))

    def __len__(self) -> int:
        return len(self.waiting) + len(self.failures)

    def work(
        self,
        task_for: Callable[[History], Task[Done]],
        compute: Compute,
        cluster: str | None = None,
        kept: Callable[[Done], Done] | None = None,
    ) -> list[Done]:
        """The results of the series that do not fail, in order, or what is `kept` of each.

        A task may be pickled and done elsewhere. Histories are fetched only as they are handed out.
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
            arriving = _with_progress(chain.from_iterable(done), count)
            outcomes = [each if kept is None or isinstance(each, Failure) else kept(each) for each in arriving]
        self.waiting = Shelved()
        failures = [each for each in outcomes if isinstance(each, Failure)]
        if len(failures) == count:
            raise refusal(failures + self.failures)
        self.failures += failures
        return [each for each in outcomes if not isinstance(each, Failure)]

    def _parts(
        self, task_for: Callable[[History], Task[Done]], size: int
    ) -> Iterator[list[tuple[str | None, Task[Done]]]]:
        histories = iter(self.waiting)
        while part := list(islice(histories, size)):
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
