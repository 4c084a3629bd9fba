"""The quantities that models build their inputs from, for each origin and lead."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wattcast.data.history import Bools, Floats, Ints
from wattcast.data.smoothing import mean_of_present
from wattcast.data.step import YEAR
from wattcast.data.view import View
from wattcast.models.day_kinds import DayKinds
from wattcast.models.lags import Lags
from wattcast.models.scales import Scales

_VALUES_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Panel(Lags):
    """Arrays broadcast to `[origin, lead]`. The target is transformed, and taken less its recent `level`."""

    scales: Scales

    def table(self, features: Sequence[Floats | Ints]) -> Floats:
        """`[origin, lead, feature]` in single precision, with 0 for what is not known."""
        table = np.empty((len(features), *self.now.shape), np.float32)
        for column, feature in zip(table, features, strict=True):
            column[:] = feature
        return np.ascontiguousarray(np.moveaxis(np.nan_to_num(table, copy=False), 0, -1))

    # The target

    @cached_property
    def target(self) -> View:
        return self.origins.target.map(self.scales.target, self.scales.target)

    @cached_property
    def _daily_means(self) -> Floats:
        return self.cycle_means(self.target, 7)

    @cached_property
    def level(self) -> Floats:
        """The mean of the last seven days, or of as many as there are."""
        return np.nan_to_num(mean_of_present(self._daily_means, axis=1), nan=self.scales.centre)[:, None]

    @property
    def recent_means(self) -> Floats:
        return self._daily_means - self.level

    def load(self, positions: Ints) -> Floats:
        return self.target.at(positions) - self.level

    @cached_property
    def outcomes(self) -> Floats:
        return self.scales.target(self.origins.outcomes) - self.level

    def to_scale(self, values: Floats) -> Floats:
        return self.scales.target(values) - self.level

    def to_unit(self, values: Floats) -> Floats:
        return self.scales.target.invert(values + self.level)

    @cached_property
    def filled_share(self) -> Floats:
        """How much of the last day's load is filled in, not read."""
        return np.nan_to_num(self.cycle_means(self.origins.readings.map(np.isnan, np.isnan), 1), nan=1)

    @cached_property
    def freshly_read(self) -> Bools:
        """Whether most of the last day was read. Slots that seldom are, such as a solar farm's nights, do not count."""
        origins, cuts = self.origins, self.cuts[:, None]
        fresh: Bools = self.filled_share <= 0.5
        if not fresh.all() and origins.has_days:
            stale, week = origins[~fresh[:, 0]], 7 * origins.slots
            day = cuts[~fresh[:, 0]] - 1 - np.arange(origins.slots)
            missing, *earlier = (np.isnan(stale.readings.at(day - weeks * week)) for weeks in range(4))
            running = stale.readings.map(np.isfinite, np.isfinite).means(stale.known[:, None], week)[:, 0] > 0
            fresh[~fresh] = running & ((missing & ~np.all(earlier, axis=0)).mean(axis=1) <= 0.5)
        return fresh

    @cached_property
    def observed(self) -> Bools:
        """Cells with an outcome and a temperature to explain it."""
        known: Bools = np.isfinite(self.outcomes)
        return known if self.temperature is None else known & np.isfinite(self.temperature.at(self.now))

    @cached_property
    def learnable(self) -> Bools:
        """Of those, the ones whose origin had real readings to go by. A few made-up lags bend a regression a lot."""
        earliest = self.season_lag() if self.origins.has_days else self.lag(1)
        whole = np.isfinite(self.load(earliest)) & self.freshly_read
        if self.temperature:
            whole &= np.isfinite(self.temperature.at(earliest))
        return self.observed & whole

    @property
    def trainable(self) -> Bools:
        """What a model that is trained once learns from: made-up lags are better than no examples at all."""
        return self.learnable if self.learnable.any() else self.observed

    # Inputs

    @cached_property
    def _stations(self) -> list[View]:
        return self.scales.temperature.views(self.origins)

    @property
    def temperature(self) -> View | None:
        return self._damped if self._stations else None

    @cached_property
    def _damped(self) -> View:
        """Rare extremes count for less: load still rises there, but most coolers and heaters are already on."""
        familiar = self.scales.familiar
        return self._stations[0].map(lambda value: 0.6 * value + 0.4 * np.clip(value, *familiar), familiar)

    @property
    def station_differences(self) -> list[View]:
        return self._stations[1:]

    @cached_property
    def moisture(self) -> list[View]:
        return self.scales.moisture.views(self.origins)

    @cached_property
    def weather(self) -> list[View]:
        return self.scales.weather.views(self.origins)

    @cached_property
    def strengths(self) -> list[View]:
        """Wind speeds for wind output, irradiances for solar; from 0 to about 1."""
        return self.scales.resource.strength_views(self.origins) if self.scales.resource else []

    @cached_property
    def directions(self) -> list[View]:
        return self.scales.resource.direction_views(self.origins) if self.scales.resource else []

    @cached_property
    def ahead(self) -> list[View]:
        return self.scales.ahead.views(self.origins)

    @cached_property
    def rivals(self) -> list[View]:
        """Other people's forecasts of the target, on its scale."""
        return [self.origins.input(name).map(self.scales.target, self.scales.target) for name in self.scales.rivals]

    @cached_property
    def behind(self) -> list[View]:
        return self.scales.behind.views(self.origins)

    def felt(self, hours: int) -> View:
        """Temperature as buildings feel it: smoothed with a half-life of 3, 12 or 48 hours."""
        return self._felt[hours]

    @cached_property
    def _felt(self) -> dict[int, View]:
        return {hours: self.smoothed(self._damped, hours) for hours in (3, 12, 48)}

    @cached_property
    def cooling_and_heating(self) -> list[View]:
        if self.temperature is None:
            return []
        felt = self.felt(3)
        return [
            felt.map(lambda value: np.maximum(value - 0.3, 0), "cooling"),
            felt.map(lambda value: np.maximum(-value, 0), "heating"),
        ]

    @cached_property
    def beyond_history(self) -> Floats:
        """By how many standard deviations each cell is hotter or colder than anything before the issue time."""
        if self.temperature is None:
            return np.zeros((1, 1))
        undamped = self._stations[0]
        now, hottest, coldest = undamped.at(self.now), undamped.highest(), undamped.lowest()
        return np.nan_to_num(np.maximum(now - hottest[:, None], coldest[:, None] - now)).clip(0, 5)

    def smoothed(self, view: View, hours: float) -> View:
        return view.smoothed(hours * 3600 / self.origins.step.mean_seconds)

    def near(self, view: View, positions: Ints, hours: float) -> Floats:
        """An input some hours from each position, but no later than the cell's block."""
        return view.at(np.minimum(positions + self.steps(hours), self.origins.ends))

    def whole_day(self, view: View, positions: Ints) -> tuple[Floats, Floats, Floats]:
        """The least, mean and greatest value in the 24 hours to the end of each position's day, or of the block."""
        slots = self.origins.slots
        ends = np.minimum((positions // slots + 1) * slots - 1, self.origins.ends)
        differs = np.append(True, (ends[:, 1:] != ends[:, :-1]).any(axis=0))
        ends = ends[:, differs, None]
        low, mean, high = (np.full(ends.shape[:2], start) for start in (np.inf, 0.0, -np.inf))
        for back in np.array_split(np.arange(slots), min(slots, 1 + ends.size * slots // _VALUES_AT_ONCE)):
            values = view.at((ends - back).reshape(len(ends), -1)).reshape(len(ends), -1, len(back))
            low, high = np.minimum(low, values.min(axis=2)), np.maximum(high, values.max(axis=2))
            mean = mean + values.sum(axis=2) / slots
        spread = np.cumsum(differs) - 1 if differs[1:].any() else slice(None)
        return low[:, spread], mean[:, spread], high[:, spread]

    # The calendar

    @cached_property
    def days(self) -> DayKinds:
        origins, scales = self.origins, self.scales
        settings = scales.holiday_names, origins.has_days, scales.summer_usual
        return origins.shared((DayKinds, *settings), lambda: DayKinds.of(origins.calendar, *settings))

    @property
    def day_share(self) -> Floats:
        """How far into its day each cell is, from 0 to 1."""
        return self.now % self.origins.slots / self.origins.slots

    @property
    def years_since_fit(self) -> Floats:
        since = self.origins.numbers - self.scales.fitted_at
        return since[:, None] * self.origins.schedule.spacing * self.origins.step.mean_seconds / YEAR

    def day_of(self, positions: Ints) -> Ints:
        """An index into the calendar; one column, where all of an origin's positions share a day."""
        days = np.maximum(positions // self.origins.slots, 0)
        return days[:, :1] if (days == days[:, :1]).all() else days
