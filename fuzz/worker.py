"""A process that tries cases under limits on time and memory."""

import multiprocessing
import resource
import signal
import traceback
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from fuzz.cases import Case
from wattcast.errors import InputError

CPU_SECONDS, WALL_SECONDS = 20, 300
ADDRESS_SPACE, RESIDENT_BYTES = 8 * 2**30, 3 * 2**29


def limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))


def attempt(case: Case) -> str:
    """Says "result", "refusal" or the fault. A timer ends the process, so it stops compiled code too."""
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    signal.alarm(WALL_SECONDS)
    warnings.simplefilter("error", RuntimeWarning)
    try:
        case.run()
        outcome = "result"
    except InputError as error:
        outcome = "refusal" if len(str(error)) < 4000 else f"a message too long to read: {str(error)[:80]}"
    except BaseException as error:  # a panic in a Rust library is no Exception
        own = [frame for frame in traceback.extract_tb(error.__traceback__) if "wattcast" in frame.filename]
        place = f"{Path(own[-1].filename).name}:{own[-1].lineno}" if own else "the check of its result"
        outcome = f"{type(error).__name__} at {place}: {str(error)[:120]!r}"
    if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 > RESIDENT_BYTES:
        return "too much memory"
    return outcome


def new_worker() -> ProcessPoolExecutor:
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    return ProcessPoolExecutor(1, context, limit_memory)
