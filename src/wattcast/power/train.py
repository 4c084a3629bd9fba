"""The train job."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from wattcast.data.failures import Failure
from wattcast.data.grid import Grid
from wattcast.data.history import History
from wattcast.data.reading import Source
from wattcast.data.reading.table import quoted
from wattcast.errors import InputError
from wattcast.evaluation import timing
from wattcast.evaluation.rolling import fit_before
from wattcast.models.compute import Compute
from wattcast.power import live, notes
from wattcast.power.fleet.recipe import Recipe
from wattcast.power.fleet.run import Run
from wattcast.power.options import ModelOptions, chosen_model, network_and_reading
from wattcast.power.results import TrainResult
from wattcast.power.saved import remembered
from wattcast.power.series_results import SeriesResult
from wattcast.report.saving import Destinations, PathName, checked_path, save
from wattcast.store.model_file import load, to_bytes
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
    run = Run.checked(seed, jobs, device, cluster, None)
    destinations = Destinations.checked(None, report, source, reading.get("weather"), output)
    path = None if output is None else checked_path(output, "-o", source, reading.get("weather"))
    if path and path.suffix.lower() in _OTHER_FILES:
        raise InputError(f"-o {path} names a {path.suffix} file, but a model is written. End its name with .wattcast.")
    fleet = run.read(source, **reading)
    recipe = Recipe(len(fleet))

    def one(history: History, compute: Compute) -> tuple[SeriesResult, SavedSeries]:
        plan = live.plan_training(_until(history, until), horizon, gate, delay)
        history = plan.grid.history
        fitted = fit_before(name, recipe.model(name, chosen, history), plan.origin, compute)
        kept = SavedSeries(replace(history, repairs=(), notes=(), source=""), plan.origin.schedule, fitted)
        sentences = [*history.notes, *notes.on_holidays(plan.grid), *plan.notes, *notes.on_new_inputs(plan.origin)]
        sentences += [*notes.on_short_history(name, fitted, plan.grid), *recipe.notes(name, history)]
        return SeriesResult(history, _row(name, plan), sentences), kept

    parts, kept = zip(*fleet.work(lambda history: partial(one, history), run.compute, cluster), strict=True)
    saved = SavedModel(name, remembered({**options, "gate": gate, "horizon": horizon, "delay": delay}), kept)
    carried = _carried_over(path, saved, fleet.failures, network.get("chronos")) if path else ()
    targets = list(dict.fromkeys(each.history.target for each in (*kept, *carried)))
    saved = SavedModel(name, saved.options | remembered({"target": targets}), (*kept, *carried))
    if path:
        save(path, to_bytes(saved))
    names = [str(each.history.series) for each in carried]
    return TrainResult(list(parts), saved, path, names, failures=fleet.failures).saved(destinations)


def _carried_over(
    path: Path, new: SavedModel, failures: Sequence[Failure], chronos: str | None
) -> tuple[SavedSeries, ...]:
    """The series that failed now, from the file that is about to be replaced. It may hold their only history."""
    if not failures or not path.is_file() or not path.stat().st_size:
        return ()
    failed = {each.series for each in failures}
    try:
        older = load(path, chronos=chronos)
    except InputError:
        older = None
    lost = tuple(each for each in older.series if each.history.series in failed) if older else ()
    if older and (not lost or _settings(older) == _settings(new)):
        return lost
    first = next((each for each in failures if lost and each.series == lost[0].history.series), failures[0])
    names = quoted(str(each.history.series) for each in lost)
    holds = f"holds {names} with other settings" if older else "cannot be opened to see which series it holds"
    raise InputError(
        f"-o {path} is left as it was: it {holds}, and {first.series!r} failed now. {first.reason} "
        "Mend that, or give another -o."
    )


def _settings(model: SavedModel) -> tuple[str, dict[str, object]]:
    return model.model, {name: value for name, value in model.options.items() if name not in ("target", "exclude")}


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
