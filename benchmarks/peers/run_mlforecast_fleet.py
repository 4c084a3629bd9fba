"""mlforecast on a fleet: one LightGBM over all series, each scaled by its own mean and deviation; point forecasts.

The features and trees are those of run_mlforecast.py. mlforecast needs rows without gaps, so a missing reading takes
the value of a week before. Each series' last day has a temperature and no load, and is forecast.
"""

import argparse
from pathlib import Path

import holidays
import pandas as pd
from mlforecast.target_transforms import LocalStandardScaler
from run_mlforecast import WEEK, build

DAY = 24


def inputs(fleet: pd.DataFrame) -> pd.DataFrame:
    fleet = fleet.rename(columns={"meter": "unique_id", "time": "ds", "load": "y"})
    fleet = fleet.astype({"unique_id": "category", "y": "float32", "temperature": "float32"})
    by_series = fleet.groupby("unique_id", observed=True)
    for hours in (3, 24):
        smoothed = by_series["temperature"].transform(lambda values, hours=hours: values.ewm(halflife=hours).mean())
        fleet[f"temperature_{hours}h"] = smoothed.astype("float32")
    days_off = pd.to_datetime(list(holidays.US(years=range(fleet["ds"].min().year, fleet["ds"].max().year + 1))))
    filled = fleet["y"].fillna(by_series["y"].shift(WEEK)).fillna(by_series["y"].ffill())
    coming = by_series.cumcount(ascending=False) < DAY
    return fleet.assign(holiday=fleet["ds"].dt.normalize().isin(days_off).astype("float32"), y=filled.mask(coming))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--threads", type=int, required=True)
    parser.add_argument("--out", type=Path, required=True)
    asked = parser.parse_args()
    frame = inputs(pd.read_parquet(asked.file))
    coming = frame["y"].isna()
    model = build(target_transforms=[LocalStandardScaler()], num_threads=asked.threads)
    model.models["forecast"].set_params(n_jobs=asked.threads)
    model.fit(frame[~coming], static_features=[], as_numpy=True)
    rows = model.predict(DAY, X_df=frame[coming].drop(columns="y"))
    rows.rename(columns={"unique_id": "series", "ds": "time"}).to_csv(asked.out, index=False)
    print(f"Forecast {len(rows):,} rows")


if __name__ == "__main__":
    main()
