"""What a date is usually like: the published Fourier series, and one with a warming trend that knows its own doubt."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from wattcast.data.history import Bools, Floats, Ints
from wattcast.data.origins import Origins
from wattcast.models.temperature.seasons import YEAR, known, waves

FURTHEST_YEARS = 50

_SIGNIFICANT = 0.01
_CYCLE = 146_097  # the days in which the calendar repeats
_HARMONICS = 8
_WAVES = 1 + 2 * _HARMONICS
_YEAR_OF_WAVES = waves(np.arange(365), _HARMONICS, 365)
_KNOTS = np.arange(-57.5, FURTHEST_YEARS, 5)
# Priors in °C and years: the trend, its change at each knot, each harmonic, and the trends of the first two.
_WARMING, _WARMING_DOUBT, _BEND = 0.015, 0.015, 0.01
_WAVE_SIZES = np.r_[100, 3, 0.3 * (3 / np.arange(3, _HARMONICS + 1)) ** 2]
_WAVE_TRENDS = (0.002, 0.002, 0.001, 0.001)
# Sites change and climates swing: out of sample, normals erred by this much more than the regression expected.
_UNFORESEEN = 1.6


class Estimate(NamedTuple):
    name: str
    meaning: str
    value: float
    standard_error: float


class Normal(Protocol):
    @property
    def harmonics(self) -> pd.DataFrame: ...

    def at(self, days: Ints) -> Floats: ...

    def doubt(self, days: Ints) -> Floats:
        """`[day, source]`: how each independent error of estimation moves the normal."""


@dataclass(frozen=True)
class Fourier:
    """Least squares on a year of 365 days, keeping the harmonics that are significant."""

    weights: Floats
    harmonics: pd.DataFrame
    level: Estimate

    @classmethod
    def fit(cls, days: Ints, readings: Floats) -> "Fourier":
        read = np.isfinite(readings)
        dates, values = _without_leap_days(days[read]), readings[read]
        gram = _YEAR_OF_WAVES.T * np.bincount(dates, minlength=365) @ _YEAR_OF_WAVES
        shared, inverse = np.bincount(dates, values, 365) @ _YEAR_OF_WAVES, np.linalg.pinv(gram, hermitian=True)
        weights = inverse @ shared
        # Neighbouring days are alike, so plain least-squares errors would find every harmonic significant.
        covariance = inverse * _long_run_variance(days[read], values - (_YEAR_OF_WAVES @ weights)[dates], 30)
        harmonics = _harmonics(weights, covariance)
        harmonics["kept"] = harmonics["p_value"] < _SIGNIFICANT
        kept = np.r_[True, harmonics["kept"].to_numpy().repeat(2)]
        weights = np.zeros(_WAVES)
        weights[kept] = np.linalg.lstsq(gram[np.ix_(kept, kept)], shared[kept])[0]
        return cls(weights, harmonics, Estimate("level", "Mean of the year", weights[0], np.sqrt(covariance[0, 0])))

    def at(self, days: Ints) -> Floats:
        return (_YEAR_OF_WAVES @ self.weights)[_without_leap_days(days)]

    def doubt(self, days: Ints) -> Floats:
        return np.zeros((len(days), 0))


@dataclass(frozen=True)
class Warming:
    """A Bayesian regression on harmonics and on a trend that may bend every five years, in the future too."""

    today: int
    weights: Floats
    root: Floats

    @classmethod
    def fit(cls, origins: Origins, unit: str | None) -> "Warming":
        (days, readings), degree = known(origins), 1.8 if unit == "F" else 1
        read = np.isfinite(readings) & (days > days[-1] - 60 * YEAR)
        days, values, today = days[read], readings[read], int(days[-1])
        terms = _terms(days, today)
        gram, shared = terms.T @ terms, terms.T @ values
        plain = np.linalg.lstsq(gram[: _WAVES + 1, : _WAVES + 1], shared[: _WAVES + 1])[0]
        left = values - terms[:, : _WAVES + 1] @ plain
        # The fit absorbs much of a short history's weather, which leaves its residuals too calm.
        monthly = _long_run_variance(days, left, 61) * (1 + YEAR / len(days))
        yearly = max(_long_run_variance(days, left, 365), monthly)
        # A sharp feature, such as a monsoon, widens its harmonic's prior. Noise passes this one time in a hundred.
        evident = (plain[1:_WAVES] ** 2).reshape(-1, 2).mean(axis=1) - 9 * monthly / len(days)
        sizes = np.maximum((degree * _WAVE_SIZES) ** 2, evident).repeat(2)
        trends = (degree * np.r_[_WARMING_DOUBT, np.full(len(_KNOTS), _BEND), _WAVE_TRENDS]) ** 2
        penalties = np.r_[0, monthly / sizes, yearly / trends]
        shared[_WAVES] += penalties[_WAVES] * degree * _WARMING
        root = np.linalg.inv(np.linalg.cholesky(gram + np.diag(penalties))).T
        noise = np.r_[yearly, np.full(_WAVES - 1, monthly), np.full(len(trends), yearly)]
        return cls(today, root @ (root.T @ shared), root * np.sqrt(noise)[:, None])

    @property
    def harmonics(self) -> pd.DataFrame:
        return _harmonics(self.weights, self.root @ self.root.T).assign(kept=True)

    @property
    def estimates(self) -> tuple[Estimate, ...]:
        errors = np.linalg.norm(self.root, axis=1)
        return (
            Estimate("level", "Mean of the year, now", self.weights[0], errors[0]),
            Estimate("trend", "Warming a decade, now", 10 * self.weights[_WAVES], 10 * errors[_WAVES]),
        )

    def at(self, days: Ints) -> Floats:
        return _terms(days, self.today) @ self.weights

    def doubt(self, days: Ints) -> Floats:
        return _terms(days, self.today) @ self.root * _UNFORESEEN


def is_leap_day(days: Ints) -> Bools:
    return _without_leap_days(days) == _without_leap_days(days - 1)


def _without_leap_days(days: Ints) -> Ints:
    """The day of a 365-day year; 29 February counts as the 28th."""
    return _dates_of_cycle()[days % _CYCLE]


@cache
def _dates_of_cycle() -> Ints:
    dates = pd.date_range("1970-01-01", periods=_CYCLE, unit="s")
    return dates.day_of_year.to_numpy() - 1 - (dates.is_leap_year & (dates.day_of_year >= 60))


def _terms(days: Ints, today: int) -> Floats:
    years, seasons = ((days - today) / YEAR).clip(-60), waves(days, _HARMONICS).T
    bends = np.maximum(np.sign(_KNOTS)[:, None] * (years - _KNOTS[:, None]), 0)
    return np.vstack([seasons, years, bends, years * seasons[1 : 1 + len(_WAVE_TRENDS)]]).T


def _long_run_variance(days: Ints, residuals: Floats, length: int) -> float:
    """The variance that independent days would need, for their means over so many days to vary as these do."""
    sums, squares = np.bincount((days[-1] - days) // length, residuals), residuals @ residuals + 1e-6
    # In a short history the fit itself flattens those means, so the day-to-day correlation sets a floor.
    alike = np.clip(residuals[1:] @ residuals[:-1] / squares, 0, 0.95)
    return float(max(sums @ sums, squares * (1 + alike) / (1 - alike)) / len(days)) + 1e-6


def _harmonics(weights: Floats, covariance: Floats) -> pd.DataFrame:
    pairs, variances = weights[1:_WAVES].reshape(-1, 2), np.diag(covariance)[1:_WAVES].reshape(-1, 2)
    return pd.DataFrame(
        {
            "harmonic": np.arange(1, _HARMONICS + 1),
            "cosine": pairs[:, 0],
            "sine": pairs[:, 1],
            "amplitude": np.hypot(*pairs.T),
            "standard_error": np.sqrt(variances.mean(axis=1)),
            "p_value": chdtrc(2, (pairs**2 / variances).sum(axis=1)),
        }
    )
