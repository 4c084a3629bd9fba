"""A history on the local clock, where every day has the same slots."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from wattcast.data.calendar import Calendar
from wattcast.data.daylight import Sun
from wattcast.data.filling import fill_from_others, fill_from_past
from wattcast.data.history import Floats, History, Input, Ints
from wattcast.data.runs import RunIndex, instants
from wattcast.data.step import DAY, YEAR, Step


@dataclass(frozen=True)
class Grid:
    """Position `cycle * slots + slot` is that slot of that local day; daily and longer rows are one slot each.

    A skipped local hour is a gap here, and a repeated one holds its first reading. `rows` leads back to the
    history's true instants.
    """

    history: History
    shared: dict[Hashable, object] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def step(self) -> Step:
        return self.history.step

    @cached_property
    def slots(self) -> int:
        return max(1, DAY // self.step.mean_seconds)

    @property
    def block(self) -> int:
        """Horizons are cut into blocks: days, or sevens of longer steps. No forecast uses a later block's inputs."""
        return self.slots if self.slots > 1 else 7

    @property
    def has_days(self) -> bool:
        return self.step.mean_seconds <= DAY

    @property
    def season(self) -> int:
        """Cycles until the pattern repeats: a week of days, or a year of longer rows."""
        return 7 if self.has_days else max(1, round(YEAR / self.step.mean_seconds))

    @cached_property
    def positions(self) -> Ints:
        """The position of each row of the history."""
        if not self.step.sub_daily:
            return np.arange(len(self.history.times))
        wall = self.history.times.tz_localize(None)
        return ((wall - wall[0].normalize()) // pd.Timedelta(seconds=self.step.seconds)).to_numpy()

    @cached_property
    def _reach(self) -> Ints:
        return np.maximum.accumulate(self.positions)

    @property
    def size(self) -> int:
        return (int(self._reach[-1]) // self.slots + 1) * self.slots

    @cached_property
    def epoch(self) -> int:
        """Steps from 1970 to position 0, so that an origin keeps its number in a longer or shorter file."""
        first = self.history.times[0].tz_localize(None).normalize()
        if self.step.months:
            return ((first.year - 1970) * 12 + first.month - 1) // self.step.months
        return int(first.timestamp()) // self.step.seconds

    @cached_property
    def calendar(self) -> Calendar:
        """One cycle longer than the grid, since the eve of a holiday differs too."""
        cycle = self.step if not self.step.sub_daily else Step(DAY)
        first = self.history.times[0].tz_localize(None).normalize()
        edges = cycle.range(first, first + cycle.offset * (self.size // self.slots + 1))
        return Calendar.of(self.history, edges)

    def rows(self, positions: Ints) -> Ints:
        """The history's first row at or after each position."""
        return np.searchsorted(self._reach, positions)

    def reached(self, row_counts: Ints) -> Ints:
        """How many positions the history's first so many rows cover."""
        return np.where(row_counts > 0, self._reach[np.maximum(row_counts, 1) - 1] + 1, 0)

    def place(self, values: Floats) -> Floats:
        first_seen = np.diff(self._reach, prepend=-1) > 0
        placed = np.full(self.size, np.nan)
        placed[self.positions[first_seen]] = values[first_seen]
        return placed

    @cached_property
    def readings(self) -> Floats:
        return self.place(self.history.readings)

    @cached_property
    def filled(self) -> Floats:
        """The target with its gaps filled: it may feed a model, and is never learned or scored."""
        return fill_from_past(self.readings, (self.season * self.slots, self.slots))

    @cached_property
    def inputs(self) -> dict[str, Floats]:
        """The inputs with their gaps filled; NaN before each begins."""
        placed = {column.name: self.place(self._best_known(column)) for column in self.history.inputs}
        # Only stations known ahead stand in for each other, or one would give away another's future.
        stations = {c.name: placed[c.name] for c in self.history.inputs if c.kind == "temperature" and c.ahead}
        for name, values in stations.items():
            placed[name] = fill_from_others(values, list(stations.values()), self.slots)
        return {name: fill_from_past(values, (self.slots,)) for name, values in placed.items()}

    @cached_property
    def sun(self) -> Sun | None:
        """By position, where the place is known."""
        times, place = self.history.times, self.history.place
        if place is None:
            return None
        return Sun.over(times[self.rows(np.arange(self.size)).clip(max=len(times) - 1)], self.step, place)

    @cached_property
    def runs(self) -> dict[str, RunIndex]:
        return {column.name: RunIndex(column.runs) for column in self.history.inputs if column.runs is not None}

    def _best_known(self, column: Input) -> Floats:
        """What was observed and, where nothing was, what had been forecast by then."""
        if column.runs is None:
            return column.values
        missing = np.flatnonzero(np.isnan(column.values))
        values = column.values.copy()
        values[missing] = self.runs[column.name].newest(missing, instants(self.history.times)[missing])
        return values
