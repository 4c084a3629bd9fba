"""Day-ahead prices, wind and solar output, by the same command as load and with no settings."""

import argparse
from itertools import product
from pathlib import Path

import lear
import lightgbm
import numpy as np
import pandas as pd
from harness import markdown, progress, run_command

# Lago, Marcjasz, De Schutter and Weron 2021: the MAE of their LEAR ensemble, and of their best ensemble.
_PUBLISHED = {"de": (3.609, 3.413), "np": (1.738, 1.683), "pjm": (3.013, 2.862)}
_PRICE_TEST = ("--test", "728d", "--refit", "90d")
_PLANTS = {"wind_gefcom2014_z1": 180, "solar_xinjiang": 90}


def prices(data: Path) -> pd.DataFrame:
    """MAE on the last 728 days, trained again every 90 days."""
    rows = []
    for market, published in _PUBLISHED.items():
        path = data / "prices" / f"epf_{market}.csv"
        rows.append({"Set": market, **_ours(path, *_PRICE_TEST)})
        rows[-1] |= dict(zip(("Published LEAR", "Published best"), published, strict=True))
    return pd.DataFrame(rows)


def rival(data: Path) -> pd.DataFrame:
    """MAE on one hour of each test day, beside the LEAR ensemble on the same files."""
    rows, sample = [], 24 * np.arange(728) + np.arange(728) % 24
    for market in _PUBLISHED:
        path = data / "prices" / f"epf_{market}.csv"
        frame, ours = pd.read_csv(path, index_col="time"), run_command("auto", path, *_PRICE_TEST).rows["forecast"]
        asked = len(frame) - len(ours) + sample
        forecasts = pd.DataFrame({"auto": ours.to_numpy()[sample], "LEAR": lear.forecasts(frame, asked)})
        errors = forecasts.sub(frame["price"].to_numpy()[asked], axis=0).abs()
        gap = errors["LEAR"] - errors["auto"]
        rows.append({"Set": market, **errors.mean(), "Gap": gap.mean(), "Its standard error": gap.sem()})
    return pd.DataFrame(rows)


def renewables(data: Path) -> pd.DataFrame:
    """MAE on the last 180 days of wind and the last 90 of solar, trained once."""
    rows = []
    for plant, days in _PLANTS.items():
        path = data / "renewables" / f"{plant}.csv"
        rows.append({"Set": plant, **_ours(path, "--test", f"{days}d"), "LightGBM": _lightgbm(path, days)})
    return pd.DataFrame(rows)


def _ours(path: Path, *options: str) -> dict[str, float]:
    """Against the file's values as they stand, so that wattcast's own repairs excuse it nothing."""
    actual, figures = pd.read_csv(path, index_col="time", parse_dates=True).iloc[:, 0], {}
    for model in ("fast", "auto"):
        run = run_command(model, path, *options)
        outcomes = actual[run.rows["time"]].to_numpy()
        figures[model] = np.abs(run.rows["forecast"] - outcomes).mean()
        progress(f"{path.stem}, {model}: {figures[model]:.4f} in {run.command_seconds:.0f} s")
    open_range = run.rows["q90"] > run.rows["q10"]  # a night's range of zero to zero always covers
    covered = (run.rows["q10"] <= outcomes) & (outcomes <= run.rows["q90"])
    return figures | {"80% range covers": 100 * covered[open_range].mean(), "Seconds": run.command_seconds}


def _lightgbm(path: Path, days: int) -> float:
    """Trees on the weather, its neighbouring hours, the time and earlier output; the best of four set-ups."""
    frame = pd.read_csv(path, index_col="time", parse_dates=True).replace(-99, np.nan)
    power, times = frame.pop("power"), pd.DatetimeIndex(frame.index)
    weather, hour = frame.drop(columns="module_temperature", errors="ignore"), int(3600 // times.diff()[1].seconds)
    for height in [name[1:] for name in weather if name.startswith("u")]:
        east, north = weather[f"u{height}"], weather[f"v{height}"]
        weather[f"speed{height}"], weather[f"direction{height}"] = np.hypot(east, north), np.arctan2(east, north)
    drivers = weather.filter(regex="speed|ghi")
    last_read = power.shift(1).groupby(times.normalize()).transform("first")
    columns = [weather, *(drivers.shift(hours * hour) for hours in (-3, -2, -1, 1, 2, 3))]
    columns += [power.shift(24 * hour), last_read, times.hour + times.minute / 60, times.day_of_year]
    table, split = np.column_stack(columns), len(frame) - days * 24 * hour
    errors = []
    for loss, inputs in product(("l1", "l2"), (table, table[:, :-1])):  # with and without the day of the year
        settings = {"objective": loss, "learning_rate": 0.03, "verbosity": -1, "num_threads": 1}
        trees = lightgbm.train(settings, lightgbm.Dataset(inputs[:split], power[:split]), 500)
        errors.append(np.abs(trees.predict(inputs[split:]).clip(0, power[:split].max()) - power[split:]).mean())
    return float(min(errors))


def main() -> None:
    cases = {case.__name__: case for case in (prices, rival, renewables)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds prices/ and renewables/")
    parser.add_argument("--only", nargs="+", choices=cases, default=list(cases))
    arguments = parser.parse_args()
    for name in arguments.only:
        print(cases[name].__doc__, markdown(cases[name](arguments.data).round(3)), sep="\n\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
