"""Day-ahead forecasts by Chronos from a few days of history: python benchmarks/short_history.py DATA [MODEL]"""

import sys
from pathlib import Path

import pandas as pd
from harness import SETS, markdown, progress

import wattcast
from wattcast.evaluation import scores

DAYS = (3, 5, 9)
TRIES = 12
# 29 days apart, so that the tries go through the weekdays and the seasons.
APART = pd.Timedelta(days=29)
DAY = pd.Timedelta(days=1)


def tried(load: pd.DataFrame, start: pd.Timestamp, days: int, chronos: str | None) -> pd.DataFrame:
    past = load[load["time"].between(start - days * DAY, start, "left")]
    try:
        rows = wattcast.forecast(past, model="chronos", chronos=chronos, jobs=1).rows
    except wattcast.InputError as error:  # a rejected reading can leave too few
        progress(str(error))
        return pd.DataFrame()
    by_time = load.set_index("time")["load"]
    yesterday = rows.assign(model="yesterday", forecast=by_time[rows["time"] - DAY].to_numpy())
    both = pd.concat([rows, yesterday], ignore_index=True)
    return both.assign(days=days, actual=by_time[both["time"]].to_numpy())


def main(data: Path, chronos: str | None = None) -> None:
    loads = [pd.read_csv(data / "benchmark" / f"{name}.csv", parse_dates=["time"])[["time", "load"]] for name in SETS]
    rows = [
        tried(load, load["time"].iloc[-1].normalize() - number * APART, days, chronos)
        for load in loads
        for number in range(1, TRIES + 1)
        for days in DAYS
    ]
    found = scores.summarise(scores.errors_of(pd.concat(rows, ignore_index=True)), ["model", "days"])
    own, yesterday = (found[found["model"] == name].reset_index() for name in ("chronos", "yesterday"))
    table = {
        "Days of history": own["days"],
        "MAPE": own["mape"].map("{:.1f}%".format),
        "Repeating yesterday": yesterday["mape"].map("{:.1f}%".format),
        "In 80% range": own["coverage"].map("{:.0f}%".format),
    }
    print(markdown(pd.DataFrame(table)))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]), *sys.argv[2:])
