"""How quickly the server answers clients that poll while two jobs run: python benchmarks/serving.py DATA"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
from harness import machine, markdown, progress, serving

CLIENTS, SECONDS = 20, 20
# Seconds between a client's requests. The app's own pages wait 0.15 s at first, and 0.7 s later.
PAUSES = (0.15, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds benchmark/isone.csv")
    load = parser.parse_args().data / "benchmark" / "isone.csv"
    with serving() as (address, _):
        rows = measure(address, load)
    print(f"{markdown(pd.DataFrame(rows))}\n\n{machine()}")


def measure(address: str, load: Path) -> list[dict[str, str]]:
    with httpx.Client(base_url=address, timeout=60) as client:
        source = client.post("/api/files", files={"file": load.read_bytes()}).json()["id"]
        long_job = {"source": source, "country": "US-MA", "refit": "7d"}
        runs = [client.post("/api/jobs/backtest", json=long_job).json()["id"] for _ in range(2)]

        def states() -> list[dict]:
            return [client.get(f"/api/runs/{run}").json() for run in runs]

        while not all(run["progress"] or run["finished"] for run in states()):
            time.sleep(0.5)
        paths = [*(f"/api/runs/{run}" for run in runs), "/api/runs", f"/runs/{runs[0]}", "/"]
        rows = [poll_together(address, paths, pause) for pause in PAUSES]
        if any(run["status"] != "running" for run in states()):
            raise SystemExit(f"A job ended during the measurement: {states()}")
        return rows


def poll_together(address: str, paths: list[str], pause: float) -> dict[str, str]:
    progress(f"Polling with pauses of {pause} s")
    with ThreadPoolExecutor(CLIENTS) as pool:
        answers = [
            each for client in pool.map(lambda _: poll(address, paths, pause), range(CLIENTS)) for each in client
        ]
    milliseconds, succeeded = np.transpose(answers)
    return {
        "Pause between a client's requests": f"{pause} s",
        "Requests": f"{len(answers):,}",
        "Failed": f"{np.sum(succeeded == 0):,}",
        "Median, ms": f"{np.median(milliseconds):.0f}",
        "95th percentile, ms": f"{np.percentile(milliseconds, 95):.0f}",
        "Slowest, ms": f"{milliseconds.max():.0f}",
    }


def poll(address: str, paths: list[str], pause: float) -> list[tuple[float, bool]]:
    answers = []
    with httpx.Client(base_url=address, verify=False) as client:  # plain HTTP: spare loading the certificates
        end, turns = time.perf_counter() + SECONDS, cycle(paths)
        while (started := time.perf_counter()) < end:
            try:
                succeeded = client.get(next(turns)).is_success
            except httpx.HTTPError:
                succeeded = False
            answers.append((1000 * (time.perf_counter() - started), succeeded))
            time.sleep(pause)
    return answers


if __name__ == "__main__":
    main()
