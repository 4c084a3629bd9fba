"""The train job."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import Unpack

import numpy as np
import pandas as pd

from wattcast.data.grid import Grid
from wattcast.data.history import History
from wattcast.data.reading import Source
from wattcast.errors import InputError
from wattcast.evaluation import timing
from wattcast.evaluation.rolling import fit_before
from wattcast.models.compute import Compute
from wattcast.power import live, notes
from wattcast.power.fleet.recipe import Recipe
from wattcast.power.fleet.work import Fleet
from wattcast.power.fleet.workers import check_address
from wattcast.power.options import ModelOptions, chosen_model, network_and_reading
from wattcast.power.results import TrainResult
from wattcast.power.saved import remembered
from wattcast.power.series_results import SeriesResult
from wattcast.report.saving import Destinations, PathName, checked_path, save
from wattcast.store.model_file import to_bytes
from wattcast.store.saved_model import SavedModel, SavedSeries

_OTHER_FILES = (".csv", ".tsv", ".txt", ".parquet", ".xlsx", ".xls", ".html", ".toml", ".db", ".sqlite")


def train(
    source: Source,
    *,
    output: PathName | None = None,
    model: str = "auto",
    until: str | date | None = None,
    horizon: timing.Duration | None = None,
    gate: str | None = None,
    delay: timing.Duration | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    cluster: str | None = None,
    **options: Unpack[ModelOptions],
) -> TrainResult:
    """Train for the forecast that this file asks for, and write the model file `output` for `forecast(from_=...)`."""
    network, reading = network_and_reading(options)
    name, chosen = chosen_model(model, None, network)
    compute = Compute.of(seed, jobs, device)
    check_address(cluster)
    destinations = Destinations.checked(None, report, source, reading.get("weather"), output)
    if (path := checked_path(output, "-o", source, reading.get("weather"))) and path.suffix.lower() in _OTHER_FILES:
        raise InputError(f"-o {path} names a {path.suffix} file, but a model is written. End its name with .wattcast.")
    fleet = Fleet.read(source, **reading)
    recipe = Recipe(len(fleet))

    def one(history: History, compute: Compute) -> tuple[SeriesResult, SavedSeries]:
        plan = live.plan_training(_until(history, until), horizon, gate, delay)
        history = plan.grid.history
        fitted = fit_before(name, recipe.model(name, chosen, history), plan.origin, compute)
        kept = SavedSeries(replace(history, repairs=(), notes=(), source=""), plan.origin.schedule, fitted)
        sentences = [*history.notes, *notes.on_holidays(plan.grid), *plan.notes, *notes.on_new_inputs(plan.origin)]
        sentences += [*notes.on_short_history(name, fitted, plan.grid), *recipe.notes(name, history)]
        return SeriesResult(history, _row(name, plan), sentences), kept

    parts, kept = zip(*fleet.work(lambda history: partial(one, history), compute, cluster), strict=True)
    targets = list(dict.fromkeys(part.history.target for part in parts))
    given = {**options, "target": targets, "gate": gate, "horizon": horizon, "delay": delay}
    saved = SavedModel(name, remembered(given), tuple(kept))
    if path:
        save(path, to_bytes(saved))
    return TrainResult(list(parts), saved, path, failures=fleet.failures).saved(destinations)


def _until(history: History, day: str | date | None) -> History:
    if day is None:
        return history
    grid = Grid(history)
    end = int(grid.rows(np.array(timing.position_of(day, grid, "--until") + grid.slots)))
    if not np.isfinite(history.readings[:end]).any():
        raise InputError(f"{history.source} has no reading by --until {day}. Give a later day.")
    return history.first(end)


def _row(name: str, plan: live.Live) -> pd.DataFrame:
    history, schedule = plan.grid.history, plan.origin.schedule
    read_at, start = history.times[np.isfinite(plan.grid.history.readings)], plan.grid.rows(plan.origin.starts)
    row = {
        "model": name,
        "first": read_at[0],
        "time": read_at[-1],
        "horizon": str(history.step * schedule.horizon),
        "starts": f"{history.times[start[0]]:%H:%M}",
        "issued": f"{plan.origin.issued[0]:%H:%M}",
        "delay": str(schedule.delay) if schedule.delay.mean_seconds else None,
    }
    return pd.DataFrame([row])
