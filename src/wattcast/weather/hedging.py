"""The hedge job."""

import calendar
from typing import Unpack

from wattcast.data.reading import Source
from wattcast.data.reading.options import Names, listed
from wattcast.data.reading.stations import read_station
from wattcast.errors import InputError
from wattcast.models.compute import Compute
from wattcast.report.saving import Destinations, PathName
from wattcast.report.wording import counted, joined
from wattcast.weather import sizing
from wattcast.weather.contracts import positive
from wattcast.weather.exposure import Exposure, ExposureOptions
from wattcast.weather.indices import Index
from wattcast.weather.results.hedged import HedgeResult
from wattcast.weather.station import Station

_FEWEST_TESTED = 4


def hedge(
    source: Source,
    *,
    exposure: Source,
    index: str,
    base: str | None = None,
    tick: float = 20,
    value: float = 1,
    months: Names | None = None,
    unit: str | None = None,
    station: str | None = None,
    temperature: Names | None = None,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **reading: Unpack[ExposureOptions],
) -> HedgeResult:
    """The number of monthly futures that most cuts the variance of an exposure, and the risk that they leave.

    `value` is the money in one unit of the exposure. `unit`, `station` and `temperature` say how to read the station;
    the other options for reading are the exposure's.
    """
    terms, chosen = Index.parse(index, base), _months(months)
    tick, value = positive(tick, "--tick"), positive(value, "--value")
    Compute.of(seed, jobs, device)
    destinations = Destinations.checked(output, report, source, exposure)
    site, terms = Station(read_station(source, unit=unit, station=station, target=temperature)).for_index(terms)
    exposed, chosen = Exposure.read(exposure, reading), chosen or site.active_months(terms)
    history, totals = exposed.history, exposed.months
    table, learned = (
        sizing.surprises(each.assign(exposure=value * each["exposure"]), site, terms, chosen)
        for each in (totals, exposed.fortnights)
    )
    rows = sizing.walk_forward(table, learned, tick)
    if (tested := int(rows["hedged"].count())) < _FEWEST_TESTED:
        raise InputError(
            f"{history.source} has {counted(len(totals), 'month')} with nine tenths of their rows, from "
            f"{history.times[0]:%Y-%m} to {history.times[-1]:%Y-%m}, and {site.history.source} covers {site.span}. "
            f"That leaves {counted(tested, 'month')} of {terms} to test a hedge on, and it needs {_FEWEST_TESTED}: "
            "two or three years in all. Give files that overlap for longer, with a row for every day."
        )
    if table["index_surprise"].std() < 1e-9:
        raise InputError(
            f"{terms} never varies in these months at {site.history.source}. Give another --index or --months."
        )
    slope, error, _ = sizing.regress(learned[sizing.REGRESSED].to_numpy())
    return HedgeResult(
        history=site.history,
        notes=[
            *site.history.notes,
            exposed.note,
            f"One unit of it is worth {value:,.15g} (--value), and an index point {tick:,.15g} (--tick).",
            f"The months hedged are {joined([calendar.month_abbr[month] for month in chosen])}; --months changes that.",
            f"A month's budget and its strike are the means of that month in up to {sizing.BUDGET_YEARS} earlier "
            "years, and the budget allows for growth. The futures cost nothing to trade.",
        ],
        rows=rows,
        exposure=history,
        index=terms,
        months=chosen,
        tick=tick,
        contracts=-slope / tick,
        standard_error=error / tick,
    ).saved(destinations)


def _months(given: Names | None) -> list[int]:
    names = listed(given)
    if not all(name.isdecimal() and len(name) < 3 and 1 <= int(name) <= 12 for name in names):
        raise InputError(f"--months {given!r} is not a list of months. Give their numbers, such as 11,12,1,2,3.")
    return list(dict.fromkeys(map(int, names)))
