"""mlforecast with LightGBM, fitted once or every 30 days; point forecasts.

Recursive, 600 trees; lags 1-3, 24, 25, 48 and 168, daily and weekly rolling means, the calendar, holidays,
weather and smoothed temperature. Each origin's recent history is passed as a series of its own, so all the
days that share a fit are forecast in one batch: the numbers of `cross_validation`, without its loop over
origins. With `--unseen-hours`, training and histories stop that much earlier and the recursion bridges
the gap.
"""

import numpy as np
import pandas as pd
import protocol
from lightgbm import LGBMRegressor
from mlforecast import MLForecast
from mlforecast.lag_transforms import RollingMean

DAYS_PER_FIT = {"lightgbm": protocol.TEST_DAYS, "lightgbm-monthly": 30}
WEEK = 7 * protocol.DAY


def build(**settings: object) -> MLForecast:
    return MLForecast(
        models={"forecast": LGBMRegressor(n_estimators=600, learning_rate=0.05, num_leaves=63, verbose=-1)},
        freq="h",
        lags=[1, 2, 3, 24, 25, 48, WEEK],
        lag_transforms={1: [RollingMean(protocol.DAY), RollingMean(WEEK)]},
        date_features=["hour", "dayofweek", "dayofyear"],
        **settings,
    )


def inputs(data: pd.DataFrame) -> pd.DataFrame:
    smoothed = {f"temperature_{hours}h": data["temperature"].ewm(halflife=hours).mean() for hours in (3, 24)}
    return protocol.nixtla_frame(data.assign(**smoothed))


def windows(frame: pd.DataFrame, starts: np.ndarray, length: int) -> pd.DataFrame:
    """`length` rows from each start, each run as a series of its own."""
    rows = frame.iloc[(starts[:, None] + np.arange(length)).ravel()]
    return rows.assign(unique_id=np.arange(len(starts)).repeat(length)).reset_index(drop=True)


def forecast(task: protocol.Task) -> pd.DataFrame:
    frame = inputs(task.data)
    horizon = task.unseen_hours + protocol.DAY
    first_unseen = np.array(task.origins) - task.unseen_hours
    days = DAYS_PER_FIT[task.model]
    parts = []
    for cuts in np.split(first_unseen, range(days, len(first_unseen), days)):
        model = build().fit(frame.iloc[: cuts[0]], static_features=[], as_numpy=True)
        history = windows(frame, cuts - 2 * WEEK, 2 * WEEK)
        ahead = windows(frame, cuts, horizon).drop(columns="y")
        rows = model.predict(horizon, new_df=history, X_df=ahead)
        parts.append(rows.groupby("unique_id").tail(protocol.DAY))
    return pd.concat(parts).set_index("ds")[["forecast"]]


if __name__ == "__main__":
    protocol.run(protocol.read_task(__doc__, DAYS_PER_FIT, delays=True), forecast)
