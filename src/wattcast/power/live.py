"""The one origin of a live forecast: what it covers, how late the meters are, and which inputs it has."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd

from wattcast.data.grid import Grid
from wattcast.data.history import Bools, History, Input, Ints, Repair, Runs
from wattcast.data.origins import Origins
from wattcast.data.runs import RunIndex, instants
from wattcast.data.repairs import stretches
from wattcast.data.step import Step
from wattcast.errors import InputError
from wattcast.evaluation import timing

_FURTHEST_DAYS = 60
_LONGEST_HOLE = 3 * 3600
_LONGEST_SHORTFALL = 3600
_NOW = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Live:
    grid: Grid
    origin: Origins
    notes: list[str]


def plan(
    history: History,
    day: str | date | None,
    horizon: timing.Duration | None,
    gate: str | None,
    delay: timing.Duration | None,
) -> Live:
    end = timing.readings_end(Grid(history))
    grid = Grid(timing.reaching(history, end))
    notice = timing.notice_of(gate, grid)
    start, steps, notes = _period(grid, end, day, horizon, at_midnight=gate is not None)
    history = timing.reaching(history, start + steps)
    grid = Grid(history)
    schedule = timing.schedule_through(start, grid, steps, grid.slots, notice, timing.delay_of(delay, grid))
    origin = Origins.starting(grid, schedule, np.array([start]))
    if origin.known[0] < end and delay is None:
        notes.append("Readings from the issue time on are not used.")
    usable = _usable_end(grid, min(end, int(origin.known[0])))
    if origin.known[0] > usable:
        schedule = replace(schedule, delay=_lateness(grid, origin, usable))
        notes.append(
            f"The usable readings end {schedule.delay} before the issue time, so the model is trained and "
            "calibrated for that distance."
        )
    rows = np.arange(*grid.rows(np.array([start, start + steps])))
    if gate is None and start >= end:
        history = replace(history, inputs=tuple(_as_of_now(each, rows, origin.issued) for each in history.inputs))
    grid = Grid(_with_coming_inputs(history, rows, origin.issued, notes))
    return Live(grid, Origins.starting(grid, schedule, np.array([start])), notes)


def _period(
    grid: Grid, end: int, day: str | date | None, horizon: timing.Duration | None, at_midnight: bool
) -> tuple[int, int, list[str]]:
    steps, midnight = timing.horizon_steps(horizon, grid), -(-end // grid.slots) * grid.slots
    if day is not None:
        start = timing.position_of(day, grid, "--for")
        if not 0 < start <= end + _FURTHEST_DAYS * grid.slots:
            times = grid.history.times
            raise InputError(
                f"--for {day} is out of reach: the readings run from {times[0]:%Y-%m-%d} to "
                f"{times[grid.rows(np.array(end - 1))]:%Y-%m-%d}. Give a day within or soon after them."
            )
        return start, steps, []
    given = np.flatnonzero(
        np.any([_given(each, grid.history, _NOW) for each in grid.history.inputs if each.ahead], axis=0)
    )
    covered = int(grid.positions[given[-1]]) + 1 if len(given) else 0
    # Where the clock changes, the next row is not the next position.
    start = midnight if at_midnight else int(grid.positions[timing.rows_read(grid.history)])
    if covered <= start:
        # A horizon of less than a day means the next hours, not the first hours of tomorrow.
        return (start if steps < grid.slots else midnight), steps, []
    if horizon is not None:
        return start, steps, []
    most = 14 * grid.slots if grid.has_days else timing.longest_horizon(grid)
    cut = ["The inputs run further than is forecast at once; --for and --horizon choose another period."]
    return start, min(covered - start, most), cut if covered - start > most else []


def _usable_end(grid: Grid, end: int) -> int:
    """A few missing or rejected readings before `end` are filled in; over half a day of them is a late meter."""
    read = np.flatnonzero(np.isfinite(grid.readings[:end]))
    usable = int(read[-1]) + 1 if len(read) else end
    return usable if end - usable > grid.slots / 2 else end


def _lateness(grid: Grid, origin: Origins, end: int) -> Step:
    if grid.step.months:
        return grid.step * int(origin.starts[0] - end)
    first_missing, issued = grid.history.times[grid.rows(np.array([end]))], origin.issued
    if not grid.step.sub_daily:
        first_missing, issued = first_missing.tz_localize(None), issued.tz_localize(None)
    return Step(int(instants(issued)[0] - instants(first_missing)[0]))


def _given(column: Input, history: History, asked: int) -> Bools:
    given: Bools = np.isfinite(column.values)
    if column.runs is None:
        return given
    return given | np.isfinite(RunIndex(column.runs).newest(np.arange(len(history.times)), np.array(asked)))


def _as_of_now(column: Input, rows: Ints, issued: pd.DatetimeIndex) -> Input:
    """With no gate, all that the files hold is known: what has been observed, or else the newest run."""
    runs = column.runs
    if runs is None:
        return column
    best = np.where(np.isnan(column.values[rows]), RunIndex(runs).newest(rows, np.array(_NOW)), column.values[rows])
    stamps = None if runs.issued is None else pd.DatetimeIndex(runs.issued.append(issued.repeat(len(rows))))
    return replace(column, runs=Runs(np.append(runs.rows, rows), np.append(runs.values, best), stamps))


def _with_coming_inputs(history: History, rows: Ints, issued: pd.DatetimeIndex, notes: list[str]) -> History:
    """An input with nothing for the period is used as far as it goes; short holes are filled; longer ones refused."""
    inputs, repairs, absent = [], [], []
    for column in history.inputs:
        missing = ~_given(column, history, instants(issued)[0])[rows]
        if column.ahead and column.kind != "holiday" and missing.any():
            if missing.all():
                absent.append(column.name)
                column = replace(column, ahead=False)
            else:
                repairs += _holes(history, column.name, history.times[rows], missing)
        inputs.append(column)
    if absent:
        notes.append(
            f"There are no values of {', '.join(map(repr, absent))} for the period forecast, so the forecast does "
            "without them and is less accurate. Add rows with the forecast inputs and an empty target, or --weather."
        )
    known = {(repair.column, repair.start) for repair in history.repairs}
    repairs = [repair for repair in repairs if (repair.column, repair.start) not in known]
    return replace(history, inputs=tuple(inputs), repairs=(*history.repairs, *repairs))


def _holes(history: History, name: str, times: pd.DatetimeIndex, missing: Bools) -> list[Repair]:
    repairs = []
    for first, stop in stretches(missing):
        longest = _LONGEST_SHORTFALL if stop == len(times) else _LONGEST_HOLE
        if (stop - first) * history.step.mean_seconds > longest:
            raise InputError(
                f"{history.source}: {name!r} has no values from {times[first].isoformat()} to "
                f"{times[stop - 1].isoformat()}, which the forecast covers. Add them, shorten --horizon, "
                f"or leave the column out with --ignore."
            )
        repairs.append(
            Repair(name, "gap", times[first], times[stop - 1], int(stop - first), "filled from earlier values")
        )
    return repairs
