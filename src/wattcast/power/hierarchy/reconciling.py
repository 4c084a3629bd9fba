"""Reconciling the finished results of a forecast or a backtest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from wattcast.data.hierarchy import Hierarchy
from wattcast.data.history import Bools, Floats
from wattcast.data.reading.table import quoted
from wattcast.models.compute import one_blas_thread
from wattcast.models.reconciliation import known_errors, reconcile
from wattcast.power.hierarchy.leeway import Leeway
from wattcast.power.hierarchy.outcome import UNRECONCILED, Reconciliation
from wattcast.power.peaks import peaks_of
from wattcast.power.series_results import SeriesBacktest, SeriesForecast
from wattcast.report.wording import counted

Part = TypeVar("Part", SeriesForecast, SeriesBacktest)

_METHOD = "Forecasts were adjusted to add up as {} says, by how the series' errors have moved together (MinT)."


def reconciled_forecasts(
    hierarchy: Hierarchy, parts: Sequence[SeriesForecast]
) -> tuple[list[SeriesForecast], Reconciliation]:
    """Series whose readings end at different times still meet on the times that they all forecast."""
    inside = {str(part.history.series): part for part in parts if part.history.series in hierarchy}
    carried = {name: part.leeway for name, part in inside.items() if part.leeway}
    leeways = {name: each.leeway for name, each in carried.items()}
    rows = {name: part.rows.assign(issued=0) for name, part in inside.items()}
    values, joined = _coherent(hierarchy, rows, leeways)
    if any(part.shifts for part in inside.values()):
        plain = {name: leeways[name].table(rows[name], _unshifted(inside[name])) for name in inside}
        unshifted, _ = _coherent(hierarchy, plain, leeways)
    done = {}
    for name, part in inside.items():
        before, after = part.rows["forecast"].to_numpy(), values[name]
        explain = partial(_drivers, part.explain, after)
        done[name] = replace(part, rows=leeways[name].table(part.rows, after), explain=explain)
        if len(part.peaks):
            paths = leeways[name].moved(carried[name].all_paths, before, after)
            peaks, hours = peaks_of(pd.DatetimeIndex(part.times), paths)
            done[name] = replace(done[name], peaks=peaks, peak_hours=hours)
        if part.shifts:
            done[name] = replace(done[name], what_if=part.what_if.assign(forecast=after, unshifted=unshifted[name]))
    return _finished(hierarchy, [done.get(str(part.history.series), part) for part in parts], joined)


def reconciled_backtests(
    hierarchy: Hierarchy, parts: Sequence[SeriesBacktest]
) -> tuple[list[SeriesBacktest], Reconciliation]:
    """Each model asked for is reconciled on its own. The baselines stay as they are."""
    inside = {str(part.history.series): part.leeway for part in parts if part.leeway}
    tables = {name: {table["model"][0]: table for table in each.tables} for name, each in inside.items()}
    joined: dict[str, Bools] = {}
    models = dict.fromkeys(model for each in inside.values() for model in each.by_model)
    for model in models:
        leeways = {name: each.by_model[model] for name, each in inside.items()}
        values, joined = _coherent(hierarchy, {name: tables[name][model] for name in inside}, leeways)
        for name, own in tables.items():
            before = UNRECONCILED.format(model)
            own[before], own[model] = own[model].assign(model=before), leeways[name].table(own[model], values[name])
    done = []
    for part in parts:
        if (name := str(part.history.series)) in inside:
            scored = inside[name].scored(list(tables[name].values()))
            # A model's own earlier self is no rival: the scores show the difference.
            rivals = ~scored.tests["rival"].isin([UNRECONCILED.format(model) for model in models])
            tests = scored.tests[rivals].reset_index(drop=True)
            part = replace(scored, tests=tests, notes=part.notes, history=part.history, set_aside=part.set_aside)
        done.append(part)
    return _finished(hierarchy, done, joined)


def _finished(
    hierarchy: Hierarchy, parts: Sequence[Part], joined: Mapping[str, Bools]
) -> tuple[list[Part], Reconciliation]:
    noted = [replace(part, leeway=None).noting(_notes(hierarchy, str(part.history.series), joined)) for part in parts]
    return noted, Reconciliation.of(hierarchy, parts, joined)


def _coherent(
    hierarchy: Hierarchy, tables: Mapping[str, pd.DataFrame], leeways: Mapping[str, Leeway]
) -> tuple[dict[str, Floats], dict[str, Bools]]:
    """Each table's new forecasts, and in which of its rows a total could be made up from its children."""
    if not (names := list(tables)):
        return {}, {}
    columns = ["issued", "time", "forecast", "q05", "q95"]
    rows = pd.concat([tables[name][columns].assign(known=leeways[name].known) for name in names], ignore_index=True)
    series = np.repeat(np.arange(len(names)), [len(tables[name]) for name in names])
    moment = rows.groupby(["issued", "time"]).ngroup().to_numpy()
    forecasts, low, high, known, issue = wide = np.full((5, moment.max() + 1, len(names)), np.nan)
    issues = rows.groupby("issued").ngroup()
    wide[:, moment, series] = rows[[*columns[2:], "known"]].assign(issue=issues).to_numpy(float).T
    present, joined = np.isfinite(forecasts), np.zeros(forecasts.shape, bool)

    alike = pd.DataFrame({"issue": np.nanmax(issue, axis=1), "present": [each.tobytes() for each in present]})
    with one_blas_thread():
        for moments in map(np.asarray, alike.groupby(["issue", "present"]).indices.values()):
            places = np.flatnonzero(present[moments[0]])
            among = {names[place]: at for at, place in enumerate(places)}
            sums = {among[total]: [among[name] for name in each] for total, each in hierarchy.sums(among).items()}
            if not sums:
                continue
            cells = np.ix_(moments, places)
            errors = known_errors([leeways[name].errors for name in among], int(known[cells].min()))
            bounds = np.minimum(low[cells], forecasts[cells]), np.maximum(high[cells], forecasts[cells])
            forecasts[cells] = reconcile(forecasts[cells], bounds, sums, errors)
            joined[np.ix_(moments, places[list(sums)])] = True

    def by_name(table: np.ndarray) -> dict[str, np.ndarray]:
        ends = np.cumsum([len(tables[name]) for name in names])
        return dict(zip(names, np.split(table[moment, series], ends[:-1]), strict=True))

    return by_name(forecasts), by_name(joined)


def _unshifted(part: SeriesForecast) -> Floats:
    return (part.what_if["unshifted"] if part.shifts else part.rows["forecast"]).to_numpy()


def _drivers(explain: Callable[[], pd.DataFrame], forecast: Floats) -> pd.DataFrame:
    """The recent level is whatever the other parts leave unexplained."""
    table = explain()
    return table.assign(recent_level=table["recent_level"] + forecast - table["forecast"], forecast=forecast)


def _notes(hierarchy: Hierarchy, name: str, joined: Mapping[str, Bools]) -> list[str]:
    if name not in joined:
        return [f"It is not in {hierarchy.source}, so its forecast stands alone."]
    said = [_METHOD.format(hierarchy.source)]
    if name not in hierarchy.children or joined[name].all():
        return said
    if not joined[name].any() and (lost := [each for each in hierarchy.children[name] if each not in joined]):
        return [*said, f"Its children do not add up to it, since {quoted(lost)} failed."]
    apart = counted(int((~joined[name]).sum()), "row")
    return [*said, f"Its children do not add up to it in {apart}, where a series below it has no forecast."]
