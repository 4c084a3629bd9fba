"""Real conditions: a lockdown, a market gate and late meters, forecast weather, and an operator's own forecast."""

import argparse
from pathlib import Path

import pandas as pd
from harness import SETS, markdown, progress, run_command, run_peer, score

import wattcast
from wattcast.evaluation import scores

_LOCKDOWN_DAYS = 60
_LATE = {"--gate 10:00": 14, "--gate 10:00 --delay 36h": 50}


def lockdown(data: Path) -> pd.DataFrame:
    """New York: MAPE on the last 60 days of a 365-day test that ends on 15 May 2020."""
    path, country = data / "load" / "covid_nyiso.csv", "US-NY"
    runs = {name: run_command(name, path, "--country", country, "--test", "365d") for name in ("auto", "fast")}
    runs |= {
        name: run_peer(name, path, country) for name in ("Chronos-2", "NeuralForecast NHITS", "mlforecast LightGBM")
    }
    rows = [(name, score(run.rows.tail(24 * _LOCKDOWN_DAYS), path, country)["mape"]) for name, run in runs.items()]
    return pd.DataFrame(rows, columns=["Model", "MAPE, %"])


def late(data: Path) -> pd.DataFrame:
    """The day-ahead test with fewer readings, beside mlforecast given the same ones."""
    rows = []
    for options, unseen in _LATE.items():
        for name, country in SETS.items():
            path = data / "benchmark" / f"{name}.csv"
            ours = run_command("auto", path, "--country", country, "--test", "365d", *options.split())
            peer = run_peer("mlforecast LightGBM", path, country, "--unseen-hours", str(unseen))
            auto, mlforecast = score(ours.rows, path, country), score(peer.rows, path, country)["mape"]
            rows.append((options, name, auto["mape"], mlforecast, auto["mape"] / mlforecast, auto["coverage"]))
    return pd.DataFrame(rows, columns=["Case", "Set", "auto, MAPE", "mlforecast, MAPE", "Ratio", "80% interval covers"])


def weather(data: Path) -> pd.DataFrame:
    """BigDEAL, January to October 2018, for which day-ahead temperature forecasts were published."""
    frame = pd.read_csv(data / "load" / "bigdeal_final_ldc1.csv", parse_dates=["time"])
    forecasts = [column for column in frame if column.endswith("_forecast")]
    days = frame.loc[(frame["time"].dt.year == 2018) & frame["load"].notna(), "time"].dt.normalize().unique()
    options = {"country": "US", "test": f"{len(days)}d"}
    cases = {
        "auto, observed weather": wattcast.backtest(frame, ignore=forecasts, **options).rows,
        "auto, forecast weather": wattcast.backtest(frame, **options).rows,
        "fast, live, forecasts as plain temperatures": pd.concat(_live(frame, forecasts, day) for day in days[::3]),
    }
    errors = scores.errors_of(pd.concat(rows.assign(model=case) for case, rows in cases.items()))
    summary = scores.summarise(errors, ["model"])[["model", "mape", "coverage"]]
    return summary.set_axis(["Case", "MAPE, %", "80% interval covers"], axis=1)


def _live(frame: pd.DataFrame, forecasts: list[str], day: pd.Timestamp) -> pd.DataFrame:
    """That morning's file: observed temperatures so far, and tomorrow's forecast in the same columns."""
    tomorrow = frame[frame["time"].dt.normalize() == day]
    coming = tomorrow[["time", *forecasts]].rename(columns=lambda name: name.removesuffix("_forecast"))
    file = pd.concat([frame[frame["time"] < day].drop(columns=forecasts), coming])
    return wattcast.forecast(file, country="US", model="fast").rows.assign(actual=tomorrow["load"].to_numpy())


def operator(data: Path) -> pd.DataFrame:
    """Spain, last 365 days, no weather. Both are scored on the hours that have a reading and both forecasts."""
    path, options = data / "load" / "spain_entsoe.csv", {"tz": "Europe/Madrid", "test": "365d"}
    alone = wattcast.backtest(path, benchmark="operator_forecast", **options).rows
    helped = wattcast.backtest(path, **options).rows.assign(model="auto, with operator_forecast as an input")
    rows = pd.concat([alone, helped]).dropna(subset=["forecast"])
    summary = scores.summarise(scores.errors_of(rows[rows.groupby("time")["time"].transform("size") == 3]), ["model"])
    return summary[["model", "mape"]].set_axis(["Model", "MAPE, %"], axis=1)


def main() -> None:
    cases = {case.__name__: case for case in (lockdown, late, weather, operator)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds benchmark/ and load/")
    parser.add_argument("--only", nargs="+", choices=cases, default=list(cases))
    arguments = parser.parse_args()
    for name in arguments.only:
        progress(name)
        print(cases[name].__doc__, markdown(cases[name](arguments.data).round(2)), sep="\n\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
