"""A fleet of hourly series with two years each: wattcast beside mlforecast, and ten times the series.

    python benchmarks/fleet.py DATA [--series 1000] [--jobs N] [--only recipes peer scale]

DATA holds load/gefcom2012.csv. Each series mixes two of its zones, up to one of 45 days of its last year, and has a
size, a swing, a slow drift and noise of its own. Some begin late and some have gaps. Each has its own weather
station. The day after each series' readings is forecast, and scored against what the fleet's file leaves out.
"""

import argparse
import os
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from harness import HERE, Run, machine, markdown, progress
from harness import _run as run_process
from peers.environments import interpreter
from scipy.signal import lfilter

import wattcast

HOURS, DAY = 2 * 365 * 24, 24
# Days of every season and weekday, so that the score does not hang on one day's weather.
LAST_DAYS = pd.date_range("2007-06-01", periods=45, freq="8D")
SERIES_AT_ONCE = 100
PARTS = ("recipes", "peer", "scale")


@cache
def stretch(data: Path, last_day: pd.Timestamp) -> tuple[pd.DatetimeIndex, np.ndarray, np.ndarray]:
    """Times, each zone's load over its mean, and the temperature of the station that follows that zone best."""
    rows = public(data).loc[: f"{last_day:%Y-%m-%d}"].iloc[-(HOURS + DAY) :]
    # Zone 9 is a factory, and zone 4 has outages.
    loads = rows.filter(like="zone_").drop(columns=["zone_4", "zone_9"]).to_numpy().T
    stations = rows.filter(like="temp_").to_numpy(float).T
    alike = np.corrcoef(loads[:, :HOURS], np.abs(stations[:, :HOURS] - 60))[: len(loads), len(loads) :]
    return rows.index, loads / loads[:, :HOURS].mean(axis=1, keepdims=True), stations[alike.argmax(axis=1)]


@cache
def public(data: Path) -> pd.DataFrame:
    return pd.read_csv(data / "load" / "gefcom2012.csv", index_col="time", parse_dates=True)


def series(data: Path, number: int) -> pd.DataFrame:
    """The last day holds the truth."""
    random = np.random.default_rng(number)
    times, loads, temperatures = stretch(data, LAST_DAYS[number % len(LAST_DAYS)])
    (main, other), share = random.choice(len(loads), 2, replace=False), random.uniform(0.5, 1)
    mix = share * loads[main] + (1 - share) * loads[other]

    def wander(half_life: float, size: float) -> np.ndarray:
        keep = 0.5 ** (1 / half_life)
        return lfilter([size * np.sqrt(1 - keep**2)], [1, -keep], random.normal(size=len(times)))

    noise = random.lognormal(np.log(0.03), 0.7)
    unexplained = wander(30 * DAY, 0.04) + wander(3, noise) + random.normal(0, noise, len(times))
    load = random.lognormal(5, 1.2) * mix ** random.uniform(0.7, 1.3) * np.exp(unexplained)
    for start in random.integers(1, HOURS - 10 * DAY, random.poisson(1)):
        load[start : start + random.integers(1, 3 * DAY)] = np.nan
    first = random.integers(0, HOURS - 120 * DAY) if random.random() < 0.1 else 0
    frame = {
        "meter": pd.array(pa.repeat(f"m{number:05d}", len(times)), "str"),
        "time": times,
        "load": load.round(2),
        "temperature": temperatures[main],
    }
    return pd.DataFrame(frame).iloc[first:]


def write(data: Path, count: int, folder: Path) -> tuple[Path, pd.DataFrame]:
    """The fleet as one Parquet file, and what that leaves out."""
    file, truths = folder / f"fleet-{count}.parquet", []
    schema = pa.Schema.from_pandas(series(data, 0), preserve_index=False)
    with pq.ParquetWriter(file, schema) as writer:
        for first in range(0, count, SERIES_AT_ONCE):
            frames = [series(data, number) for number in range(first, min(first + SERIES_AT_ONCE, count))]
            rows = pd.concat(frames, ignore_index=True)
            coming = (np.cumsum([len(frame) for frame in frames])[:, None] + np.arange(-DAY, 0)).ravel()
            truths.append(rows.take(coming))
            rows.loc[coming, "load"] = np.nan
            writer.write_table(pa.Table.from_pandas(rows, schema, preserve_index=False))
    return file, pd.concat(truths).rename(columns={"meter": "series"})


def run_wattcast(file: Path, jobs: int | None) -> Run:
    """The whole command. The peer is given the true temperature too, so the ranges allow for no error in it."""
    options = ["--id", "meter", "--model", "fast", "--country", "US", "--weather-error", "none"]
    cores = ["--jobs", str(jobs)] if jobs else []
    return run_process([sys.executable, "-m", "wattcast", "forecast", file, *options, *cores, "-o"])


def run_mlforecast(file: Path, jobs: int | None) -> Run:
    script, threads = HERE / "peers" / "run_mlforecast_fleet.py", str(jobs or os.cpu_count())
    return run_process([interpreter("torch"), script, file, "--threads", threads, "--out"])


def row(name: str, run: Run, truth: pd.DataFrame) -> dict[str, str]:
    """Errors are shares of each series' mean that day, so that every series counts alike."""
    rows = truth.merge(run.rows, on=["series", "time"], how="left", validate="one_to_one")
    assert rows["forecast"].notna().all(), f"{name} left some series out"
    size, count = rows.groupby("series")["load"].transform("mean"), rows["series"].nunique()
    covered = f"{rows['load'].between(rows['q10'], rows['q90']).mean():.1%}" if "q10" in rows else ""
    return {
        "": name,
        "Series": f"{count:,}",
        "MAE, % of load": f"{100 * ((rows['forecast'] - rows['load']).abs() / size).mean():.2f}",
        "80% ranges cover": covered,
        "Seconds": f"{run.command_seconds:.0f}",
        "Peak GB": f"{run.peak_megabytes / 1000:.1f}",
    }


def recipes(data: Path) -> pd.DataFrame:
    """What the lean recipe gives up, over the last 120 days of twenty of the series."""
    fleet = pd.concat([series(data, number) for number in range(20)])
    fleet = fleet[fleet.groupby("meter")["time"].transform("size") > HOURS]
    result = wattcast.backtest(fleet, model=["fast", "lean"], test="120d", country="US")
    table = result.scores.set_index("series")
    size = result.rows.groupby("series")["actual"].mean()
    table[["mae", "pinball"]] = 100 * table[["mae", "pinball"]].div(size[table.index].to_numpy(), axis=0)
    table = table.groupby("model", sort=False)[["mae", "pinball", "coverage"]].mean().round(2).reset_index()
    return table.set_axis(
        [f"{len(size)} series", "MAE, % of load", "Pinball, % of load", "80% ranges cover, %"], axis=1
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--series", type=int, default=1000)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    asked = parser.parse_args()
    print(machine(), end="\n\n")
    if "recipes" in asked.only:
        print(markdown(recipes(asked.data)), end="\n\n", flush=True)
    if not {"peer", "scale"} & set(asked.only):
        return
    with tempfile.TemporaryDirectory() as folder:
        file, truth = write(asked.data, asked.series, Path(folder))
        ours = run_wattcast(file, jobs=asked.jobs)
        rows, ratios = [row("wattcast `fast`", ours, truth)], []
        progress(str(rows[-1]))
        if "peer" in asked.only:
            peer = run_mlforecast(file, asked.jobs)
            rows.append(row("mlforecast, LightGBM", peer, truth))
            ratios.append(f"wattcast takes {ours.command_seconds / peer.command_seconds:.2f} of mlforecast's time.")
            progress(str(rows[-1]))
        if "scale" in asked.only:
            file, truth = write(asked.data, 10 * asked.series, Path(folder))
            larger = run_wattcast(file, jobs=asked.jobs)
            rows.append(row("wattcast `fast`", larger, truth))
            ratios.append(
                f"Ten times the series take {larger.command_seconds / ours.command_seconds:.1f} times as long."
            )
    print(markdown(pd.DataFrame(rows)), " ".join(ratios), sep="\n\n")


if __name__ == "__main__":
    main()
