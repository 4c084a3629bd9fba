"""Forecasting from a saved model: joining it to newer data, and catching up."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from wattcast.data.history import History
from wattcast.data.joining import joined, lacking
from wattcast.data.origins import Origins
from wattcast.data.reading.options import listed
from wattcast.errors import InputError
from wattcast.evaluation import timing
from wattcast.models.calibrated import FittedCalibrated, WeatherErrors
from wattcast.models.networks.tuning import SizedNetworkOptions
from wattcast.power import live
from wattcast.store.model_file import SavedModel, SavedSeries

# These say how a file is laid out. A path, a key or an address is never kept.
_LAYOUT = ("time", "target", "id", "file_tz", "stamps", "dates", "decimal", "encoding", "sheet")
_FIXED = ("gate", "tz", "country", "step", *SizedNetworkOptions.__annotations__)
# Forecasts of older days would come from networks that were trained on them, and narrow the quantiles.
_DAYS_WALKED_AGAIN = 14


def remembered(options: Mapping[str, Any]) -> dict[str, Any]:
    kept = {name: value for name in (*_LAYOUT, *_FIXED) if (value := options.get(name)) is not None}
    return {name: listed(value) if isinstance(value, list | tuple) else str(value) for name, value in kept.items()}


def with_remembered(saved: SavedModel, given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that it was trained with, under those given now. A newer file may be laid out differently."""
    trained, given = {**saved.options, "model": saved.model}, {k: v for k, v in given.items() if v is not None}
    for name in ("model", *_FIXED):
        if name in given and str(given[name]).strip().lower() != str(trained.get(name)).strip().lower():
            was = f"with --{name} {trained[name]}" if name in trained else "without it"
            raise InputError(
                f"--{name} {given[name]} cannot apply: the saved model was trained {was}. Leave it out, or train again."
            )
    return trained | given


@dataclass(frozen=True)
class Resumed:
    """`saved` is None where today's forecast is not one that the saved model can make."""

    plan: live.Live
    saved: SavedSeries | None = None
    changed: pd.Timestamp | None = None

    def caught_up(self, weather_errors: WeatherErrors) -> FittedCalibrated | None:
        """The saved model, walked again from the first value that has changed since it was trained."""
        if self.saved is None:
            return None
        fitted = self.saved.fitted.resumed_at(self.plan.origin, weather_errors)
        origin, grid, last = self.plan.origin, self.plan.grid, int(fitted.record.numbers[-1])
        recent = replace(origin, numbers=fitted.record.numbers[-(_DAYS_WALKED_AGAIN + origin.reach) :])
        position = grid.size if self.changed is None else grid.positions[grid.history.times.searchsorted(self.changed)]
        first = int(recent.numbers[recent.starts + origin.schedule.horizon > position].min(initial=last))
        return fitted.advance([recent.since(first).observed()])[0] if first < last else fitted


def resume(
    model: SavedModel,
    newer: History,
    day: str | date | None,
    horizon: timing.Duration | None,
    gate: str | None,
    delay: timing.Duration | None,
    fallback: bool,
) -> Resumed:
    saved = _series_of(model, newer)
    history, changed = joined(saved.history, newer)
    used = [column.name for column in saved.history.inputs if np.isfinite(column.values).any()]
    if not fallback and (absent := [name for name in lacking(saved.history, newer) if name in used]):
        raise InputError(
            f"{newer.source} has no column {', '.join(map(repr, absent))}, which the model was trained with. "
            "Add it, give the same --weather or --location again, or do without it by --fallback."
        )
    usual = live.plan_as_trained(history, saved.schedule, day, horizon, delay, fallback)
    if usual is not None and usual.origin.numbers[0] < saved.fitted.record.numbers[-1]:
        raise InputError(
            f"The model has learned from readings after the forecast issued on {usual.origin.issued[0]:%Y-%m-%d}. "
            "Give a later --for, or one trained with an earlier --until."
        )
    if usual is not None and (why := _mismatch(saved, usual)) is None:
        return Resumed(replace(usual, notes=[*usual.notes, _caught_up_note(saved, usual.origin)]), saved, changed)
    plan = live.plan(history, day, horizon, gate, delay, fallback)
    why = why if usual is not None else "this forecast starts at another time of day (train with --gate)"
    note = f"The saved model does not apply, since {why}. So the same model was trained afresh, on all the data."
    return Resumed(replace(plan, notes=[*plan.notes, note]))


def _series_of(model: SavedModel, newer: History) -> SavedSeries:
    by_name = {each.history.series: each for each in model.series}
    if len(by_name) == 1 and newer.series is None:
        return model.series[0]
    if newer.series not in by_name:
        known = ", ".join(repr(name) for name in list(by_name)[:8] if name) or "one without a name"
        raise InputError(f"{newer.source}: the model has no such series; it has {known}. Check --id, or train again.")
    return by_name[newer.series]


def _mismatch(saved: SavedSeries, plan: live.Live) -> str | None:
    if plan.origin.schedule != saved.schedule:
        return f"the readings are later than it was trained for (train with --delay {plan.origin.schedule.delay})"
    ahead = {column.name for column in plan.grid.history.inputs if column.ahead}
    if absent := [column.name for column in saved.history.inputs if column.ahead and column.name not in ahead]:
        return f"it needs the coming {', '.join(map(repr, absent))} (add that, or train with --ahead none)"
    return None


def _caught_up_note(saved: SavedSeries, origin: Origins) -> str:
    trained = saved.history.times[timing.rows_read(saved.history) - 1]
    since = origin.numbers[0] > saved.fitted.record.numbers[-1]
    return (
        f"The model was trained on readings to {trained:%Y-%m-%d}"
        + ", and has caught up on the rest" * bool(since)
        + "."
    )
