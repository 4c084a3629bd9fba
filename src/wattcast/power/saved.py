"""Forecasting from a saved model: joining it to newer data, and catching up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from wattcast.data.history import History
from wattcast.data.joining import joined, lacking
from wattcast.data.origins import Origins
from wattcast.data.reading import Source
from wattcast.data.reading.names import is_bookkeeping
from wattcast.data.reading.options import ReadOptions, following, listed
from wattcast.data.reading.periods import Period, excluded_periods
from wattcast.data.reading.table import key, quoted
from wattcast.data.runs import instants
from wattcast.errors import InputError
from wattcast.evaluation import timing
from wattcast.models.calibrated import FittedCalibrated, WeatherErrors
from wattcast.models.networks import pretrained
from wattcast.models.registry import PRETRAINED
from wattcast.power import live
from wattcast.power.fleet.work import Fleet
from wattcast.power.options import AnyNetworkOptions
from wattcast.store.saved_model import SavedModel, SavedSeries

# These say how a file is laid out. A path, a key or an address is never kept.
_LAYOUT = ("time", "target", "id", "file_tz", "stamps", "dates", "decimal", "encoding", "sheet")
_FIXED = ("gate", "tz", "country", "step", "kind", "site", "ahead", *AnyNetworkOptions.__annotations__)
# These count only where the model has to be trained afresh.
_TIMING = ("horizon", "delay")
# Forecasts of older days would come from networks that were trained on them, and narrow the quantiles.
_DAYS_WALKED_AGAIN = 14


def remembered(options: Mapping[str, Any]) -> dict[str, Any]:
    kept = {
        name: value for name in (*_LAYOUT, *_FIXED, *_TIMING, "exclude") if (value := options.get(name)) is not None
    }
    return {name: listed(value) if isinstance(value, list | tuple) else str(value) for name, value in kept.items()}


def with_remembered(saved: SavedModel, given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that it was trained with, under those given now. A newer file may be laid out differently."""
    # Any other option that a file held could have something opened or fetched.
    kept = (*_LAYOUT, *_FIXED, "exclude")
    trained = {name: value for name, value in saved.options.items() if name in kept} | {"model": saved.model}
    if saved.model in PRETRAINED:
        trained.setdefault("chronos", pretrained.DEFAULT)
    given = {name: value for name, value in given.items() if value is not None}
    for name in ("model", *_FIXED):
        if name in given and _words(given[name]) != _words(trained.get(name, [])):
            was = f"with --{name} {_typed(trained[name])}" if name in trained else "without it"
            raise InputError(
                f"--{name} {_typed(given[name])} cannot apply: the saved model was trained {was}. "
                "Leave it out, or train again."
            )
    return trained | given | {"exclude": [*listed(trained.get("exclude")), *listed(given.get("exclude"))]}


def _typed(value: object) -> str:
    return ",".join(listed(value if isinstance(value, list | tuple) else str(value)))


def _words(value: object) -> list[str]:
    return _typed(value).lower().split(",")


def read_newer(model: SavedModel, source: Source, reading: ReadOptions) -> tuple[Fleet, list[Period]]:
    """The newer files, and the periods to exclude once they are joined to the model's own history.

    A short file need not reach those periods, and what is known ahead is the model's to say.
    """
    # Such columns are passed over unless they are asked for.
    asked = [name for name in listed(reading.get("ahead")) if is_bookkeeping(name)]
    changes: ReadOptions = {"exclude": None, "ahead": asked}
    if len(kinds := {each.history.kind for each in model.series}) == 1:  # a short file may not show it
        changes["kind"] = kinds.pop()
    fleet = Fleet.read(source, **following(reading | changes, model.series[0].history.step))
    histories = fleet.waiting
    ends = [instants(each.times[[0, -1]]) for each in (*histories, *(each.history for each in model.series))]
    span, zone = np.array([np.min(ends), np.max(ends)]), model.series[0].history.times.tz
    trained = [Period.parse(text, zone) for text in listed(model.options.get("exclude"))]
    added = [text for text in listed(reading.get("exclude")) if text not in {period.text for period in trained}]
    return fleet, trained + excluded_periods(added, zone, [span], histories[0].source)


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
    excluded: Sequence[Period],
    day: str | date | None,
    horizon: timing.Duration | None,
    gate: str | None,
    delay: timing.Duration | None,
    fallback: bool,
) -> Resumed:
    saved = _series_of(model, newer)
    history, changed = joined(saved.history, newer, excluded)
    if day is None and np.isfinite(newer.actual).any():
        _check_not_older(saved.history, newer)
    used = [column.name for column in saved.history.inputs if np.isfinite(column.values).any()]
    if not fallback and (absent := [name for name in lacking(saved.history, newer) if name in used]):
        raise InputError(
            f"{newer.source} has no column {quoted(absent)} to use, and the model was trained with it. "
            "Add it, give the same --weather or --location again, or do without it by --fallback."
        )
    usual = live.plan_as_trained(history, saved.schedule, day, horizon, delay, fallback)
    if usual is None:
        horizon, delay = (horizon or model.options.get("horizon")), (delay or model.options.get("delay"))
        why = "this forecast starts at another time of day than it was trained for (--for or --gate fixes the start)"
        return _afresh(live.plan(history, day, horizon, gate, delay, fallback), why)
    if usual.origin.numbers[0] < saved.fitted.record.numbers[-1]:
        raise InputError(
            f"The model has learned from readings after the forecast issued on {usual.origin.issued[0]:%Y-%m-%d}. "
            "Give a later --for, or one trained with an earlier --until."
        )
    if mismatch := _mismatch(saved, usual):
        return _afresh(usual, mismatch)
    return Resumed(replace(usual, notes=[*usual.notes, _caught_up_note(saved, usual.origin)]), saved, changed)


def _afresh(plan: live.Live, why: str) -> Resumed:
    note = f"The saved model does not apply, since {why}. So the same model was trained afresh, on all the data."
    return Resumed(replace(plan, notes=[*plan.notes, note]))


def _check_not_older(saved: History, newer: History) -> None:
    """Such a file asks for a day that the model has seen, and would get another."""
    own, given = (each.times[timing.rows_read(each) - 1] for each in (saved, newer))
    if own - given >= pd.Timedelta(hours=23):
        raise InputError(
            f"The readings in {newer.source} end on {given:%Y-%m-%d}, and the model has learned from those to "
            f"{own:%Y-%m-%d}. Give a newer file, or a model trained with --until {given:%Y-%m-%d}."
        )


def _series_of(model: SavedModel, newer: History) -> SavedSeries:
    """A series' name holds its target only where several were read together."""
    own = [each for each in model.series if key(each.history.target) == key(newer.target)] or list(model.series)
    by_id = {_id_of(each.history): each for each in own}
    if (wanted := _id_of(newer)) in by_id:
        return by_id[wanted]
    if len(own) == 1 and wanted is None:
        return own[0]
    known = quoted(name for name in by_id if name) or "one without a name"
    fix = "Check --id, or train again" if wanted else "Say with --id which column names this one"
    raise InputError(f"{newer.source}: the model has no such series; it has {known}. {fix}.")


def _id_of(history: History) -> str | None:
    if history.series in (None, history.target):
        return None
    return str(history.series).removesuffix(f"/{history.target}")


def _mismatch(saved: SavedSeries, plan: live.Live) -> str | None:
    if plan.origin.schedule != saved.schedule:
        return f"the readings are later than it was trained for (train with --delay {plan.origin.schedule.delay})"
    ahead = {column.name for column in plan.grid.history.inputs if column.ahead}
    if absent := [column.name for column in saved.history.inputs if column.ahead and column.name not in ahead]:
        return f"it needs the coming {quoted(absent)} (add that, or train with --ahead none)"
    return None


def _caught_up_note(saved: SavedSeries, origin: Origins) -> str:
    trained = saved.history.times[timing.rows_read(saved.history) - 1]
    since = origin.numbers[0] > saved.fitted.record.numbers[-1]
    return (
        f"The model was trained on readings to {trained:%Y-%m-%d}"
        + ", and has caught up on the rest" * bool(since)
        + "."
    )
