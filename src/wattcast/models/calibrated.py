"""Quantiles and whole paths for any model, from its own errors on outcomes that it was not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, cast

import numpy as np

from wattcast.data.history import Floats
from wattcast.data.origins import Origins
from wattcast.data.smoothing import discounted_sum
from wattcast.models.bounds import bounds, night
from wattcast.models.compute import Compute, one_blas_thread
from wattcast.models.contract import Fitted, Forecast, LeftOut, Model, Wrapper
from wattcast.models.error_scale import ErrorScale
from wattcast.models.folds import last_year
from wattcast.models.scales import Scales
from wattcast.models.weather_error import WeatherError

LEVELS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
WeatherErrors = Literal["none", "forecasts", "all"]

_EDGES = np.sinh(np.linspace(-3.5, 3.5, 141))
# A logistic law with a mean absolute value of 1 stands in until there are errors to go by.
_PRIOR = np.diff(1 / (1 + np.exp(-_EDGES * 2 * np.log(2))))
_MEAN_ABSOLUTE_PER_DEVIATION = 0.8


@dataclass(frozen=True)
class Distribution(Forecast):
    """`quantiles` are `[origin, lead, level]`; `scale` is the expected size of the transformed error."""

    scale: Floats
    quantiles: Floats


@dataclass(frozen=True)
class Calibrated(Wrapper):
    """`weather_errors` says which coming temperatures may be wrong: none, those marked as forecasts, or all."""

    model: Model
    weather_errors: WeatherErrors = "forecasts"

    def fit(self, origins: Origins, compute: Compute) -> "FittedCalibrated":
        seen = origins.observed()
        with one_blas_thread():
            inner = self.model.fit(seen, compute)
            recent = last_year(seen)
            record = inner.record.at(recent.numbers)
            scales = Scales.learn(seen)
            scale = ErrorScale.learn(recent, record, scales)(recent, record)
        record = Distribution(**vars(record), scale=scale, quantiles=np.empty((*scale.shape, 0)))
        weather_error = None if self.weather_errors == "none" else WeatherError.learn(origins)
        return FittedCalibrated(record, inner, scales, weather_error, self.weather_errors == "all")


@dataclass(frozen=True)
class FittedCalibrated(Fitted):
    """Unlike other records, this one holds the forecasts as issued: their errors include the weather's.

    The temperatures of origins before number `observed_before` count as forecasts only where they are marked so.
    """

    record: Distribution
    inner: Fitted
    scales: Scales
    weather_error: WeatherError | None
    all_weather_forecast: bool
    observed_before: int | None = None

    @property
    def left_out(self) -> tuple[LeftOut, ...]:
        return self.inner.left_out

    def resumed_at(self, origin: Origins, weather_errors: WeatherErrors) -> "FittedCalibrated":
        """For a forecast some days after the fit. The weather of the days in between has been observed by then."""
        weather_error, everywhere = None if weather_errors == "none" else self.weather_error, weather_errors == "all"
        number = int(origin.numbers[0])
        return replace(self, weather_error=weather_error, all_weather_forecast=everywhere, observed_before=number)

    def predict(self, origins: Origins) -> Distribution:
        return cast(Distribution, super().predict(origins))

    def advance(self, views: Sequence[Origins]) -> tuple["FittedCalibrated", list[Distribution]]:
        seen = views[0]
        asked = [seen.as_issued(), *(view for view in views[1:] if view.shifts)]
        groups = [[view, *self._either_way(view)] for view in asked]
        needed = [seen, *(view for group in groups for view in group if view is not seen)]
        with one_blas_thread():
            inner, forecasts = self.inner.advance(needed)
            by_view = {id(view): forecast for view, forecast in zip(needed, forecasts, strict=True)}
            past = seen.since(self.record.numbers[0])
            error_scale = ErrorScale.learn(past, inner.record.at(past.numbers), self.scales)
            scaled = [self._scale(group[0], [by_view[id(view)] for view in group], error_scale) for group in groups]
        record = self.record.then(scaled[0])
        shape = self._shape(past, record.at(past.numbers))[-len(seen) :, None]
        floor, ceiling = bounds(seen)

        def bounded(forecast: Distribution) -> Distribution:
            values = forecast.values.clip(floor, ceiling)
            quantiles = self._spread(values[..., None], forecast.scale[..., None] * shape)
            return replace(forecast, values=values, quantiles=quantiles.clip(floor[..., None], ceiling[..., None]))

        issued, *shifted = map(bounded, scaled)
        return replace(self, record=record, inner=inner), [shifted.pop(0) if view.shifts else issued for view in views]

    def sample(self, origins: Origins, count: int, seed: int) -> tuple["FittedCalibrated", Distribution, Floats]:
        """The model moved on, its forecasts, and `[origin, path, lead]` paths: last year's whole errors, rescaled."""
        moved, forecasts = self.advance(self._views(origins))
        forecast = forecasts[-1].at(origins.numbers)
        past = origins.since(moved.record.numbers[0])
        errors = self._standardised(past, moved.record.at(past.numbers))
        whole = np.flatnonzero(np.isfinite(errors).mean(axis=1) > 0.8)
        paths = np.zeros((len(origins), count, len(origins.leads)))
        for index, number in enumerate(origins.numbers):
            random = np.random.default_rng([seed, number % 2**32])
            known = whole[whole < past.settled[number - past.numbers[0], -1]][-365 * origins.per_cycle :]
            drawn = errors[random.choice(known, count)] if len(known) else random.logistic(0, 0.72, paths[0].shape)
            paths[index] = np.nan_to_num(drawn) * random.choice([-1, 1], (count, 1))
        spread = self._spread(forecast.values[:, None], forecast.scale[:, None] * paths)
        floor, ceiling = bounds(origins)
        return moved, forecast, spread.clip(floor[:, None], ceiling[:, None])

    def _either_way(self, view: Origins) -> list[Origins]:
        everywhere = np.full(len(view), self.all_weather_forecast)
        if self.observed_before is not None:
            everywhere &= view.numbers >= self.observed_before
        return self.weather_error.either_way(view, everywhere) if self.weather_error else []

    def _scale(self, view: Origins, forecasts: list[Forecast], error_scale: ErrorScale) -> Distribution:
        forecast, *others = forecasts
        centre = self.scales.target(forecast.values)
        from_weather = sum((self.scales.target(other.values) - centre) ** 2 / 2 for other in others)
        scale = np.sqrt(error_scale(view, forecast) ** 2 + _MEAN_ABSOLUTE_PER_DEVIATION**2 * from_weather)
        return Distribution(**vars(forecast), scale=scale, quantiles=np.empty((*scale.shape, 0)))

    def _standardised(self, past: Origins, record: Distribution) -> Floats:
        return (self.scales.target(past.outcomes) - self.scales.target(record.values)) / record.scale

    def _shape(self, past: Origins, record: Distribution) -> Floats:
        """`[origin, level]` quantiles of the standardised errors known by each origin; recent ones count most."""
        errors = self._standardised(past, record)
        rows, leads = np.nonzero(np.isfinite(errors) & record.unseen & ~night(past))
        bins = np.clip(np.searchsorted(_EDGES, errors[rows, leads]) - 1, 0, len(_PRIOR) - 1)
        tally = np.bincount(rows * len(_PRIOR) + bins, minlength=len(past) * len(_PRIOR)).reshape(len(past), -1)
        counts = discounted_sum(tally / len(past.leads) / past.per_cycle, 0.99 ** (1 / past.per_cycle))
        counts = past.known_in_whole(counts) + 20 * _PRIOR
        shares = np.pad(np.cumsum(counts, axis=1), ((0, 0), (1, 0))) / counts.sum(axis=1, keepdims=True)
        return np.array([np.interp(LEVELS, row, _EDGES) for row in shares])

    def _spread(self, values: Floats, errors: Floats) -> Floats:
        return self.scales.target.invert(self.scales.target(values) + errors)
