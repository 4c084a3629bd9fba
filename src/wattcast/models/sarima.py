"""A regression on the calendar and the inputs known ahead, with seasonal ARIMA errors."""

from dataclasses import dataclass, replace

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.data.origins import Origins
from wattcast.models.arima import Arima, Order, wanders
from wattcast.models.compute import Compute
from wattcast.models.contract import Forecast, Static
from wattcast.models.folds import last_year
from wattcast.models.panel import Panel
from wattcast.models.scales import Scales

_REGRESSION_ROWS, _ARIMA_ROWS = 30_000, 6000


@dataclass(frozen=True)
class Sarima:
    """The season is a day of slots, a week of days, or a year of longer rows."""

    name = "seasonal ARIMA"
    needs = 28

    def fit(self, origins: Origins, compute: Compute) -> "FittedSarima":
        scales, recent = Scales.learn(origins), last_year(origins)
        fitted = _fitted(origins, scales, None)
        # Honest errors come from a copy that stops short of the last quarter.
        earlier = recent[: -max(len(recent) // 4, 1)]
        trusted = len(earlier) and np.isfinite(earlier.readings.so_far()).sum() > 7 * origins.slots
        copy = _fitted(earlier, scales, fitted.errors.order) if trusted else fitted
        unseen = recent.cells >= (earlier if trusted else origins).known[-1]
        return replace(fitted, record=replace(Forecast.of(recent, copy.forecast(recent)), unseen=unseen))


@dataclass(frozen=True)
class FittedSarima(Static):
    scales: Scales
    coefficients: Floats
    errors: Arima

    def forecast(self, origins: Origins) -> Floats:
        regressors, target = _past(origins, self.scales)
        distances = origins.cells - origins.known[:, None]
        errors = self.errors.forecast(target - regressors @ self.coefficients, distances.max() + 1, origins.known)
        explained = _regressors(Panel(origins, self.scales), origins.cells) @ self.coefficients
        return self.scales.target.invert(explained + np.take_along_axis(errors, distances, axis=1))


def _fitted(origins: Origins, scales: Scales, order: Order | None) -> FittedSarima:
    regressors, target = _past(origins, scales)
    readings, slots = scales.target(origins.readings.so_far()), origins.slots
    # Changes since the day before are regressed, so that a drifting level cannot bend the coefficients.
    changes, causes = ((each[slots:] - each[:-slots])[-_REGRESSION_ROWS:] for each in (readings, regressors))
    changes, causes = changes[np.isfinite(changes)], causes[np.isfinite(changes)]
    coefficients = np.linalg.solve(causes.T @ causes + 0.1 * slots * np.eye(causes.shape[1]), causes.T @ changes)
    unexplained = (target - regressors @ coefficients)[-_ARIMA_ROWS:]
    if order:
        errors = Arima.fit(unexplained, order)
    elif slots > 1:
        errors = Arima.chosen(unexplained, Order(3, 0, 2, 1, 1, 1, slots))
    else:
        errors = Arima.chosen(unexplained, Order(3, int(wanders(unexplained)), 2, 1, 0, 1, origins.season))
    return FittedSarima(Forecast.blank(origins), scales, coefficients, errors)


def _past(origins: Origins, scales: Scales) -> tuple[Floats, Floats]:
    """Every row before the last origin's cut. The filter runs forward, so earlier origins see none of their future."""
    target = np.nan_to_num(scales.target(origins.target.so_far()), nan=scales.centre)
    return _regressors(Panel(origins[-1:], scales), np.arange(len(target))[None])[0], target


def _regressors(panel: Panel, positions: Ints) -> Floats:
    days, slots = panel.days, panel.origins.slots
    day, angle = positions // slots, 2 * np.pi * positions / slots
    needs = [need.at(positions) for need in panel.cooling_and_heating]
    views = [*panel.moisture, *panel.weather, *panel.ahead, *panel.rivals]
    if panel.temperature:
        views += [panel.temperature, panel.felt(12)]
    columns = [*(view.at(positions) for view in views), *needs, *(need**2 for need in needs)]
    columns += [kind[day] for kind in (*days.weekdays, *days.special, *days.harmonics)]
    if slots > 1:
        shaped = [*needs, days.off[day], *(weekday[day] for weekday in days.weekdays[::5])]
        columns += [each * wave(order * angle) for each in shaped for order in (1, 2, 3) for wave in (np.sin, np.cos)]
    return np.nan_to_num(np.stack(columns, axis=-1), copy=False)
