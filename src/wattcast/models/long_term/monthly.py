"""Outlooks from the monthly means and peaks alone: the two baselines, and a network."""

import warnings
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from wattcast.data.history import Floats
from wattcast.models.compute import Compute
from wattcast.models.long_term.case import PATHS, Case, Paths, Projection, too_short
from wattcast.models.long_term.scale import Scale
from wattcast.models.long_term.temperatures import waves
from wattcast.models.networks.settings import Network, Training, layers
from wattcast.models.networks.windows import Windows

_RANGES = "Its ranges come from how much each month has differed from the same month a year before."
_SMALL = Network(
    layers("normconv 16x3, normconv 16x5, dropout 0.2, bilstm 16, dropout 0.2"),
    Training(steps=400, rate=1e-2, schedule="triangle", loss="absolute", decay=0.1, clip=1),
    skip=True,
)


def last_year(case: Case, months: int, compute: Compute) -> Projection:
    past = _whole_years(case, "last-year", 13)
    return _around(np.tile(past[-12:], (months // 12 + 1, 1)), past, case, months)


def smoothing(case: Case, months: int, compute: Compute) -> Projection:
    """Holt-Winters with a damped trend; the season multiplies unless the load reaches zero."""
    from statsmodels.tsa.holtwinters import ExponentialSmoothing

    past, forecasts = _whole_years(case, "smoothing", 24), []
    for series in past.T:
        size, season = np.abs(series).mean() or 1, "mul" if series.min() > 0 else "add"
        with warnings.catch_warnings(action="ignore"):  # a search that stops early still ends on its best fit
            model = ExponentialSmoothing(series / size, "add", damped_trend=True, seasonal=season, seasonal_periods=12)
            forecasts.append(size * model.fit().forecast(months))
    return _around(np.column_stack(forecasts), past, case, months)


@dataclass(frozen=True)
class MonthlyNetwork:
    """Reads a year of months and the calendar of the next, and gives all twelve; then goes on from its own answer.

    Means and peaks are samples for the same network. Each window is measured from its own mean.
    """

    network: Network = _SMALL

    def __call__(self, case: Case, months: int, compute: Compute) -> Projection:
        past = _whole_years(case, "cnn-bilstm", 36)
        scale, known = Scale.learn(past), len(past)
        values = scale(past if case.row_days < 28 else past[:, :1])
        spread = float(values.std()) or 1.0
        dates = pd.date_range(case.months.index[-known], periods=known + months + 12, freq="MS")
        inputs = np.column_stack([waves(dates, 2), _temperatures(case, dates, known)])

        def windows(ends: list[int]) -> tuple[Windows, Floats]:
            sequences, centres = [], []
            for end in ends:
                for year in values[end - 12 : end].T:
                    around = inputs[end - 12 : end + 12].copy()
                    around[12:, -1] = 0  # no weather is known ahead
                    seen = np.tile((year - year.mean()) / spread, 2)
                    sequences.append(np.column_stack([seen, np.arange(24) >= 12, around]))
                    centres.append([year.mean()])
            return Windows.whole(np.array(sequences)), np.array(centres)

        ends = list(range(12, known - 11))
        samples, centres = windows(ends)
        targets = (np.vstack([values[end : end + 12].T for end in ends]) - centres) / spread
        trained = self.network.fit(samples, targets, compute.seed, compute.device)
        while len(values) < known + months:
            latest, centres = windows([len(values)])
            values = np.vstack([values, (centres + spread * trained.predict(latest)).T])
        return _around(scale.invert(values[known:, [0, -1]]), past, case, months)


def _temperatures(case: Case, dates: pd.DatetimeIndex, known: int) -> Floats:
    """How far each past month was from its normal, in deviations."""
    if case.temperature is None:
        return np.zeros(len(dates))
    monthly = case.temperature.resample("MS").mean().reindex(dates[:known])
    departures = monthly - monthly.groupby(dates[:known].month).transform("mean")
    return (departures / (departures.std() or 1)).reindex(dates).fillna(0).to_numpy()


def _whole_years(case: Case, model: str, needed: int) -> Floats:
    """`[month, mean or peak]`. A missing month is the same month of other years, at the level of its neighbours."""
    months = case.months[case.months["mean"].first_valid_index() :]
    calendar, found = pd.DatetimeIndex(months.index).month, int(months["mean"].count())
    if found < needed:
        raise too_short(case, f"--model {model}", found, needed)
    season = months.groupby(calendar).transform("mean").interpolate(limit_direction="both")
    return (season + (months - season).interpolate(limit_direction="both")).to_numpy()


def _around(forecasts: Floats, past: Floats, case: Case, months: int) -> Projection:
    """Each path is one quantile throughout, so that the median of a season's peak is the highest month forecast."""
    scale, size = Scale.learn(past), np.sqrt(1 + np.arange(months) // 12)[:, None]
    spread = size * np.sqrt(np.mean((scale(past[12:]) - scale(past[:-12])) ** 2, axis=0))
    deviations = np.array([NormalDist().inv_cdf((place + 0.5) / PATHS) for place in range(PATHS)])
    paths = scale.invert(scale(forecasts[:months]) + deviations[:, None, None] * spread)
    return Projection(Paths(paths[..., 0], paths.max(axis=2)), notes=(_RANGES,))
