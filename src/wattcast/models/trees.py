"""Boosted trees that learn what the adaptive regression gets wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from wattcast.data.history import RENEWABLES, Bools, Floats
from wattcast.data.origins import Origins
from wattcast.models.adaptive import Adaptive, FittedAdaptive
from wattcast.models.compute import Compute
from wattcast.models.contract import Fitted, Forecast
from wattcast.models.folds import Folds, affordable, last_year
from wattcast.models.output_terms import output_features
from wattcast.models.panel import Panel
from wattcast.models.price_terms import price_features
from wattcast.models.recent_errors import RecentErrors

if TYPE_CHECKING:
    import lightgbm

_SHARED_ABOVE = 10_000


@dataclass(frozen=True)
class Grove:
    """Boosted trees in LightGBM's own text format."""

    text: str

    @cached_property
    def _booster(self) -> "lightgbm.Booster":
        import lightgbm

        return lightgbm.Booster(model_str=self.text)

    def predict(self, features: Floats) -> Floats:
        values = self._booster.predict(features.reshape(-1, features.shape[-1]), num_threads=1)
        return np.asarray(values).reshape(features.shape[:-1])


@dataclass(frozen=True)
class Trees:
    days: int = 730
    rounds: int = 70
    leaves: int = 20
    rate: float = 0.1
    name = "regression on recent load, with boosted trees"
    needs = 120

    def fit(self, origins: Origins, compute: Compute) -> "FittedTrees":
        import lightgbm

        base = Adaptive(recorded_days=self.days).fit(origins, compute)
        panel = Panel(affordable(origins[-len(base.record.numbers) :]), base.scales)
        record = base.record.at(panel.origins.numbers)
        features = _features(panel, record, RecentErrors.of(base.record, origins, base.scales.target))
        errors = panel.outcomes - panel.to_scale(record.values)
        # The regression's first weeks are its warm-up: their errors say nothing about it later.
        learned = np.cumsum(panel.learnable, axis=0) + len(origins) - len(panel.origins)
        learnable = panel.learnable & (learned > 42 * origins.per_cycle)
        size = float(np.abs(errors[learnable]).sum() / max(learnable.sum(), 1)) or 1.0
        settings = {
            "objective": "huber",
            "alpha": 1.0,
            "learning_rate": self.rate,
            "num_leaves": self.leaves,
            "min_data_in_leaf": 40,
            "feature_fraction": 0.4,
            "extra_trees": True,
            "max_bin": 63,
            "bin_construct_sample_cnt": 5000,
            "boost_from_average": False,
            "force_col_wise": True,
            "feature_pre_filter": False,
            "num_threads": 1,
            "verbosity": -1,
        }

        def train(cells: Bools, seed: int) -> Grove:
            if cells.sum() > _SHARED_ABOVE:
                # Neighbouring slots say much the same, so each copy takes one colour of a chessboard.
                cells = cells & (np.indices(cells.shape).sum(axis=0) % 2 == seed % 2)
            weights = np.where(cells & learnable, 1 / (1 + record.doubt), 0)
            rows = lightgbm.Dataset(features[cells], errors[cells] / size, weight=weights[cells] + 1e-9)
            booster = lightgbm.train({**settings, "seed": seed % 2**31}, rows, self.rounds, keep_training_booster=True)
            return Grove(booster.model_to_string())

        folds = Folds.train(panel.origins, panel.trainable, compute, train)
        recent = last_year(panel.origins)
        change, unseen = folds.hindcast(recent, lambda grove: grove.predict(features[-len(recent) :]), compute)
        hindcast = _changed(record.at(recent.numbers), size * change, base)
        return FittedTrees(replace(hindcast, unseen=unseen), base, folds, size, compute)


@dataclass(frozen=True)
class FittedTrees(Fitted):
    base: FittedAdaptive
    folds: Folds[Grove]
    size: float
    compute: Compute

    def advance(self, views: Sequence[Origins]) -> tuple["FittedTrees", list[Forecast]]:
        base, plain = self.base.advance(views)
        recent = RecentErrors.of(base.record, views[0], base.scales.target)

        def improve(view: Origins, forecast: Forecast) -> Forecast:
            features = _features(Panel(view, base.scales), forecast, recent)
            change = self.folds.mean(lambda grove: grove.predict(features), self.compute)
            return _changed(forecast, self.size * change, base)

        forecasts = list(map(improve, views, plain))
        return replace(self, record=self.record.then(forecasts[0]), base=base), forecasts


def _changed(forecast: Forecast, change: Floats, base: FittedAdaptive) -> Forecast:
    transform = base.scales.target
    return replace(forecast, values=transform.invert(transform(forecast.values) + change))


def _features(panel: Panel, forecast: Forecast, recent: RecentErrors) -> Floats:
    now, near, days = panel.now, panel.lag(), panel.days
    today, values = panel.day_of(now), panel.to_scale(forecast.values)
    if panel.origins.kind in RENEWABLES:
        return panel.table([values + panel.level, *output_features(panel), *recent.features(panel.origins)[:4]])
    firsts = np.flatnonzero(np.diff(panel.origins.ends[0], prepend=-1))
    lengths = np.diff(firsts, append=now.shape[1])
    features = [
        values,
        values - panel.load(near),
        np.diff(values, axis=1, prepend=values[:, :1]),
        np.maximum.reduceat(values, firsts, axis=1).repeat(lengths, axis=1) - values,
        (np.add.reduceat(values, firsts, axis=1) / lengths).repeat(lengths, axis=1),
        panel.load(near),
        panel.load(panel.before_cut(0)),
        panel.level,
        panel.day_share,
        panel.cycles_back,
        panel.origins.calendar.weekday[today] * panel.origins.has_days,
        panel.origins.calendar.dates.day_of_year.to_numpy()[today],
        *(kind[today] for kind in (days.holiday, days.year_end, days.daylight_saving)),
        days.off[panel.day_of(near)],
        *recent.features(panel.origins)[:4],
    ]
    if temperature := panel.temperature:
        features += [temperature.at(now) - temperature.at(now - 1), *panel.whole_day(temperature, now)[1:]]
        features += [panel.felt(12).at(now), panel.felt(48).at(now)]
        for view in (temperature, panel.felt(3)):
            features += [view.at(now), view.at(now) - view.at(near)]
    for view in [*panel.moisture, *panel.station_differences, *panel.weather, *panel.ahead]:
        features += [view.at(now), view.at(now) - view.at(near)]
    features += [rival.at(now) - panel.level - values for rival in panel.rivals]
    return panel.table(features + price_features(panel) if panel.origins.kind == "price" else features)
