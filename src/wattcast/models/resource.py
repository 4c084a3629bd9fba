"""What drives a wind or solar plant: the wind's speed and direction, or the irradiance, from whichever columns."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from wattcast.data.history import Floats
from wattcast.data.kinds import wind_components, wind_speeds
from wattcast.data.origins import Origins
from wattcast.data.reading import names
from wattcast.data.view import View

_MOST = 3
_LIMIT = 4.0


@dataclass(frozen=True)
class Resource:
    """Each of `strengths` is one column or a wind's two components, and each of `directions` degrees or components.

    The strength that follows the output best comes first. `sizes` are their high values, which count as 1.
    All other weather counts up to `limit` standard deviations from its mean.
    """

    strengths: tuple[tuple[str, ...], ...]
    sizes: Floats
    directions: tuple[tuple[str, ...], ...]
    limit: float = np.inf

    @classmethod
    def learn(cls, origins: Origins) -> "Resource":
        weather = origins.input_names("weather", ahead=True)
        found: list[tuple[str, ...]] = [(name,) for name in weather if names.says(name, names.IRRADIANCE)]
        angles: list[tuple[str, ...]] = []
        if origins.kind == "wind":
            found = [*wind_components(weather), *((name,) for name in wind_speeds(weather))]
            angles = [(name,) for name in weather if names.says(name, names.DIRECTION)]
        output = origins.readings.so_far()
        pasts = {columns: _strength(origins[-1:], columns).so_far()[: len(output)] for columns in found}
        fits = {columns: _correlation(past, output) for columns, past in pasts.items()}
        best = sorted((columns for columns in found if fits[columns] > 0), key=lambda each: -fits[each])[:_MOST]
        sizes = np.array([np.nanquantile(np.abs(pasts[columns]), 0.99) or 1.0 for columns in best])
        directions = [*(columns for columns in best if len(columns) == 2), *angles]
        return cls(tuple(best), sizes, tuple(directions[:1]), _LIMIT)

    @property
    def columns(self) -> set[str]:
        return {name for columns in (*self.strengths, *self.directions) for name in columns}

    def strength_views(self, origins: Origins) -> list[View]:
        sized = zip(self.strengths, self.sizes, strict=True)
        return [_strength(origins, columns).map(partial(np.multiply, 1 / size)) for columns, size in sized]

    def direction_views(self, origins: Origins) -> list[View]:
        """A sine and a cosine, since 359° is next to 1°."""
        inputs = [[origins.input(name) for name in columns] for columns in self.directions]
        angles = [View.merge(views, np.arctan2 if len(views) == 2 else np.radians) for views in inputs]
        return [angle.map(wave) for angle in angles for wave in (np.sin, np.cos)]


def _strength(origins: Origins, columns: tuple[str, ...]) -> View:
    views = [origins.input(name) for name in columns]
    return View.merge(views, np.hypot) if len(views) == 2 else views[0]


def _correlation(one: Floats, other: Floats) -> float:
    both = np.isfinite(one + other)
    if both.sum() < 2 or not (np.ptp(one[both]) and np.ptp(other[both])):
        return 0.0
    return float(np.corrcoef(one[both], other[both])[0, 1])
