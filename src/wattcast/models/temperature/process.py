"""A fitted temperature model. Every one is this process, with parts of its own."""

from dataclasses import dataclass, field

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.data.origins import Origins
from wattcast.models.contract import Static
from wattcast.models.temperature.memory import NEUTRAL, Memory, states_before
from wattcast.models.temperature.next_day import NextDay
from wattcast.models.temperature.normals import Estimate, Normal
from wattcast.models.temperature.seasons import SLOTS, YEAR, days_at, departures, known, slot_of, winters
from wattcast.models.temperature.spell import Spell
from wattcast.models.temperature.tails import GAUSSIAN

_FORGOTTEN_AFTER_DAYS = 1100
# The slowest running mean has halved forty times by then.
_YEARS_REMEMBERED = 20


@dataclass(frozen=True)
class Process(Static):
    """Temperature is the `normal` plus the date's `scale` times an anomaly, which `memory` carries on.

    `swing` is the deviation of a further anomaly that all the days of a northern winter share.
    """

    normal: Normal
    memory: Memory
    estimates: tuple[Estimate, ...] = ()
    scale: Floats = field(default_factory=lambda: np.ones(len(SLOTS)))
    tails: Floats = field(default_factory=lambda: GAUSSIAN)
    next_day: NextDay | None = None
    swing: float = 0

    def forecast(self, origins: Origins) -> Floats:
        days = days_at(origins, origins.cells)
        given = np.full(days.shape, np.nan)
        states, given[:, 0] = self._start(origins)
        return self._temperatures(days, self.memory.walk(states, days[:, 0], given))

    def shocks(self, days: Ints) -> Floats:
        """The deviation of a day's temperature, given the days before."""
        return (self.scale * self.memory.shocks)[slot_of(days)]

    def spell(self, origin: Origins, first: int, last: int, forecast: Floats | None = None) -> Spell:
        """The days from `first` to `last`, as seen from one origin. `forecast` runs from it, with NaN for none."""
        today = int(days_at(origin, origin.starts)[0])
        days = np.arange(max(today, first - _FORGOTTEN_AFTER_DAYS), last + 1)
        scale, wanted = self.scale[slot_of(days)], days >= first
        states, given, surprises = NEUTRAL[None], np.full(len(days), np.nan), np.ones(len(days))
        if days[0] == today:
            states, given[:1] = self._start(origin)
        if days[0] == today and forecast is not None:
            covered = np.flatnonzero(np.isfinite(forecast[: len(days)]))
            given[covered] = (forecast[covered] - self.normal.at(days[covered])) / scale[covered]
            # A weather forecast foresees two thirds of its first day's shock, and none of its tenth's.
            surprises[covered] = np.minimum((np.arange(len(covered)) + 5) / 14, 1)
        mean = self._temperatures(days, self.memory.walk(states, days[:1], given[None])[0])
        # An error in the normal, or a winter's swing, shows only as the anomaly of today fades.
        settling = 1 - self.memory.carry ** (days - today)
        weather = scale[:, None] * self.memory.responses(days, surprises)
        slow = np.hstack([self.normal.doubt(days), self.swing * scale[:, None] * winters(days, today)])
        loadings = np.hstack([weather, settling[:, None] * slow])[wanted]
        return Spell(mean[wanted], loadings @ loadings.T, self.tails[slot_of(days[wanted])])

    def _start(self, origins: Origins) -> tuple[Floats, Floats]:
        """Each origin's state, and its first day's anomaly where more than the memory goes into that."""
        days, readings = known(origins)
        since = int(days_at(origins, origins.known)[0]) - _YEARS_REMEMBERED * YEAR
        anomalies = departures(days, readings, self.normal.at, since) / self.scale[slot_of(days)]
        states = states_before(anomalies, self.memory.carry)
        first = self.next_day.predict(origins, states, anomalies) if self.next_day else np.full(len(origins), np.nan)
        return states[origins.known], first

    def _temperatures(self, days: Ints, anomalies: Floats) -> Floats:
        span = np.arange(days.min(), days.max() + 1)
        return self.normal.at(span)[days - span[0]] + self.scale[slot_of(days)] * anomalies
