"""How large an error to expect: a small regression, learned online, of its size on what makes a day hard."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import RENEWABLES, Floats
from wattcast.data.origins import Origins
from wattcast.data.smoothing import discounted_sum
from wattcast.models.contract import Forecast
from wattcast.models.panel import Panel
from wattcast.models.scales import Scales

_TINY = 1e-9


@dataclass(frozen=True)
class ErrorScale:
    """Sizes are mean absolute errors of the transformed target, for each of the origins that it learned from."""

    scales: Scales
    usual: Floats
    recent: list[Floats]
    weights: Floats

    @classmethod
    def learn(cls, past: Origins, record: Forecast, scales: Scales) -> "ErrorScale":
        """What was known of the errors by each of these origins."""
        sizes = np.abs(scales.target(past.outcomes) - scales.target(record.values))
        honest = np.where(record.unseen, sizes, np.nan)
        usual, evidence = _mean_known(past, honest, 0.985, hours=2)
        usual = np.where(np.isnan(usual), 0.3, usual) + _TINY
        recent = [_mean_known(past, sizes, keep, hours)[0] for keep, hours in ((0.9, 2), (0.5, 12))]
        recent = [np.nan_to_num(each / usual, nan=1).clip(max=10) for each in recent]
        unweighted = cls(scales, usual, recent, np.empty(0))

        signs, prior = unweighted._signs(Panel(past, scales), record)
        usable = np.isfinite(honest) & (evidence > 3)
        # Each size is as uncertain as it is large, so large ones get little weight.
        weighted = signs * (usable / (signs @ prior) ** 2)[..., None]
        table = np.concatenate([signs, np.nan_to_num(honest / usual).clip(max=20)[..., None]], axis=-1)
        moments = discounted_sum(weighted.mT @ table / len(past.leads), 0.997 ** (1 / past.per_cycle))
        moments, pull = past.known_in_whole(moments), 3 * past.per_cycle
        weights = np.linalg.solve(
            moments[..., :-1] + pull * np.eye(len(prior)), moments[..., -1:] + pull * prior[:, None]
        )
        return cls(scales, usual, recent, np.maximum(weights, 0.1 * prior[:, None]))

    def __call__(self, origins: Origins, forecast: Forecast) -> Floats:
        """The size to expect for the last of the origins learned from, under these inputs."""
        count, panel = len(origins), Panel(origins, self.scales)
        relative = (self._signs(panel, forecast)[0] @ self.weights[-count:])[..., 0]
        size: Floats = self.usual[-count:] * relative * (1 + np.sqrt(panel.beyond_history))
        return size

    def _signs(self, panel: Panel, forecast: Forecast) -> tuple[Floats, Floats]:
        """`[origin, lead, sign]` of a hard day, none negative, and each one's weight before any evidence."""
        count, days, today = len(panel.origins), panel.days, panel.day_of(panel.now)
        unusual = np.maximum.reduce([days.holiday, days.bridge, days.year_end_fortnight])
        signs = [
            (np.ones((1, 1)), 0.3),
            (self.recent[0][-count:], 0.3),
            (self.recent[1][-count:], 0.1),
            ((forecast.dissent / self.usual[-count:]).clip(max=10), 0.2),
            (np.log1p(forecast.doubt.clip(0, 10)), 0.2),
            (unusual[today], 0.3),
            (days.off[today], 0.05),
            (panel.filled_share, 0.5),
        ]
        if panel.origins.kind in RENEWABLES:
            # Output is least sure half-way up the power curve, whatever the day of the week.
            capacity = np.fmax(panel.origins.readings.highest()[:, None], _TINY)
            share = (forecast.values / capacity).clip(0, 1)
            signs = [(sign, weight / 2) for sign, weight in signs[:5]] + [(np.sqrt(share * (1 - share)), 1.5)]
        elif panel.temperature:
            felt = panel.felt(3)
            signs.append((np.abs(felt.at(panel.now) - felt.at(panel.lag())), 0.15))
            signs += [(need.at(panel.now), 0.1) for need in panel.cooling_and_heating]
        return panel.table([sign for sign, _ in signs]).astype(float), np.array([weight for _, weight in signs])


def _mean_known(past: Origins, sizes: Floats, keep: float, hours: float) -> tuple[Floats, Floats]:
    """The discounted mean known by each origin, pooled over nearby leads, and the days of evidence behind it."""
    keep **= 1 / past.per_cycle
    total, count = (
        past.pooled(past.known_by(discounted_sum(each, keep), len(past)), hours)
        for each in (np.nan_to_num(sizes), 1.0 * np.isfinite(sizes))
    )
    return total / np.where(count > 0, count, np.nan), count / past.per_cycle
