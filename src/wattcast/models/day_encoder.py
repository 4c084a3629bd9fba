"""What a network without a lookback is shown: the leads, cut into days, with that slot's inputs at every step."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import RENEWABLES, Bools, Floats
from wattcast.models.blocks import to_blocks, to_leads
from wattcast.models.networks.windows import Windows
from wattcast.models.output_terms import output_features
from wattcast.models.panel import Panel
from wattcast.models.price_terms import price_features


@dataclass(frozen=True)
class DayEncoder:
    """Lags and smoothed temperatures are near copies of each other; `whitening` brings out their differences."""

    lags: bool
    centre: Floats
    whitening: Floats

    @classmethod
    def learn(cls, panel: Panel, lags: bool) -> "DayEncoder":
        table = panel.table(_slot_features(panel, lags))[panel.trainable].astype(float)
        centre = table.mean(axis=0)
        variances, axes = np.linalg.eigh((table - centre).T @ (table - centre) / len(table))
        whitening = 0.4 * axes / np.sqrt(variances + 0.01) @ axes.T
        return cls(lags, centre.astype(np.float32), whitening.astype(np.float32))

    def windows(self, panel: Panel) -> Windows:
        slots = (panel.table(_slot_features(panel, self.lags)) - self.centre) @ self.whitening
        if panel.origins.kind not in RENEWABLES:
            slots = np.concatenate([slots, 0.7 * panel.table(_day_features(panel, self.lags))], axis=-1)
        return Windows.whole(to_blocks(slots, panel.origins))

    def targets(self, panel: Panel, cells: Bools) -> Floats:
        """The outcomes of these cells, and NaN elsewhere."""
        return to_blocks(np.where(cells, panel.outcomes - self._baseline(panel), np.nan), panel.origins)

    def to_unit(self, panel: Panel, outputs: Floats) -> Floats:
        return panel.to_unit(to_leads(outputs, panel.origins) + self._baseline(panel))

    def _baseline(self, panel: Panel) -> Floats:
        """What an output of 0 stands for: the recent level, or the long-run one where that says little."""
        follows_level = self.lags and panel.origins.kind not in RENEWABLES
        return np.zeros_like(panel.level) if follows_level else panel.scales.centre - panel.level


def _slot_features(panel: Panel, lags: bool) -> list[Floats]:
    if panel.origins.kind in RENEWABLES:
        return output_features(panel)
    now, near, week = panel.now, panel.lag(), panel.season_lag()
    features = [wave(2 * np.pi * order * panel.day_share) for order in (1, 2, 3) for wave in (np.sin, np.cos)]
    others = [*panel.moisture, *panel.station_differences, *panel.weather, *panel.ahead]
    features += [view.at(now) for view in others]
    if temperature := panel.temperature:
        features += [view.at(now) for view in (temperature, panel.felt(3), panel.felt(12), panel.felt(48))]
        features.append(3 * (temperature.at(now) - panel.near(temperature, now, -1)))
        features += [panel.near(temperature, now, 2), *(need.at(now) for need in panel.cooling_and_heating)]
    if not lags:
        return features + [rival.at(now) - panel.scales.centre for rival in panel.rivals]
    features += [
        *map(panel.load, (near, panel.lag(1), week)),
        panel.daily_mean(panel.load),
        panel.seasonal_mean(panel.load),
    ]
    features += [view.at(near) for view in [*others, *panel.behind]]
    features += [rival.at(positions) - panel.level for rival in panel.rivals for positions in (now, near)]
    if temperature:
        felt = panel.felt(3)
        features += [temperature.at(near), panel.felt(12).at(near), *map(felt.at, (near, panel.lag(1), week))]
        features.append(panel.daily_mean(felt.at))
    return features + price_features(panel) if panel.origins.kind == "price" else features


def _day_features(panel: Panel, lags: bool) -> list[Floats]:
    days, today = panel.days, panel.day_of(panel.now)
    kinds = [*days.weekdays, *days.special, days.daylight_saving, *days.harmonics[:4]]
    # Each holiday comes once a year; a larger input holds its own against weight decay.
    features = [kind[today] for kind in kinds] + [2 * kind[today] for kind in days.named_holidays]
    if temperature := panel.temperature:
        features += panel.whole_day(temperature, panel.now)
    if not lags:
        # The trend stops at the fit: what comes after is left to the online correction.
        return [*features, 0.3 * np.minimum(panel.years_since_fit, 0)]
    near, week = panel.day_of(panel.lag()), panel.day_of(panel.season_lag())
    features += [kind[near] for kind in (days.off, days.holiday, days.year_end)]
    features += [kind[week] for kind in (days.holiday, days.year_end_fortnight)]
    features += [days.daylight_saving[today] - days.daylight_saving[earlier] for earlier in (near, week)]
    features += [panel.load(panel.before_cut(hours)) for hours in (0, 1, 2, 4)]
    features += [panel.recent_means[:, :1], panel.recent_means[:, 1:2], panel.level - panel.scales.centre]
    features.append(np.log(panel.cycles_back))
    if temperature:
        latest = panel.before_cut(0)
        features += [
            temperature.at(latest),
            panel.felt(3).at(latest),
            panel.whole_day(temperature, panel.lag())[2],
        ]
    return features
