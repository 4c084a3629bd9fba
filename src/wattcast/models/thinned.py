"""Any model, asked for every so many leads only. Fine steps and long horizons then cost what hourly ones do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wattcast.data.history import RENEWABLES, Floats, Ints
from wattcast.data.origins import Origins
from wattcast.data.smoothing import discounted_mean
from wattcast.models.compute import Compute
from wattcast.models.contract import Fitted, Forecast, LeftOut, Model, Wrapper
from wattcast.models.folds import last_year
from wattcast.models.scales import Scales, Transform

_MOST_LEADS = 48


def anchor_leads(origins: Origins) -> Ints:
    """Evenly spaced leads, at most an hour apart, and the last of every block."""
    horizon, hour = origins.schedule.horizon, max(1, origins.slots // 24)
    strides = [stride for stride in range(1, hour + 1) if hour % stride == 0 and origins.block % stride == 0]
    most = _MOST_LEADS * (2 if origins.kind in RENEWABLES else 1)  # a passing cloud is no smooth line
    stride = next((stride for stride in strides if horizon <= stride * most), strides[-1])
    return np.union1d(np.arange(0, horizon, stride), origins.ends[0] - origins.starts[0])


@dataclass(frozen=True)
class Thinned(Wrapper):
    """Leads in between are interpolated, plus however much the readings there have lately stood off that line."""

    model: Model

    def fit(self, origins: Origins, compute: Compute) -> Fitted:
        anchors = anchor_leads(origins)
        inner = self.model.fit(origins.for_leads(anchors), compute)
        if len(anchors) == len(origins.leads):
            return inner
        blank = FittedThinned(Forecast.blank(origins), inner, Scales.learn(origins).target)
        recent = last_year(origins)
        return blank.spread(recent, inner, [inner.record.at(recent.numbers)])[0]


@dataclass(frozen=True)
class FittedThinned(Fitted):
    inner: Fitted
    transform: Transform

    @property
    def left_out(self) -> tuple[LeftOut, ...]:
        return self.inner.left_out

    def advance(self, views: Sequence[Origins]) -> tuple["FittedThinned", list[Forecast]]:
        anchors = anchor_leads(views[0])
        return self.spread(views[0], *self.inner.advance([view.for_leads(anchors) for view in views]))

    def spread(
        self, seen: Origins, inner: Fitted, forecasts: Sequence[Forecast]
    ) -> tuple["FittedThinned", list[Forecast]]:
        anchors = anchor_leads(seen)
        before, after = (
            np.searchsorted(anchors, seen.leads, "right") - 1,
            np.searchsorted(anchors, seen.leads),
        )
        share = (seen.leads - anchors[before]) / np.maximum(anchors[after] - anchors[before], 1)

        def between(values: Floats) -> Floats:
            return values[:, before] * (1 - share) + values[:, after] * share

        past = seen.since(self.record.first_of(seen))
        outcomes = self.transform(past.outcomes)
        ripple = np.nan_to_num(discounted_mean(outcomes - between(outcomes[:, anchors]), 0.95 ** (1 / past.per_cycle)))
        settled = past.settled[-len(seen) :, anchors[after]]
        ripple = np.where(settled > 0, ripple[settled - 1, seen.leads], 0)
        spread = [
            Forecast(
                each.numbers,
                self.transform.invert(between(self.transform(each.values)) + ripple),
                between(each.doubt),
                between(each.dissent),
                each.unseen[:, before],
            )
            for each in forecasts
        ]
        return replace(self, record=self.record.then(spread[0]), inner=inner), spread
