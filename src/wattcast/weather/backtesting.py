"""The backtest job."""

import logging
from typing import Unpack

import pandas as pd

from wattcast.data.reading import Source
from wattcast.data.reading.options import Names, listed
from wattcast.data.reading.stations import StationOptions, read_station
from wattcast.errors import InputError
from wattcast.evaluation import scores
from wattcast.evaluation.plan import Plan, plan_test
from wattcast.evaluation.rolling import Instants, roll
from wattcast.evaluation.significance import compare
from wattcast.evaluation.timing import Duration
from wattcast.models.compute import Compute, one_blas_thread
from wattcast.models.temperature.registry import BASELINES, model_named, process_named
from wattcast.report.saving import Destinations, PathName
from wattcast.report.wording import counted
from wattcast.weather import track_record
from wattcast.weather.indices import Index
from wattcast.weather.periods import Day, day_of
from wattcast.weather.results.tested import BacktestResult
from wattcast.weather.station import FEWEST_DAYS, Station

_TEST_DAYS, _WEEK = 1826, 7
_MOST_FORECASTS, _MOST_FITS = 1_000_000, 400

_log = logging.getLogger(__name__)


def backtest(
    source: Source,
    *,
    model: Names = "auto,ou",
    test: Duration | None = None,
    until: Day | None = None,
    horizon: Duration | None = None,
    refit: Duration = "never",
    index: str = "cat",
    base: str | None = None,
    years: int = 15,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **reading: Unpack[StationOptions],
) -> BacktestResult:
    """Score daily forecasts beside persistence and climatology, and monthly indices beside burn analysis."""
    terms = Index.parse(index, base)
    if years < 0:
        raise InputError(f"--years {years} is negative. Give how many years of indices to test, or 0 for none.")
    compute, destinations = Compute.of(seed, jobs, device), Destinations.checked(output, report, source)
    station = Station(read_station(source, **reading))
    station = station if until is None else station.until(day_of(until, "--until"))
    asked = list(dict.fromkeys(name.lower() for name in listed(model))) or ["auto"]
    models = {name: model_named(name, station.unit) for name in (*asked, *BASELINES)}
    plan = _plan(station, test, horizon, refit)

    instants, tables = Instants(plan.grid, plan.origins, plan.end), {}
    for name, each in models.items():
        predicted = roll(name, each, plan.origins, plan.refit, compute)[0]
        table = instants.table(name, instants.pick(predicted.values), instants.pick(predicted.quantiles))
        tables[name] = table.assign(actual=plan.grid.readings[instants.row])
    errors = pd.concat([scores.errors_of(table.assign(lead=instants.lead + 1)) for table in tables.values()])

    _log.info("Issuing indices for past years")
    settling, terms = station.for_index(terms)
    processes = [process_named(name, settling.unit) for name in asked if name not in BASELINES]
    with one_blas_thread():
        issued = track_record.issue_yearly(settling, terms, processes, years, compute)
    return BacktestResult(
        history=station.history,
        notes=[*settling.history.notes, _protocol(plan), *[_on_indices(issued)] * bool(years)],
        rows=pd.concat([tables[name] for name in asked], ignore_index=True),
        model=asked[0],
        scores=scores.summarise(errors, ["model"]).drop(columns="mape"),
        tests=compare(errors, asked[0], overlap=plan.origins.schedule.horizon - 1),
        by_lead=scores.summarise(errors, ["model", "lead"]).drop(columns="mape"),
        index=terms,
        indices=issued,
        index_scores=track_record.summarise(issued),
    ).saved(destinations)


def _plan(station: Station, test: Duration | None, horizon: Duration | None, refit: Duration) -> Plan:
    station.check_history()
    # The default leaves a year to learn from, and room for a horizon.
    spare = max(station.days_read - FEWEST_DAYS - _WEEK, _WEEK)
    length = min(_TEST_DAYS, len(station.span) // 3, spare) if test is None else test
    plan = plan_test(station.history, length, horizon=horizon, refit=refit)
    origins = plan.origins
    before = station.until(station.span.first + int(origins.starts[0]) - 1)
    before.check_history("Those are the days before the test: give a shorter --test or a longer history.")
    if before.days_read < BASELINES["climatology"].needs + origins.schedule.horizon - 1:
        raise InputError(f"--horizon {horizon} leaves less than a year to learn from. Give a shorter one.")
    if origins.cells.size > _MOST_FORECASTS:
        raise InputError(f"That is {origins.cells.size:,} forecasts a model. Give a shorter --test or --horizon.")
    if plan.refit and len(origins) > _MOST_FITS * plan.refit:
        raise InputError(f"--refit {refit} trains each model more than {_MOST_FITS} times. Give a longer one.")
    return plan


def _protocol(plan: Plan) -> str:
    trained = f"again every {counted(plan.refit, 'day')}" if plan.refit else "once, on the days before the test"
    return f"A forecast was issued each midnight, from the readings before it. Models were trained {trained}."


def _on_indices(issued: pd.DataFrame) -> str:
    if issued.empty:
        return "No index was tested: that takes a month without gaps, and five years of history before its year."
    return (
        "Indices were issued each 31 December for the year ahead, by models trained up to then. Burn analysis takes "
        "the last ten years. Strips run from November to March and from May to September; puts are struck at the "
        "burn mean. Periods with a missing day are not scored."
    )
