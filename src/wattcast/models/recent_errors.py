"""A model's own errors as a series in time, cut by when each became known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, Ints
from wattcast.data.origins import Origins
from wattcast.data.smoothing import discounted_mean
from wattcast.data.view import Column, View
from wattcast.models.contract import Forecast
from wattcast.models.lags import Lags
from wattcast.models.panel import Panel
from wattcast.models.scales import Transform

_DAYS_COMPARED = 35


@dataclass(frozen=True)
class RecentErrors:
    """For each position of the grid, the transformed error of the newest forecast that covered it."""

    series: Column
    fast_by_slot: Column
    slow_by_slot: Column

    @classmethod
    def of(cls, record: Forecast, origins: Origins, transform: Transform) -> "RecentErrors":
        past = origins.since(record.numbers[0])
        errors = transform(past.outcomes) - transform(record.at(past.numbers).values)
        newest = past.leads < past.schedule.spacing
        series = np.full((int(past.ends.max()) // past.slots + 1) * past.slots, np.nan)
        series[past.cells[:, newest]] = errors[:, newest]
        if (stride := int(np.diff(past.leads).max(initial=1))) > 1:
            series = pd.Series(series).ffill(limit=stride - 1).to_numpy()
        fast, slow = (discounted_mean(series.reshape(-1, past.slots), keep).ravel() for keep in (0.8, 0.95))
        # Where a reading is missing, the usual error at that slot is a better guess than none.
        return cls(*map(Column, (np.nan_to_num(np.where(np.isnan(series), fast, series)), np.nan_to_num(fast), slow)))

    def features(self, origins: Origins) -> list[Floats]:
        """At the same slot, just before the issue time, and on average; 0 where there is none."""
        lags = _JudgedLags(origins)
        errors, fast, slow = (View(each, lags.cuts) for each in (self.series, self.fast_by_slot, self.slow_by_slot))
        features = [
            errors.at(lags.lag()),
            errors.at(lags.before_cut(0)),
            lags.cycle_means(errors, 1),
            fast.at(lags.lag()),
            slow.at(lags.lag()),
            errors.at(lags.lag(1)),
            errors.at(lags.season_lag()),
            errors.at(lags.before_cut(1)),
            errors.at(lags.before_cut(3)),
            lags.cycle_means(fast, 1),
        ]
        return [np.where(np.isnan(feature), 0, feature) for feature in features]

    def on_like_days(self, panel: Panel) -> list[Floats]:
        """An error says more about a day of the same kind, or the same temperature, than about another."""
        lags, age = _JudgedLags(panel.origins), np.arange(_DAYS_COMPARED)
        errors, fast = (View(each, lags.cuts) for each in (self.series, self.fast_by_slot))
        earlier = (lags.lag()[..., None] - panel.origins.slots * age).reshape(len(lags.cuts), -1)

        def before(view: View) -> Floats:
            return view.at(earlier).reshape(*panel.now.shape, -1)

        past, latest = np.nan_to_num(before(errors)), errors.at(lags.before_cut(0))
        days = (earlier // panel.origins.slots).clip(0).reshape(past.shape)
        likenesses = [1.0 * (panel.days.off[days] == panel.days.off[panel.day_of(panel.now)][..., None])]
        features = [errors.at(lags.before_cut(hours)) for hours in (2, 6, 24)]
        features += [fast.at(lags.before_cut(0)), lags.seasonal_mean(errors.at)]
        if panel.temperature:
            felt = panel.felt(3)
            now = felt.at(panel.now)
            likenesses.append(_closeness(before(felt) - now[..., None], 0.35))
            features.append(latest * (1 - _closeness(felt.at(lags.before_cut(0)) - now, 0.5)))
        for likeness in likenesses:
            weighted = likeness * past
            features += [weighted @ keep**age / (likeness @ keep**age + 0.3) for keep in (0.7, 0.95)]
            features.append(past[..., 0] - weighted[..., 0])
        return features


def _closeness(gaps: Floats, width: float) -> Floats:
    return np.nan_to_num(np.exp(-0.5 * (gaps / width) ** 2))


class _JudgedLags(Lags):
    @property
    def cuts(self) -> Ints:
        return self.origins.judged
