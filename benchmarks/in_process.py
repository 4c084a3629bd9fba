"""Time one wattcast model as the peers time themselves: its fit and 365 forecasts, here with quantiles."""

import json
import sys
import time

import lightgbm  # noqa: F401  (imports are not timed)
import numpy as np

from wattcast.data.grid import Grid
from wattcast.data.origins import Origins, Schedule
from wattcast.data.reading import read
from wattcast.evaluation.rolling import Instants, roll
from wattcast.models.compute import Compute
from wattcast.models.registry import model_named

if __name__ == "__main__":
    name, data, country, out = sys.argv[1:]
    [history] = read(data, country=country)
    started = time.perf_counter()
    grid = Grid(history)
    origins = Origins.starting(grid, Schedule(horizon=24, spacing=24), grid.size - 24 * np.arange(365, 0, -1))
    forecasts, _ = roll(name, model_named(name), origins, None, Compute.of(seed=0, jobs=None, device="cpu"))
    instants = Instants(grid, origins)
    rows = instants.table(name, instants.pick(forecasts.values), instants.pick(forecasts.quantiles))
    seconds = time.perf_counter() - started
    rows.to_csv(out, index=False)
    print(json.dumps({"seconds": seconds}))
