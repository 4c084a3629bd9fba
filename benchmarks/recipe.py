"""Yaprakdal's hourly recipe in wattcast and in Keras: one epoch, and the five-lookback grid. Use an idle machine."""

import argparse
import json
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from harness import HERE, machine, markdown
from peers.environments import interpreter

import wattcast
from wattcast.models.networks.presets import PRESETS
from wattcast.models.networks.windows import Windows

LOOKBACKS, TIMED, SPLIT = (6, 12, 24, 48, 72), 48, 0.7


def epoch_seconds(load: np.ndarray, epochs: int = 10) -> float:
    recipe, scaled = PRESETS["yaprakdal-hourly"].univariate, (load - load.min()) / np.ptp(load)
    for count in (1, epochs):  # the first run only loads PyTorch
        started = time.perf_counter()
        network = replace(recipe, training=replace(recipe.training, epochs=count))
        network.fit(Windows.before(scaled, TIMED), scaled[TIMED:, None])
    return (time.perf_counter() - started) / epochs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds load/isone.csv")
    parser.add_argument("--epochs", type=int, default=40)
    arguments = parser.parse_args()
    year = pd.read_csv(arguments.data / "load" / "isone.csv", usecols=["time", "load"]).tail(8760)
    with tempfile.TemporaryDirectory() as folder:
        year.to_csv(path := Path(folder, "year.csv"), index=False)
        command = [interpreter("keras"), HERE / "peers" / "run_keras.py", path, SPLIT, arguments.epochs, *LOOKBACKS]
        keras = json.loads(subprocess.run(map(str, command), capture_output=True, check=True).stdout)
    epoch = epoch_seconds(year["load"].to_numpy()[: round(SPLIT * len(year))])
    started = time.perf_counter()
    settings = {"preset": "yaprakdal-hourly", "epochs": arguments.epochs, "inputs": "univariate", "seeds": 1}
    rows = wattcast.study(year, lookbacks=LOOKBACKS, split=SPLIT, device="cpu", **settings).rows
    measured = {
        f"An epoch at lookback {TIMED}, s": (epoch, keras["fits"][LOOKBACKS.index(TIMED)]["epoch"]),
        "The five-lookback grid, s": (time.perf_counter() - started, keras["seconds"]),
        "Its mean R²": (rows["r2"][: len(LOOKBACKS)].mean(), np.mean([fit["r2"] for fit in keras["fits"]])),
    }
    table = [
        [name, f"{ours:.3g}", f"{theirs:.3g}", f"{ours / theirs:.2f}"] for name, (ours, theirs) in measured.items()
    ]
    print(machine(), markdown(pd.DataFrame(table, columns=["", "wattcast", "Keras", "Ratio"])), sep="\n\n")


if __name__ == "__main__":
    main()
