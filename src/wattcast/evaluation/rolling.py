"""A rolling backtest: fit on what the first origin knew, and forecast on from there."""

import logging

import numpy as np
import pandas as pd

from wattcast.data.grid import Grid
from wattcast.data.history import Bools, Floats, Ints
from wattcast.data.origins import FEWEST_DAYS, Origins
from wattcast.errors import InputError
from wattcast.models.calibrated import LEVELS, Calibrated, Distribution, FittedCalibrated
from wattcast.models.chronos import Chronos
from wattcast.models.compute import Compute
from wattcast.models.folds import affordable

QUANTILES = [f"q{round(100 * level):02d}" for level in LEVELS]

_log = logging.getLogger(__name__)


def fit_before(name: str, model: Calibrated, origins: Origins, compute: Compute) -> FittedCalibrated:
    """Train on all that the first of these origins knew, or refuse if that is too little."""
    first = origins[:1]
    # Each further day of distance or horizon takes a day of examples away.
    needed, found = model.needs + first.reach, first.days_read
    if found < needed:
        unit = "days" if first.has_days else f"rows of {first.step}"
        since = " since the temperature began" * bool(first.input_names("temperature", ahead=True))
        fixes = [
            "a longer history before it",
            *["a shorter --horizon or --delay"] * (first.reach > 0),
            *["a simpler --model such as fast"] * (model.needs > FEWEST_DAYS),
        ]
        enough = Chronos.needs <= found - first.reach < FEWEST_DAYS
        pretrained = f" `forecast --model chronos` needs only {Chronos.needs + first.reach}." * enough
        raise InputError(
            f"The model {name} needs {needed} {unit} of readings before its first forecast, issued on "
            f"{first.issued[0]:%Y-%m-%d}, and there are {found}{since}. Give {', or '.join(fixes)}.{pretrained}"
        )
    past = first.since()
    if not np.isfinite(affordable(past).outcomes).any():
        raise InputError(
            f"There are no readings to learn from at the times of day that the forecast issued on "
            f"{first.issued[0]:%Y-%m-%d} covers. Give a longer --horizon, or a longer --step."
        )
    _log.info("Training %s", name)
    return model.fit(past, compute)


def roll(
    name: str, model: Calibrated, origins: Origins, refit: int | None, compute: Compute
) -> tuple[Distribution, FittedCalibrated]:
    """Forecasts from every origin, training again after each `refit` steps; and the model first trained."""
    rounds = (origins.starts - origins.starts[0]) // refit if refit else np.zeros(len(origins), int)
    first = fit_before(name, model, origins, compute)
    forecasts = first.predict(origins[rounds == 0])
    for later in np.unique(rounds)[1:]:
        part = origins[rounds == later]
        forecasts = forecasts.then(fit_before(name, model, part, compute).predict(part))
    return forecasts, first


class Instants:
    """The true intervals that origins forecast: 23 or 25 hours on a day when the clock changes."""

    def __init__(self, grid: Grid, origins: Origins, end: int | None = None) -> None:
        firsts = grid.rows(origins.starts)
        stops = origins.starts + origins.schedule.horizon
        counts = grid.rows(stops if end is None else np.minimum(stops, end)) - firsts
        self.origin: Ints = np.repeat(np.arange(len(origins)), counts)
        self.row: Ints = np.arange(counts.sum()) + np.repeat(firsts - np.cumsum(counts) + counts, counts)
        self.lead: Ints = np.maximum(grid.positions[self.row] - origins.starts[self.origin], 0)
        self.issued = origins.issued[self.origin]
        self.time = grid.history.times[self.row]
        midnights = grid.positions[self.row] // grid.slots * grid.slots
        self.in_whole_day: Bools = (firsts[self.origin] <= grid.rows(midnights)) & (
            midnights + grid.slots <= stops[self.origin]
        )

    def pick(self, by_lead: Floats) -> Floats:
        return by_lead[self.origin, self.lead]

    def table(self, model: str, values: Floats, quantiles: Floats | None = None) -> pd.DataFrame:
        """The rows that every forecast is written as."""
        levels = np.full((len(values), len(LEVELS)), np.nan) if quantiles is None else quantiles
        columns = {"issued": self.issued, "time": self.time, "model": model, "forecast": values}
        return pd.DataFrame({**columns, **dict(zip(QUANTILES, levels.T, strict=True))})
