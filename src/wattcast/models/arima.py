"""Seasonal ARIMA on a plain series, fitted by conditional least squares, with its orders chosen by AIC.

Each fit is a few passes of a linear filter, so a search over orders takes a fraction of one state-space fit.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from wattcast.data.history import Floats, Ints

_KPSS_AT_5_PERCENT = 0.463


@dataclass(frozen=True)
class Order:
    """`(p, d, q)(seasonal_p, seasonal_d, seasonal_q)[season]`."""

    p: int = 0
    d: int = 0
    q: int = 0
    seasonal_p: int = 0
    seasonal_d: int = 0
    seasonal_q: int = 0
    season: int = 1

    @property
    def counts(self) -> tuple[int, int, int, int]:
        return self.p, self.q, self.seasonal_p, self.seasonal_q

    @property
    def differencing(self) -> Floats:
        polynomial: Floats = np.ones(1)
        for lag in [1] * self.d + [self.season] * self.seasonal_d:
            polynomial = np.convolve(polynomial, _at_lags(np.array([1.0, -1.0]), lag))
        return polynomial

    def __str__(self) -> str:
        seasonal = f"({self.seasonal_p},{self.seasonal_d},{self.seasonal_q})[{self.season}]"
        return f"({self.p},{self.d},{self.q})" + seasonal * (self.season > 1)


@dataclass(frozen=True)
class Arima:
    """`ar(B) (differenced y − mean) = ma(B) e`, where both polynomials lead with 1. Series have no gaps.

    >>> from scipy.signal import lfilter
    >>> series = lfilter([1], [1, -0.6], np.random.default_rng(0).normal(size=5000))
    >>> Arima.fit(series, Order(p=1)).ar.round(1).tolist()
    [1.0, -0.6]
    """

    order: Order
    ar: Floats
    ma: Floats
    mean: float
    variance: float = np.nan
    aic: float = np.nan

    @classmethod
    def fit(cls, series: Floats, order: Order, *, drift: bool = False) -> "Arima":
        """A differenced series has a mean only with `drift`. The fit is always stationary and invertible."""
        from scipy.optimize import least_squares

        differenced = np.convolve(series, order.differencing, "valid")
        has_mean = drift or not (order.d or order.seasonal_d)
        mean = float(differenced.mean()) * has_mean
        centred = (differenced - mean) / (differenced.std() or 1)

        def model(free: Floats) -> Arima:
            partials = iter(np.tanh(free).tolist())
            ar, ma, seasonal_ar, seasonal_ma = (_stable(islice(partials, count)) for count in order.counts)
            ar = np.convolve(ar, _at_lags(seasonal_ar, order.season))
            return cls(order, ar, np.convolve(ma, _at_lags(seasonal_ma, order.season)), mean)

        def residuals(free: Floats) -> Floats:
            trial = model(free)
            return _filtered(trial.ar, trial.ma, centred)

        free = np.zeros(sum(order.counts))
        if len(free) and centred.any():
            # SciPy's "lm" method is quicker, but its last digits differ from run to run.
            free = least_squares(residuals, free, ftol=1e-6, max_nfev=50).x
        fitted = model(free)
        variance = float(np.mean(fitted.errors(series)[-len(differenced) :] ** 2))
        likelihood = len(differenced) * (np.log(2 * np.pi * max(variance, np.finfo(float).tiny)) + 1)
        return replace(fitted, variance=variance, aic=float(likelihood + 2 * (len(free) + has_mean + 1)))

    @classmethod
    def chosen(cls, series: Floats, largest: Order, *, drift: bool = False) -> "Arima":
        """The least AIC up to these orders, with their differencing, by Hyndman and Khandakar's stepwise search."""
        rows = len(series) - len(largest.differencing)
        most = np.array(largest.counts) * [1, 1, largest.season > 1, largest.season > 1]
        tried: dict[tuple[int, ...], Arima] = {}
        waiting = [np.minimum(start, most) for start in ((2, 2, 1, 1), (0, 0, 0, 0), (1, 0, 1, 0), (0, 1, 0, 1))]
        while True:
            fresh = {tuple(map(int, each)) for each in waiting if (each >= 0).all() and (each <= most).all()}
            fresh = {counts for counts in fresh - set(tried) if 3 * sum(counts) <= max(rows, 0)}
            if not fresh:
                return min(tried.values(), key=lambda each: each.aic)
            for p, q, seasonal_p, seasonal_q in sorted(fresh):
                order = replace(largest, p=p, q=q, seasonal_p=seasonal_p, seasonal_q=seasonal_q)
                tried[order.counts] = cls.fit(series, order, drift=drift)
            waiting = list(_neighbours(np.array(min(tried, key=lambda counts: tried[counts].aic))))

    def errors(self, series: Floats) -> Floats:
        """Each value less its forecast from those before it; 0 for the first few, which differencing uses up."""
        differenced = np.convolve(series, self.order.differencing, "valid")
        errors = _filtered(self.ar, self.ma, differenced - self.mean)
        return np.pad(errors, (len(series) - len(errors), 0))

    def forecast(self, series: Floats, steps: int, known: Ints | None = None) -> Floats:
        """`[origin, step]` from each count of values `known`; by default one origin, at the end of the series."""
        known = np.array([len(series)]) if known is None else known
        ar = np.convolve(self.ar, self.order.differencing)
        values = np.pad(_last(series, known, len(ar) - 1), ((0, 0), (0, steps)))
        errors = np.pad(_last(self.errors(series), known, len(self.ma) - 1), ((0, 0), (0, steps)))
        ar_lags, ma_lags = (np.flatnonzero(each[1:]) + 1 for each in (ar, self.ma))
        for step in range(steps):
            now = len(ar) - 1 + step
            moving = errors[:, len(self.ma) - 1 + step - ma_lags] @ self.ma[ma_lags]
            values[:, now] = self.mean * self.ar.sum() + moving - values[:, now - ar_lags] @ ar[ar_lags]
        return values[:, len(ar) - 1 :]

    def deviations(self, steps: int) -> Floats:
        """The standard deviation of the error at each step ahead, given that the model is right."""
        response = _filtered(self.ma, np.convolve(self.ar, self.order.differencing), np.eye(1, steps)[0])
        return np.sqrt(self.variance * np.cumsum(response**2))


def wanders(series: Floats) -> bool:
    """Whether the KPSS test rejects a steady level, so that the series should be differenced."""
    centred, lags = series - series.mean(), int(4 * (len(series) / 100) ** 0.25)
    long_run = centred @ centred + 2 * sum(
        (1 - lag / (lags + 1)) * (centred[lag:] @ centred[:-lag]) for lag in range(1, lags + 1)
    )
    return bool(np.sum(np.cumsum(centred) ** 2) > _KPSS_AT_5_PERCENT * len(series) * long_run)


def _filtered(numerator: Floats, denominator: Floats, values: Floats) -> Floats:
    from scipy.signal import lfilter

    return lfilter(numerator, denominator, values)


def _stable(partials: Iterable[float]) -> Floats:
    """From partial autocorrelations inside ±1, a polynomial with every root outside the unit circle."""
    polynomial = [1.0]
    for partial in partials:
        polynomial = [a - partial * b for a, b in zip([*polynomial, 0], [0, *polynomial[::-1]], strict=True)]
    return np.array(polynomial)


def _at_lags(polynomial: Floats, lag: int) -> Floats:
    spread = np.zeros((len(polynomial) - 1) * lag + 1)
    spread[::lag] = polynomial
    return spread


def _last(series: Floats, known: Ints, count: int) -> Floats:
    return series[np.maximum(known[:, None] + np.arange(-count, 0), 0)].astype(float)


def _neighbours(counts: Ints) -> Iterator[Ints]:
    for move in (*np.eye(4, dtype=int), (1, 1, 0, 0), (0, 0, 1, 1)):
        yield from (counts + move, counts - move)
