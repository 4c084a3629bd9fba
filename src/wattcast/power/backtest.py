"""The backtest job."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import Literal, Unpack

import numpy as np
import pandas as pd

from wattcast.data.grid import Grid
from wattcast.data.history import WEATHER_KINDS, History
from wattcast.data.origins import Origins
from wattcast.data.reading import Source
from wattcast.data.reading.options import Names, listed
from wattcast.errors import InputError
from wattcast.evaluation import scores
from wattcast.evaluation.plan import Plan, plan_test
from wattcast.evaluation.rolling import Instants, roll
from wattcast.evaluation.significance import compare
from wattcast.evaluation.timing import Duration
from wattcast.models.bounds import night
from wattcast.models.calibrated import Calibrated
from wattcast.models.compute import Compute
from wattcast.models.networks.tuning import Tuning
from wattcast.models.registry import RECURRENT, model_named
from wattcast.power import notes
from wattcast.power.fleet.recipe import Recipe
from wattcast.power.fleet.run import Run
from wattcast.power.fleet.shelf import Shelved
from wattcast.power.fleet.work import Fleet
from wattcast.power.hierarchy.leeway import BacktestLeeway, Leeway
from wattcast.power.hierarchy.reconciling import reconciled_backtests
from wattcast.power.options import ModelOptions, chronos_for, network_and_reading
from wattcast.power.results import BacktestResult
from wattcast.power.series_results import SeriesBacktest
from wattcast.report.saving import Destinations, PathName

BASELINES = ("naive", "vanilla")

_WEATHER_NOTES = {
    "none": "No weather was used.",
    "observed": "Observed weather stood in for forecasts of it, so errors in real use will be larger.",
    "forecast": "Forecasts used the weather as it had been forecast at the time.",
    "mixed": "Forecasts covered {:.0%} of the weather; observed weather stood in for the rest.",
}


def backtest(
    source: Source,
    *,
    model: Names = "auto",
    test: Duration | None = None,
    until: str | date | None = None,
    horizon: Duration | None = None,
    every: Duration | None = None,
    gate: str | None = None,
    delay: Duration | None = None,
    refit: Duration = "never",
    benchmark: str | None = None,
    weather_error: str | None = None,
    hierarchy: Source | None = None,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    cluster: str | None = None,
    **options: Unpack[ModelOptions],
) -> BacktestResult:
    """Forecast each day of the last year from what was known before it, and score that beside the baselines."""
    asked = list(dict.fromkeys(name.lower() for name in listed(model))) or ["auto"]
    network, reading = network_and_reading(options)
    tuning = Tuning.of(network)
    wrong_weather = notes.weather_errors(weather_error, "forecasts")
    chronos = chronos_for(asked, network)
    models = {name: model_named(name, wrong_weather, tuning, chronos) for name in (*asked, *BASELINES)}
    tuning.check(asked, RECURRENT)
    run = Run.checked(seed, jobs, device, cluster, hierarchy)
    destinations = Destinations.checked(output, report, source, reading.get("weather"), hierarchy)
    fleet = Fleet(Shelved([source])) if isinstance(source, History) else run.read(source, benchmark, **reading)
    run = run.arranged(fleet)
    recipe = Recipe(len(fleet))
    rival = f"{benchmark} (benchmark)" if benchmark in models else benchmark

    def one(history: History, in_tree: bool, compute: Compute) -> SeriesBacktest:
        plan = plan_test(history, test, until, horizon, every, gate, delay, refit)
        notes.check_weather_error(weather_error, plan.origins[:1])
        own = {name: recipe.model(name, model, history) for name, model in models.items()}
        part = _backtest_series(plan, asked, own, rival, compute, in_tree)
        return part.noting([note for name in asked for note in recipe.notes(name, history)])

    parts, reconciliation = run.results(
        fleet, lambda history: partial(one, history, run.in_tree(history)), reconciled_backtests
    )
    return BacktestResult(parts, failures=fleet.failures, reconciliation=reconciliation).saved(destinations)


def _backtest_series(
    test: Plan, asked: list[str], models: dict[str, Calibrated], rival: str | None, compute: Compute, in_tree: bool
) -> SeriesBacktest:
    grid, origins, history = test.grid, test.origins, test.grid.history
    instants = Instants(grid, origins, test.end)
    rivals = history.benchmark[instants.row] if rival and history.benchmark is not None else None
    actual = history.readings[instants.row]
    if not np.isfinite(actual).any():
        raise InputError(f"{history.source}: no forecast would cover a usable reading. Give a longer --horizon.")
    if rival and (rivals is None or not np.isfinite(rivals + actual).any()):
        raise InputError(
            f"{history.source}: --benchmark {rival} has no value in the test period. Give another --until."
        )
    tables, sentences = [], notes.on_new_inputs(origins[:1]) if test.refit is None else []
    leeways = {}
    for name, model in models.items():
        predicted, fitted = roll(name, model, origins, test.refit, compute)
        tables.append(instants.table(name, instants.pick(predicted.values), instants.pick(predicted.quantiles)))
        sentences += notes.on_short_history(name, fitted, grid) + notes.on_chronos(model)
        if in_tree and name in asked:
            leeways[name] = Leeway.of(origins, instants, fitted.record, predicted)
    if rival and rivals is not None:
        tables.append(instants.table(rival, rivals))
        if lacking := int((np.isnan(rivals) & np.isfinite(actual)).sum()):
            sentences.append(f"{rival} lacks {lacking:,} of the values scored; its test is on those that it has.")
    tables = [table.assign(actual=actual) for table in tables]
    part = _scored(test, asked, rival, sentences, tables)
    if not in_tree:
        return part
    again = partial(_scored, replace(test, grid=Grid(history), origins=origins.afresh()), asked, rival, sentences)
    return replace(part, leeway=BacktestLeeway(leeways, tables, again))


def _scored(
    test: Plan, asked: list[str], rival: str | None, sentences: list[str], tables: list[pd.DataFrame]
) -> SeriesBacktest:
    grid, origins, history = test.grid, test.origins, test.grid.history
    instants = Instants(grid, origins, test.end)
    groups = pd.DataFrame(
        {
            "lead": instants.lead + 1,
            "hour": instants.time.hour,
            "month": instants.time.month,
            "day_type": grid.calendar.day_type[grid.positions[instants.row] // grid.slots] if grid.has_days else None,
        }
    )
    dark = instants.pick(np.broadcast_to(night(origins), origins.cells.shape))
    labels = groups.assign(in_whole_day=instants.in_whole_day & grid.step.sub_daily, dark=dark)
    errors = pd.concat([scores.errors_of(table.join(labels)) for table in tables], ignore_index=True)
    errors["covered"] = errors["covered"].mask(errors["dark"])
    by = {
        group: scores.summarise(errors, ["model", group]).sort_values(group, kind="stable", ignore_index=True)
        for group in map(str, groups)
    }
    weather, share = _weather_used(origins, origins if test.refit else origins[:1])
    sentences = [
        *sentences,
        _WEATHER_NOTES[weather].format(share),
        *["Ranges are judged on daylight alone, since nights are certain."] * bool(dark.any()),
        *filter(None, [scores.why_no_mape(tables[0]["actual"])]),
    ]
    return SeriesBacktest(
        history=history,
        rows=pd.concat([table for table in tables if table["model"][0] in (*asked, rival)], ignore_index=True),
        notes=[*history.notes, *notes.on_holidays(grid), _protocol(test, instants), *sentences],
        model=asked[0],
        scores=_scores(errors, test),
        tests=compare(errors, asked[0], overlap=(origins.schedule.horizon - 1) // test.every),
        by_lead=by["lead"],
        by_hour=by["hour"] if grid.step.sub_daily else by["hour"][:0],
        by_month=by["month"],
        by_day_type=by["day_type"],
        days=_days(errors[errors["model"] == asked[0]], grid),
        weather=weather,
    )


def _scores(errors: pd.DataFrame, test: Plan) -> pd.DataFrame:
    table, grid = scores.summarise(errors, ["model"]), test.grid
    yardstick = scores.naive_error(grid.readings[: test.origins.known[0]], grid.season * grid.slots)
    table.insert(5, "mase", table["mae"] / yardstick)
    return table.join(scores.peak_errors(scores.daily_peaks(errors[errors["in_whole_day"]])), on="model")


def _days(errors: pd.DataFrame, grid: Grid) -> pd.DataFrame:
    """Scores for each local day, with its holiday's name."""
    dated = errors.assign(date=errors["time"].dt.tz_localize(None).dt.normalize())
    days = scores.summarise(dated, ["date"]).drop(columns="r2")
    cycles = grid.calendar.dates.get_indexer(pd.DatetimeIndex(days["date"]))
    if not grid.has_days:
        return days.assign(day_type="", holiday="")
    return days.assign(day_type=grid.calendar.day_type[cycles], holiday=grid.calendar.holiday_name[cycles])


def _weather_used(origins: Origins, trained: Origins) -> tuple[Literal["none", "observed", "forecast", "mixed"], float]:
    """Temperature decides where there is one: it is the weather that matters to load."""
    names = trained.input_names("temperature", ahead=True) or trained.input_names(*WEATHER_KINDS, ahead=True)
    if not names:
        return "none", 0.0
    share = float(np.mean([origins.is_forecast(name)[:, origins.notice_steps :].mean() for name in names]))
    return "observed" if share == 0 else "forecast" if share > 0.995 else "mixed", share


def _protocol(test: Plan, instants: Instants) -> str:
    schedule, step = test.origins.schedule, test.grid.step
    issued = f"at {instants.issued[0]:%H:%M} the day before" if schedule.notice.seconds else "at its start"
    late = f", without the last {schedule.delay} of readings" if schedule.delay.mean_seconds else ""
    trained = f"again every {step * test.refit}" if test.refit else "once, on what came before"
    return (
        f"{len(test.origins):,} forecasts from {instants.time[0]:%Y-%m-%d} to {instants.time[-1]:%Y-%m-%d}, each of a "
        f"period of {step * schedule.horizon} and issued {issued}{late}. Models were trained {trained}."
    )
