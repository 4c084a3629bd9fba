"""The LEAR ensemble of Lago, Marcjasz, De Schutter and Weron 2021, on our copy of their files.

It fits a lasso for every hour, day and window, so it is asked for single hours only.
"""

import warnings

import numpy as np
import pandas as pd
from scipy.stats import median_abs_deviation
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, LassoLarsIC

_WINDOWS = (56, 84, 1092, 1456)


def forecasts(frame: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
    """For these rows of an hourly table of whole days, whose first column is the price."""
    prices, *inputs = (frame[name].to_numpy().reshape(-1, 24) for name in frame)
    lagged = [np.roll(prices, days, axis=0) for days in (1, 2, 3, 7)]
    lagged += [np.roll(each, days, axis=0) for each in inputs for days in (0, 1, 7)]
    table, weekdays = np.hstack(lagged), np.eye(7)[np.arange(len(prices)) % 7]

    def one(day: int, hour: int, window: int) -> float:
        days = slice(max(day - window, 0) + 7, day + 1)
        columns = np.hstack([_stabilised(table[days])[0], weekdays[days]])
        target, middle, spread = _stabilised(prices[days, hour])
        return middle + spread * np.sinh(_lasso(columns, target[:-1]))

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return np.array([np.mean([one(*divmod(row, 24), window) for window in _WINDOWS]) for row in rows])


def _stabilised(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """With the middle and the spread, to which the last row, the day forecast, adds nothing."""
    middle, spread = np.median(values[:-1], axis=0), median_abs_deviation(values[:-1], scale="normal")
    return np.arcsinh((values - middle) / spread), middle, spread


def _lasso(columns: np.ndarray, target: np.ndarray) -> float:
    """For the last row. The penalty is chosen as the scikit-learn of the paper's time chose it."""
    past = columns[:-1] - columns[:-1].mean(axis=0)
    chooser = LassoLarsIC("aic", max_iter=80, noise_variance=target.var())
    penalty = chooser.fit(past / np.linalg.norm(past, axis=0), target).alpha_
    lasso = Lasso(penalty, precompute=len(past) > past.shape[1], max_iter=2500).fit(columns[:-1], target)
    return float(lasso.predict(columns[-1:])[0])
