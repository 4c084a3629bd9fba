"""From the options that say when and how far ahead, to a schedule on a history's grid."""

import math
import re
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from wattcast.data.grid import Grid
from wattcast.data.history import Floats, History
from wattcast.data.origins import Schedule
from wattcast.data.step import DAY, NO_TIME, Step, parse_day
from wattcast.errors import InputError

Duration = str | int


def steps_in(duration: Duration, grid: Grid, option: str, *, exact: bool = True) -> int:
    """A duration, or a bare number of steps, as steps."""
    if re.fullmatch(r"\d{1,9}", text := str(duration).strip()):
        steps = int(text)
    else:
        length = Step.parse(text, option)
        ratio = length.mean_seconds / grid.step.mean_seconds
        # Months and years are taken to the nearest day or week, having no whole number of either.
        roughly = length.months and not grid.step.months
        if exact and not roughly and not ratio.is_integer():
            raise InputError(f"{option} {duration} is not a whole number of the file's {grid.step} steps.")
        steps = round(ratio / grid.slots) * grid.slots if length.months else round(ratio)
    if steps < 1:
        raise InputError(f"{option} {duration} is less than one of the file's {grid.step} steps.")
    return steps


def longest_horizon(grid: Grid) -> int:
    return 14 * grid.slots if grid.step.sub_daily else 366 if grid.has_days else 120


def horizon_steps(horizon: Duration | None, grid: Grid) -> int:
    """One day, or one row of longer steps, unless it is given."""
    steps = grid.slots if horizon is None else steps_in(horizon, grid, "--horizon")
    if steps > (most := longest_horizon(grid)):
        limit = "two weeks. For longer, resample with --step 1d" if grid.step.sub_daily else f"{most} steps"
        raise InputError(f"--horizon {horizon} is too long: {grid.step} data is forecast for at most {limit}.")
    return steps


def notice_of(gate: str | None, grid: Grid) -> Step:
    """How long before midnight a forecast is issued."""
    if gate is None:
        return NO_TIME
    if not (match := re.fullmatch(r"([01]?\d|2[0-3])(?::([0-5]\d))?", str(gate).strip())):
        raise InputError(f"--gate {gate!r} is not a time of day. Give one such as 10:00.")
    if not grid.has_days:
        raise InputError(f"--gate cannot apply to rows of {grid.step}. Use --delay for late readings.")
    return Step(DAY - 3600 * int(match[1]) - 60 * int(match[2] or 0))


def delay_of(delay: Duration | None, grid: Grid) -> Step:
    if delay is None:
        return NO_TIME
    text, times = str(delay).strip(), grid.history.times
    length = grid.step * int(text) if re.fullmatch(r"\d{1,9}", text) else Step.parse(text, "--delay")
    if length.mean_seconds >= len(times) * grid.step.mean_seconds:
        raise InputError(f"--delay {delay} would withhold every reading. Give a shorter one.")
    return length


def schedule_through(start: int, grid: Grid, horizon: int, every: int, notice: Step, delay: Step) -> Schedule:
    """Models train on origins at least daily, whatever the spacing of those asked for."""
    spacing = math.gcd(every, grid.slots)
    return Schedule(horizon, spacing, (start + grid.epoch) % spacing, notice, delay)


def position_of(day: str | date, grid: Grid, option: str) -> int:
    """The first position of the day, or of the longer row that holds it; it may lie outside the grid."""
    stamp = parse_day(day, option)
    first = grid.calendar.dates[0]
    if grid.step.months:
        return ((stamp.year - first.year) * 12 + stamp.month - first.month) // grid.step.months
    return (stamp - first.date()).days * DAY // grid.step.seconds


def rows_read(history: History) -> int:
    """How many rows there are up to the last reading, usable or not."""
    if not np.isfinite(history.readings).any():
        raise InputError(f"{history.source} has no usable reading of {history.target!r} to learn from.")
    return int(np.flatnonzero(np.isfinite(history.actual))[-1]) + 1


def readings_end(grid: Grid) -> int:
    """The position after the last reading."""
    return int(grid.reached(np.array(rows_read(grid.history))))


def reaching(history: History, position: int) -> History:
    """The history with empty rows added, so that its grid runs past this position."""
    grid = Grid(history)
    if position < grid.positions[-1]:
        return history
    # An extra day allows for a change of the clock.
    extra = history.step * (position - int(grid.positions[-1]) + grid.slots + 1)
    last = history.times[-1]
    end = last + (pd.Timedelta(seconds=extra.seconds) if history.step.sub_daily else extra.offset)
    times = history.step.range(history.times[0], end)

    def padded(values: Floats) -> Floats:
        return np.pad(values.astype(float), (0, len(times) - len(values)), constant_values=np.nan)

    return replace(
        history,
        times=times,
        actual=padded(history.actual),
        readings=padded(history.readings),
        inputs=tuple(replace(column, values=padded(column.values)) for column in history.inputs),
        benchmark=None if history.benchmark is None else padded(history.benchmark),
    )
