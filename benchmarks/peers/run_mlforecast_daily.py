"""The model of run_mlforecast.py in a desk's daily steps, on an hourly file whose last day has only its weather.

forecast FILE | backtest FILE DAYS | train FILE FOLDER | saved FILE FOLDER
"""

import sys

import holidays
import numpy as np
import pandas as pd
from mlforecast import MLForecast
from protocol import DAY
from run_mlforecast import WEEK, build, inputs, windows


def main(step: str, path: str, argument: str = "") -> None:
    data = pd.read_csv(path, index_col="time", parse_dates=True)
    days_off = pd.to_datetime(list(holidays.US(subdiv="NY", years=data.index.year.unique().tolist())))
    frame = inputs(data.assign(holiday=data.index.normalize().isin(days_off).astype(float)))
    cuts = len(frame) - DAY * (np.arange(int(argument), 0, -1) + 1 if step == "backtest" else np.array([1]))
    if step == "saved":
        model = MLForecast.load(argument)
    else:
        model = build().fit(frame.iloc[: cuts[0]], static_features=[], as_numpy=True)
    if step == "train":
        model.save(argument)
    else:
        history, ahead = windows(frame, cuts - 2 * WEEK, 2 * WEEK), windows(frame, cuts, DAY).drop(columns="y")
        print(model.predict(DAY, new_df=history, X_df=ahead))


if __name__ == "__main__":
    main(*sys.argv[1:])
