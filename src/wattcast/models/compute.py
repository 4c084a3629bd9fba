"""The seed, cores and device that training may use."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from wattcast.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

DEVICES = ("auto", "cpu", "cuda")


@dataclass(frozen=True)
class Compute:
    """Parts train side by side, each on one core, so that results do not depend on `jobs`.

    Splitting one small part over cores is slower, and many times slower on a busy machine.
    """

    seed: int = 0
    jobs: int = 1
    device: str = "auto"
    _cores: threading.Semaphore = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise InputError(f"--jobs {self.jobs} leaves no core to work on. Give 1 or more.")
        if not 0 <= self.seed < 2**31:
            raise InputError(f"--seed {self.seed} is out of range. Give a number from 0 to {2**31 - 1}.")
        if self.device not in DEVICES:
            raise InputError(f"--device {self.device} is not a device. Choose from {', '.join(DEVICES)}.")
        if self.device == "cuda":
            from wattcast.models.networks.devices import choose_device

            choose_device(self.device)  # refuse before any work, and even if no network comes to be trained
        object.__setattr__(self, "_cores", threading.Semaphore(self.jobs))

    def __reduce__(self) -> tuple[type["Compute"], tuple[int, int, str]]:
        """Another process has cores of its own to count."""
        return Compute, (self.seed, self.jobs, self.device)

    @classmethod
    def of(cls, seed: int, jobs: int | None, device: str) -> "Compute":
        return cls(seed, (os.cpu_count() or 1) if jobs is None else jobs, device)

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        if self.jobs == 1 or len(items) == 1:
            return [function(item) for item in items]
        with ThreadPoolExecutor(len(items)) as pool:
            return list(
                pool.map(lambda context, item: context.run(function, item), [copy_context() for _ in items], items)
            )

    @contextmanager
    def core(self) -> Iterator[None]:
        """Wait for a free core."""
        with self._cores:
            yield


def one_blas_thread() -> AbstractContextManager[object]:
    return _thread_pools(len(sys.modules)).limit(limits=1, user_api="blas")


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> ThreadpoolController:
    """Finding them takes milliseconds, and only an import can add one."""
    return ThreadpoolController()
