"""The outlook job."""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Unpack

import pandas as pd

from wattcast.data.history import History
from wattcast.data.reading import ReadOptions, Source
from wattcast.data.reading.yearly import Yearly, read_yearly
from wattcast.data.step import DAY, localize, parse_day
from wattcast.errors import InputError
from wattcast.evaluation.long_term import backtest_years
from wattcast.models.compute import Compute, one_blas_thread
from wattcast.models.long_term.case import Case, Projector
from wattcast.models.long_term.monthly import MonthlyNetwork, last_year, smoothing
from wattcast.models.long_term.replay import replay
from wattcast.models.long_term.seasons import Season, months_needed, seasons_of
from wattcast.power.fleet.work import Fleet
from wattcast.power.outlook import inputs, notes, tables
from wattcast.power.outlook.energy import Energy, in_unit
from wattcast.power.outlook.result import OutlookResult
from wattcast.power.outlook.series import SeriesOutlook
from wattcast.report.saving import Destinations, PathName

BASELINES: dict[str, Projector] = {"smoothing": smoothing, "last-year": last_year}
MODELS: dict[str, Projector] = {"auto": replay, "cnn-bilstm": MonthlyNetwork(), **BASELINES}


@dataclass(frozen=True)
class _Question:
    years: int
    model: str
    rates: list[float]
    tested: int | None
    seasons: dict[str, Season]
    until: pd.Timestamp | None
    unit: str | None
    resampled: bool


def outlook(
    source: Source,
    *,
    years: int,
    until: str | date | None = None,
    model: str = "auto",
    growth: inputs.Growth | None = None,
    drivers: Source | None = None,
    test: str | int | None = None,
    unit: str | None = None,
    summer: str | None = None,
    winter: str | None = None,
    station: str | None = None,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **reading: Unpack[ReadOptions],
) -> OutlookResult:
    """Forecast each month's mean, energy and peak, and each summer's and winter's peak, for one to ten years."""
    question = _Question(
        inputs.whole_years(years, "--years"),
        str(model).strip().lower(),
        inputs.growth_rates(growth),
        None if test is None else inputs.whole_years(test, "--test"),
        {name: Season.parse(name, text) for name, text in (("summer", summer), ("winter", winter)) if text is not None},
        None if until is None else pd.Timestamp(parse_day(until, "--until")),
        unit,
        reading.get("step") is not None,
    )
    compute, given = Compute.of(seed, jobs, device), reading.get("weather")
    _check(question, drivers is not None, given is not None or reading.get("location") is not None)
    destinations = Destinations.checked(output, report, source, given, drivers)
    weather, reading = inputs.read_weather(station, reading)
    yearly = None if drivers is None else read_yearly(drivers, encoding=reading.get("encoding"))
    fleet = Fleet.read(source, jobs=compute.jobs, **reading)
    parts = fleet.work(lambda history: partial(_outlook_of, history, question, weather, yearly), compute)
    return OutlookResult(parts, failures=fleet.failures).saved(destinations)


def _check(question: _Question, has_drivers: bool, has_weather: bool) -> None:
    if question.model not in MODELS:
        raise InputError(f"--model {question.model} is not a model for an outlook. Choose one of {', '.join(MODELS)}.")
    if question.model != "auto" and (question.rates or has_drivers):
        raise InputError(f"--model {question.model} takes neither --growth nor --drivers. Leave out --model, or those.")
    if question.model in BASELINES and has_weather:
        raise InputError(f"--model {question.model} uses no weather. Leave out --model, or --weather and --location.")
    if question.rates and has_drivers:
        raise InputError("--growth and --drivers both set the growth. Give one of them.")
    if question.rates and question.tested:
        raise InputError("--test cannot score the scenarios of --growth, which are about the future. Give one of them.")


def _case_of(
    history: History, question: _Question, weather: inputs.Weather | None, yearly: Yearly | None
) -> tuple[Case, Energy]:
    if history.step.seconds > 7 * DAY:
        raise InputError(f"{history.source}: rows are {history.step} apart. Give weekly, monthly or finer rows.")
    if history.kind == "price":
        raise InputError(
            f"{history.source}: {history.target!r} is taken as prices, and an outlook is of energy and peaks. "
            "Name the load with --target, or give --kind load."
        )
    if question.unit is not None:
        history = in_unit(history, question.unit, question.resampled)
    case = Case(history, weather.station if weather else None).until(question.until)
    energy = Energy.of(case.history, question.resampled)
    drivers = None if yearly is None else inputs.drivers_for(yearly, case, case.ahead(12 * question.years))
    case = replace(case, drivers=drivers, totals=energy.seconds is None)
    if weather:
        inputs.check_weather(case)
    return case, energy


def _outlook_of(
    whole: History, question: _Question, weather: inputs.Weather | None, yearly: Yearly | None, compute: Compute
) -> SeriesOutlook:
    case, energy = _case_of(whole, question, weather, yearly)
    history, months, tests = case.history, 12 * question.years, None
    *usual, why = seasons_of(case)
    seasons = [question.seasons.get(each.name, each) for each in usual]
    ahead = case.ahead(months_needed(seasons, case.ahead(months)))
    times, per_mean = localize(ahead, history.times.tz), energy.per_mean(ahead[:months], history)
    model = partial(replay, growth=question.rates) if question.rates else MODELS[question.model]
    with one_blas_thread():
        projection = model(case, len(ahead), compute)
        if question.tested:
            rivals = {question.model: model, **BASELINES}
            tests = backtest_years(case, rivals, seasons, question.tested, question.years, compute)

    peaks = tables.stacked(projection, partial(tables.by_season, ahead=times, months=months, seasons=seasons))
    unused = [each.name for each in history.inputs if each.kind != "temperature"]
    return SeriesOutlook(
        history=replace(history, repairs=tuple(each for each in history.repairs if each.column not in unused)),
        rows=tables.stacked(projection, partial(tables.by_month, times=times[:months], per_mean=per_mean)),
        notes=[
            *notes.on_reading(history, unused),
            *(weather.notes if weather else ()),
            energy.note,
            *notes.on_seasons(case, seasons, None if len(question.seasons) == 2 else why),
            *projection.notes,
            *notes.on_growth(case, question.rates, question.tested),
        ],
        model=question.model,
        years=tables.stacked(projection, partial(tables.by_year, times=times[:months], per_mean=per_mean)),
        peaks=peaks,
        past=tables.past_months(projection, case),
        tests=tests,
        growth=projection.growth,
        scenarios=question.rates,
        energy_unit=energy.unit,
        cautions=notes.cautions(case, peaks, question.model, question.years),
    )
