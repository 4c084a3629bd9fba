"""The study job."""

from dataclasses import asdict
from itertools import groupby
from numbers import Integral, Real
from typing import Unpack

import numpy as np
import pandas as pd

from wattcast.data.history import WEATHER_KINDS, Floats
from wattcast.data.reading import Source, read
from wattcast.data.reading.options import Names, listed
from wattcast.errors import InputError
from wattcast.evaluation import scores
from wattcast.models.compute import Compute
from wattcast.models.networks.tuning import Tuning, checked
from wattcast.models.registry import RECURRENT, model_named
from wattcast.power import notes
from wattcast.power.options import StudyOptions, network_and_reading
from wattcast.power.results import StudyResult
from wattcast.power.series_results import SeriesStudy
from wattcast.power.study.design import Design, Numbers, each_of
from wattcast.power.study.trials import Trial, run_trials, with_each_input
from wattcast.power.study.verdict import comparisons
from wattcast.report.saving import Destinations, PathName

_MOST_NETWORKS, _MOST_SEEDS = 2000, 50
_MEASURES = ["r2", "rmse", "mae", "mape"]


def study(
    source: Source,
    *,
    model: Names = "lstm",
    inputs: Names | None = None,
    lookbacks: Numbers | None = None,
    hidden: Numbers | None = None,
    split: float = 0.8,
    seeds: int = 3,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **options: Unpack[StudyOptions],
) -> StudyResult:
    """Score a grid of input sets and lookbacks one step ahead, beside persistence, a ridge and `auto`."""
    if "lookback" in options:
        raise InputError("A study has no option --lookback. Give --lookbacks.")
    asked = list(dict.fromkeys(name.lower() for name in listed(model))) or ["lstm"]
    for name in asked:
        model_named(name)
    sizes = list(dict.fromkeys(checked("hidden", size) for size in each_of(hidden)))
    network, reading = network_and_reading(options)
    tuning = Tuning.of({**network, "hidden": sizes[0] if sizes else None})
    tuning.check(asked, RECURRENT)
    if not (isinstance(split, Real) and 0 < split < 1):
        raise InputError(f"--split {split!r} is not a share. Give a number between 0 and 1, such as 0.8.")
    if not (isinstance(seeds, Integral) and 1 <= seeds <= _MOST_SEEDS):
        raise InputError(f"--seeds {seeds!r} is out of range. Give a whole number from 1 to {_MOST_SEEDS}.")
    compute = Compute.of(seed, jobs, device)
    destinations = Destinations.checked(output, report, source, reading.get("weather"))
    designs, parts = [], []
    for history in read(source, **reading):
        with notes.naming(history):
            designs.append(Design.of(history, split, inputs, lookbacks))
    cells = sum(len(design.inputs) * len(design.lookbacks) for design in designs)
    if (networks := cells * len(RECURRENT.keys() & asked) * max(len(sizes), 1) * seeds) > _MOST_NETWORKS:
        raise InputError(
            f"This study would train {networks:,} networks, and {_MOST_NETWORKS:,} is the most. "
            "Give fewer series, models, --lookbacks, --hidden sizes or --seeds."
        )
    for design in designs:
        with notes.naming(design.grid.history):
            trials = run_trials(design, list(dict.fromkeys([*asked, "auto"])), sizes, seeds, tuning, compute)
            parts.append(_study_series(design, trials, seeds))
    return StudyResult(parts).saved(destinations)


def _study_series(design: Design, trials: list[Trial], seeds: int) -> SeriesStudy:
    history, instants = design.grid.history, design.instants
    actual = history.readings[instants.row]
    scored = np.isfinite(actual)

    def measures(values: Floats) -> "pd.Series[float]":
        table = instants.table("", values[instants.origin]).assign(actual=actual)
        return scores.summarise(scores.errors_of(table), ["model"]).iloc[0][_MEASURES].astype(float)

    by_cell = {cell: list(same) for cell, same in groupby(trials, lambda trial: trial.cell)}
    rows = []
    for cell, same in by_cell.items():
        each = pd.DataFrame([measures(trial.values) for trial in same])
        spreads = {"r2_sd": each["r2"].std(), "rmse_sd": each["rmse"].std(), "hidden": cell.hidden}
        rows.append({"model": cell.model, "inputs": cell.inputs, "lookback": cell.lookback, **each.mean(), **spreads})
    table = pd.DataFrame(rows).astype({"lookback": "Int64", "hidden": "Int64"})
    forecasts = {cell: np.array([trial.values[instants.origin] for trial in same]) for cell, same in by_cell.items()}

    rmse = dict(zip(by_cell, table["rmse"], strict=True))
    networks = [cell for cell in by_cell if cell.model in RECURRENT]
    best = min(networks or [cell for cell in by_cell if cell.model == "ridge"], key=rmse.__getitem__)
    own = [cell for cell in by_cell if (cell.model, cell.hidden) == (best.model, best.hidden)]
    best_of_each = {name: min(same, key=rmse.__getitem__) for name, same in groupby(own, lambda cell: cell.inputs)}
    alone = {name: measures(values)["rmse"] for name, values in with_each_input(design, best.lookback or 1).items()}
    without = alone.pop(None, np.nan) or np.nan
    curves = [
        {"inputs": name, "lookback": cell.lookback, "epoch": epoch, "rows": rows_of, "loss": loss}
        for name, cell in best_of_each.items()
        if (found := by_cell[cell][0].curves)
        for rows_of, losses in (("training", found.training), ("validation", found.validation), ("test", found.watched))
        for epoch, loss in enumerate(losses, 1)
    ]
    return SeriesStudy(
        history=history,
        rows=table,
        notes=[
            *history.notes,
            *notes.on_holidays(design.grid),
            *notes.on_new_inputs(design.test[:1]),
            *_protocol(design, int(scored.sum()), seeds if networks else 0),
            *filter(None, [scores.why_no_mape(pd.Series(actual[scored]))]),
        ],
        best=list(by_cell).index(best),
        comparisons=pd.DataFrame(
            map(asdict, comparisons({cell: (values - actual)[:, scored] for cell, values in forecasts.items()}, best))
        ),
        each_input=pd.DataFrame(
            [(name, rmse, 100 * (rmse / without - 1)) for name, rmse in alone.items()],
            columns=["input", "rmse", "change"],
        ).sort_values("rmse", ignore_index=True),
        curves=pd.DataFrame(curves, columns=["inputs", "lookback", "epoch", "rows", "loss"]),
        predictions=pd.DataFrame(
            {
                "time": instants.time,
                "actual": actual,
                **{name: forecasts[cell][0] for name, cell in best_of_each.items()},
            }
        ),
    )


def _protocol(design: Design, scored: int, seeds: int) -> list[str]:
    times, weather = design.instants.time, design.test[:1].input_names(*WEATHER_KINDS, ahead=True)
    observed = any(not design.test.is_forecast(name).all() for name in weather)
    return [
        f"Models trained once, on the rows before {times[0]:%Y-%m-%d}, and forecast the same {scored:,} readings from "
        f"then to {times[-1]:%Y-%m-%d}, each one step ahead; auto also adapts to outcomes as they come.",
        *[f"A network's scores are the mean of {seeds} seeds."] * (seeds > 1),
        *["Each network was trained once."] * (seeds == 1),
        "The best of a grid is picked on the test rows, so its own score is a little flattering.",
        *["With ahead inputs, observed weather stood in for forecasts of it."] * observed,
    ]
