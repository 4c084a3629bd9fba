"""Whether a series returns to a steady level."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from wattcast.data.history import Floats
from wattcast.models.annual.growth_rates import growth_of

_FEWEST_VALUES = 10


def dickey_fuller(levels: Mapping[str, Floats]) -> pd.DataFrame:
    """Augmented Dickey-Fuller tests of each series and its growth rates, with a constant, at lags 0 and 1.

    A small p-value says that it is stationary. What is too short or too regular to test is left out.
    """
    from statsmodels.tsa.adfvalues import mackinnonp

    rows = []
    for name, series in levels.items():
        for form, values in {"level": series, "growth": growth_of(series)}.items():
            known = values[np.isfinite(values)]
            if len(known) >= _FEWEST_VALUES:
                statistics = {lag: _statistic(known, lag) for lag in (0, 1)}
                rows += [
                    (name, form, lag, each, mackinnonp(each)) for lag, each in statistics.items() if np.isfinite(each)
                ]
    return pd.DataFrame(rows, columns=["series", "form", "lag", "statistic", "p_value"])


def _statistic(values: Floats, lag: int) -> float:
    """The t-value of the last level, as a predictor of the next change beside a constant and `lag` earlier changes."""
    changes = np.lib.stride_tricks.sliding_window_view(np.diff(values), lag + 1)
    inputs = np.column_stack([values[lag:-1] - values.mean(), changes[:, :-1], np.ones(len(changes))])
    slopes, squares, *_ = np.linalg.lstsq(inputs, changes[:, -1])
    if not squares.sum() > 1e-20 * (values @ values):
        return np.nan
    variance = squares[0] / (len(inputs) - inputs.shape[1])
    return float(slopes[0] / np.sqrt(variance) / np.linalg.norm(np.linalg.pinv(inputs)[0]))
