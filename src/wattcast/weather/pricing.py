"""The price job."""

from typing import Unpack

import numpy as np
import pandas as pd

from wattcast.data.history import Floats
from wattcast.data.reading import Source
from wattcast.data.reading.stations import StationOptions, read_station
from wattcast.errors import InputError
from wattcast.models.compute import Compute, one_blas_thread
from wattcast.models.temperature.normals import FURTHEST_YEARS, Warming
from wattcast.models.temperature.registry import process_named
from wattcast.report.saving import Destinations, PathName
from wattcast.report.wording import counted
from wattcast.weather.burn import BURN_YEARS, PastYears
from wattcast.weather.contracts import Contract, Strikes
from wattcast.weather.forecasts import read_forecast
from wattcast.weather.indices import Index
from wattcast.weather.periods import Day, Period, day_of, iso
from wattcast.weather.results.priced import PriceResult
from wattcast.weather.simulation import OpenIndex
from wattcast.weather.station import LONGEST_GAP, Station
from wattcast.weather.strikes import check_strikes
from wattcast.weather.valuation import Valuation

_LONGEST_PERIOD = 366
_FEW_YEARS = 10


def price(
    source: Source,
    *,
    index: str,
    start: Day,
    end: Day,
    payoff: str,
    base: str | None = None,
    strike: Strikes | None = None,
    tick: float = 20,
    cap: float | None = None,
    rate: float = 0,
    as_of: Day | None = None,
    forecast: Source | None = None,
    loading: float = 0,
    burn_years: int = BURN_YEARS,
    model: str = "auto",
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **reading: Unpack[StationOptions],
) -> PriceResult:
    """The actuarial price of a contract: its discounted mean payoff, given the readings up to `as_of`."""
    terms, period, contract = (
        Index.parse(index, base),
        Period.parse(start, end),
        Contract.parse(payoff, strike, tick, cap),
    )
    _check_options(period, contract, rate, loading, burn_years)
    compute, destinations = Compute.of(seed, jobs, device), Destinations.checked(output, report, source, forecast)
    in_file = Station(read_station(source, **reading))
    station, terms = in_file.for_index(terms)
    today = station.span.last if as_of is None else day_of(as_of, "--as-of")
    station, settings = station.until(today), process_named(model, station.unit)
    over, left = _split(period, station, today)
    temperatures = station.settle(over)[0] if over else np.empty(0)
    settled = round(float(terms.daily(temperatures).sum()), 9)
    notes = [*station.history.notes, *station.notes_on_filling(over), *_on_timing(station, today, over, left)]
    discount = float(np.exp(-rate * max(period.last - today, 0) / 365))
    if forecast is not None and not left:
        raise InputError(f"--forecast cannot apply: every day from {period} is settled. Give an earlier --as-of.")

    with one_blas_thread():
        if left:
            process, expected = station.fit(settings, compute), None
            if forecast is not None:
                expected, said = read_forecast(forecast, station, in_file.unit, process, Period(today + 1, left.last))
                notes += said
            spell = process.spell(station.origin, left.first, left.last, expected)
            unsettled = OpenIndex(terms, spell, settled, station.in_half_degrees, seed)
            valuation = Valuation(contract, discount, unsettled.sample_for(contract), unsettled)
            burns, said = _burns(station, terms, left, settled, burn_years)
            notes += said
        else:
            valuation, burns = Valuation(contract, 1, np.array([[settled]]), None), {}
        past = PastYears.of(station, period).table(terms)
        likely = np.quantile(valuation.sample, np.linspace(0.01, 0.99, 5)) if left else settled
        check_strikes(contract, terms, np.r_[past["index"], likely], len(period))
        risks = valuation.risks()
    days = [pd.DataFrame({"time": over.dates, "actual": temperatures}), *([spell.table(left.dates)] if left else [])]
    return PriceResult(
        history=station.history,
        notes=notes,
        rows=valuation.methods(burns),
        index=terms,
        period=period,
        as_of=today,
        model=settings.name,
        valuation=valuation,
        settled_days=len(over),
        settled_index=settled,
        risks=risks,
        loading=loading,
        days=pd.concat(days, ignore_index=True),
        past_years=past,
    ).saved(destinations)


def _check_options(period: Period, contract: Contract, rate: float, loading: float, burn_years: int) -> None:
    if len(period) > _LONGEST_PERIOD:
        raise InputError(f"{period} is longer than a year. Price each year or season as a contract of its own.")
    if not -0.2 <= rate < 1:
        raise InputError(f"--rate {rate} is out of range. Give a yearly rate as a fraction: 0.03 for 3%.")
    if rate and contract.payoff == "future":
        raise InputError("--rate cannot apply: a future is margined daily, not discounted. Give --payoff swap.")
    if not 0 <= loading <= 5:
        raise InputError(f"--loading {loading} is out of range. Give a share of the payoff's deviation, such as 0.2.")
    if burn_years < 1:
        raise InputError(f"--burn-years {burn_years} leaves no year to look at. Give 1 or more.")


def _split(period: Period, station: Station, today: int) -> tuple[Period, Period]:
    """The days that are settled, and those left. The last few before `today` may still lack their readings."""
    last, source = station.span.last, station.history.source
    late = Period(max(period.first, last + 1), min(period.last, today))
    if len(late) > LONGEST_GAP:
        raise InputError(
            f"{source} has no readings from {late}, which --as-of {iso(today)} takes as settled. "
            f"Give a file that has them, or --as-of {iso(last)}."
        )
    if period.last - last > 365 * FURTHEST_YEARS:
        raise InputError(
            f"{period} ends over {FURTHEST_YEARS} years after the last reading, {iso(last)}. Check the dates."
        )
    return Period(period.first, min(period.last, last)), Period(late.first, period.last)


def _burns(
    station: Station, index: Index, left: Period, settled: float, years: int
) -> tuple[dict[str, Floats], list[str]]:
    """The settled days, followed by the rest of the period as it went in each past year."""
    if not (past := PastYears.of(station, left).latest(years)):
        return {}, ["There is no burn analysis: no past year has these dates without long gaps."]
    samples = {"burn": past.temperatures, "detrended burn": past.detrended(Warming.fit(station.origin, station.unit))}
    first, last = past.table(index)["year"].iloc[[0, -1]]
    return {name: settled + index.daily(each).sum(axis=1) for name, each in samples.items()}, [
        f"Burn analysis replays the open days in {counted(len(past), 'year')}, starting in {first} to {last}."
    ]


def _on_timing(station: Station, today: int, over: Period, left: Period) -> list[str]:
    if not left:
        return [f"The period was over by {iso(today)}. An --as-of before its end gives the price at that time."]
    notes = [f"Priced as of {iso(today)}, with {counted(len(over), 'day')} settled and {len(left):,} simulated."]
    if station.span.last < today:
        notes.append(f"The last reading is for {iso(station.span.last)}, so the simulation starts from there.")
    if (years := len(station.span) // 365) < _FEW_YEARS:
        notes.append(f"With only {counted(years, 'year')} of history, the normal and its trend are uncertain.")
    return notes
