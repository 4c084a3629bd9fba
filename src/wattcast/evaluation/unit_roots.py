"""Whether a series returns to a steady level."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import ndtr

from wattcast.data.history import Floats
from wattcast.models.annual.growth_rates import growth_of

_FEWEST_VALUES = 10


def dickey_fuller(levels: Mapping[str, Floats]) -> pd.DataFrame:
    """Augmented Dickey-Fuller tests of each series and its growth rates, with a constant, at lags 0 and 1.

    A small p-value says that it is stationary. What is too short or too regular to test is left out.
    """
    rows = []
    for name, series in levels.items():
        for form, values in {"level": series, "growth": growth_of(series)}.items():
            known = values[np.isfinite(values)]
            if len(known) >= _FEWEST_VALUES:
                statistics = {lag: _statistic(known, lag) for lag in (0, 1)}
                rows += [
                    (name, form, lag, each, _p_value(each)) for lag, each in statistics.items() if np.isfinite(each)
                ]
    return pd.DataFrame(rows, columns=["series", "form", "lag", "statistic", "p_value"])


def _p_value(statistic: float) -> float:
    """MacKinnon's (1994) approximation. statsmodels has it, but takes longer to import than a projection to run.

    >>> from statsmodels.tsa.adfvalues import mackinnonp
    >>> all(abs(_p_value(each) - mackinnonp(each)) < 1e-12 for each in np.linspace(-25, 5, 301))
    True
    """
    if not -18.83 <= statistic <= 2.74:
        return float(statistic > 0)
    powers = (0.038269, 1.4412, 2.1659) if statistic <= -1.61 else (-0.010368, -0.12745, 0.93202, 1.7339)
    return float(ndtr(np.polyval(powers, statistic)))


def _statistic(values: Floats, lag: int) -> float:
    """The t-value of the last level, as a predictor of the next change beside a constant and `lag` earlier changes."""
    changes = np.lib.stride_tricks.sliding_window_view(np.diff(values), lag + 1)
    inputs = np.column_stack([values[lag:-1] - values.mean(), changes[:, :-1], np.ones(len(changes))])
    slopes, squares, *_ = np.linalg.lstsq(inputs, changes[:, -1])
    if not squares.sum() > 1e-20 * (values @ values):
        return np.nan
    variance = squares[0] / (len(inputs) - inputs.shape[1])
    return float(slopes[0] / np.sqrt(variance) / np.linalg.norm(np.linalg.pinv(inputs)[0]))
