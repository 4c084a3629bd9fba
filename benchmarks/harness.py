"""Running wattcast and its peers, one at a time in processes of their own, and scoring them all alike."""

import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import holidays
import pandas as pd
import psutil
from peers.environments import interpreter

from wattcast.evaluation import scores
from wattcast.evaluation.rolling import QUANTILES

HERE = Path(__file__).resolve().parent

# The benchmark sets and their holiday calendars.
SETS = {"nsw": "AU-NSW", "isone": "US-MA", "vic": "AU-VIC"}

# Each peer's environment, script and model.
PEERS = {
    "OpenSTEF XGBoost": ("openstef", "run_openstef.py", "xgboost"),
    "mlforecast LightGBM": ("torch", "run_mlforecast.py", "lightgbm"),
    "mlforecast, refitted monthly": ("torch", "run_mlforecast.py", "lightgbm-monthly"),
    "NeuralForecast NHITS": ("torch", "run_neuralforecast.py", "nhits"),
    "NeuralForecast LSTM": ("torch", "run_neuralforecast.py", "lstm"),
    "Chronos-2": ("torch", "run_chronos.py", "chronos-2"),
}

_SECONDS_PER_SAMPLE, _SAMPLES_PER_CENSUS = 0.02, 25


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Run:
    """`seconds` covers the fit and the forecasts; `command_seconds` the whole process."""

    rows: pd.DataFrame
    seconds: float
    command_seconds: float
    peak_megabytes: float


def run_peer(name: str, data: Path, country: str, *options: str) -> Run:
    environment, script, model = PEERS[name]
    return _run(
        [interpreter(environment), HERE / "peers" / script, model, data, "--country", country, *options, "--out"]
    )


def run_command(model: str, data: Path, *options: str) -> Run:
    """As a user would: start-up, reading, quantiles, baselines, scores and writing are all timed."""
    return _run([sys.executable, "-m", "wattcast", "backtest", data, "--model", model, *options, "--json", "-o"])


def run_in_process(model: str, data: Path, country: str) -> Run:
    """Timed as the peers are, without imports and file reading."""
    return _run([sys.executable, HERE / "in_process.py", model, data, country])


def _run(command: list[str | Path]) -> Run:
    """The command's last argument is the file that it writes its rows to."""
    with tempfile.TemporaryDirectory() as folder:
        cost, printed = watched([*command, rows := Path(folder, "rows.csv")])
        last_line = printed.splitlines()[-1]
        seconds = json.loads(last_line)["seconds"] if last_line.startswith('{"seconds"') else float("nan")
        return Run(pd.read_csv(rows, parse_dates=["time"]), seconds, cost.seconds, cost.megabytes)


def watched(command: Sequence[object], allowed: Container[int] = (0,)) -> tuple[Cost, str]:
    """What a whole process costs, and what it prints. `allowed` are its exit codes."""
    words, started = list(map(str, command)), time.perf_counter()
    process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    with memory_of(process.pid) as megabytes:
        printed, logged = process.communicate()
        seconds = time.perf_counter() - started
    if process.returncode not in allowed:
        raise SystemExit(f"{' '.join(words)} failed:\n{logged[-2000:]}")
    return Cost(seconds, max(megabytes)), printed


@contextmanager
def memory_of(pid: int) -> Iterator[list[float]]:
    """Samples of the megabytes resident in a process and all its workers.

    The system's own peak would leave the workers out, and on Linux it starts from that of the process that asks.
    """
    samples, done, root = [0.0], threading.Event(), psutil.Process(pid)

    def sample() -> None:
        family = [root]
        for turn in count(1):
            with suppress(psutil.Error):
                if turn % _SAMPLES_PER_CENSUS == 1:
                    family = [root, *root.children(recursive=True)]
                samples.append(sum(each.memory_info().rss for each in family) / 1e6)
            if done.wait(_SECONDS_PER_SAMPLE):
                return

    (sampler := threading.Thread(target=sample)).start()
    try:
        yield samples
    finally:
        done.set()
        sampler.join()


@contextmanager
def serving() -> Iterator[tuple[str, int]]:
    """The address and process of a new `wattcast serve`, on loopback and in an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "wattcast", "serve", "--port", "0", "--folder", folder]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                address = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
                threading.Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
                yield address, server.pid
            finally:
                server.terminate()


def score(rows: pd.DataFrame, data: Path, country: str) -> dict[str, float]:
    """Against the file's load as it stands, so that wattcast's own repairs excuse it nothing."""
    load = pd.read_csv(data, index_col="time", parse_dates=True)["load"]
    actual = load.where(load > 0)[rows["time"]].to_numpy()
    rows = rows.reindex(columns=["time", "forecast", *QUANTILES])
    errors = scores.errors_of(rows.assign(model="", issued=rows["time"].dt.normalize(), actual=actual))
    calendar = holidays.country_holidays(*country.split("-"), years=rows["time"].dt.year.unique().tolist())
    return {
        **scores.summarise(errors, ["model"]).iloc[0][["mape", "pinball", "coverage"]],
        "top_peak_error": scores.peak_errors(scores.daily_peaks(errors))["top_peak_error"].iloc[0],
        "holiday_mape": errors.loc[errors["time"].dt.date.isin(list(calendar)), "percent"].mean(),
    }


def markdown(table: pd.DataFrame) -> str:
    lines = [list(table.columns), ["---"] * table.shape[1], *table.to_numpy()]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def machine() -> str:
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
