"""The one origin of a live forecast: what it covers, and how late the meters are."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta

import numpy as np

from wattcast.data.grid import Grid
from wattcast.data.history import History
from wattcast.data.origins import Origins, Schedule
from wattcast.data.runs import instants
from wattcast.data.step import Step
from wattcast.errors import InputError
from wattcast.evaluation import timing
from wattcast.power import coming

_FURTHEST_DAYS = 60
_DAYS_FROM_NOW = {"today": 0, "tomorrow": 1}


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
    """The same forecast, for a model that will be given the coming inputs later.

    It is trained for the file's lateness, but not for that of a fault in its last readings, which will pass.
    """
    return _asked(history, None, horizon, gate, delay, faults_delay=False)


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
    covered = coming.covered(grid)
    first = start if day is not None or schedule.notice.seconds else _after_readings(grid)
    own = first + (schedule.phase - first - grid.epoch) % schedule.spacing
    # Tomorrow's forecast can wait for midnight with late readings. One of the next hours cannot.
    by_the_hour = min(steps, schedule.horizon) < grid.slots or own % grid.slots > 0
    too_long_a_wait = by_the_hour and (grid.step * (own - first)).mean_seconds > schedule.delay.mean_seconds
    ends_before = first < covered < own + min(schedule.horizon, grid.slots)
    if own != first and (day is not None or too_long_a_wait or ends_before):
        return None
    if horizon is None:
        whole_blocks = (covered - own) // grid.block * grid.block
        steps = (
            whole_blocks if 0 < whole_blocks <= covered - own < schedule.horizon and not fallback else schedule.horizon
        )
    further = day is None and horizon is None and covered > own + steps
    notes = [
        f"The inputs run further than the {grid.step * steps} that the saved model forecasts; --for picks a later day."
    ] * further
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
    faults_delay: bool = True,
) -> Live:
    grid, end = _to_last_reading(history)
    notice = timing.notice_of(gate, grid)
    start, steps, notes = _period(grid, end, day, horizon, at_midnight=gate is not None)
    schedule = timing.schedule_through(start, grid, steps, grid.slots, notice, timing.delay_of(delay, grid))
    return _scheduled(history, end, start, steps, schedule, notes, faults_delay)


def _scheduled(
    history: History, end: int, start: int, steps: int, schedule: Schedule, notes: list[str], faults_delay: bool = True
) -> Live:
    """The schedule's delay grows to that of the readings."""
    history = timing.reaching(history, max(end, start + schedule.horizon))
    grid = Grid(history)
    origin = Origins.starting(grid, schedule, np.array([start]))
    if origin.known[0] < end:
        since = f"{schedule.delay} before the issue time" if schedule.delay.mean_seconds else "the issue time"
        notes.append(f"Readings from {since} on are not used.")
    seen = min(end, int(origin.known[0]))
    usable = _usable_end(grid, seen) if faults_delay else seen
    if origin.known[0] > usable:
        schedule = replace(schedule, delay=_lateness(grid, origin, usable))
        notes.append(
            f"The usable readings end {schedule.delay} before the issue time, so the model is trained and "
            "calibrated for that distance."
        )
    if not schedule.notice.seconds and start >= end:
        rows = np.arange(*grid.rows(np.array([start, start + steps])))
        grid = Grid(
            replace(history, inputs=tuple(coming.as_of_now(each, rows, origin.issued) for each in history.inputs))
        )
    return Live(grid, Origins.starting(grid, schedule, np.array([start])), start + steps, notes)


def _after_readings(grid: Grid) -> int:
    """Where the clock changes, the next row is not the next position."""
    return int(grid.positions[timing.rows_read(grid.history)])


def _period(
    grid: Grid, end: int, day: str | date | None, horizon: timing.Duration | None, at_midnight: bool
) -> tuple[int, int, list[str]]:
    steps, midnight = timing.horizon_steps(horizon, grid), -(-end // grid.slots) * grid.slots
    if day is not None:
        start = timing.position_of(_dated(day, grid), grid, "--for")
        if not 0 < start <= end + _FURTHEST_DAYS * grid.slots:
            times = grid.history.times
            raise InputError(
                f"--for {day} is out of reach: the readings run from {times[0]:%Y-%m-%d} to "
                f"{times[grid.rows(np.array(end - 1))]:%Y-%m-%d}. Give a day within or soon after them."
            )
        return start, steps, []
    covered, start = coming.covered(grid), midnight if at_midnight else _after_readings(grid)
    if covered <= start:
        # A horizon of less than a day means the next hours, not the first hours of tomorrow.
        return (start if steps < grid.slots else midnight), steps, []
    if horizon is not None:
        return start, steps, []
    most = 14 * grid.slots if grid.has_days else timing.longest_horizon(grid)
    cut = ["The inputs run further than is forecast at once; --for and --horizon choose another period."]
    return start, min(covered - start, most), cut if covered - start > most else []


def _dated(day: str | date, grid: Grid) -> str | date:
    """A scheduler's line cannot hold a date, so it may say today or tomorrow, by the customers' clock."""
    later = _DAYS_FROM_NOW.get(str(day).strip().lower())
    return day if later is None else datetime.now(grid.history.times.tz).date() + timedelta(days=later)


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


def _with_coming_inputs(asked: Live, fallback: bool) -> Live:
    """An input with nothing for the period is used as far as it goes.

    From where one stops within the period, a model that does without it takes over.
    """
    history, origin = asked.grid.history, asked.origin
    rows = np.arange(*asked.grid.rows(np.array([origin.starts[0], asked.end])))
    short = coming.shortfall(history, rows, instants(origin.issued)[0], fallback)
    planned = _doing_without(asked, replace(history, repairs=(*history.repairs, *short.repairs)), short.absent)
    if short.absent:
        cause = f"There are no values of {', '.join(map(repr, short.absent))} for the period forecast"
        advice = (
            f"{cause}, so the forecast does without them and is less accurate. "
            "Add rows with the forecast inputs and an empty target, or --weather."
        )
        planned = replace(planned, notes=[*asked.notes, advice], degraded=[f"{cause}."] * fallback)
    marks = [column.values[rows] for column in history.inputs if column.kind == "holiday"]
    if marks and np.isnan(marks).all() and not planned.grid.calendar.region:
        unmarked = "The file's holidays stop before the period forecast, so it has none. --country gives them."
        planned = replace(planned, notes=[*planned.notes, unmarked])
    if not short.cut_short:
        return planned
    first, names = min(short.cut_short.values()), list(short.cut_short)
    cause = f"From {history.times[first].isoformat()} on, the forecast does without {', '.join(map(repr, names))}."
    blind = _doing_without(planned, planned.grid.history, names)
    lead = int(asked.grid.positions[first] - origin.starts[0])
    return replace(planned, degraded=[*planned.degraded, cause], blind=blind, blind_from=lead)


def _doing_without(planned: Live, history: History, names: list[str]) -> Live:
    inputs = tuple(replace(column, ahead=False) if column.name in names else column for column in history.inputs)
    grid = Grid(replace(history, inputs=inputs))
    return replace(planned, grid=grid, origin=Origins(grid, planned.origin.schedule, planned.origin.numbers))
