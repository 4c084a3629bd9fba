"""The forecast job."""

import math
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any, Unpack

import numpy as np

from wattcast.data.history import WEATHER_KINDS
from wattcast.data.reading import Source, read
from wattcast.data.reading.options import Names, listed
from wattcast.errors import InputError
from wattcast.evaluation.timing import Duration
from wattcast.models import failures
from wattcast.models.compute import Compute
from wattcast.power import live, notes
from wattcast.power.issuing import issue
from wattcast.power.options import ModelOptions, chosen_model, network_and_reading
from wattcast.power.results import ForecastResult
from wattcast.power.saved import Resumed, resume, with_remembered
from wattcast.power.track_record import with_track_records
from wattcast.report.saving import Destinations, PathName
from wattcast.store.log import Entry, ForecastLog
from wattcast.store.model_file import SavedModel, load


def forecast(
    source: Source,
    *,
    model: str | None = None,
    from_: PathName | SavedModel | None = None,
    for_: str | date | None = None,
    horizon: Duration | None = None,
    gate: str | None = None,
    delay: Duration | None = None,
    shift: Names | Mapping[str, float] | None = None,
    weather_error: str | None = None,
    fallback: bool = False,
    log: PathName | None = None,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **options: Unpack[ModelOptions],
) -> ForecastResult:
    """Forecast the rows at the end that have inputs and an empty target, or else the day after the last reading."""
    if log is not None and shift:
        raise InputError("--log cannot apply to a what-if, which would be scored as a forecast. Leave out --shift.")
    compute = Compute.of(seed, jobs, device)
    sources = source, options.get("weather"), from_
    destinations = Destinations.checked(output, report, *sources, log)
    book = None if log is None else ForecastLog.checked(log, *sources, output, report)
    saved = from_ if from_ is None or isinstance(from_, SavedModel) else load(from_, jobs=jobs)
    given: dict[str, Any] = {"model": model, "gate": gate, **options}
    given = given if saved is None else with_remembered(saved, given)
    model, gate = given.pop("model"), given.pop("gate", None)
    network, reading = network_and_reading(given)
    name, chosen = chosen_model(model or "auto", weather_error, network)
    starts, shifts, parts = [], [], []
    for history in read(source, **reading):
        with notes.naming(history):
            asked = for_, horizon, gate, delay, fallback
            starts.append(resume(saved, history, *asked) if saved else Resumed(live.plan(history, *asked)))
            shifts.append(_shifts(shift, starts[-1].plan, name))
            notes.check_weather_error(weather_error, starts[-1].plan.origin)
    for start, changes in zip(starts, shifts, strict=True):
        with notes.naming(start.plan.grid.history), failures.tolerating(fallback):
            parts.append(issue(start, name, chosen, changes, compute))
    if book:
        logged = book.append([Entry(part.history, part.rows, part.degraded) for part in parts])
        parts = [replace(part, notes=[*part.notes, logged]) for part in parts]
    if destinations.report:
        parts = with_track_records(parts, [start.plan for start in starts], gate, weather_error, network, compute)
    return ForecastResult(parts).saved(destinations)


def _shifts(shift: Names | Mapping[str, float] | None, plan: live.Live, model: str) -> dict[str, float]:
    """`temperature` stands for every station."""
    texts = [f"{name}={amount}" for name, amount in shift.items()] if isinstance(shift, Mapping) else listed(shift)
    used = plan.origin.input_names(*WEATHER_KINDS, "forecast", "other", ahead=True)
    coming = [column for column in plan.grid.history.inputs if column.name in used]
    shifts: dict[str, float] = {}
    for text in texts:
        wanted, _, number = text.rpartition("=")
        try:
            amount = float(number)
        except ValueError:
            amount = math.nan
        if not wanted or not math.isfinite(amount):
            raise InputError(f"--shift {text!r} is not understood. Give a column and an amount: temperature=+3.")
        wanted = wanted.strip().lower()
        found = [each for each in coming if wanted in (each.name.lower(), "temperature" * (each.kind == "temperature"))]
        if not found:
            known = ", ".join(repr(column.name) for column in coming) or "none"
            raise InputError(f"--shift {text} names no input that is used for the period forecast. Those are: {known}.")
        if model == "naive" or (model == "vanilla" and found[0].kind != "temperature"):
            raise InputError(f"--shift {text} cannot apply: the model {model} does not use that input.")
        seen = [plan.origin.input(column.name).so_far() for column in found]
        if abs(amount) > (span := max(np.nanmax(values) - np.nanmin(values) for values in seen)):
            raise InputError(
                f"--shift {text} is more than that input has ever varied ({span:.3g}). Give a smaller one."
            )
        shifts |= {column.name: amount for column in found}
    return shifts
