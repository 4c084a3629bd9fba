"""How wrong temperature forecasts are, by lead."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Bools, Floats
from wattcast.data.origins import Origins
from wattcast.data.smoothing import discounted_sum, mean_of_present
from wattcast.data.step import DAY
from wattcast.models.folds import last_year

_DAYS_OF_PRIOR = 5
_KEEP = 0.99
# Real errors fade within 6 to 12 hours, so they move load less than a steady shift of the same size does.
_LASTING_SHARE = 0.88


@dataclass(frozen=True)
class WeatherError:
    """Standard errors, in the file's unit, for each step from the issue time to the end of the horizon.

    They start at `typical` and follow the misses of real forecasts, from origin `first` on, as those become known.
    """

    stations: tuple[str, ...]
    typical: Floats
    first: int

    @classmethod
    def learn(cls, origins: Origins) -> "WeatherError | None":
        """The typical error comes from how much the temperature itself moves.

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
        return cls(stations, typical, int(recent.numbers[0]))

    def sizes(self, origins: Origins) -> tuple[Floats, bool]:
        """`[origin, step]` for consecutive origins, and whether the last one's are mostly measured."""
        issued = origins.since(self.first).as_issued()
        observed = [issued.observed().input(name) for name in self.stations]
        misses = [
            np.where(issued.is_forecast(name), issued.input(name).coming - view.coming, np.nan)
            for name, view in zip(self.stations, observed, strict=True)
        ]
        miss, cuts, steps = mean_of_present(np.array(misses), axis=0), observed[0].cuts, np.arange(len(self.typical))
        arrived = np.searchsorted(cuts, cuts[-len(origins) :, None] - steps)
        total, count = (
            discounted_sum(np.pad(each, ((1, 0), (0, 0))), _KEEP ** (1 / origins.per_cycle))[arrived, steps]
            for each in (np.nan_to_num(miss**2), 1.0 * np.isfinite(miss))
        )
        prior = _DAYS_OF_PRIOR * origins.per_cycle
        return np.sqrt((total + prior * self.typical**2) / (count + prior)), bool(count[-1].mean() > prior)

    def either_way(self, origins: Origins, everywhere: Bools) -> list[Origins]:
        """These origins with their forecast temperatures one standard error higher, and lower; none if none is.

        For the origins marked `everywhere`, every coming temperature is a forecast.
        """
        wrong = {name: origins.is_forecast(name) | everywhere[:, None] for name in self.stations}
        if not any(each.any() for each in wrong.values()):
            return []
        sizes = _LASTING_SHARE * self.sizes(origins)[0]
        return [origins.shifted({name: sign * sizes * each for name, each in wrong.items()}) for sign in (1, -1)]
