"""Where to look back to. Lags count from what was known at the issue time, not from the time forecast."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.data.origins import Origins
from wattcast.data.smoothing import mean_of_present
from wattcast.data.view import View


@dataclass(frozen=True)
class Lags:
    """Positions of the grid that broadcast to `[origin, lead]`, all before each origin's cut."""

    origins: Origins

    @property
    def cuts(self) -> Ints:
        return self.origins.known

    @property
    def now(self) -> Ints:
        return self.origins.cells

    @cached_property
    def cycles_back(self) -> Ints:
        """Days to the newest known reading of the same slot."""
        return (self.now - self.cuts[:, None]) // self.origins.slots + 1

    def lag(self, further: int = 0) -> Ints:
        return self.now - (self.cycles_back + further) * self.origins.slots

    def season_lag(self, further: int = 0) -> Ints:
        """The newest known reading of the same slot and weekday."""
        season = self.origins.season
        return self.now - (further - (-self.cycles_back // season)) * season * self.origins.slots

    def before_cut(self, hours: float) -> Ints:
        return self.cuts[:, None] - 1 - self.steps(hours)

    def steps(self, hours: float) -> int:
        return round(hours * self.origins.slots / 24)

    def cycle_means(self, view: View, count: int) -> Floats:
        """Means over each of the last `count` days known, newest first."""
        slots = self.origins.slots
        return view.means(self.cuts[:, None] - slots * np.arange(count), slots)

    def daily_mean(self, read: Callable[[Ints], Floats]) -> Floats:
        """The mean at the same slot over the last seven days known."""
        return mean_of_present(np.array([read(self.lag(further)) for further in range(7)]), axis=0)

    def seasonal_mean(self, read: Callable[[Ints], Floats]) -> Floats:
        """The mean at the same slot and weekday over the last four weeks known, or as many as there are."""
        return mean_of_present(np.array([read(self.season_lag(further)) for further in range(4)]), axis=0)
