"""A station's daily means as contracts settle on them."""

import calendar
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wattcast.data.grid import Grid
from wattcast.data.history import Floats, History, Ints
from wattcast.data.origins import Origins, Schedule
from wattcast.errors import InputError
from wattcast.evaluation.timing import reaching
from wattcast.models.compute import Compute, one_blas_thread
from wattcast.models.temperature.normals import Warming
from wattcast.models.temperature.process import Process
from wattcast.models.temperature.registry import ProcessModel
from wattcast.report.wording import counted, joined
from wattcast.weather.indices import Index, converted
from wattcast.weather.periods import Period, dates_of, day_of, iso

LONGEST_GAP, FEWEST_DAYS = 3, 365
_MOST_FILLED, _FEWEST_A_MONTH = 7, 5
_LEAST_SHARE_OF_PEAK = 0.15


def _fillable(days: int) -> int:
    """How many of a period's days may be filled: one in ten, up to seven."""
    return min(max(days // 10, 1), _MOST_FILLED)


@dataclass(frozen=True)
class Station:
    history: History

    def for_index(self, index: Index) -> tuple["Station", Index]:
        """The station in the index's unit; or the index in the station's, if it has none."""
        history, unit = self.history, index.unit or self.unit
        if unit == self.unit:
            return self, replace(index, unit=unit)
        extremes = [replace(each, values=converted(each.values, self.unit, unit)) for each in history.inputs]
        readings = converted(history.readings, self.unit, unit)
        note = f"Readings were converted to °{unit}, the index's unit."
        if unit == "F" and len(extremes) == 2:
            extremes = [replace(each, values=np.floor(each.values + 0.5 + 1e-9)) for each in extremes]
            whole = (extremes[0].values + extremes[1].values) / 2
            readings = np.where(np.isnan(whole + readings), readings, whole)
            note = "Each day's maximum and minimum were converted and rounded to whole °F, as US stations settle."
        changed = replace(history, readings=readings, inputs=tuple(extremes), unit=unit, notes=(*history.notes, note))
        return Station(changed), index

    @property
    def unit(self) -> str:
        return str(self.history.unit)

    @cached_property
    def span(self) -> Period:
        """From the first row to the last reading."""
        first = day_of(self.history.times[0], "")
        return Period(first, first + int(np.flatnonzero(np.isfinite(self.history.readings)).max(initial=-1)))

    @property
    def days_read(self) -> int:
        return int(np.isfinite(self.history.readings).sum())

    @cached_property
    def in_half_degrees(self) -> bool:
        """Whether its extremes have lately been whole degrees."""
        doubled = 2 * self.history.readings[np.isfinite(self.history.readings)][-365:]
        return bool(np.mean(doubled == np.rint(doubled)) > 0.9)

    def until(self, day: int) -> "Station":
        """As it was known at the end of that day."""
        history, rows = self.history, slice(max(day - self.span.first + 1, 0))
        if not np.isfinite(history.readings[rows]).any():
            raise InputError(
                f"{history.source} has no reading by {iso(day)}: it covers {self.span}. Give a later date."
            )
        return Station(
            replace(
                history,
                times=history.times[rows],
                actual=history.actual[rows],
                readings=history.readings[rows],
                inputs=tuple(replace(each, values=each.values[rows]) for each in history.inputs),
                repairs=tuple(each for each in history.repairs if each.start <= history.times[rows][-1]),
            )
        )

    def readings(self, days: Ints) -> Floats:
        """NaN where there is none."""
        return self._at(self.history.readings, days)

    def settlement(self, days: Ints, length: int | None = None) -> Floats:
        """`[..., day]` temperatures with a few gaps filled; all NaN for a period that lacks more than a few."""
        filled, missing = self._at(self._interpolated, days), np.isnan(self.readings(days))
        whole = np.isfinite(filled).all(axis=-1) & (missing.sum(axis=-1) <= _fillable(length or days.shape[-1]))
        return np.where(whole[..., None], filled, np.nan)

    def settle(self, period: Period, length: int | None = None) -> Floats:
        """Each day's temperature, or a refusal. `length` is the whole contract's, where the period only starts it."""
        temperatures, missing = self.settlement(period.days, length), np.isnan(self.readings(period.days))
        if not np.isnan(temperatures).any():
            return temperatures
        if (unfinished := period.last > self.span.last) or period.first < self.span.first:
            raise InputError(
                f"{self.history.source} has readings from {self.span}, which does not cover {period}. "
                f"Give a file that does{'; `weather price` values a period that is not over' * unfinished}."
            )
        raise InputError(
            f"{self.history.source} has no usable reading for {counted(int(missing.sum()), 'day')} from {period}: "
            f"{_listed(period.days[missing])}. At most {_fillable(length or len(period))} are filled, and at most "
            f"{LONGEST_GAP} in a row. Add those readings, such as from the contract's fallback station."
        )

    def notes_on_filling(self, period: Period) -> list[str]:
        missing = period.days[np.isnan(self.readings(period.days))]
        rule = "No reading, so filled by a straight line between the days on either side"
        return [f"{rule}: {_listed(missing)}."] if len(missing) else []

    def active_months(self, index: Index) -> list[int]:
        """The months in which the index accrues enough to be traded."""
        values = index.daily(self.history.readings)
        read, months = np.isfinite(values), self.history.times.month.to_numpy()
        means = np.bincount(months[read], values[read], 13) / np.bincount(months[read], minlength=13).clip(1)
        return [m for m in range(1, 13) if index.kind == "cat" or means[m] > _LEAST_SHARE_OF_PEAK * means.max()]

    @cached_property
    def origin(self) -> Origins:
        """The morning after the last reading."""
        position = len(self.span)
        return Origins.starting(Grid(reaching(self.history, position + 1)), Schedule(1, 1), np.array([position]))

    @property
    def can_be_modelled(self) -> bool:
        return self.days_read >= FEWEST_DAYS and not self._months_lacking

    def check_history(self, fix: str = "Give a longer history.") -> None:
        found = f"{self.history.source} has readings for {counted(self.days_read, 'day')} from {self.span}"
        if self.days_read < FEWEST_DAYS:
            raise InputError(f"{found}. A model needs {FEWEST_DAYS}. {fix}")
        if self._months_lacking:
            raise InputError(
                f"{found}, but hardly two days running in {joined(self._months_lacking)}. "
                "A model needs them in every month. Give the station's whole years."
            )

    def fit(self, model: ProcessModel, compute: Compute) -> Process:
        self.check_history()
        with one_blas_thread():
            return model.fit(self.origin.since(), compute)

    @cached_property
    def warming(self) -> Warming:
        return Warming.fit(self.origin, self.unit)

    @cached_property
    def _months_lacking(self) -> list[str]:
        read = np.isfinite(self.history.readings)
        pairs = np.bincount(self.history.times.month[1:][read[1:] & read[:-1]], minlength=13)
        return [calendar.month_abbr[month] for month in range(1, 13) if pairs[month] < _FEWEST_A_MONTH]

    @cached_property
    def _interpolated(self) -> Floats:
        readings = self.history.readings
        read, rows = np.flatnonzero(np.isfinite(readings)), np.arange(len(readings))
        gaps = np.r_[np.inf, np.diff(read) - 1, np.inf][np.searchsorted(read, rows)]
        return np.where(np.isnan(readings) & (gaps > LONGEST_GAP), np.nan, np.interp(rows, read, readings[read]))

    def _at(self, values: Floats, days: Ints) -> Floats:
        rows = days - self.span.first
        return np.where((rows >= 0) & (rows < len(values)), values.take(rows, mode="clip"), np.nan)


def _listed(days: Ints) -> str:
    more = [f"{len(days) - _MOST_FILLED:,} more"] * (len(days) > _MOST_FILLED)
    return joined([*dates_of(days[:_MOST_FILLED]).strftime("%Y-%m-%d"), *more])
