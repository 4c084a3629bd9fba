"""The forecast job."""

import math
from collections.abc import Mapping
from datetime import date
from typing import Unpack

import numpy as np
import pandas as pd

from wattcast.data.history import WEATHER_KINDS
from wattcast.data.origins import Origins
from wattcast.data.reading import Source, read
from wattcast.data.reading.options import Names, listed
from wattcast.errors import InputError
from wattcast.evaluation.rolling import Instants, fit_before
from wattcast.evaluation.timing import Duration
from wattcast.models.calibrated import Calibrated, FittedCalibrated
from wattcast.models.compute import Compute
from wattcast.models.networks.tuning import Tuning
from wattcast.models.panel import Panel
from wattcast.models.registry import RECURRENT, model_named
from wattcast.power import live, notes
from wattcast.power.drivers import drivers
from wattcast.power.options import ModelOptions, network_and_reading
from wattcast.power.peaks import peaks_of
from wattcast.power.results import ForecastResult
from wattcast.power.series_results import SeriesForecast
from wattcast.power.track_record import with_track_records
from wattcast.report.saving import Destinations, PathName

_PATHS = 2000


def forecast(
    source: Source,
    *,
    model: str = "auto",
    for_: str | date | None = None,
    horizon: Duration | None = None,
    gate: str | None = None,
    delay: Duration | None = None,
    shift: Names | Mapping[str, float] | None = None,
    weather_error: str | None = None,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **options: Unpack[ModelOptions],
) -> ForecastResult:
    """Forecast the rows at the end that have inputs and an empty target, or else the day after the last reading."""
    name = model.strip().lower()
    network, reading = network_and_reading(options)
    tuning = Tuning.of(network)
    chosen = model_named(name, notes.weather_errors(weather_error, "all"), tuning)
    tuning.check([name], RECURRENT)
    compute = Compute.of(seed, jobs, device)
    destinations = Destinations.checked(output, report, source, reading.get("weather"))
    plans, shifts, parts = [], [], []
    for history in read(source, **reading):
        with notes.naming(history):
            plans.append(plan := live.plan(history, for_, horizon, gate, delay))
            shifts.append(_shifts(shift, plan, name))
            notes.check_weather_error(weather_error, plan.origin)
    for plan, changes in zip(plans, shifts, strict=True):
        with notes.naming(plan.grid.history):
            parts.append(_forecast_series(plan, name, chosen, changes, compute))
    if destinations.report:
        parts = with_track_records(parts, plans, gate, weather_error, network, compute)
    return ForecastResult(parts).saved(destinations)


def _forecast_series(
    plan: live.Live, name: str, model: Calibrated, shifts: dict[str, float], compute: Compute
) -> SeriesForecast:
    history, instants = plan.grid.history, Instants(plan.grid, plan.origin)
    fitted = fit_before(name, model, plan.origin, compute)
    origin = plan.origin.shifted(shifts)
    predicted, paths = fitted.sample(origin, _PATHS, compute.seed)
    values = instants.pick(predicted.values)

    peaks = peak_hours = what_if = pd.DataFrame()
    if history.step.sub_daily:
        peaks, peak_hours = peaks_of(instants.time, paths[0][:, instants.lead])
    if shifts:
        unshifted = instants.pick(fitted.predict(plan.origin).values)
        what_if = pd.DataFrame({"time": instants.time, "forecast": values, "unshifted": unshifted})
    parts = {
        cause.replace(" ", "_"): part[instants.lead] for cause, part in drivers(origin, predicted.values[0]).items()
    }
    extreme = np.broadcast_to(Panel(origin, fitted.scales).beyond_history > 0, origin.cells.shape)
    beyond = list(instants.time[extreme[0, instants.lead]].tz_localize(None).normalize().unique())
    return SeriesForecast(
        history=history,
        rows=instants.table(name, values, instants.pick(predicted.quantiles)),
        notes=[
            *history.notes,
            *notes.on_holidays(plan.grid),
            *plan.notes,
            *notes.on_new_inputs(plan.origin),
            *_peak_notes(instants),
            *notes.on_short_history(name, fitted, plan.grid),
            *_weather_notes(fitted, plan.origin, shifts, beyond),
        ],
        model=name,
        peaks=peaks,
        peak_hours=peak_hours,
        drivers=pd.DataFrame({"time": instants.time, **parts, "forecast": values}),
        beyond_history=beyond,
        shifts=shifts,
        what_if=what_if,
    )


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


def _peak_notes(instants: Instants) -> list[str]:
    days = instants.time[~instants.in_whole_day].strftime("%Y-%m-%d").unique()
    return [f"Only part of {day} is forecast, so its peak is the highest of those hours." for day in days]


def _weather_notes(
    fitted: FittedCalibrated, origin: Origins, shifts: dict[str, float], beyond: list[pd.Timestamp]
) -> list[str]:
    sentences = []
    if error := fitted.weather_error:
        (sizes,), measured = error.sizes(origin)
        basis = "measured on its past forecasts" if measured else "typical for this climate"
        span = " to ".join(dict.fromkeys(f"{size:.1f}" for size in (sizes.min(), sizes.max())))
        sentences.append(
            f"The quantiles allow for an error in the coming temperature of {span} degrees, {basis}. "
            "--weather-error none leaves it out."
        )
    if shifts:
        changes = ", ".join(f"{name} {amount:+g}" for name, amount in shifts.items())
        sentences.append(f"This is a what-if, with {changes} from the issue time on.")
    if beyond:
        days = ", ".join(f"{day:%Y-%m-%d}" for day in beyond)
        sentences.append(
            f"The temperature on {days} is beyond anything in the history: the forecast extrapolates, "
            "and its quantiles are wider."
        )
    return sentences
