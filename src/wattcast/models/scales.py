"""Putting the target and its inputs on common scales, learned from the past alone."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from wattcast.data.history import RENEWABLES, Floats, Kind, SeriesKind
from wattcast.data.origins import Origins
from wattcast.data.step import YEAR
from wattcast.data.view import View
from wattcast.models.resource import Resource

_PRICE_KNEE = 3.0


@dataclass(frozen=True)
class Transform:
    """`asinh((y - middle) / knee) / spread`: linear about the middle, a logarithm beyond the knee.

    A plain logarithm fails near zero, and turns a straight line into an exponential that overshoots in heat waves.
    """

    knee: float
    spread: float
    middle: float = 0.0

    @classmethod
    def learn(cls, readings: Floats, kind: SeriesKind = "load") -> "Transform":
        """Load bends at its mean size, and output not at all. A price bends either side of its median, for spikes."""
        readings = readings[~np.isnan(readings)]
        middle, knee = 0.0, float(np.abs(readings).mean())
        if kind == "price":
            middle = float(np.median(readings))
            knee = _PRICE_KNEE * float(np.median(np.abs(readings - middle))) or knee
        elif kind in RENEWABLES:
            knee = 5 * float(np.abs(readings).max())
        knee = knee or 1.0
        return cls(knee, max(float(np.arcsinh((readings - middle) / knee).std()), 1e-3), middle)

    def __call__(self, values: Floats) -> Floats:
        return np.arcsinh((values - self.middle) / self.knee) / self.spread

    def invert(self, values: Floats) -> Floats:
        return self.middle + self.knee * np.sinh(np.clip(values * self.spread, -30, 30))


@dataclass(frozen=True)
class Mixture:
    """A few standardised combinations of several inputs, so that fifty columns cost no more than five.

    Until an input begins, the oldest one stands in for it: `stand_ins` has the slope and intercept for each.
    """

    names: tuple[str, ...]
    oldest: int
    stand_ins: Floats
    weights: Floats
    centres: Floats

    @classmethod
    def learn(cls, origins: Origins, names: list[str], most: int, *, mean_first: bool = False) -> "Mixture":
        pasts = {name: origins.input(name).so_far() for name in names}
        pasts = {name: past for name, past in pasts.items() if _varies(past)}
        if not pasts:
            return cls((), 0, np.empty((0, 2)), np.empty((0, 0)), np.empty(0))
        table = np.array(list(pasts.values()))
        oldest = int(np.isnan(table).sum(axis=1).argmin())
        stand_ins = np.array([_stand_in(past, table[oldest], alike=mean_first) for past in table])
        table = np.where(np.isnan(table), stand_ins[:, :1] * table[oldest] + stand_ins[:, 1:], table)
        mean, spread = np.nanmean(table, axis=1), np.nanstd(table, axis=1)
        standard = np.nan_to_num((table - mean[:, None]) / spread[:, None])
        weights: Floats = np.eye(len(pasts))
        if mean_first:
            weights = np.vstack([weights.mean(axis=0), _main_axes(standard - standard.mean(axis=0), most - 1)])
        elif len(pasts) > most:
            weights = _main_axes(standard, most)
        weights = weights / np.maximum((weights @ standard).std(axis=1), 1e-6)[:, None] / spread
        return cls(tuple(pasts), oldest, stand_ins, weights, weights @ mean)

    def views(self, origins: Origins) -> list[View]:
        columns = [origins.input(name) for name in self.names]
        key = self.names, self.oldest, self.stand_ins.tobytes(), self.weights.tobytes(), self.centres.tobytes()
        return [View.merge(columns, partial(self._mixed, row), (key, row)) for row in range(len(self.weights))]

    def _mixed(self, row: int, *columns: Floats) -> Floats:
        mixed = np.array(-self.centres[row])
        for index in np.flatnonzero(self.weights[row]):
            values, (slope, intercept) = columns[index], self.stand_ins[index]
            if (missing := np.isnan(values)).any():
                values = np.where(missing, slope * columns[self.oldest] + intercept, values)
            mixed = mixed + self.weights[row, index] * values
        return mixed


@dataclass(frozen=True)
class Scales:
    """`temperature` leads with the stations' mean; the ways in which they differ follow.

    `familiar` is the range that holds all but the rarest values of that mean.
    """

    target: Transform
    centre: float
    temperature: Mixture
    familiar: tuple[float, float]
    moisture: Mixture
    weather: Mixture
    ahead: Mixture
    behind: Mixture
    rivals: tuple[str, ...]
    holiday_names: tuple[str, ...]
    summer_usual: bool
    fitted_at: int
    resource: Resource | None = None

    @classmethod
    def learn(cls, origins: Origins) -> "Scales":
        """From what the last origin knew, which is the same for every part of a model."""
        return origins.shared(("scales", origins.schedule, int(origins.numbers[-1])), lambda: cls._learn(origins))

    @classmethod
    def _learn(cls, origins: Origins) -> "Scales":
        def named(*kinds: Kind) -> list[str]:
            return origins.input_names(*kinds, ahead=True)

        readings = origins.readings.so_far()
        target = Transform.learn(readings, origins.kind)
        resource = Resource.learn(origins) if origins.kind in RENEWABLES else None
        weather = [name for name in named("weather") if resource is None or name not in resource.columns]
        behind = origins.input_names("temperature", "moisture", "weather", "forecast", "other", ahead=False)
        others = named("forecast", "other")
        rivals = tuple(name for name in others if _tracks(origins.input(name).so_far(), readings))[:3]
        temperature = Mixture.learn(origins, named("temperature"), 5, mean_first=True)
        stations = temperature.views(origins[-1:])
        coldest, hottest = -np.inf, np.inf
        # The extremes of part of a year are ordinary weather in another season.
        if stations and np.isfinite(past := stations[0].so_far()).sum() * origins.step.mean_seconds > 0.9 * YEAR:
            coldest, hottest = np.nanquantile(past, [0.005, 0.995])
        days = len(readings) // origins.slots
        seen = origins.calendar.holiday_name[:days]
        names, counts = np.unique(seen[seen != ""], return_counts=True)
        return cls(
            target,
            float(np.nanmean(target(readings))),
            temperature,
            (float(coldest), float(hottest)),
            Mixture.learn(origins, named("moisture"), 2),
            Mixture.learn(origins, weather, 6),
            Mixture.learn(origins, [name for name in others if name not in rivals], 6),
            Mixture.learn(origins, behind, 3),
            rivals,
            tuple(map(str, names[np.argsort(-counts, kind="stable")][:16])) if origins.has_days else (),
            bool(origins.calendar.daylight_saving[:days].mean() > 0.8),
            int(origins.numbers[-1]),
            resource,
        )


def _varies(values: Floats) -> bool:
    present = values[~np.isnan(values)]
    return len(present) > 1 and bool(np.ptp(present) > 0)


def _stand_in(values: Floats, oldest: Floats, *, alike: bool) -> tuple[float, float]:
    """The line that gives the oldest input this one's mean and, if they measure the same thing, its spread."""
    both = ~np.isnan(values)
    slope = values[both].std() / oldest[both].std() if alike and _varies(oldest[both]) else 0.0
    return slope, values[both].mean() - slope * oldest[both].mean()


def _tracks(values: Floats, readings: Floats) -> bool:
    """Whether a column is closer to the target than the target's own mean is."""
    gaps = np.abs(values[: len(readings)] - readings)
    gaps = gaps[~np.isnan(gaps)]
    return bool(len(gaps) and np.median(gaps) < 0.5 * np.nanstd(readings))


def _main_axes(table: Floats, most: int) -> Floats:
    variances, axes = np.linalg.eigh(table @ table.T / table.shape[1])
    return axes.T[variances > 1e-6][::-1][:most]
