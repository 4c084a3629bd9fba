"""How wrong temperature forecasts are, by lead."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Floats
from wattcast.data.origins import Origins
from wattcast.data.smoothing import mean_of_present
from wattcast.data.step import DAY
from wattcast.models.folds import last_year

_DAYS_OF_PRIOR = 10


@dataclass(frozen=True)
class WeatherError:
    """A standard error, in the file's unit, for each step from the issue time to the end of the horizon."""

    stations: tuple[str, ...]
    sizes: Floats
    measured: bool

    @classmethod
    def learn(cls, origins: Origins) -> "WeatherError | None":
        """From past forecasts where there are some, and else from how much the temperature itself moves.

        Weather services miss by about 0.4 of the change since the day before, and by 0.1 more for each day ahead.
        That rule suits any climate and unit.
        """
        stations = tuple(origins.input_names("temperature", ahead=True))
        if not stations:
            return None
        recent = last_year(origins)
        observed = [recent.observed().input(name) for name in stations]
        past = mean_of_present(np.array([view.so_far() for view in observed]), axis=0)
        period = origins.slots if origins.has_days else min(origins.season, len(past) // 2)
        change = np.sqrt(np.nan_to_num(mean_of_present((past[period:] - past[:-period]) ** 2, axis=0)))
        days = (np.arange(observed[0].coming.shape[1]) + 0.5) * origins.step.mean_seconds / DAY
        typical = change * (np.minimum(0.35 + 0.1 * days, 1.2) if origins.has_days else np.full(len(days), 0.7))

        issued = recent.as_issued()
        misses = [
            np.where(issued.is_forecast(name), issued.input(name).coming - view.coming, np.nan)
            for name, view in zip(stations, observed, strict=True)
        ]
        positions = observed[0].cuts[:, None] + np.arange(len(days))
        miss = np.where(positions < len(past), mean_of_present(np.array(misses), axis=0), np.nan)
        count, prior = np.isfinite(miss).sum(axis=0), _DAYS_OF_PRIOR * origins.per_cycle
        sizes = np.sqrt((np.nansum(miss**2, axis=0) + prior * typical**2) / (count + prior))
        return cls(stations, sizes, bool(count.mean() > prior))

    def either_way(self, origins: Origins, everywhere: bool) -> list[Origins]:
        """These origins with their forecast temperatures one standard error higher, and lower; none if none is."""
        if not everywhere and not any(origins.is_forecast(name).any() for name in self.stations):
            return []
        return [
            origins.shifted(dict.fromkeys(self.stations, sign * self.sizes), forecasts_only=not everywhere)
            for sign in (1, -1)
        ]
