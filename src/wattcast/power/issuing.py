"""One series' forecast: from its plan and its model to rows, peaks and notes."""

from dataclasses import dataclass, fields, replace
from functools import partial

import numpy as np
import pandas as pd

from wattcast.data.history import Floats
from wattcast.data.origins import Origins
from wattcast.evaluation.rolling import Instants, fit_before
from wattcast.models import failures
from wattcast.models.calibrated import Calibrated, Distribution, FittedCalibrated
from wattcast.models.compute import Compute
from wattcast.models.panel import Panel
from wattcast.models.registry import model_named
from wattcast.power import notes
from wattcast.power.drivers import drivers
from wattcast.power.hierarchy.leeway import ForecastLeeway, Leeway
from wattcast.power.peaks import peaks_of
from wattcast.power.saved import Resumed
from wattcast.power.series_results import SeriesForecast

_PATHS = 2000


@dataclass(frozen=True)
class _Issued:
    """`fitted` has moved on to the origin."""

    name: str
    fitted: FittedCalibrated
    forecast: Distribution
    paths: Floats
    degraded: list[str]


def issue(
    resumed: Resumed, name: str, model: Calibrated, shifts: dict[str, float], compute: Compute, in_hierarchy: bool
) -> SeriesForecast:
    plan = resumed.plan
    history, instants = plan.grid.history, Instants(plan.grid, plan.origin, plan.end)
    origin = plan.origin.shifted(shifts)
    issued = _by_model(resumed, name, model, shifts, compute)
    fitted = issued.fitted
    if plan.blind is not None:
        issued = _spliced(issued, _by_model(Resumed(plan.blind), name, model, {}, compute), plan.blind_from)
    values = instants.pick(issued.forecast.values)

    peaks = peak_hours = what_if = pd.DataFrame()
    if history.step.sub_daily:
        peaks, peak_hours = peaks_of(instants.time, issued.paths[0][:, instants.lead])
    if shifts:
        unshifted = instants.pick(fitted.predict(plan.origin).values)
        what_if = pd.DataFrame({"time": instants.time, "forecast": values, "unshifted": unshifted})
    extreme = np.broadcast_to(Panel(origin, fitted.scales).beyond_history > 0, origin.cells.shape)
    beyond = list(instants.time[extreme[0, instants.lead]].tz_localize(None).normalize().unique())
    leeway = None
    if in_hierarchy:
        paths = issued.paths[0][:, instants.lead].astype(np.float32)
        leeway = ForecastLeeway(Leeway.of(plan.origin, instants, fitted.record), paths)
    return SeriesForecast(
        history=history,
        rows=instants.table(issued.name, values, instants.pick(issued.forecast.quantiles)),
        notes=[
            *history.notes,
            *notes.on_holidays(plan.grid),
            *plan.notes,
            *notes.on_new_inputs(plan.origin),
            *_peak_notes(instants),
            *notes.on_chronos(model) * (issued.name == name),
            *notes.on_short_history(issued.name, fitted, plan.grid),
            *_weather_notes(fitted, plan.origin, shifts, beyond),
        ],
        model=issued.name,
        peaks=peaks,
        peak_hours=peak_hours,
        explain=partial(_drivers, origin.afresh(), issued.forecast.values[0], instants),
        beyond_history=beyond,
        shifts=shifts,
        what_if=what_if,
        degraded=list(dict.fromkeys([*plan.degraded, *issued.degraded])),
        leeway=leeway,
    )


def _by_model(resumed: Resumed, name: str, model: Calibrated, shifts: dict[str, float], compute: Compute) -> _Issued:
    """Where failures are tolerated and the whole model fails, `fast` stands in, and for that, `naive`."""
    origin = resumed.plan.origin
    try:
        fitted = resumed.caught_up(model.weather_errors) or fit_before(name, model, origin, compute)
        moved, forecast, paths = fitted.sample(origin.shifted(shifts), _PATHS, compute.seed)
        if not np.isfinite(forecast.quantiles).all():
            raise ArithmeticError("its forecast is not a number")
    except Exception as error:
        if not failures.tolerated.get() or name == "naive":
            raise
        simpler = "naive" if name == "fast" else "fast"
        issued = _by_model(Resumed(resumed.plan), simpler, model_named(simpler, model.weather_errors), shifts, compute)
        return replace(
            issued, degraded=[f"{failures.described(f'model {name}', error)} {simpler} stands in.", *issued.degraded]
        )
    return _Issued(name, moved, forecast, paths, [each.failure for each in moved.left_out if each.failure])


def _spliced(early: _Issued, late: _Issued, lead: int) -> _Issued:
    names = [each.name for each in fields(Distribution) if each.name != "numbers"]
    parts = {
        name: np.hstack([getattr(early.forecast, name)[:, :lead], getattr(late.forecast, name)[:, lead:]])
        for name in names
    }
    paths = np.concatenate([early.paths[..., :lead], late.paths[..., lead:]], axis=-1)
    return replace(
        early, forecast=replace(early.forecast, **parts), paths=paths, degraded=early.degraded + late.degraded
    )


def _drivers(origin: Origins, forecast: Floats, instants: Instants) -> pd.DataFrame:
    causes = drivers(origin.afresh(), forecast)
    parts = {cause.replace(" ", "_"): part[instants.lead] for cause, part in causes.items()}
    return pd.DataFrame({"time": instants.time, **parts, "forecast": forecast[instants.lead]})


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
