"""The test that every peer takes: the last 365 days, an origin each midnight, 24 hours ahead.

Observed weather and holidays are known ahead; load is known up to each origin. The forecasts go to a CSV
(`time,forecast`, and `q10`..`q90` where the peer gives them). The last line printed is `{"seconds": ...}`:
features, fit and all forecasts, without imports and file reading.

Time a peer on an idle machine: its threads spin while they wait for one another, so one busy core can slow
NHITS more than tenfold.
"""

import argparse
import json
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import holidays
import pandas as pd

DAY = 24
TEST_DAYS = 365


@dataclass(frozen=True)
class Task:
    model: str
    data: pd.DataFrame  # indexed by time: load, the weather columns, holiday
    country: str  # without its subdivision
    unseen_hours: int
    out: Path

    @property
    def origins(self) -> range:
        """The row of each test day's first hour."""
        return range(len(self.data) - TEST_DAYS * DAY, len(self.data), DAY)

    @property
    def test_times(self) -> pd.DatetimeIndex:
        return self.data.index[self.origins[0] :]


def read_task(description: str, models: Iterable[str], *, delays: bool = False) -> Task:
    """The task on the command line. `delays` offers `--unseen-hours`."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", choices=list(models))
    parser.add_argument("data", type=Path, help="hourly CSV of time, load, temperature and any other weather")
    parser.add_argument("--country", required=True, help="holiday calendar, such as AU-NSW")
    parser.add_argument("--out", type=Path, required=True, help="CSV to write the forecasts to")
    parser.set_defaults(unseen_hours=0)
    if delays:
        parser.add_argument("--unseen-hours", type=int, default=0, help="hours not yet known at each origin")
    args = parser.parse_args()
    if args.unseen_hours < 0:
        parser.error("--unseen-hours cannot be negative")

    data = pd.read_csv(args.data, index_col="time", parse_dates=True).astype(float)
    hours = pd.date_range(end=data.index[-1].replace(hour=23), periods=len(data), freq="h")
    if not data.index.equals(hours) or data.isna().any(axis=None) or len(data) <= TEST_DAYS * DAY:
        parser.error(f"{args.data} must hold over {TEST_DAYS} days of hours without gaps, ending at 23:00")
    country, _, subdivision = args.country.partition("-")
    calendar = holidays.country_holidays(country, subdivision or None, years=hours.year.unique().tolist())
    data["holiday"] = hours.normalize().isin(pd.to_datetime(list(calendar))).astype(float)
    return Task(args.model, data, country, args.unseen_hours, args.out)


def run(task: Task, forecast: Callable[[Task], pd.DataFrame]) -> None:
    """Time `forecast`, which returns a row for each test hour, indexed by time, and write its rows."""
    started = time.perf_counter()
    rows = forecast(task)
    seconds = time.perf_counter() - started
    if not rows.index.equals(task.test_times) or rows.isna().any(axis=None):
        raise SystemExit(f"{task.model} did not forecast every test hour once.")
    rows.to_csv(task.out, index_label="time")
    print(json.dumps({"seconds": seconds}))


def nixtla_frame(data: pd.DataFrame) -> pd.DataFrame:
    """`data` as one series in the long layout that Nixtla's libraries read."""
    return data.rename(columns={"load": "y"}).rename_axis("ds").reset_index().assign(unique_id=0)
