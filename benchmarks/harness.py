"""Running wattcast and its peers, one at a time in processes of their own, and scoring them all alike."""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import holidays
import pandas as pd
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
        rows, printed, logged = (Path(folder, name) for name in ("rows.csv", "stdout", "stderr"))
        started = time.perf_counter()
        with printed.open("w") as stdout, logged.open("w") as stderr:
            process = subprocess.Popen([*command, rows], stdout=stdout, stderr=stderr)
            _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - started
        if status:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{logged.read_text()[-2000:]}")
        last_line = printed.read_text().splitlines()[-1]
        seconds = json.loads(last_line)["seconds"] if last_line.startswith('{"seconds"') else float("nan")
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Run(pd.read_csv(rows, parse_dates=["time"]), seconds, elapsed, peak_bytes / 1e6)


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
