"""A weather forecast for the first open days of a contract."""

import numpy as np

from wattcast.data.history import Floats
from wattcast.data.reading import Source
from wattcast.data.reading.stations import read_station
from wattcast.errors import InputError
from wattcast.models.temperature.process import Process
from wattcast.weather.indices import converted
from wattcast.weather.marking import Mark
from wattcast.weather.periods import Period, iso
from wattcast.weather.station import Station

_FURTHEST_DAYS = 16
_MOST_DEVIATIONS = 3.5
_LABEL = "Put its unit in the columns' names, as in `tmax (°C)` or `tmax (°F)`."


def read_forecast(source: Source, mark: Mark, file_unit: str, process: Process) -> tuple[Floats, str]:
    """Its daily means in the station's unit, from the day after the last reading; NaN for days that it lacks."""
    try:
        forecast, labelled = Station(read_station(source)), True
    except InputError:
        # A few days seldom show their unit. Any other fault is raised again.
        forecast, labelled = Station(read_station(source, unit=file_unit)), False
    name, station = forecast.history.source, mark.station
    wanted = Period(mark.today + 1, min(mark.period.last, mark.today + _FURTHEST_DAYS))
    days = np.arange(station.span.last + 1, wanted.last + 1)
    values = converted(forecast.readings(days), forecast.unit, station.unit)
    values[days < wanted.first] = np.nan
    if not (covered := np.isfinite(values)).any():
        raise InputError(
            f"--forecast {name} covers {forecast.span}, and none of the {_FURTHEST_DAYS} open days after --as-of "
            f"{iso(mark.today)}. Give a forecast issued then, or another --as-of."
        )
    days = days[covered]
    usual = process.spell(station.origin, wanted.last + 365, wanted.last + 365).deviation[0]
    normal, written = process.normal.at(days).mean(), forecast.readings(days)
    misses = {unit: abs(converted(written, unit, station.unit).mean() - normal) for unit in "CF"}
    if not labelled and misses[forecast.unit] > min(misses.values()):
        raise InputError(f"--forecast {name} does not say its unit, which may not be the station's. {_LABEL}")
    if (miss := misses[forecast.unit]) > _MOST_DEVIATIONS * usual + 1:
        raise InputError(
            f"--forecast {name}, read in °{forecast.unit}, is {miss:.0f} °{station.unit} from the normal for its "
            f"dates. Check its place. {_LABEL}"
        )
    return values, (
        f"The forecast, read in °{forecast.unit}, sets the mean from {Period(days[0], days[-1])}. It is taken to "
        "foresee two thirds of its first day's change, and none of its tenth's."
    )
