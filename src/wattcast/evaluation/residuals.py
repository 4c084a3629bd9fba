"""Whether what a model leaves over looks like noise. Values are in time order, with NaN for gaps."""

import numpy as np
from scipy.special import chdtrc

from wattcast.data.history import Floats

LAGS = 10


def describe(values: Floats) -> dict[str, float]:
    """`kurtosis` is the excess over a normal law's."""
    values = values[np.isfinite(values)]
    standard = (values - values.mean()) / (values.std() or np.nan)
    statistics = {
        "mean": values.mean(),
        "median": np.median(values),
        "deviation": values.std(ddof=1),
        "minimum": values.min(),
        "maximum": values.max(),
        "range": np.ptp(values),
        "skewness": np.mean(standard**3),
        "kurtosis": np.mean(standard**4) - 3,
    }
    return {name: float(value) for name, value in statistics.items()}


def autocorrelations(values: Floats, lags: int) -> Floats:
    """At lags from 1."""
    centred = np.nan_to_num(values - np.nanmean(values))
    return np.array([centred[lag:] @ centred[:-lag] for lag in range(1, lags + 1)]) / (centred @ centred or np.nan)


def diagnose(residuals: Floats) -> dict[str, float]:
    """The p-values of Ljung-Box tests on the residuals and their squares, and of the Jarque-Bera test."""
    shape, count = describe(residuals), int(np.isfinite(residuals).sum())

    def ljung_box(values: Floats) -> float:
        terms = autocorrelations(values, LAGS) ** 2 / (count - np.arange(1, LAGS + 1))
        return float(chdtrc(LAGS, count * (count + 2) * terms.sum()))

    return {
        "skewness": shape["skewness"],
        "kurtosis": shape["kurtosis"],
        "autocorrelation": float(autocorrelations(residuals, 1)[0]),
        "p_uncorrelated": ljung_box(residuals),
        "p_steady": ljung_box(residuals**2),
        "p_normal": float(chdtrc(2, count / 6 * (shape["skewness"] ** 2 + shape["kurtosis"] ** 2 / 4))),
    }
