"""The processes that joblib hands work to: spawned on this machine, or those of a Dask cluster."""

import logging
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from typing import Any, TypeVar

from wattcast.errors import InputError
from wattcast.models.start_up import keep_out_scikit_learn

Item = TypeVar("Item")
Done = TypeVar("Done")

_ADDRESS = re.compile(r"(tcp://|tls://)?([\w.-]+|\[[\da-fA-F:]+\]):(?P<port>\d{1,5})")
_PATIENCE_SECONDS = 3
_QUIET_TIDYING = "ignore:resource_tracker"
# joblib has one pool for the whole process.
_one_local_pool = threading.Lock()


@dataclass(frozen=True)
class Pool:
    size: int

    def map(self, function: Callable[..., Done], items: Iterable[Item], *shared: object) -> Iterator[Done]:
        """In order, and with only a few items on their way at any time."""
        from joblib import Parallel, delayed

        parallel = Parallel(return_as="generator", batch_size=1, pre_dispatch=2 * self.size, max_nbytes=None)
        # In a tuple, an argument is not scattered by Dask ahead of its task, and so cannot be lost with a worker.
        return parallel(delayed(_call)(function, (item, *shared)) for item in items)


def _call(function: Callable[..., Done], arguments: tuple[Any, ...]) -> Done:
    return function(*arguments)


@contextmanager
def local(jobs: int, tasks: int) -> Iterator[Pool]:
    from joblib import cpu_count, parallel_config
    from joblib.externals.loky import BrokenProcessPool, get_reusable_executor

    size = max(min(jobs, tasks, cpu_count()), 2)
    start = {"initializer": _serve, "initargs": (os.getpid(),)}
    with _one_local_pool, parallel_config("loky", n_jobs=size, inner_max_num_threads=1, **start):
        # The process that tidies up after joblib takes these options, and would warn whenever it has work to do.
        sys.warnoptions.append(_QUIET_TIDYING)
        try:
            yield Pool(size)
        except BrokenProcessPool:
            raise InputError("A worker process was killed, perhaps for lack of memory. Give fewer --jobs.") from None
        finally:
            get_reusable_executor(reuse=True).shutdown(kill_workers=True)
            sys.warnoptions.remove(_QUIET_TIDYING)


def _serve(parent: int) -> None:
    """Runs first in each local worker, which must end with its parent however that ends."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    keep_out_scikit_learn()


@contextmanager
def silenced(name: str) -> Iterator[None]:
    logger = logging.getLogger(name)
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


def check_address(address: str | None) -> None:
    if address is not None and not ((match := _ADDRESS.fullmatch(address)) and 0 < int(match["port"]) < 2**16):
        raise InputError(f"--cluster {address!r} is not an address. Give the scheduler's, such as tcp://10.0.0.5:8786.")


@contextmanager
def remote(address: str) -> Iterator[Pool]:
    from joblib import parallel_config

    try:
        import dask.config
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--cluster needs Dask. In wattcast's clone, run: pip install '.[cluster]'") from None

    try:
        client: Any = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, TypeError):  # the latter, for a TLS address without certificates
        raise InputError(
            f"--cluster {address}: no Dask scheduler answers there. Start one with `dask scheduler`, "
            "or check the address and any TLS settings."
        ) from None
    try:
        with (
            silenced("distributed.client"),
            dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}),  # tasks carry their data
            closing(client),
            parallel_config("dask", n_jobs=-1, client=client),
        ):
            yield Pool(_checked_size(client, address))
    except (KilledWorker, CancelledError, OSError) as error:
        raise InputError(
            f"--cluster {address} could not finish the work ({type(error).__name__}). "
            "Check that its scheduler runs and that its workers have enough memory."
        ) from None


def _checked_size(client: Any, address: str) -> int:
    """Another version of wattcast would give other results, or fail on every series."""
    try:
        client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
    except TimeoutError:
        raise InputError(f"--cluster {address} has no workers. Start some with `dask worker {address}`.") from None
    for worker, theirs in client.run(version, "wattcast", on_error="return").items():
        if theirs != version("wattcast") and isinstance(theirs, str | PackageNotFoundError):
            has = f"wattcast {theirs}" if isinstance(theirs, str) else "no wattcast"
            raise InputError(f"--cluster: the worker {worker} has {has}. Install wattcast {version('wattcast')} there.")
    return sum(client.nthreads().values())
