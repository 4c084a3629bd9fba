"""Where a network runs, and leaving the caller's PyTorch as it was."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import torch

from wattcast.errors import InputError

Built = TypeVar("Built")

_lock = threading.Lock()
_callers_threads: list[int] = []


def choose_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("--device cuda was asked for, but PyTorch finds no GPU. Use --device cpu or auto.")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def build(make: Callable[[], Built], seed: int) -> Built:
    """Initialise a network from a seed, leaving the caller's random numbers as they were."""
    with _lock, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        return make()


@contextmanager
def one_thread() -> Iterator[None]:
    """Run this thread's operations on one core; the last to leave restores the caller's setting."""
    with _lock:
        _callers_threads.append(torch.get_num_threads())
        torch.set_num_threads(1)
    try:
        yield
    finally:
        with _lock:
            before = _callers_threads.pop()
            if not _callers_threads:
                torch.set_num_threads(before)
