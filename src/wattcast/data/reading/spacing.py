"""The regular grid under a series' rows, and how values at other times are carried onto it."""

from dataclasses import dataclass, replace
from datetime import tzinfo
from functools import cached_property

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, Ints
from wattcast.data.reading.clock import as_index, first_instants, shown, usual_step, wall_of
from wattcast.data.reading.rows import Rows
from wattcast.data.runs import instants
from wattcast.data.step import DAY, Step
from wattcast.errors import InputError

MAX_ROWS = 20_000_000
_FULL_ENOUGH = 0.9  # the share of an interval that its mean must stand on


@dataclass(frozen=True)
class Grid:
    """Row `i` is the interval from `edges[i]` to `edges[i + 1]`, in seconds from 1970."""

    step: Step
    zone: tzinfo | None
    edges: Ints

    @classmethod
    def covering(cls, first: int, last: int, step: Step, zone: tzinfo | None) -> "Grid":
        start, beyond = as_index(np.array([first, last + step.mean_seconds + 3 * DAY * (not step.sub_daily)]), zone)
        edges = instants(step.range(start, beyond))
        return cls(step, zone, edges[: np.searchsorted(edges, last, "right") + 1])

    @property
    def starts(self) -> Ints:
        return self.edges[:-1]

    @cached_property
    def times(self) -> pd.DatetimeIndex:
        return as_index(self.starts, self.zone)

    def rows_of(self, times: Ints) -> Ints:
        return np.searchsorted(self.edges, times, "right") - 1

    def spread(self, rows: Ints | slice, values: Floats) -> Floats:
        """An array for the whole grid with `values` in `rows`, and NaN elsewhere."""
        whole = np.full(len(self.starts), np.nan)
        whole[rows] = values
        return whole


def check_step(step: Step, what: str) -> None:
    whole = DAY % step.seconds == 0 if step.sub_daily and step.seconds else step.seconds % DAY == 0
    if not 60 <= step.mean_seconds <= 31 * DAY or not whole:
        raise InputError(
            f"{what}. Steps run from 1 minute to a month, and either divide a day or are whole days. "
            "Give one with --step, such as --step 1h."
        )


def period_starts(times: Ints, step: Step, zone: tzinfo | None) -> Ints:
    """The local midnight, or the first of the month, on or before each time."""
    days = wall_of(times, zone).astype("datetime64[s]").astype("datetime64[M]" if step.months else "datetime64[D]")
    return first_instants(days.astype("datetime64[s]").astype(np.int64), zone)


def on_whole_periods(rows: Rows, zone: tzinfo | None, if_alone: Step | None) -> tuple[Rows, Step]:
    """The rows' own step; rows of a day or longer are moved to the start of their day or month."""
    step = usual_step(rows.times) or if_alone
    if step is None:
        raise InputError(f"{rows.sources[0]} has only one time, so its step is unknown. Give more rows.")
    if step.sub_daily or np.array_equal(starts := period_starts(rows.times, step, zone), rows.times):
        return rows, step
    period = "month" if step.months else "day"
    if len(twice := np.flatnonzero((np.diff(starts) == 0) & (rows.issued[1:] == rows.issued[:-1]))):
        raise InputError(
            f"{rows.where(twice[0] + 1)}: this is a second row in one {period}, but most rows are "
            f"{step} apart. Correct its time, or give the customers' clock with --tz."
        )
    return replace(rows, times=starts, notes=(*rows.notes, f"Each row stands for its whole {period}.")), step


def check_span(rows: Rows, step: Step, zone: tzinfo | None) -> None:
    """Refuses a stray year before any memory is spent on the time between it and the rest."""
    gaps = np.diff(rows.times)
    if not len(gaps):
        return
    count, widest = len(rows.times), int(gaps.argmax())
    span = (rows.times[-1] - rows.times[0]) // step.mean_seconds
    apart = min(widest + 1, count - widest - 1)
    stray = apart <= 3 and count > 20 and gaps[widest] > max(330 * DAY, 100 * step.mean_seconds)
    if stray or span > max(20 * count, 20_000):
        odd = widest if 2 * widest < count - 1 else widest + 1
        raise InputError(
            f"{rows.where(odd)}: {shown(rows.times[odd], zone)} is {gaps[widest] // DAY:,} days from "
            f"the nearest row, though most are {step} apart. Correct its date, or delete the stray rows."
        )
    if span > MAX_ROWS:
        raise InputError(
            f"{rows.sources[0]} spans {span:,} steps of {step}, and the limit is {MAX_ROWS:,}. "
            "Give fewer years, or a longer step with --step."
        )


def irregularity(rows: Rows, step: Step, zone: tzinfo | None) -> str | None:
    """Why the rows do not lie on one grid of `step`, if they do not."""
    if step.months:
        return None
    times = rows.times if step.sub_daily else (wall_of(rows.times, zone) // DAY) * DAY
    gaps = np.diff(times)
    if (gaps == step.seconds).all():
        return None
    phases = times % step.seconds
    if len(off := np.flatnonzero(phases != np.sort(phases)[len(phases) // 2])):
        time = shown(rows.times[off[0]], zone)
        return f"{rows.where(off[0])}: {time} falls between rows that are {step} apart"
    starts = np.flatnonzero(np.r_[True, gaps[1:] != gaps[:-1]])
    changed = starts[(np.diff(starts, append=len(gaps)) >= 24) & (gaps[starts] != step.seconds)]
    if len(changed):
        other = Step(int(gaps[changed[0]]))
        return f"{rows.where(changed[0])}: rows are {other} apart from here on, and {step} apart elsewhere"
    return None


def averaged(grid: Grid, times: Ints, values: Floats, each: int | None, total: bool = False) -> tuple[Ints, Floats]:
    """The grid's rows that are nearly full of values, `each` seconds long, and their means or totals."""
    inside = ~np.isnan(values) & (times >= grid.edges[0]) & (times < grid.edges[-1])
    rows, which, counts = np.unique(grid.rows_of(times[inside]), return_inverse=True, return_counts=True)
    room = counts if each is None else np.maximum((grid.edges[rows + 1] - grid.edges[rows]) // each, 1)
    means = np.bincount(which, values[inside]) / counts
    full = counts >= _FULL_ENOUGH * room
    return rows[full], (means * room if total else means)[full]


def carried(grid: Grid, times: Ints, values: Floats, step: Step) -> tuple[Ints, Floats, Ints]:
    """Weather that is `step` apart, on the grid: rows, values, and the last of `times` that each used."""
    known = np.flatnonzero(~np.isnan(values))
    times, values, length = times[known], values[known], step.mean_seconds
    if not len(times):
        return known, values, known
    if length < grid.step.mean_seconds:
        rows, means = averaged(grid, times, values, length)
        return rows, means, known[np.searchsorted(times, grid.edges[rows + 1]) - 1]

    rows = np.arange(*np.searchsorted(grid.starts, [times[0], times[-1] + length + 3 * DAY * (not step.sub_daily)]))
    starts = grid.starts[rows]
    before = np.searchsorted(times, starts, "right") - 1
    if not step.sub_daily:
        days = wall_of(period_starts(starts, step, grid.zone), grid.zone) - wall_of(times[before], grid.zone)
        within = days < (1 if step.months else length)
        return rows[within], values[before[within]], known[before[within]]
    after = np.minimum(before + 1, len(times) - 1)
    between = (starts > times[before]) & (after > before) & (times[after] - times[before] <= 1.5 * length)
    found = np.where(between, np.interp(starts, times, values), values[before])
    within = between | (starts < times[before] + length)
    return rows[within], found[within], known[np.where(between, after, before)[within]]
