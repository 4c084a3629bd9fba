"""What was known when: a batch of forecast origins, and the only view of the data that a model gets."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar, cast

import numpy as np
import pandas as pd

from wattcast.data.calendar import Calendar
from wattcast.data.daylight import Sun
from wattcast.data.grid import Grid
from wattcast.data.history import Bools, Floats, Input, Ints, Kind, SeriesKind
from wattcast.data.runs import instants
from wattcast.data.smoothing import blur
from wattcast.data.step import NO_TIME, Step, localize
from wattcast.data.view import Column, View

Value = TypeVar("Value")

FEWEST_DAYS = 14


@dataclass(frozen=True)
class Schedule:
    """When forecasts are issued and what they cover, in steps of the grid.

    Origin `n` starts `n * spacing + phase` steps after 1970. It is issued `notice` earlier on the local clock,
    when the target's readings from the last `delay` have not arrived.
    """

    horizon: int
    spacing: int
    phase: int = 0
    notice: Step = NO_TIME
    delay: Step = NO_TIME


@dataclass(frozen=True)
class Shift:
    """Added to an input from the issue time on: one amount, or `[origin, step]` from origin number `first`."""

    name: str
    amounts: Floats
    first: int


@dataclass(frozen=True)
class Origins:
    """Origins in time order. A live forecast is a batch of one, a backtest a batch of many.

    Arrays are `[origin]` or `[origin, lead]`.
    """

    _grid: Grid
    schedule: Schedule
    numbers: Ints
    chosen_leads: Ints | None = None
    hindsight: bool = False
    shifts: tuple[Shift, ...] = ()

    @classmethod
    def starting(cls, grid: Grid, schedule: Schedule, positions: Ints) -> "Origins":
        return cls(grid, schedule, (positions + grid.epoch) // schedule.spacing)

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, which: slice | Ints | Bools) -> "Origins":
        return replace(self, numbers=self.numbers[which])

    def since(self, number: int | None = None) -> "Origins":
        """Every scheduled origin up to this batch's last, from `number` or from the start of the history."""
        earliest = (self._grid.epoch - self.schedule.phase) // self.schedule.spacing + 1
        first = earliest if number is None else max(earliest, number)
        return replace(self, numbers=np.arange(first, self.numbers[-1] + 1))

    def for_leads(self, leads: Ints) -> "Origins":
        return replace(self, chosen_leads=leads)

    def afresh(self) -> "Origins":
        """The same origins, without all that has been worked out for them and holds memory."""
        return replace(self, _grid=Grid(self._grid.history))

    def as_issued(self) -> "Origins":
        """The same origins with the inputs as they were forecast at the time."""
        return replace(self, hindsight=False, shifts=()) if self.hindsight or self.shifts else self

    def observed(self) -> "Origins":
        """The same origins with the inputs as they turned out: what models learn from, afterwards."""
        return replace(self, hindsight=True, shifts=()) if self.uses_forecasts else self

    def shifted(self, changes: Mapping[str, float | Floats]) -> "Origins":
        """A what-if."""
        shifts = (Shift(name, np.atleast_2d(amount), int(self.numbers[0])) for name, amount in changes.items())
        return replace(self, shifts=(*self.shifts, *shifts))

    def shared(self, key: Hashable, work: Callable[[], Value]) -> Value:
        """Do once what is the same for every model of a history."""
        if key not in self._grid.shared:
            self._grid.shared[key] = work()
        return cast(Value, self._grid.shared[key])

    @property
    def kind(self) -> SeriesKind:
        return self._grid.history.kind

    # The shape of time

    @property
    def step(self) -> Step:
        return self._grid.step

    @property
    def slots(self) -> int:
        return self._grid.slots

    @property
    def season(self) -> int:
        return self._grid.season

    @property
    def has_days(self) -> bool:
        return self._grid.has_days

    @property
    def per_cycle(self) -> int:
        """How many origins fall in one day."""
        return self.slots // self.schedule.spacing

    @property
    def calendar(self) -> Calendar:
        return self._grid.calendar

    @property
    def sun(self) -> Sun | None:
        return self._grid.sun

    @cached_property
    def leads(self) -> Ints:
        return np.arange(self.schedule.horizon) if self.chosen_leads is None else self.chosen_leads

    @cached_property
    def starts(self) -> Ints:
        return self.numbers * self.schedule.spacing + self.schedule.phase - self._grid.epoch

    @cached_property
    def cells(self) -> Ints:
        """The grid position of each value to forecast."""
        return self.starts[:, None] + self.leads

    @property
    def block(self) -> int:
        return self._grid.block

    @cached_property
    def ends(self) -> Ints:
        """The last position of each cell's block."""
        return self.starts[:, None] + self._block_ends

    @cached_property
    def issued(self) -> pd.DatetimeIndex:
        times, notice = self._grid.history.times, self.schedule.notice.seconds
        if not notice:
            return times[self._grid.rows(self.starts)]
        # A day's first row need not begin at midnight: the clock may skip it, or the rows fall on the half hour.
        midnights = self.calendar.dates[self.starts // self.slots]
        return localize(midnights - pd.Timedelta(seconds=notice), times.tz).as_unit(times.unit)

    @cached_property
    def known(self) -> Ints:
        """How many positions of the target had arrived."""
        return self.shared((self.schedule, self.numbers.tobytes()), self._arrived)

    def _arrived(self) -> Ints:
        times, delay = self._grid.history.times, self.schedule.delay
        if self.step.sub_daily:
            arrived = self.issued - pd.Timedelta(seconds=delay.mean_seconds)
        else:
            arrived = localize(self.issued.tz_localize(None) - delay.offset, times.tz)
        return self._grid.reached(times.searchsorted(arrived, "right") - 1)

    @property
    def notice_steps(self) -> int:
        return -(-self.schedule.notice.seconds // self.step.mean_seconds)

    @property
    def reach(self) -> int:
        """Whole days (rows, for longer steps) from the last origin's newest reading to its furthest lead."""
        return int(self.starts[-1] + self.schedule.horizon - 1 - self.known[-1]) // self.slots

    # What was known

    @cached_property
    def target(self) -> View:
        """The target with its gaps filled."""
        return View(self._column("filled", self._grid.filled), self.known)

    @cached_property
    def readings(self) -> View:
        """The target with NaN wherever there is no trusted reading."""
        return View(self._column("readings", self._grid.readings), self.known)

    def input_names(self, *kinds: Kind, ahead: bool) -> list[str]:
        """The inputs of these kinds that the last origin could learn from."""
        names = [name for name, column in self._inputs.items() if column.kind in kinds and column.ahead == ahead]
        return [name for name in names if name not in self.too_new]

    @cached_property
    def too_new(self) -> list[str]:
        """The inputs that began too late for the last origin to learn from."""
        names = [name for name, column in self._inputs.items() if column.kind != "holiday"]
        return [name for name in names if self._days_read_with(name) < FEWEST_DAYS + self.reach]

    def input(self, name: str) -> View:
        """An input known ahead runs to the end of the horizon; any other stops where the target does."""
        column, values = self._inputs[name], self._column(("input", name), self._grid.inputs[name])
        if not column.ahead:
            return View(values, self.known)
        view = View(values, self._issue_positions, self.notice_steps + self.schedule.horizon)
        if column.runs is not None and not self.hindsight:
            forecast = self._forecast_of(column)
            view = view.expecting(np.where(np.isnan(forecast), view.coming, forecast))
        for shift in self.shifts:
            if shift.name == name:
                amounts = shift.amounts.take(self.numbers - shift.first, axis=0, mode="clip")
                view = view.expecting(view.coming + amounts)
        return view

    @property
    def uses_forecasts(self) -> bool:
        """Whether the inputs seen here can differ from those observed."""
        return bool(self.shifts) or (self._has_runs and not self.hindsight)

    def is_forecast(self, name: str) -> Bools:
        """Which of an input's coming values are real forecasts, not observations standing in."""
        return np.isfinite(self._forecast_of(self._inputs[name]))

    # What came of it

    @cached_property
    def settled(self) -> Ints:
        """For each lead, how many of the batch's first origins could be learned from by each origin.

        That takes the outcome and, where inputs were forecast, the observed inputs of its whole block.
        """
        latest = self.known[:, None] - self.leads
        if self._has_runs:
            latest = np.minimum(latest, self._issue_positions[:, None] - self._block_ends)
        return np.searchsorted(self.starts, latest)

    @cached_property
    def judged(self) -> Ints:
        """How many positions had a forecast that could be judged in hindsight by each origin."""
        if not self._has_runs:
            return self.known
        first_block = min(self.block, self.schedule.horizon)
        waiting = (self.notice_steps + first_block - 1) // self.schedule.spacing
        return np.minimum(self.known, self.starts - waiting * self.schedule.spacing)

    @cached_property
    def outcomes(self) -> Floats:
        """What happened, as far as the last origin could learn from it."""
        return np.where(np.arange(len(self))[:, None] < self.settled[-1], self._grid.readings[self.cells], np.nan)

    def known_by(self, running: Floats, count: int) -> Floats:
        """A running `[origin, lead, ...]` total of outcomes, as it stood for each of the last `count` origins."""
        settled = self.settled[-count:]
        totals = running[settled - 1, np.arange(len(self.leads))]
        totals[settled == 0] = 0
        return totals

    def known_in_whole(self, running: Floats) -> Floats:
        """A running `[origin, ...]` total over all leads, as it stood for each origin."""
        return np.insert(running, 0, 0, axis=0)[self.settled[:, -1]]

    def pooled(self, values: Floats, hours: float) -> Floats:
        """`[origin, lead, ...]` values, each averaged with those of the leads within about so many hours."""
        return blur(values, self.leads / max(hours * self.slots / 24, 1))

    @property
    def days_read(self) -> int:
        """Days' worth of readings (rows, for longer steps) that the last origin had, since any temperature began."""
        stations = self.input_names("temperature", ahead=True)
        return max(map(self._days_read_with, stations), default=self._days_read_with(None))

    def _days_read_with(self, name: str | None) -> int:
        read = np.isfinite(self.readings.so_far())
        if name is not None:
            read &= np.isfinite(self._grid.inputs[name][: len(read)])
        return int(read.sum()) // self.slots

    def _column(self, key: Hashable, values: Floats) -> Column:
        return self.shared((Column, key), lambda: Column(values))

    @cached_property
    def _inputs(self) -> dict[str, Input]:
        return {column.name: column for column in self._grid.history.inputs}

    @property
    def _has_runs(self) -> bool:
        return any(column.ahead and column.runs is not None for column in self._inputs.values())

    @property
    def _block_ends(self) -> Ints:
        return np.minimum((self.leads // self.block + 1) * self.block, self.schedule.horizon) - 1

    @property
    def _issue_positions(self) -> Ints:
        return self.starts - self.notice_steps

    def _forecast_of(self, column: Input) -> Floats:
        window = self.starts[:, None] + np.arange(-self.notice_steps, self.schedule.horizon)
        if column.runs is None:
            return np.full(window.shape, np.nan)
        return self._grid.runs[column.name].newest(self._grid.rows(window), instants(self.issued)[:, None])
