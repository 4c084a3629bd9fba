"""How often the monitor's rules cry wolf, and how often they catch a fault: backtests replayed day by day."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from harness import markdown, progress
from scipy.signal import lfilter
from scipy.special import ndtri

import wattcast
from wattcast.evaluation import drift
from wattcast.evaluation.rolling import QUANTILES
from wattcast.power.monitor.scoring import as_days, scored

# None of these periods had a part in choosing the thresholds.
SETS = {
    "New England, 2010 and 2011": ("benchmark/isone.csv", {"country": "US-MA", "until": "2011-12-31"}),
    "GEFCom2012, zone 1": ("load/gefcom2012.csv", {"country": "US", "target": "zone_1", "ignore": "held_out"}),
    "England and Wales, no weather": ("load/england_wales.csv", {"country": "GB-ENG", "step": "1h"}),
    "Maharashtra, daily rows": ("load/india_states_daily.csv", {"country": "IN-MH", "target": "Maharashtra"}),
    "Nord Pool prices": ("prices/epf_np.csv", {"country": "NO"}),
}
FAULTS = {
    "Doubled error": lambda rows, mae: 2 * rows["actual"] - rows["forecast"],
    "Shift of 2 MAE": lambda rows, mae: rows["actual"] + 2 * mae,
    "Shift of 4 MAE": lambda rows, mae: rows["actual"] + 4 * mae,
}


def simulated(persistence: float, days: int = 3000) -> pd.DataFrame:
    """Hourly errors of unit variance, half of it shared by the day; the quantiles are right."""
    random = np.random.default_rng(0)
    shared = lfilter([np.sqrt(1 - persistence**2)], [1, -persistence], random.normal(size=days))
    errors = np.sqrt(0.5) * (shared.repeat(24) + random.normal(size=24 * days))
    quantiles = {name: 100 + ndtri(int(name[1:]) / 100) for name in QUANTILES}
    times = pd.date_range("2020-01-01", periods=len(errors), freq="h")
    return pd.DataFrame({"time": times, "forecast": 100.0, **quantiles, "actual": 100 + errors})


def days_of(rows: pd.DataFrame) -> np.ndarray:
    return np.array(list(vars(as_days(scored([rows], len(rows))[0].days)).values()))


def measure(rows: pd.DataFrame) -> dict[str, str]:
    def alerts(days: np.ndarray, series: int = 1) -> bool:
        return bool(drift.findings(drift.Days(*days[:, -drift.DAYS_USED :]), series=series))

    healthy, mae = days_of(rows), (rows["forecast"] - rows["actual"]).abs().mean()
    ends = range(drift.RECENT, healthy.shape[1] + 1)
    raised = np.array([alerts(healthy[:, :end]) for end in ends])
    measured = {
        "Days": f"{len(raised):,}",
        "Days with an alert, %": f"{100 * raised.mean():.1f}",
        "Separate alerts a year": f"{365 * (np.diff(np.flatnonzero(raised), prepend=-99) > 7).sum() / len(raised):.1f}",
        "As one of 100 series, %": f"{100 * np.mean([alerts(healthy[:, :end], 100) for end in ends]):.2f}",
    }
    for name, fault in FAULTS.items():
        broken, waits = days_of(rows.assign(actual=fault(rows, mae))), []
        for start in range(28, healthy.shape[1] - 14, 10):
            spliced = np.hstack([healthy[:, :start], broken[:, start : start + 14]])
            waits.append(next((day for day in range(1, 15) if alerts(spliced[:, : start + day])), np.inf))
        measured[f"{name}, %"] = " / ".join(f"{100 * np.mean(np.less_equal(waits, day)):.0f}" for day in (7, 14))
    return measured


def records(data: Path) -> Iterator[tuple[str, pd.DataFrame]]:
    for name, (file, options) in SETS.items():
        progress(name)
        yield name, wattcast.backtest(data / file, model="fast", test="2y", **options).rows
    for persistence in (0.0, 0.3, 0.6):
        yield f"Simulated, day-to-day correlation {persistence}", simulated(persistence)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    found = [{"Record": name, **measure(rows)} for name, rows in records(parser.parse_args().data)]
    print("Faults: caught within 7 / 14 days.\n\n" + markdown(pd.DataFrame(found)))
