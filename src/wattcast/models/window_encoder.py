"""What a network with a lookback is shown: the last steps known, and then the leads."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wattcast.data.history import WEATHER_KINDS, Bools, Floats, Ints
from wattcast.data.origins import Origins
from wattcast.data.view import View
from wattcast.models.blocks import to_blocks, to_leads
from wattcast.models.networks.windows import Windows
from wattcast.models.panel import Panel

InputSet = Literal["univariate", "multivariate", "ahead"]
INPUT_SETS: tuple[InputSet, ...] = ("univariate", "multivariate", "ahead")


def measured(origins: Origins, *, ahead: bool) -> list[str]:
    """The inputs other than holidays, which belong to the calendar."""
    return origins.input_names(*WEATHER_KINDS, "forecast", "other", ahead=ahead)


@dataclass(frozen=True)
class WindowEncoder:
    """Each step holds the target and the `past` columns of the step before it, and the `ahead` columns of its own.

    One step ahead, a window is thus the last `lookback` rows. Further leads repeat the newest row known, and add
    the same slot of the last day and week. `centres` and `spreads` are the target's, then those of the `past` columns.
    """

    lookback: int
    past: tuple[str, ...]
    ahead: tuple[str, ...]
    calendar: bool
    centres: Floats
    spreads: Floats

    @classmethod
    def learn(cls, origins: Origins, inputs: InputSet, lookback: int, *, min_max: bool = False) -> "WindowEncoder":
        ahead, behind = (measured(origins, ahead=known) for known in (True, False))
        past = [] if inputs == "univariate" else [*ahead, *behind]
        columns = [view.so_far() for view in (origins.readings, *map(origins.input, past))]
        centres, spreads = np.array([_scale(values, min_max) for values in columns]).T
        known_ahead = inputs == "ahead"
        return cls(lookback, tuple(past), tuple(ahead) * known_ahead, known_ahead, centres, spreads)

    def windows(self, panel: Panel) -> Windows:
        origins = panel.origins
        positions = np.arange(origins.known[-1])[None]
        # Rows before the cut are the same for every origin, so the last one's view serves all.
        table = self._steps(Panel(origins[-1:], panel.scales), positions, positions - 1)[0]
        leads = self._steps(panel, panel.now, np.broadcast_to(origins.known[:, None] - 1, panel.now.shape))
        if origins.schedule.horizon > 1 or origins.notice_steps or origins.schedule.delay.mean_seconds:
            target, distance = self._scaled(origins.target, 0), np.log1p(panel.now - origins.known[:, None] + 1)
            further = panel.table([target.at(panel.lag()), target.at(panel.season_lag()), distance / 2])
            table, leads = np.pad(table, ((0, 0), (0, 3))), np.concatenate([leads, further], axis=-1)
        blocks = to_blocks(leads, origins)
        return Windows(table, origins.known.repeat(len(blocks) // len(origins)), self.lookback - 1, blocks)

    def targets(self, panel: Panel, cells: Bools) -> Floats:
        """The outcomes of these cells, and NaN elsewhere."""
        return to_blocks(np.where(cells, self.to_scale(panel.origins.outcomes), np.nan), panel.origins)

    def to_scale(self, values: Floats) -> Floats:
        return (values - self.centres[0]) / self.spreads[0]

    def from_scale(self, values: Floats) -> Floats:
        return values * self.spreads[0] + self.centres[0]

    def to_unit(self, panel: Panel, outputs: Floats) -> Floats:
        return self.from_scale(to_leads(outputs, panel.origins))

    def _scaled(self, view: View, column: int) -> View:
        return view.map(lambda values: (values - self.centres[column]) / self.spreads[column])

    def _steps(self, panel: Panel, own: Ints, before: Ints) -> Floats:
        origins = panel.origins
        views = [self._scaled(view, at) for at, view in enumerate([origins.target, *map(origins.input, self.past)])]
        features = [view.at(before) for view in views]
        features += [views[1 + self.past.index(name)].at(own) for name in self.ahead]
        if self.calendar:
            features += [need.at(own) ** power for need in panel.cooling_and_heating for power in (1, 1.5)]
            days, day = panel.days, own // origins.slots
            features += [kind[day] for kind in (*days.weekdays, *days.special[:5], *days.harmonics[:4])]
            angle = 2 * np.pi * own / origins.slots
            features += [wave(order * angle) for order in (1, 2, 3) * (origins.slots > 1) for wave in (np.sin, np.cos)]
        return np.nan_to_num(np.stack(features, axis=-1, dtype=np.float32), copy=False)


def _scale(values: Floats, min_max: bool) -> tuple[float, float]:
    values = values[~np.isnan(values)]
    centre, spread = (values.min(), np.ptp(values)) if min_max else (values.mean(), values.std())
    return float(centre), float(spread) or 1
