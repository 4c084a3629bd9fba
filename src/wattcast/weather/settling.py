"""The index job."""

from typing import Unpack

import numpy as np
import pandas as pd

from wattcast.data.reading import Source
from wattcast.data.reading.stations import StationOptions, read_station
from wattcast.models.compute import Compute
from wattcast.report.saving import Destinations, PathName
from wattcast.weather.burn import PastYears
from wattcast.weather.indices import Index
from wattcast.weather.periods import Day, Period
from wattcast.weather.results.settled import IndexResult
from wattcast.weather.station import Station


def index(
    source: Source,
    *,
    index: str,
    start: Day,
    end: Day,
    base: str | None = None,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **reading: Unpack[StationOptions],
) -> IndexResult:
    """The degree days or cumulative temperature from `start` to `end`, both included."""
    terms, period = Index.parse(index, base), Period.parse(start, end)
    Compute.of(seed, jobs, device)
    destinations = Destinations.checked(output, report, source)
    station, terms = Station(read_station(source, **reading)).for_index(terms)
    temperatures = station.settle(period)
    values, past = terms.daily(temperatures), PastYears.of(station, period)
    return IndexResult(
        history=station.history,
        notes=[*station.history.notes, *station.notes_on_filling(period)],
        rows=pd.DataFrame(
            {
                "time": period.dates,
                "temperature": temperatures,
                "value": values,
                "cumulative": values.cumsum(),
                "filled": np.isnan(station.readings(period.days)),
            }
        ),
        index=terms,
        period=period,
        value=round(float(values.sum()), 9),
        past_years=past.table(terms),
    ).saved(destinations)
