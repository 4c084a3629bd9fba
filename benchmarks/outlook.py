"""The outlook beside its baselines: monthly means a year ahead, and seasonal peaks one to five years ahead."""

import argparse
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
from harness import machine, markdown, progress

import wattcast
from wattcast.evaluation.long_term import summarise

# Each set's file, holidays, last day and number of years tested.
SETS = {
    "Odisha 2022-25": ("odisha_daily.csv", "IN", "2025-12-31", 4),
    "Delhi 2022-23": ("delhi_2017_2024.csv", "IN", "2023-12-31", 2),
    "New England 2011-14": ("isone.csv", "US-MA", "2014-12-31", 4),
    "New South Wales 2009-10": ("nsw.csv", "AU-NSW", "2010-12-31", 2),
}
# States on which the settings were chosen, and on which the network had to earn its place in the default.
VALIDATION = "punjab,rajasthan,gujarat,maharashtra,kerala,tamil_nadu"


def row_of(scores: pd.DataFrame) -> dict[str, str]:
    by_model = scores.set_index("model")
    errors = {model: f"{error:.2f}" for model, error in by_model["mape"].items()}
    return {"Cases": f"{by_model['count']['auto']:.0f}", **errors, "Covered, %": f"{by_model['coverage']['auto']:.0f}"}


def year_ahead(load: Path) -> pd.DataFrame:
    found = {}
    for name, (file, country, until, tested) in SETS.items():
        progress(name)
        scores = wattcast.outlook(load / file, years=1, country=country, until=until, test=tested).scores
        found[name] = scores[scores["measure"] == "mean"]
    together = pd.concat(found).groupby("model", sort=False).agg({"count": "sum", "mape": "mean", "coverage": "mean"})
    found["Mean of the four"] = together.reset_index()
    return pd.DataFrame([{"Monthly mean, MAPE": name, **row_of(scores)} for name, scores in found.items()])


def peaks(load: Path) -> pd.DataFrame:
    """From the end of 2005, when the file first has the years that smoothing needs, to the end of 2013."""
    result = wattcast.outlook(load / "isone.csv", years=5, country="US-MA", test=9)
    rows = result.tests[result.tests["measure"].isin(["summer peak", "winter peak"])]
    later = rows[rows["time"].dt.year > 2010]  # earlier years helped to choose the settings
    groups = {**dict(list(rows.groupby("measure"))), "both": rows, "both, from 2011 only": later}
    return pd.DataFrame(
        [{"New England, MAPE": name, **row_of(summarise(each.assign(measure="")))} for name, each in groups.items()]
    )


def network(load: Path) -> pd.DataFrame:
    rows = []
    for last in (2019, 2025):
        options = {"years": 1, "target": VALIDATION, "country": "IN", "until": f"{last}-12-31", "test": 2}
        default, other = (
            wattcast.outlook(load / "india_states_daily.csv", model=name, **options).tests.query("measure == 'mean'")
            for name in ("auto", "cnn-bilstm")
        )
        own, other = default.query("model == 'auto'"), other.query("model == 'cnn-bilstm'")
        blend = own.assign(model="blend", forecast=0.75 * own["forecast"] + 0.25 * other["forecast"].to_numpy())
        scores = summarise(pd.concat([default, other, blend], ignore_index=True))
        rows.append({"Monthly mean, MAPE": f"Six Indian states, {last - 1}-{last % 100}", **row_of(scores)})
    return pd.DataFrame(rows)


def seconds(load: Path) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "wattcast", "outlook", load / "isone.csv", "--years", "10", "--country", "US-MA"]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    folder = parser.parse_args().data / "load"
    for table in (year_ahead, peaks, network):
        print(markdown(table(folder)), end="\n\n", flush=True)
    print(f"Ten years from twelve of hourly load, whole command: {seconds(folder):.1f} s on {machine()}.")
