"""Small simulated files, under the names that the manual's examples use."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from simulated import emptied, plant, utility

from wattcast.web.work.samples import SAMPLES


def _load(days=60):
    return emptied(utility(days, "2h", "2025-05-24", "Europe/Berlin"), 12)


def _stacked(column, names):
    return pd.concat(emptied(utility(45, "2h", seed=n), 12).assign(**{column: name}) for n, name in enumerate(names))


def _coming(kind):
    frame = plant(kind, days=60)
    return frame.assign(power=frame["power"][:-12])


def _ecad(element, column):
    days = SAMPLES["station"]().tail(400)
    tenths = (10 * days[column]).round().astype(int)
    return pd.DataFrame({"STAID": 1860, "DATE": days["date"].str.replace("-", ""), element: tenths, f"Q_{element}": 0})


FILES = {
    "load.csv": _load,
    "newer.csv": lambda: _load(65),
    "prices.csv": lambda: plant("price", days=60),
    "solar.csv": lambda: _coming("solar").assign(time=lambda frame: frame["time"].dt.tz_localize("UTC")),
    "wind_farm.csv": lambda: _coming("wind")[["time", "power"]].dropna(),
    "wind_forecast.csv": lambda: _coming("wind").drop(columns="power"),
    "meters.parquet": lambda: _stacked("meter", ["a", "b"]),
    "wide.csv": lambda: pd.DataFrame({f"feeder_{n}": utility(45, "2h", seed=n).set_index("time").load for n in (1, 2)}),
    "zones.csv": lambda: _stacked("zone", ["coast", "hills", "south"]),
    "station.csv": SAMPLES["station"],
    "TX_STAID001860.txt": lambda: _ecad("TX", "tmax (°C)"),
    "TN_STAID001860.txt": lambda: _ecad("TN", "tmin (°C)"),
    "closes.csv": lambda: SAMPLES["market"]().tail(900),
    "temperature.csv": SAMPLES["warming"],
    "history.csv": lambda: SAMPLES["forcing"]().query("scenario == 'low' and year <= 2024").drop(columns="scenario"),
    "scenarios.csv": lambda: SAMPLES["forcing"]().query("year > 2020"),
    "energy.csv": lambda: pd.concat(SAMPLES["emissions"]().assign(country=name) for name in ("India", "World")),
}

# Where a page's job needs a longer history.
FILES_OF = {
    "outlook.md": {"load.csv": lambda: utility(3000, "D", "2017-01-01").drop(columns="temperature")},
    "study.md": {"load.csv": lambda: _load(250)},
}


@pytest.fixture
def supply(tmp_path, monkeypatch):
    """Moves to an empty folder, and writes there the files that a page's examples name."""
    monkeypatch.chdir(tmp_path)

    def write(page, text):
        for name, make in (FILES | FILES_OF.get(page, {})).items():
            if name in text:
                frame = make()
                if name.endswith(".parquet"):
                    frame.to_parquet(name)
                else:
                    frame.to_csv(Path(name), index=frame.index.name is not None)

    return write


@pytest.fixture
def brief_training(monkeypatch):
    """Every network still trains, but for two steps. With one core, none goes to a worker that would not know."""
    from wattcast.models.networks import fitting

    def train(network, loss, samples, settings, *rest, whole=fitting.train):
        return whole(network, loss, samples, replace(settings, epochs=None, steps=2), *rest)

    monkeypatch.setattr(fitting, "train", train)
    monkeypatch.setattr("os.cpu_count", lambda: 1)
