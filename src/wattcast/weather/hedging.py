"""The hedge job."""

import calendar
from typing import Unpack

import numpy as np
import pandas as pd

from wattcast.data.history import Floats
from wattcast.data.reading import ReadOptions, Source, read
from wattcast.data.reading.options import Names, listed
from wattcast.data.reading.stations import read_station
from wattcast.errors import InputError
from wattcast.evaluation.significance import diebold_mariano
from wattcast.models.compute import Compute
from wattcast.report.saving import Destinations, PathName
from wattcast.report.wording import counted, joined
from wattcast.weather.contracts import positive
from wattcast.weather.exposure import monthly_totals
from wattcast.weather.indices import Index
from wattcast.weather.periods import Period
from wattcast.weather.results.hedged import HedgeResult
from wattcast.weather.station import Station

_BUDGET_YEARS = 5
_FEWEST_LEARNED, _FEWEST_TESTED = 6, 4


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
    temperature: str | None = None,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **reading: Unpack[ReadOptions],
) -> HedgeResult:
    """The number of monthly futures that most cuts the variance of an exposure, and the risk that they leave.

    `value` is the money in one unit of the exposure. `unit`, `station` and `temperature` say how to read the station;
    the other options for reading are the exposure's.
    """
    terms, tick, value, chosen = (
        Index.parse(index, base),
        positive(tick, "--tick"),
        positive(value, "--value"),
        _months(months),
    )
    Compute.of(seed, jobs, device)
    destinations = Destinations.checked(output, report, source, exposure)
    site, terms = Station(read_station(source, unit=unit, station=station, target=temperature)).for_index(terms)
    history, *others = read(exposure, **reading)
    if others:
        raise InputError(
            f"--exposure {history.source} holds {len(others) + 1:,} series. Give a file or --target of one."
        )
    totals, how = monthly_totals(history)
    chosen = chosen or site.active_months(terms)
    table = _surprises(value * totals, site, terms, chosen)
    if len(table) < (needed := _FEWEST_LEARNED + _FEWEST_TESTED):
        raise InputError(
            f"{history.source} ({history.times[0]:%Y-%m} to {history.times[-1]:%Y-%m}) and {site.history.source} "
            f"({site.span}) share {counted(len(table), 'whole month')} of {terms} with the same month in an earlier "
            f"year. A hedge needs {needed}, or about three years. Give files that overlap for longer."
        )
    signs, surprises = table[["index_surprise", "age"]].to_numpy(), table["surprise"].to_numpy()
    if signs[:, 0].std() < 1e-9:
        raise InputError(
            f"{terms} never varies in these months at {site.history.source}. Give another --index or --months."
        )
    slope, error = _slope(signs, surprises)
    rows = _walk_forward(table, signs, surprises, tick)
    losses = (rows["hedged"] ** 2 - rows["unhedged"] ** 2).dropna().to_numpy()
    return HedgeResult(
        history=site.history,
        notes=[
            *site.history.notes,
            how,
            f"One unit of it is worth {value:,.15g} (--value), and an index point {tick:,.15g} (--tick).",
            f"The months hedged are {joined([calendar.month_abbr[month] for month in chosen])}; --months changes that.",
            f"A month's budget and its strike are the means of that month in up to {_BUDGET_YEARS} earlier years, and "
            "the budget allows for growth. The futures cost nothing to trade.",
        ],
        rows=rows,
        exposure=history,
        index=terms,
        months=chosen,
        tick=tick,
        contracts=-slope / tick,
        standard_error=error / tick,
        p_value=diebold_mariano(losses)[1],
    ).saved(destinations)


def _months(given: Names | None) -> list[int]:
    names = listed(given)
    if not all(name.isdecimal() and len(name) < 3 and 1 <= int(name) <= 12 for name in names):
        raise InputError(f"--months {given!r} is not a list of months. Give their numbers, such as 11,12,1,2,3.")
    return list(dict.fromkeys(map(int, names)))


def _surprises(totals: "pd.Series[float]", station: Station, index: Index, months: list[int]) -> pd.DataFrame:
    """How far each month's exposure and index were from that month's in earlier years, and how old those are.

    The seasons are no risk, since everyone expects them. Regressing on the index itself would claim to hedge them.
    """
    times = pd.DatetimeIndex(totals.index)
    settled = [index.daily(station.settlement(Period.of_months(t.year, t.month).days)).sum() for t in times]
    table = pd.DataFrame({"time": times, "exposure": totals.to_numpy(), "index": settled})
    table = table[times.month.isin(months)].dropna()
    days, years = table["time"].dt.days_in_month, table["time"].dt.year
    daily = pd.DataFrame({"surprise": table["exposure"] / days, "index_surprise": table["index"] / days, "age": years})
    by_month = daily.groupby(table["time"].dt.month)
    earlier = by_month.transform(lambda each: each.shift().rolling(_BUDGET_YEARS, min_periods=1).mean())
    return table.join((daily - earlier).mul(days, axis=0)).dropna().reset_index(drop=True)


def _slope(signs: Floats, surprises: Floats) -> tuple[float, float]:
    """Money for each index point, with a standard error that lets some months be noisier than others."""
    inverse = np.linalg.pinv(signs)
    residuals = surprises - signs @ (inverse @ surprises)
    return float(inverse[0] @ surprises), float(np.linalg.norm(inverse[0] * residuals) / np.sqrt(1 - 2 / len(signs)))


def _walk_forward(table: pd.DataFrame, signs: Floats, surprises: Floats, tick: float) -> pd.DataFrame:
    """Each month is hedged with the size that the months before it gave."""
    weights = np.full(signs.shape, np.nan)
    for month in range(_FEWEST_LEARNED, len(table)):
        weights[month] = np.linalg.lstsq(signs[:month], surprises[:month])[0]
    unhedged = surprises - weights[:, 1] * signs[:, 1]
    return table[["time", "exposure", "index"]].assign(
        strike=table["index"] - table["index_surprise"],
        contracts=-weights[:, 0] / tick,
        unhedged=unhedged,
        hedged=unhedged - weights[:, 0] * signs[:, 0],
    )
