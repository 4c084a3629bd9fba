"""The outlook job."""

import logging
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Unpack

import pandas as pd

from wattcast.data.history import History
from wattcast.data.reading import ReadOptions, Source
from wattcast.data.reading.yearly import read_yearly
from wattcast.data.step import DAY, localize
from wattcast.errors import InputError
from wattcast.evaluation.long_term import backtest_years
from wattcast.models.compute import Compute, one_blas_thread
from wattcast.models.long_term.case import Case, Projection, Projector
from wattcast.models.long_term.monthly import MonthlyNetwork, last_year, smoothing
from wattcast.models.long_term.replay import replay
from wattcast.models.long_term.seasons import Season, months_needed, seasons_of
from wattcast.power.notes import naming
from wattcast.power.outlook import inputs, notes, tables
from wattcast.power.outlook.energy import Energy, checked_unit
from wattcast.power.outlook.result import OutlookResult
from wattcast.power.outlook.series import SeriesOutlook
from wattcast.report.saving import Destinations, PathName

BASELINES: dict[str, Projector] = {"smoothing": smoothing, "last-year": last_year}
MODELS: dict[str, Projector] = {"auto": replay, "cnn-bilstm": MonthlyNetwork(), **BASELINES}

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Question:
    years: int
    model: str
    rates: list[float]
    tested: int | None
    seasons: dict[str, Season]
    compute: Compute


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
        Compute.of(seed, jobs, device),
    )
    last = None if until is None else inputs.last_day(until)
    weather, resampled = reading.get("weather"), reading.get("step") is not None
    _check(question, drivers is not None, weather is not None or reading.get("location") is not None)
    destinations = Destinations.checked(output, report, source, weather, drivers)
    histories, record, said = inputs.read_with_weather(source, station, reading)
    temperature = None if record is None else pd.Series(record.readings, record.times)
    yearly = None if drivers is None else read_yearly(drivers, encoding=reading.get("encoding"))

    parts = []
    for history in histories:
        with naming(history), one_blas_thread():
            if len(histories) > 1:
                _log.info("Outlook for %s", history.series)
            _check_step(history)
            if unit is not None:
                history = replace(history, unit=checked_unit(unit, history, resampled))
            case = Case(history, temperature).until(last)
            energy = Energy.of(case.history, resampled)
            case = replace(case, totals=energy.seconds is None)
            if yearly is not None:
                case = replace(case, drivers=inputs.drivers_for(yearly, case, case.ahead(12 * question.years)))
            if weather is not None:
                inputs.check_weather(case)
            parts.append(_outlook_of(case, energy, question, said))
    return OutlookResult(parts).saved(destinations)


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


def _check_step(history: History) -> None:
    if history.step.seconds > 7 * DAY:
        raise InputError(f"{history.source}: rows are {history.step} apart. Give weekly, monthly or finer rows.")


def _outlook_of(case: Case, energy: Energy, question: _Question, said: list[str]) -> SeriesOutlook:
    history, months = case.history, 12 * question.years
    *usual, why = seasons_of(case)
    seasons = [question.seasons.get(each.name, each) for each in usual]
    ahead = case.ahead(months_needed(seasons, case.ahead(months)))
    times, per_mean = localize(ahead, history.times.tz), energy.per_mean(ahead[:months], history)
    model = partial(replay, growth=question.rates) if question.rates else MODELS[question.model]
    projection = model(case, len(ahead), question.compute)

    def stacked(table: "partial[pd.DataFrame]") -> pd.DataFrame:
        if len(question.rates) < 2:
            return table(shown[0])
        each = pd.concat({rate: table(one) for rate, one in projection.scenarios.items()}, names=["growth", None])
        return each.reset_index("growth").reset_index(drop=True)

    shown: list[Projection] = list(projection.scenarios.values()) or [projection]
    peaks = stacked(partial(tables.by_season, ahead=times, months=months, seasons=seasons))
    unused = [each.name for each in history.inputs if each.kind != "temperature"]
    tests = None
    if question.tested:
        rivals = {question.model: model, **BASELINES}
        tests = backtest_years(case, rivals, seasons, question.tested, question.years, question.compute)
    return SeriesOutlook(
        history=replace(history, repairs=tuple(each for each in history.repairs if each.column not in unused)),
        rows=stacked(partial(tables.by_month, times=times[:months], per_mean=per_mean)),
        notes=[
            *notes.on_reading(history),
            *said,
            energy.note,
            *notes.on_seasons(case, seasons, None if len(question.seasons) == 2 else why),
            *projection.notes,
            *notes.on_growth(case, question.rates, question.tested),
        ],
        model=question.model,
        years=stacked(partial(tables.by_year, times=times[:months], per_mean=per_mean)),
        peaks=peaks,
        past=tables.past_months(projection, case),
        tests=tests,
        growth=projection.growth,
        scenarios=question.rates,
        energy_unit=energy.unit,
        cautions=notes.cautions(case, peaks, question.model, question.years),
    )
