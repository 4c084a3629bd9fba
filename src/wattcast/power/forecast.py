"""The forecast job."""

import math
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any, Unpack

import numpy as np

from wattcast.data.history import WEATHER_KINDS, History
from wattcast.data.reading import Source
from wattcast.data.reading.options import Names, listed
from wattcast.errors import InputError
from wattcast.evaluation.timing import Duration
from wattcast.models import failures
from wattcast.models.chronos import Chronos
from wattcast.models.compute import Compute
from wattcast.power import live, notes
from wattcast.power.fleet.recipe import Recipe, shares_of
from wattcast.power.fleet.run import Run
from wattcast.power.hierarchy.reconciling import reconciled_forecasts
from wattcast.power.hierarchy.totals import with_totals
from wattcast.power.issuing import issue
from wattcast.power.lost_weather import with_or_without_weather
from wattcast.power.options import ModelOptions, chosen_model, network_and_reading
from wattcast.power.results import ForecastResult
from wattcast.power.saved import Resumed, read_newer, resume, with_remembered
from wattcast.power.series_results import SeriesForecast
from wattcast.power.track_record import with_track_records
from wattcast.report.saving import Destinations, PathName
from wattcast.store.log import Entry, ForecastLog
from wattcast.store.model_file import blaming, load
from wattcast.store.saved_model import SavedModel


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
    hierarchy: Source | None = None,
    fallback: bool = False,
    log: PathName | None = None,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    cluster: str | None = None,
    **options: Unpack[ModelOptions],
) -> ForecastResult:
    """Forecast the rows at the end that have inputs and an empty target, or else the day after the last reading."""
    if log is not None and shift:
        raise InputError("--log cannot apply to a what-if, which would be scored as a forecast. Leave out --shift.")
    run = Run.checked(seed, jobs, device, cluster, hierarchy)
    sources = source, options.get("weather"), from_, hierarchy
    destinations = Destinations.checked(output, report, *sources, log)
    book = None if log is None else ForecastLog.checked(log, *sources, output, report)
    chronos = options.get("chronos")
    saved = from_ if from_ is None or isinstance(from_, SavedModel) else load(from_, chronos=chronos)
    given: dict[str, Any] = {"model": model, "gate": gate, **options}
    given = given if saved is None else with_remembered(saved, given)
    model, gate = given.pop("model"), given.pop("gate", None)
    network, reading = network_and_reading(given)
    name, chosen = chosen_model(model or "auto", weather_error, network)
    if shift and isinstance(chosen.model, Chronos) and not chosen.model.takes_covariates:
        raise InputError(f"--shift cannot apply: {chosen.model.source} reads no inputs. Give a Chronos-2 model.")
    (fleet, excluded), lost = with_or_without_weather(
        lambda how: read_newer(saved, source, how) if saved else (run.read(source, **how), []), reading, fallback
    )
    run = run.arranged(fleet)
    recipe = Recipe(len(saved.series if saved else fleet))
    share_of = shares_of(with_totals(saved, run.tree, chosen, run.compute) if saved and run.tree else saved)

    def one(history: History, own: SavedModel | None, in_tree: bool, compute: Compute) -> SeriesForecast:
        asked = for_, horizon, gate, delay, fallback
        start = resume(own, history, excluded, *asked) if own else Resumed(live.plan(history, *asked))
        changes = _shifts(shift, start.plan, name)
        notes.check_weather_error(weather_error, start.plan.origin)
        with failures.tolerating(fallback):
            part = issue(start, name, recipe.model(name, chosen, history), changes, compute, in_tree)
        part = replace(part, degraded=[*lost, *part.degraded], schedule=start.plan.origin.schedule)
        return part.noting(recipe.notes(name, history))

    with blaming(saved):
        parts, reconciliation = run.results(
            fleet, lambda history: partial(one, history, share_of(history), run.in_tree(history)), reconciled_forecasts
        )
    if book:
        logged = book.append(Entry(part.in_full().history, part.rows, part.degraded) for part in parts)
        parts = [part.noting([logged]) for part in parts]
    if destinations.report:
        parts = with_track_records(parts, recipe, gate, weather_error, network, run.compute)
        if run.tree:
            parts = [part.noting(["Track records are of each series on its own, unreconciled."]) for part in parts]
    return ForecastResult(parts, failures=fleet.failures, reconciliation=reconciliation).saved(destinations)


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
