"""An input's observations and forecasts, and choosing among those by when they came out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, Ints, Runs
from wattcast.data.step import Step


@dataclass(frozen=True)
class Track:
    """One column's values at rising `times`: as observed, or as forecast at `issued`."""

    name: str
    step: Step
    times: Ints
    values: Floats
    issued: Ints | None = None


def instants(times: pd.DatetimeIndex) -> Ints:
    """Seconds since 1970: true ones where the times have a zone."""
    return times.as_unit("s").asi8


class RunIndex:
    """Runs sorted once by row and issue time, to be searched many times."""

    def __init__(self, runs: Runs) -> None:
        usable = np.isfinite(runs.values)
        issued = np.full(len(runs.rows), np.iinfo(np.int64).min) if runs.issued is None else instants(runs.issued)
        self._issues, rank = np.unique(issued[usable], return_inverse=True)
        keys = runs.rows[usable].astype(np.int64) * len(self._issues) + rank
        order = np.argsort(keys, kind="stable")
        self._keys, self._values = np.append(-1, keys[order]), np.append(np.nan, runs.values[usable][order])

    def newest(self, rows: Ints, asked: Ints) -> Floats:
        """For each row, the newest forecast out by the instant `asked`; NaN where there is none."""
        firsts = rows * len(self._issues)
        found = np.searchsorted(self._keys, firsts + np.searchsorted(self._issues, asked, "right")) - 1
        return np.where(self._keys[found] >= firsts, self._values[found], np.nan)
