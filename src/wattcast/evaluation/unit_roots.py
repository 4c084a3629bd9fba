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
    from statsmodels.tsa.stattools import adfuller

    rows = []
    for name, series in levels.items():
        for form, values in {"level": series, "growth": growth_of(series)}.items():
            known = values[np.isfinite(values)]
            if len(known) >= _FEWEST_VALUES and len(np.unique(np.diff(known).round(12))) >= _FEWEST_VALUES / 2:
                rows += [(name, form, lag, *adfuller(known, lag, autolag=None)[:2]) for lag in (0, 1)]
    return pd.DataFrame(rows, columns=["series", "form", "lag", "statistic", "p_value"])
