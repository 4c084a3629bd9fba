"""The price job."""

from typing import Unpack

import numpy as np

from wattcast.data.reading import Source
from wattcast.data.reading.stations import StationOptions, read_station
from wattcast.errors import InputError
from wattcast.models.compute import Compute
from wattcast.models.temperature.registry import process_named
from wattcast.report.saving import Destinations, PathName
from wattcast.weather.burn import BURN_YEARS, PastYears, burn_samples
from wattcast.weather.contracts import Contract, Strikes
from wattcast.weather.forecasts import read_forecast
from wattcast.weather.indices import Index
from wattcast.weather.marking import Mark
from wattcast.weather.periods import Day, Period
from wattcast.weather.results.priced import PriceResult
from wattcast.weather.simulation import OpenIndex
from wattcast.weather.station import Station
from wattcast.weather.strikes import check_strikes
from wattcast.weather.valuation import Valuation

_LONGEST_PERIOD = 366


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
    terms, period = Index.parse(index, base), Period.parse(start, end)
    contract = Contract.parse(payoff, strike, tick, cap)
    _check_options(period, contract, rate, loading, burn_years)
    compute, destinations = Compute.of(seed, jobs, device), Destinations.checked(output, report, source, forecast)
    in_file = Station(read_station(source, **reading))
    station, terms = in_file.for_index(terms)
    mark = Mark.of(station, terms, period, as_of)
    station, left, notes = mark.station, mark.left, [*station.history.notes, *mark.notes]
    settings, past = process_named(model, station.unit), PastYears.of(station, period).table(terms)
    if left:
        process, expected = station.fit(settings, compute), None
        if forecast is not None:
            expected, note = read_forecast(forecast, mark, in_file.unit, process)
            notes.append(note)
        spell = process.spell(station.origin, left.first, left.last, expected)
        unsettled = OpenIndex(terms, spell, mark.settled, station.in_half_degrees, seed)
        discount = float(np.exp(-rate * max(period.last - mark.today, 0) / 365))
        burns, note = burn_samples(station, terms, left, mark.settled, burn_years)
        valuation = Valuation(contract, discount, unsettled.sample_for(contract), unsettled, burns)
        notes.append(note)
    elif forecast is not None:
        raise InputError(f"--forecast cannot apply: every day from {period} is settled. Give an earlier --as-of.")
    else:
        valuation = Valuation(contract, 1, np.array([[mark.settled]]), None, {})
    likely = np.unique(np.quantile(valuation.sample, np.linspace(0.01, 0.99, 5)))
    check_strikes(contract, terms, np.r_[past["index"], likely], len(period))
    return PriceResult(
        history=station.history,
        notes=notes,
        rows=valuation.methods(),
        mark=mark,
        model=settings.name,
        valuation=valuation,
        risks=valuation.risks(),
        loading=loading,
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
