"""Times reading and checking a clean million-row CSV against pandas.read_csv with date parsing.

python benchmarks/reading.py
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from wattcast.data.reading import read

ROWS = 1_000_000
REPEATS = 5
TARGET = 2.0


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def main() -> int:
    random = np.random.default_rng(0)
    swing = np.sin(np.arange(ROWS) * 2 * np.pi / 288)
    table = pd.DataFrame(
        {
            "time": pd.date_range("2015-01-01", periods=ROWS, freq="5min"),
            "load": (5000 + 1000 * swing + random.normal(0, 20, ROWS)).round(2),
            "temperature": (15 + 5 * swing + random.normal(0, 1, ROWS)).round(1),
        }
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "load.csv"
        table.to_csv(path, index=False)
        jobs = (lambda: pd.read_csv(path, parse_dates=["time"]), lambda: read(path))
        theirs, ours = np.min([[seconds(job) for job in jobs] for _ in range(REPEATS)], axis=0)
    print(f"{ROWS:,} rows, best of {REPEATS}")
    print(f"pandas.read_csv  {theirs:.2f} s")
    print(f"wattcast         {ours:.2f} s")
    print(f"ratio            {ours / theirs:.2f} (target: at most {TARGET:g})")
    return int(ours > TARGET * theirs)


if __name__ == "__main__":
    sys.exit(main())
