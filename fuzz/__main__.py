"""Runs seeded cases for a bounded time, in a worker with limits on time and memory. It needs Linux.

python -m fuzz [--seconds 60] [--seed 0] [--only load,model]
"""

import argparse
import shutil
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import BrokenExecutor
from pathlib import Path
from random import Random

from fuzz.cases import TARGETS
from fuzz.worker import CPU_SECONDS, attempt, new_worker


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="start no case after this long")
    parser.add_argument("--cases", type=int, default=10**9, help="the most for each target")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default=",".join(TARGETS), help="targets, of %(default)s")
    asked = parser.parse_args()
    counts = {target: Counter[str]() for target in asked.only.split(",")}
    if counts.keys() - TARGETS:
        parser.error(f"--only takes {', '.join(TARGETS)}")

    root, worker, end = Path(tempfile.mkdtemp(prefix="fuzz-")), new_worker(), time.monotonic() + asked.seconds
    for name, target in ((f"{each}-{asked.seed}-{n}", each) for n in range(asked.cases) for each in counts):
        if time.monotonic() > end:
            break
        (folder := root / name).mkdir()
        case = TARGETS[target](Random(name), folder)
        try:
            outcome = worker.submit(attempt, case).result()
        except BrokenExecutor:
            outcome = f"a crash, or over {CPU_SECONDS} s"
        if outcome in ("result", "refusal"):
            counts[target][outcome] += 1
            shutil.rmtree(folder)
            continue
        counts[target]["fault"] += 1
        print(f"{outcome}\n    {case}", flush=True)
        worker.shutdown()
        worker = new_worker()
    worker.shutdown()

    for target, count in counts.items():
        print(f"{target:10} {count['result']:6,} results {count['refusal']:6,} refusals {count['fault']:4,} faults")
    if any(root.iterdir()):
        print(f"The files of the faults are in {root}.")
        return 1
    root.rmdir()
    return 0


if __name__ == "__main__":
    sys.exit(main())
