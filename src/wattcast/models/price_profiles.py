"""A day of prices and inputs, each measured against its own recent level and spread.

Days years apart then compare, although fuel has become dearer and more turbines have been built.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.data.view import View
from wattcast.models.lags import Lags
from wattcast.models.panel import Panel
from wattcast.models.price_terms import price_inputs

_MOST_INPUTS = 4
_KNEE = 3.0

Named = dict[str, list[Floats]]


@dataclass(frozen=True)
class Profiles:
    """Prices are taken less the panel's level, and in units of `spread`."""

    panel: Panel

    @cached_property
    def spread(self) -> Floats:
        """Half-way between how far prices have strayed in the last days, and in the last year."""
        return np.sqrt(self._strayed(self.panel.target, 5) * self._usual_spread)

    @cached_property
    def baseline(self) -> Floats:
        """`[origin, lead]`: a forecast from the same slot's earlier prices alone."""
        prices = self._prices(self.panel)
        return np.nan_to_num(0.4 * prices["yesterday"][0] + 0.2 * prices["last week"][0] + 0.3 * prices["week"][0])

    @property
    def outcomes(self) -> Floats:
        return self._relative(self.panel.outcomes) - self.baseline

    def to_unit(self, values: Floats) -> Floats:
        """Two bends are undone here, so a far-fetched value would grow beyond all reason."""
        bends = ((values + self.baseline) / _KNEE).clip(-2, 2)
        return self.panel.to_unit(self.spread * _KNEE * np.sinh(bends))

    def across(self, positions: Ints) -> Named:
        """Arrays like the `[origin, k]` positions, which span a day: what was known of each."""
        lags, level = _LagsAt(self.panel.origins, positions), self.panel.level
        found = defaultdict(list, self._prices(lags))
        found["rival"] = [self._relative(rival.at(positions) - level) for rival in self.panel.rivals]
        for view, season, spread in self._inputs:
            now, week = view.at(positions), lags.daily_mean(view.at)
            usual = {
                "input on yesterday": view.at(lags.lag()),
                "input on the week": week,
                "input on the week's mean": week.mean(axis=1, keepdims=True),
                "input on the season": season,
            }
            for name, values in usual.items():
                found[name].append(_bent((now - values) / spread, 2 * _KNEE))
        return found

    def of_day(self, position: Ints) -> Named:
        """`[origin, 1]` arrays for the day of each `[origin, 1]` position."""
        days = self.panel.days
        today, yesterday = map(self.panel.day_of, (position, _LagsAt(self.panel.origins, position).lag()))
        return self._latest | {
            "weekday": [kind[today] for kind in days.weekdays],
            "day off": [days.off[today], days.off[yesterday]],
            "holiday": [kind[today] for kind in (days.holiday, days.bridge, days.year_end)],
            "year": [wave[today] for wave in days.harmonics[:2]],
            "half-year": [wave[today] for wave in days.harmonics[2:4]],
        }

    @cached_property
    def _usual_spread(self) -> Floats:
        return self._strayed(self.panel.target, 120)

    @cached_property
    def _latest(self) -> Named:
        lags = _LagsAt(self.panel.origins, self.panel.before_cut(0))
        last = self._price(lags.now)
        return {
            "last": [last],
            "last on the week": [last - lags.daily_mean(self._price)],
            "trend": [np.arcsinh((self.panel.level - self._level(self.panel.target, 10)) / self.spread)],
            "unrest": [np.log(self.spread / self._usual_spread)],
        }

    def _prices(self, lags: Lags) -> Named:
        return {
            "yesterday": [self._price(lags.lag())],
            "day before": [self._price(lags.lag(1))],
            "last week": [self._price(lags.season_lag())],
            "week": [lags.daily_mean(self._price)],
        }

    @cached_property
    def _inputs(self) -> list[tuple[View, Floats, Floats]]:
        """Each with its mean over the last months, and its spread. However many there are, they count as two."""
        views = [view for _, view in price_inputs(self.panel)[:_MOST_INPUTS]]
        crowd = np.sqrt(max(len(views) / 2, 1))
        return [(view, self._level(view, 60), crowd * self._strayed(view, 60)) for view in views]

    def _price(self, positions: Ints) -> Floats:
        return self._relative(self.panel.load(positions))

    def _relative(self, values: Floats) -> Floats:
        return _bent(values / self.spread, _KNEE)

    def _strayed(self, view: View, days: float) -> Floats:
        """The mean distance from the level of the days before. A view's whole history has a spread of about 1."""
        distance = View.merge([view, view.smoothed(3 * self.panel.origins.slots)], np.subtract).map(np.abs)
        return np.nan_to_num(self._level(distance, days), nan=1) + 0.01

    def _level(self, view: View, days: float) -> Floats:
        """The mean up to the last price known, with a half-life of so many days."""
        return view.smoothed(days * self.panel.origins.slots).at(self.panel.before_cut(0))


@dataclass(frozen=True)
class _LagsAt(Lags):
    positions: Ints

    @property
    def now(self) -> Ints:
        return self.positions


def _bent(values: Floats, knee: float) -> Floats:
    return knee * np.arcsinh(values / knee)
