"""Tao Hong's "vanilla" regression, the benchmark of the load forecasting competitions.

Load = trend + month + weekday × hour + (month + hour) × (T, T², T³).
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from wattcast.data.history import Bools, Floats, Ints
from wattcast.data.origins import Origins
from wattcast.data.step import YEAR
from wattcast.models.compute import Compute
from wattcast.models.contract import Forecast, Static
from wattcast.models.folds import Folds, last_year
from wattcast.models.panel import Panel
from wattcast.models.scales import Scales

_TREND = 4  # the column after the powers of temperature


@dataclass(frozen=True)
class Vanilla:
    name = "vanilla regression"
    needs = 14

    def fit(self, origins: Origins, compute: Compute) -> "FittedVanilla":
        scales = Scales.learn(origins)
        # It has no lags, so one forecast of each time is all that it can learn from.
        panel = Panel(origins.for_leads(origins.leads[origins.leads < origins.schedule.spacing]), scales)
        columns, outcomes = _columns(panel), panel.origins.outcomes.ravel()

        # The slight ridge leaves a month that was never seen with the terms that all months share.
        ridge = np.append(np.full(4, 1e-9), np.full(columns.shape[1] - 4, 1e-3))
        # Within a year, a trend cannot be told from the season.
        if origins.days_read * origins.slots * origins.step.mean_seconds < YEAR:
            ridge[_TREND] = 1e12

        def solve(cells: Bools, seed: int = 0) -> Floats:
            rows = columns[cells.ravel()]
            return np.linalg.solve((rows.T @ rows).toarray() + np.diag(ridge), rows.T @ outcomes[cells.ravel()])

        recent = last_year(origins)
        hindcast_columns = _columns(Panel(recent, scales))
        values, unseen = Folds.train(panel.origins, panel.observed, compute, solve).hindcast(
            recent,
            lambda coefficients: (hindcast_columns @ coefficients).reshape(recent.cells.shape),
            compute,
        )
        return FittedVanilla(replace(Forecast.of(recent, values), unseen=unseen), scales, solve(panel.observed))


@dataclass(frozen=True)
class FittedVanilla(Static):
    scales: Scales
    coefficients: Floats

    def forecast(self, origins: Origins) -> Floats:
        values: Floats = _columns(Panel(origins, self.scales)) @ self.coefficients
        return values.reshape(origins.cells.shape)


def _columns(panel: Panel) -> sparse.csr_array:
    origins, day = panel.origins, panel.day_of(panel.now)
    hours = min(origins.slots, 48)
    hour = panel.now % origins.slots * hours // origins.slots
    month = origins.calendar.dates.month.to_numpy()[day] - 1
    weekday = origins.calendar.weekday[day] * origins.has_days
    temperature = np.nan_to_num(panel.temperature.at(panel.now)) if panel.temperature else np.zeros((1, 1))
    powers = [temperature**power for power in range(4)]
    # Each term is a value, the class that it falls in, and the number of classes.
    terms: list[tuple[Floats, Ints | int, int]] = [(power, 0, 1) for power in powers]
    terms += [(panel.years_since_fit, 0, 1), (powers[0], weekday * hours + hour, 7 * hours)]
    terms += [(power, month, 12) for power in powers] + [(power, hour, hours) for power in powers[1:]]
    offsets = np.cumsum([0] + [count for _, _, count in terms])
    values = np.stack([np.broadcast_to(value, panel.now.shape) for value, _, _ in terms], axis=-1)
    classes = np.stack([np.broadcast_to(kind, panel.now.shape) for _, kind, _ in terms], axis=-1) + offsets[:-1]
    pointers = np.arange(0, values.size + 1, len(terms))
    return sparse.csr_array((values.ravel(), classes.ravel(), pointers), shape=(panel.now.size, offsets[-1]))
