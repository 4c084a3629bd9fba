"""The train job."""

from dataclasses import replace
from datetime import date
from typing import Unpack

import numpy as np
import pandas as pd

from wattcast.data.grid import Grid
from wattcast.data.history import History
from wattcast.data.reading import Source, read
from wattcast.errors import InputError
from wattcast.evaluation import timing
from wattcast.evaluation.rolling import fit_before
from wattcast.models.compute import Compute
from wattcast.power import live, notes
from wattcast.power.options import ModelOptions, chosen_model, network_and_reading
from wattcast.power.results import TrainResult
from wattcast.power.saved import remembered
from wattcast.power.series_results import SeriesResult
from wattcast.report.saving import Destinations, PathName, checked_path, save
from wattcast.store.model_file import SavedModel, SavedSeries, to_bytes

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
    **options: Unpack[ModelOptions],
) -> TrainResult:
    """Train for the forecast that this file asks for, and write the model file `output` for `forecast(from_=...)`."""
    network, reading = network_and_reading(options)
    name, chosen = chosen_model(model, None, network)
    compute = Compute.of(seed, jobs, device)
    destinations = Destinations.checked(None, report, source, reading.get("weather"), output)
    if (path := checked_path(output, "-o", source, reading.get("weather"))) and path.suffix.lower() in _OTHER_FILES:
        raise InputError(f"-o {path} names a {path.suffix} file, but a model is written. End its name with .wattcast.")
    plans, kept, parts = [], [], []
    for history in read(source, **reading):
        with notes.naming(history):
            plans.append(live.plan_training(_until(history, until), horizon, gate, delay))
    for plan in plans:
        history = plan.grid.history
        with notes.naming(history):
            fitted = fit_before(name, chosen, plan.origin, compute)
        kept.append(SavedSeries(replace(history, repairs=(), notes=(), source=""), plan.origin.schedule, fitted))
        sentences = [*history.notes, *notes.on_holidays(plan.grid), *plan.notes, *notes.on_new_inputs(plan.origin)]
        parts.append(
            SeriesResult(history, _row(name, plan), sentences + notes.on_short_history(name, fitted, plan.grid))
        )
    saved = SavedModel(name, remembered({"gate": gate, **options}), tuple(kept))
    if path:
        save(path, to_bytes(saved))
    return TrainResult(parts, saved, path).saved(destinations)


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
