"""From a backtest's options to its origins."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from wattcast.data.grid import Grid
from wattcast.data.history import History
from wattcast.data.origins import Origins
from wattcast.errors import InputError
from wattcast.evaluation import timing
from wattcast.evaluation.timing import Duration
from wattcast.models.thinned import anchor_leads

_MOST_LEADS_A_DAY = 1200


@dataclass(frozen=True)
class Plan:
    """`end` is the position after the last one scored; `every` and `refit` are in steps."""

    grid: Grid
    origins: Origins
    end: int
    every: int
    refit: int | None


def plan_test(
    history: History,
    test: Duration | None = None,
    until: str | date | None = None,
    horizon: Duration | None = None,
    every: Duration | None = None,
    gate: str | None = None,
    delay: Duration | None = None,
    refit: Duration = "never",
) -> Plan:
    grid = Grid(history)
    slots, steps = grid.slots, timing.horizon_steps(horizon, grid)
    end = timing.readings_end(grid) // slots * slots
    if until is not None:
        end = min(end, timing.position_of(until, grid, "--until") + slots)
    year, third = timing.steps_in("1y", grid, "--test", exact=False), max(end // slots // 3, 1) * slots
    length = min(year, third) if test is None else timing.steps_in(test, grid, "--test", exact=False)
    start = (end - length) // slots * slots
    if start <= 0 or not np.isfinite(grid.readings[start:end]).any():
        raise InputError(
            f"{history.source}: the test period needs readings in it and before it, and they begin on "
            f"{history.times[0]:%Y-%m-%d}. Give a shorter --test or another --until."
        )
    spacing = slots if every is None else timing.steps_in(every, grid, "--every")
    if gate is not None and spacing % slots:
        raise InputError(f"--gate issues one forecast a day, so --every {every} cannot apply. Leave one out.")
    grid = Grid(timing.reaching(history, end + steps))
    schedule = timing.schedule_through(
        start, grid, steps, spacing, timing.notice_of(gate, grid), timing.delay_of(delay, grid)
    )
    origins = Origins.starting(grid, schedule, np.arange(start, end, spacing))
    # An origin in a skipped hour would be issued at the same instant as the next one.
    origins = origins[np.diff(grid.rows(origins.starts), append=len(grid.positions)) > 0]
    if origins.per_cycle * len(anchor_leads(origins[:1])) > _MOST_LEADS_A_DAY:
        raise InputError(
            f"--every {every} with this horizon needs more than {_MOST_LEADS_A_DAY:,} regressions. "
            "Give a longer --every or a shorter --horizon."
        )
    never = str(refit).strip().lower() == "never"
    interval = None if never else timing.steps_in(refit, grid, "--refit", exact=False)
    return Plan(grid, origins, end, spacing, interval if interval and interval <= np.ptp(origins.starts) else None)
