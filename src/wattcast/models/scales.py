"""Putting the target and its inputs on common scales, learned from the past alone."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Floats, Kind
from wattcast.data.origins import Origins
from wattcast.data.view import View


@dataclass(frozen=True)
class Transform:
    """`asinh(y / knee) / spread`: a logarithm well above the knee, and linear through zero."""

    knee: float
    spread: float

    @classmethod
    def learn(cls, readings: Floats) -> "Transform":
        readings = readings[~np.isnan(readings)]
        low, typical = np.quantile(readings, 0.01), np.abs(readings).mean()
        nears_zero = low < 0.25 * typical
        knee = float(typical * (2.0 if nears_zero else 0.25)) or 1.0
        return cls(knee, max(float(np.arcsinh(readings / knee).std()), 1e-3))

    def __call__(self, values: Floats) -> Floats:
        return np.arcsinh(values / self.knee) / self.spread

    def invert(self, values: Floats) -> Floats:
        return self.knee * np.sinh(np.clip(values * self.spread, -30, 30))


@dataclass(frozen=True)
class Mixture:
    """A few standardised combinations of several inputs, so that fifty columns cost no more than five."""

    names: tuple[str, ...]
    weights: Floats
    centres: Floats

    @classmethod
    def learn(cls, origins: Origins, names: list[str], most: int, *, mean_first: bool = False) -> "Mixture":
        pasts = {name: origins.input(name).so_far() for name in names}
        pasts = {name: past for name, past in pasts.items() if _varies(past)}
        if not pasts:
            return cls((), np.empty((0, 0)), np.empty(0))
        table = np.array(list(pasts.values()))
        mean, spread = np.nanmean(table, axis=1), np.nanstd(table, axis=1)
        standard = np.nan_to_num((table - mean[:, None]) / spread[:, None])
        weights: Floats = np.eye(len(pasts))
        if mean_first:
            weights = np.vstack([weights.mean(axis=0), _main_axes(standard - standard.mean(axis=0), most - 1)])
        elif len(pasts) > most:
            weights = _main_axes(standard, most)
        weights = weights / np.maximum((weights @ standard).std(axis=1), 1e-6)[:, None] / spread
        return cls(tuple(pasts), weights, weights @ mean)

    def views(self, origins: Origins) -> list[View]:
        columns = [origins.input(name) for name in self.names]
        return [View.combine(columns, row, -centre) for row, centre in zip(self.weights, self.centres, strict=True)]


@dataclass(frozen=True)
class Scales:
    """`temperature` leads with the stations' mean; the ways in which they differ follow."""

    target: Transform
    centre: float
    temperature: Mixture
    moisture: Mixture
    weather: Mixture
    ahead: Mixture
    behind: Mixture
    rivals: tuple[str, ...]
    holiday_names: tuple[str, ...]
    fitted_at: int

    @classmethod
    def learn(cls, origins: Origins) -> "Scales":
        def named(*kinds: Kind) -> list[str]:
            return origins.input_names(*kinds, ahead=True)

        readings = origins.readings.so_far()
        target = Transform.learn(readings)
        behind = origins.input_names("temperature", "moisture", "weather", "forecast", "other", ahead=False)
        others = named("forecast", "other")
        rivals = tuple(name for name in others if _tracks(origins.input(name).so_far(), readings))[:3]
        seen = origins.calendar.holiday_name[: len(readings) // origins.slots]
        names, counts = np.unique(seen[seen != ""], return_counts=True)
        return cls(
            target,
            float(np.nanmean(target(readings))),
            Mixture.learn(origins, named("temperature"), 5, mean_first=True),
            Mixture.learn(origins, named("moisture"), 2),
            Mixture.learn(origins, named("weather"), 6),
            Mixture.learn(origins, [name for name in others if name not in rivals], 6),
            Mixture.learn(origins, behind, 3),
            rivals,
            tuple(map(str, names[np.argsort(-counts, kind="stable")][:16])) if origins.has_days else (),
            int(origins.numbers[-1]),
        )


def _varies(values: Floats) -> bool:
    present = values[~np.isnan(values)]
    return len(present) > 1 and bool(np.ptp(present) > 0)


def _tracks(values: Floats, readings: Floats) -> bool:
    """Whether a column is closer to the target than the target's own mean is."""
    gaps = np.abs(values[: len(readings)] - readings)
    gaps = gaps[~np.isnan(gaps)]
    return bool(len(gaps) and np.median(gaps) < 0.5 * np.nanstd(readings))


def _main_axes(table: Floats, most: int) -> Floats:
    variances, axes = np.linalg.eigh(table @ table.T / table.shape[1])
    return axes.T[variances > 1e-6][::-1][:most]
