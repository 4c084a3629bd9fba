"""What the files hold of the inputs for the period that a live forecast covers."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from wattcast.data.grid import Grid
from wattcast.data.history import Bools, History, Input, Ints, Repair, Runs
from wattcast.data.repairs import stretches
from wattcast.data.runs import RunIndex
from wattcast.errors import InputError

_LONGEST_HOLE = 3 * 3600
_LONGEST_SHORTFALL = 3600
_NOW = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Shortfall:
    """Inputs with nothing for the period, those that stop at a row of it, and the short holes that are filled."""

    absent: list[str]
    cut_short: dict[str, int]
    repairs: list[Repair]


def shortfall(history: History, rows: Ints, issued: int, fallback: bool) -> Shortfall:
    """Without `fallback`, an input that stops within these rows is refused."""
    times, found = history.times[rows], Shortfall([], {}, [])
    listed = {(repair.column, repair.start) for repair in history.repairs}
    for column in history.inputs:
        if not column.ahead or column.kind == "holiday":
            continue
        if (missing := ~_given(column, issued)[rows]).all():
            found.absent.append(column.name)
            continue
        for first, stop in stretches(missing).tolist():
            longest = _LONGEST_SHORTFALL if stop == len(rows) else _LONGEST_HOLE
            if (stop - first) * history.step.mean_seconds <= longest:
                gap = Repair(
                    column.name, "gap", times[first], times[stop - 1], stop - first, "filled from earlier values"
                )
                found.repairs.extend([gap] * ((gap.column, gap.start) not in listed))
            elif fallback:
                found.cut_short.setdefault(column.name, int(rows[first]))
            else:
                raise InputError(
                    f"{history.source}: {column.name!r} has no values from {times[first].isoformat()} to "
                    f"{times[stop - 1].isoformat()}, which the forecast covers. Add them, shorten --horizon, "
                    "leave the column out with --ignore, or allow a degraded forecast with --fallback."
                )
    return found


def covered(grid: Grid) -> int:
    """The position after the last that any input known ahead has a value for."""
    given = np.flatnonzero(np.any([_given(each, _NOW) for each in grid.history.inputs if each.ahead], axis=0))
    return int(grid.positions[given[-1]]) + 1 if len(given) else 0


def as_of_now(column: Input, rows: Ints, issued: pd.DatetimeIndex) -> Input:
    """With no gate, all that the files hold is known: what has been observed, or else the newest run."""
    runs = column.runs
    if runs is None:
        return column
    best = np.where(np.isnan(column.values[rows]), RunIndex(runs).newest(rows, np.array(_NOW)), column.values[rows])
    stamps = None if runs.issued is None else pd.DatetimeIndex(runs.issued.append(issued.repeat(len(rows))))
    return replace(column, runs=Runs(np.append(runs.rows, rows), np.append(runs.values, best), stamps))


def _given(column: Input, asked: int) -> Bools:
    given: Bools = np.isfinite(column.values)
    if column.runs is None:
        return given
    return given | np.isfinite(RunIndex(column.runs).newest(np.arange(len(given)), np.array(asked)))
