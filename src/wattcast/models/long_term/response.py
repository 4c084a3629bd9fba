"""How days differ by season, calendar and temperature, whatever the level of their month."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, Ints
from wattcast.data.smoothing import discounted_mean

_DAYS_LEARNED = 10 * 365
_HALF_LIFE = 4 * 365
_STIFFNESS = 25
_CALENDAR_PENALTY, _WEATHER_PENALTY = 0.5, 0.3
_HUBER = 2.5
_KNOTS = (0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 0.95)
_TO_DEVIATION = 1.4826


def robust_spread(values: Floats) -> float:
    """A standard deviation about zero that a few wild values cannot move."""
    return _TO_DEVIATION * float(np.nanmedian(np.abs(values)))


@dataclass(frozen=True)
class WeatherTerms:
    """Bends in the day's temperature and in that of the days before. The last two columns are cooling and heating."""

    centre: float
    spread: float
    knots: Floats

    @classmethod
    def learn(cls, temperature: Floats) -> "WeatherTerms":
        centre, spread = float(np.nanmean(temperature)), float(np.nanstd(temperature))
        return cls(centre, spread, (np.nanquantile(temperature, _KNOTS) - centre) / spread)

    def __call__(self, temperature: Floats) -> Floats:
        now = (temperature[:, None] - self.centre) / self.spread
        columns = [now, np.maximum(now - self.knots, 0)]
        for keep in (0.5, 0.88):
            lately = discounted_mean(now, keep)
            columns += [lately, np.maximum(lately - self.knots[1::2], 0)]
        return np.hstack([*columns, np.maximum(now - self.knots[3], 0), np.maximum(self.knots[2] - now, 0)])


@dataclass(frozen=True)
class Response:
    calendar: Floats
    weather: Floats
    on_days_off: Floats

    def to_weather(self, terms: Floats) -> tuple[Floats, Floats]:
        """The effect on a working day, and what a day off adds to it."""
        return terms @ self.weather, terms[..., -2:] @ self.on_days_off


def fit_response(values: Floats, calendar: Floats, weather: Floats, off: Floats, months: Ints, rows: Ints) -> Response:
    """A ridge regression that favours recent years and resists wild days. Days that share a row share its terms.

    Each month has a level of its own, tied loosely to the last, so that growth is not mistaken for weather.
    """
    terms = np.hstack([calendar, weather, weather[:, -2:] * off[:, None]])
    kept = np.flatnonzero(np.isfinite(values + terms.sum(axis=1)))[-_DAYS_LEARNED:]
    grouped = pd.DataFrame(np.column_stack([values, months, np.arange(len(values)), terms])[kept]).groupby(rows[kept])
    table = grouped.mean().to_numpy()
    target, month, age = table[:, 0], np.round(table[:, 1]).astype(int), table[-1, 2] - table[:, 2]
    levels = np.eye(np.ptp(month) + 1)
    design = np.column_stack([table[:, 3:], age / 365, levels[month - month[0]]])
    count, changes = terms.shape[1], np.diff(levels, axis=0)
    penalty = np.diag(np.r_[np.full(count, _WEATHER_PENALTY), 10, np.zeros(len(levels))])
    penalty[np.diag_indices(calendar.shape[1])] = _CALENDAR_PENALTY
    recency = 0.5 ** (age / _HALF_LIFE) * np.sqrt(grouped.size().to_numpy())
    ties = _STIFFNESS * 0.5 ** (np.arange(len(changes))[::-1] * 30.4 / _HALF_LIFE)
    penalty[count + 1 :, count + 1 :] = changes.T * ties @ changes
    trust = np.ones(len(target))
    for _ in range(3):
        weighted = design.T * (recency * trust)
        solution = np.linalg.solve(weighted @ design + penalty, weighted @ target)
        misses = np.abs(target - design @ solution)
        limit = _HUBER * robust_spread(misses) + 1e-9
        trust = (limit / np.maximum(misses, limit)) ** 2
    return Response(*np.split(solution[:count], [calendar.shape[1], calendar.shape[1] + weather.shape[1]]))
