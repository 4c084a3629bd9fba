"""Matching a hierarchy to the data: totals that it lacks are summed, and those that it has are checked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from wattcast.data.failures import Failure, sparing
from wattcast.data.hierarchy import Hierarchy
from wattcast.data.history import Floats, History, Input, Runs
from wattcast.data.reading.hierarchies import meanings
from wattcast.data.reading.table import quoted
from wattcast.errors import InputError
from wattcast.evaluation.rolling import fit_before
from wattcast.models.calibrated import Calibrated
from wattcast.models.compute import Compute
from wattcast.power import live, notes
from wattcast.power.fleet.meter import recent_rows
from wattcast.power.fleet.shelf import Shelved
from wattcast.power.fleet.work import Fleet
from wattcast.report.wording import counted, percent
from wattcast.store.saved_model import SavedModel, SavedSeries

_WORTH_SAYING, _TOO_FAR = 0.001, 0.005


def arranged(hierarchy: Hierarchy, fleet: Fleet) -> Hierarchy:
    """Adds the missing totals to the fleet, and returns the hierarchy with its names as the data spells them."""
    hierarchy = _matched(hierarchy, fleet.waiting, fleet.failures)
    _complete(hierarchy, fleet.waiting, fleet.failures)
    return hierarchy


def _matched(hierarchy: Hierarchy, histories: Sequence[History], failures: Sequence[Failure]) -> Hierarchy:
    found = {each.series or each.target: (str(each.step), each.unit or "") for each in histories}
    known = [*found, *(each.series for each in failures)]
    meant = meanings(hierarchy.names, known)
    if unknown := [name for name in hierarchy.names if name not in meant and name not in hierarchy.children]:
        raise InputError(
            f"{hierarchy.source} names {quoted(unknown)}, and {histories[0].source} has no such series; it has "
            f"{quoted(known)}. Correct the names, or say which series there are with --id or --target."
        )
    own = [found[name] for name in meant.values() if name in found]
    for place, what in enumerate(("steps", "units")):
        if len(kinds := {each[place] for each in own} - {""}) > 1:
            raise InputError(
                f"The series of {hierarchy.source} have different {what} ({quoted(sorted(kinds))}), so they cannot "
                "be added up. Bring them to the same one" + ", as --step does" * (what == "steps") + "."
            )
    spelled = {meant.get(child, child): meant.get(parent, parent) for child, parent in hierarchy.parents.items()}
    return replace(hierarchy, parents=spelled)


def _complete(hierarchy: Hierarchy, histories: Shelved[History], failures: list[Failure]) -> None:
    """Adds the missing totals at the end, or to `failures` if they cannot be summed."""
    if histories[0].series is None:
        histories[0] = replace(histories[0], series=histories[0].target)
    places = {each.series: place for place, each in enumerate(histories)}
    failed = {each.series for each in failures}
    for total, names in hierarchy.children.items():
        lost = [name for name in names if name not in places]
        children = histories.at(places[name] for name in names if name in places)
        if total in places and not lost:
            histories[places[total]] = _checked(histories[places[total]], children, hierarchy.source)
        elif total not in places and total not in failed:
            with sparing(total, failures):
                if lost:
                    raise InputError(f"It cannot be summed without {quoted(lost)}.")
                histories.append(_summed(total, children))
                places[total] = len(histories) - 1


def with_totals(saved: SavedModel, hierarchy: Hierarchy, model: Calibrated, compute: Compute) -> SavedModel:
    """A saved model with the totals that it lacks, trained now as they would have been then."""
    histories, added = Shelved(each.history for each in saved.series), []
    _complete(hierarchy, histories, [])
    for total in histories.at(range(len(saved.series), len(histories))):
        with notes.naming(total):
            plan = live.plan_training(total, *(saved.options.get(name) for name in ("horizon", "gate", "delay")))
            fitted = fit_before(saved.model, model, plan.origin, compute)
        added.append(SavedSeries(plan.grid.history, plan.origin.schedule, fitted))
    return replace(saved, series=(*saved.series, *added))


def _on(times: pd.DatetimeIndex, history: History, values: Floats | None) -> Floats:
    if values is None:
        return np.full(len(times), np.nan)
    return np.append(values, np.nan)[history.times.get_indexer(times)]


def _sum(times: pd.DatetimeIndex, children: Sequence[History], column: str) -> Floats:
    """NaN wherever any child has none."""
    return sum((_on(times, each, getattr(each, column)) for each in children), np.zeros(len(times)))


def _checked(total: History, children: Sequence[History], source: str) -> History:
    """A few faulty readings are only said. A lasting difference would bias every forecast."""
    gaps = np.abs(total.readings - _sum(total.times, children, "readings"))
    if not (read := np.isfinite(gaps)).any():
        return total
    gaps = gaps[read] / (np.abs(total.readings[read]).mean() or 1)
    recent = gaps[-recent_rows(total.step) :]
    for when, some in (("", gaps), (" of late", recent)):
        if np.quantile(some, 0.75) > _TOO_FAR:
            raise InputError(
                f"{total.source}: {total.series!r} is not the sum of its children in {source}; it differs by "
                f"{percent(100 * some.mean(), 1)} on average{when}. Add the difference, such as losses or a missing "
                "zone, as one more child, or give the parent a new name to forecast the plain sum."
            )
    if not (count := int((gaps > _WORTH_SAYING).sum())):
        return total
    note = f"{counted(count, 'reading')} differed from the children's sum, by up to {percent(100 * gaps.max(), 1)}."
    return replace(total, notes=(*total.notes, note))


def _summed(name: str, children: Sequence[History]) -> History:
    """Children are fetched one at a time, since there may be thousands."""
    first = children[0]
    outlines = [(each.times[0], each.times[-1], each.notes, (each.kind, each.place)) for each in children]
    starts, ends, own_notes, kinds = zip(*outlines, strict=True)
    times = first.step.range(max(starts), max(ends))
    summed = partial(_sum, times := times.as_unit(first.times.unit), children)
    if not np.isfinite(readings := summed("readings")).any():
        raise InputError("Its children never all have a reading at the same time, so it cannot be summed.")
    shared = [note for note in first.notes if all(note in each for each in own_notes)]
    return replace(
        first if len(set(kinds)) == 1 else replace(first, kind="load", place=None),
        target=name if first.series == first.target else first.target,
        series=name,
        times=times,
        actual=summed("actual"),
        readings=readings,
        inputs=tuple(_mean_input(column, times, children) for column in _names_of_inputs(children)),
        benchmark=None if first.benchmark is None else summed("benchmark"),
        repairs=(),
        notes=(*shared, "It is not in the data, so its history is the sum of its children's."),
    )


def _names_of_inputs(children: Sequence[History]) -> list[str]:
    return list(dict.fromkeys(column.name for each in children for column in each.inputs))


def _mean_input(name: str, times: pd.DatetimeIndex, children: Sequence[History]) -> Input:
    """Over the children that have a value. An input with forecasts of it is one child's, so that the two agree."""
    total, count = np.zeros((2, len(times)))
    for owner, column in _owners(name, children):
        values = _on(times, owner, column.values)
        if (runs := column.runs) is not None:
            rows = times.get_indexer(owner.times)[runs.rows]
            return replace(column, values=values, runs=Runs(rows, runs.values, runs.issued).where(rows >= 0))
        total, count = total + np.nan_to_num(values), count + np.isfinite(values)
    return replace(next(_owners(name, children))[1], values=total / np.where(count > 0, count, np.nan))


def _owners(name: str, children: Sequence[History]) -> Iterator[tuple[History, Input]]:
    return ((each, column) for each in children for column in each.inputs if column.name == name)
