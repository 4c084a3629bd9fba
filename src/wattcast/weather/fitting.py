"""The fit job."""

from typing import Unpack

import numpy as np
import pandas as pd

from wattcast.data.reading import Source
from wattcast.data.reading.stations import StationOptions, read_station
from wattcast.evaluation.residuals import describe, diagnose
from wattcast.models.compute import Compute
from wattcast.models.temperature.registry import process_named
from wattcast.report.saving import Destinations, PathName
from wattcast.weather.periods import Day, Period, day_of
from wattcast.weather.results.fitted import FitResult
from wattcast.weather.station import Station


def fit(
    source: Source,
    *,
    model: str = "auto",
    until: Day | None = None,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **reading: Unpack[StationOptions],
) -> FitResult:
    """Fit a model of daily temperature, with its parameters, their standard errors and tests of its residuals."""
    compute, destinations = Compute.of(seed, jobs, device), Destinations.checked(output, report, source)
    station = Station(read_station(source, **reading))
    station = station if until is None else station.until(day_of(until, "--until"))
    settings = process_named(model, station.unit)
    process, days = station.fit(settings, compute), station.span.days
    actual, normal = station.readings(days), process.normal.at(days)
    fitted = np.r_[normal[0], process.forecast(station.origin.since()[:-1])[:, 0]]
    residuals = np.where(np.isnan(station.readings(days - 1)), np.nan, (actual - fitted).round(6))
    standardised = residuals / process.shocks(days)
    coming = Period(days[-1] + 1, days[-1] + 365)
    return FitResult(
        history=station.history,
        notes=[*station.history.notes, "Errors here are on the days fitted; `weather backtest` measures unseen ones."],
        rows=pd.DataFrame(
            {
                "time": station.span.dates,
                "actual": actual,
                "normal": normal,
                "fitted": fitted,
                "residual": residuals,
                "standardised": standardised,
            }
        ),
        model=settings.name,
        statistics=describe(actual),
        harmonics=process.normal.harmonics,
        parameters=pd.DataFrame(process.estimates),
        diagnostics={
            "seasonal_r2": float(1 - np.nanvar(actual - normal) / (np.nanvar(actual) or np.nan)),
            "rmse": float(np.sqrt(np.nanmean(residuals**2))),
            "mae": float(np.nanmean(np.abs(residuals))),
            **diagnose(standardised),
        },
        outlook=process.spell(station.origin, coming.first, coming.last).table(coming.dates),
    ).saved(destinations)
