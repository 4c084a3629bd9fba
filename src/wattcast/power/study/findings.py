"""From one series' trials to its scores, comparisons and learning curves."""

from dataclasses import asdict
from itertools import groupby

import numpy as np
import pandas as pd

from wattcast.data.history import WEATHER_KINDS, Floats
from wattcast.evaluation import scores
from wattcast.models.compute import Compute
from wattcast.models.registry import RECURRENT
from wattcast.power import notes
from wattcast.power.series_results import SeriesStudy
from wattcast.power.study.design import Design
from wattcast.power.study.trials import Trial, with_each_input
from wattcast.power.study.verdict import comparisons

_MEASURES = ["r2", "rmse", "mae", "mape"]


def findings(design: Design, trials: list[Trial], seeds: int, compute: Compute) -> SeriesStudy:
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
    by_input = with_each_input(design, best.lookback or 1, compute)
    alone = {name: measures(values)["rmse"] for name, values in by_input.items()}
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
