"""The one origin of a live forecast: what it covers, how late the meters are, and which inputs it has."""

from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
import pandas as pd

from wattcast.data.grid import Grid
from wattcast.data.history import Bools, History, Input, Ints, Repair, Runs
from wattcast.data.origins import Origins, Schedule
from wattcast.data.repairs import stretches
from wattcast.data.runs import RunIndex, instants
from wattcast.data.step import Step
from wattcast.errors import InputError
from wattcast.evaluation import timing

_FURTHEST_DAYS = 60
_LONGEST_HOLE = 3 * 3600
_LONGEST_SHORTFALL = 3600
_NOW = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Live:
    """`end` is the position after the last one asked for. From lead `blind_from`, the plan `blind` takes over."""

    grid: Grid
    origin: Origins
    end: int
    notes: list[str]
    degraded: list[str] = field(default_factory=list)
    blind: "Live | None" = None
    blind_from: int = 0


def plan(
    history: History,
    day: str | date | None,
    horizon: timing.Duration | None,
    gate: str | None,
    delay: timing.Duration | None,
    fallback: bool = False,
) -> Live:
    return _with_coming_inputs(_asked(history, day, horizon, gate, delay), fallback)


def plan_training(
    history: History, horizon: timing.Duration | None, gate: str | None, delay: timing.Duration | None
) -> Live:
    """The same forecast, for a model that will be given the coming inputs later."""
    return _asked(history, None, horizon, gate, delay)


def plan_as_trained(
    history: History,
    schedule: Schedule,
    day: str | date | None,
    horizon: timing.Duration | None,
    delay: timing.Duration | None,
    fallback: bool,
) -> Live | None:
    """The next forecast on a saved model's schedule; None if the file asks for one at another time of day."""
    grid, end = _to_last_reading(history)
    start, steps, _ = _period(grid, end, day, horizon, at_midnight=bool(schedule.notice.seconds))
    withheld = timing.delay_of(delay, grid)
    if (horizon is not None and steps > schedule.horizon) or withheld.mean_seconds > schedule.delay.mean_seconds:
        option = f"--delay {delay}" if withheld.mean_seconds > schedule.delay.mean_seconds else f"--horizon {horizon}"
        raise InputError(f"{option} is more than the saved model was trained for. Leave it out, or train with it.")
    covered = _covered(grid)
    first = start if day is not None or schedule.notice.seconds else _after_readings(grid)
    own = first + (schedule.phase - first - grid.epoch) % schedule.spacing
    if own != start and (day is not None or first < covered < own + min(schedule.horizon, grid.slots)):
        return None
    if horizon is None:
        whole_blocks = (covered - own) // grid.block * grid.block
        steps = (
            whole_blocks if 0 < whole_blocks <= covered - own < schedule.horizon and not fallback else schedule.horizon
        )
    further = day is None and horizon is None and covered > own + steps
    notes = [f"The inputs run further than the {grid.step * steps} that the saved model forecasts."] * further
    return _with_coming_inputs(_scheduled(history, end, own, steps, schedule, notes), fallback)


def _to_last_reading(history: History) -> tuple[Grid, int]:
    end = timing.readings_end(Grid(history))
    return Grid(timing.reaching(history, end)), end


def _asked(
    history: History,
    day: str | date | None,
    horizon: timing.Duration | None,
    gate: str | None,
    delay: timing.Duration | None,
) -> Live:
    grid, end = _to_last_reading(history)
    notice = timing.notice_of(gate, grid)
    start, steps, notes = _period(grid, end, day, horizon, at_midnight=gate is not None)
    schedule = timing.schedule_through(start, grid, steps, grid.slots, notice, timing.delay_of(delay, grid))
    return _scheduled(history, end, start, steps, schedule, notes)


def _scheduled(history: History, end: int, start: int, steps: int, schedule: Schedule, notes: list[str]) -> Live:
    """The schedule's delay grows to that of the readings."""
    history = timing.reaching(history, max(end, start + schedule.horizon))
    grid = Grid(history)
    origin = Origins.starting(grid, schedule, np.array([start]))
    if origin.known[0] < end:
        since = f"{schedule.delay} before the issue time" if schedule.delay.mean_seconds else "the issue time"
        notes.append(f"Readings from {since} on are not used.")
    usable = _usable_end(grid, min(end, int(origin.known[0])))
    if origin.known[0] > usable:
        schedule = replace(schedule, delay=_lateness(grid, origin, usable))
        notes.append(
            f"The usable readings end {schedule.delay} before the issue time, so the model is trained and "
            "calibrated for that distance."
        )
    if not schedule.notice.seconds and start >= end:
        rows = np.arange(*grid.rows(np.array([start, start + steps])))
        grid = Grid(replace(history, inputs=tuple(_as_of_now(each, rows, origin.issued) for each in history.inputs)))
    return Live(grid, Origins.starting(grid, schedule, np.array([start])), start + steps, notes)


def _covered(grid: Grid) -> int:
    """The position after the last that any input known ahead has a value for."""
    given = np.flatnonzero(
        np.any([_given(each, grid.history, _NOW) for each in grid.history.inputs if each.ahead], axis=0)
    )
    return int(grid.positions[given[-1]]) + 1 if len(given) else 0


def _after_readings(grid: Grid) -> int:
    """Where the clock changes, the next row is not the next position."""
    return int(grid.positions[timing.rows_read(grid.history)])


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
    covered, start = _covered(grid), midnight if at_midnight else _after_readings(grid)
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


def _with_coming_inputs(asked: Live, fallback: bool) -> Live:
    """An input with nothing for the period is used as far as it goes, and short holes are filled.

    A longer hole is refused or, with `fallback`, forecast from there on by a model that does without the input.
    """
    history, origin = asked.grid.history, asked.origin
    rows = np.arange(*asked.grid.rows(np.array([origin.starts[0], asked.end])))
    times, absent, repairs = history.times[rows], [], []
    cut_short: dict[str, int] = {}
    for column in history.inputs:
        missing = ~_given(column, history, instants(origin.issued)[0])[rows]
        if not column.ahead or column.kind == "holiday" or not missing.any():
            continue
        if missing.all():
            absent.append(column.name)
            continue
        for first, stop in stretches(missing):
            if (stop - first) * history.step.mean_seconds <= (
                _LONGEST_SHORTFALL if stop == len(rows) else _LONGEST_HOLE
            ):
                action = "filled from earlier values"
                repairs.append(Repair(column.name, "gap", times[first], times[stop - 1], int(stop - first), action))
            elif fallback:
                cut_short.setdefault(column.name, int(first))
            else:
                raise InputError(
                    f"{history.source}: {column.name!r} has no values from {times[first].isoformat()} to "
                    f"{times[stop - 1].isoformat()}, which the forecast covers. Add them, shorten --horizon, "
                    "leave the column out with --ignore, or allow a degraded forecast with --fallback."
                )
    known = {(repair.column, repair.start) for repair in history.repairs}
    repairs = [repair for repair in repairs if (repair.column, repair.start) not in known]
    planned = _doing_without(asked, replace(history, repairs=(*history.repairs, *repairs)), absent)
    if absent:
        cause = f"There are no values of {', '.join(map(repr, absent))} for the period forecast"
        advice = (
            f"{cause}, so the forecast does without them and is less accurate. "
            "Add rows with the forecast inputs and an empty target, or --weather."
        )
        planned = replace(planned, notes=[*asked.notes, advice], degraded=[f"{cause}."] * fallback)
    if not cut_short:
        return planned
    first = min(cut_short.values())
    cause = f"From {times[first].isoformat()} on, the forecast does without {', '.join(map(repr, cut_short))}."
    blind = _doing_without(planned, planned.grid.history, list(cut_short))
    lead = int(asked.grid.positions[rows[first]] - origin.starts[0])
    return replace(planned, degraded=[*planned.degraded, cause], blind=blind, blind_from=lead)


def _doing_without(planned: Live, history: History, names: list[str]) -> Live:
    inputs = tuple(replace(column, ahead=False) if column.name in names else column for column in history.inputs)
    grid = Grid(replace(history, inputs=inputs))
    return replace(planned, grid=grid, origin=Origins(grid, planned.origin.schedule, planned.origin.numbers))
