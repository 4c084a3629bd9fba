"""The outlook beside its baselines: monthly means a year ahead, and seasonal peaks one to five years ahead."""

import argparse
import sys
from pathlib import Path

import pandas as pd
from harness import machine, markdown, progress, watched

import wattcast
from wattcast.evaluation.long_term import summarise

STATES = (
    "punjab,haryana,rajasthan,up,uttarakhand,hp,j_k_ut_ladakh_ut,chandigarh,chhattisgarh,gujarat,mp,maharashtra,goa,"
    "karnataka,kerala,tamil_nadu,puducherry,bihar,jharkhand,west_bengal,assam,meghalaya,tripura"
)
# Each set's file, target, holidays, last year and number of years tested.
Sets = dict[str, tuple[str, str, str, int, int]]
TESTS: Sets = {
    "Odisha 2022-25": ("odisha_daily.csv", "load", "IN", 2025, 4),
    "Delhi 2022-23": ("delhi_2017_2024.csv", "load", "IN", 2023, 2),
    "New England 2011-14": ("isone.csv", "load", "US-MA", 2014, 4),
    "New South Wales 2009-10": ("nsw.csv", "load", "AU-NSW", 2010, 2),
}
# Among those on which the settings were chosen.
OTHERS: Sets = {
    "23 Indian states and territories 2016-19": ("india_states_daily.csv", STATES, "IN", 2019, 4),
    "The same 2022-25": ("india_states_daily.csv", STATES, "IN", 2025, 4),
    "GEFCom2012's total 2006-07": ("gefcom2012.csv", "load", "US", 2007, 2),
    "Spain 2017-18": ("spain_entsoe.csv", "load", "ES", 2018, 2),
    "England and Wales 2023-24": ("england_wales.csv", "load", "GB", 2024, 2),
    "South Australia 2018-19": ("aemo_sa_2016_2020.csv", "load", "AU-SA", 2019, 2),
}


def row_of(scores: pd.DataFrame) -> dict[str, str]:
    by_model = scores.set_index("model")
    errors = {model: f"{error:.2f}" for model, error in by_model["mape"].items()}
    return {"Cases": f"{by_model['count']['auto']:.0f}", **errors, "Covered, %": f"{by_model['coverage']['auto']:.0f}"}


def year_ahead(load: Path, sets: Sets) -> pd.DataFrame:
    found = {}
    for name, (file, target, country, last, tested) in sets.items():
        progress(name)
        result = wattcast.outlook(
            load / file, years=1, target=target, country=country, until=f"{last}-12-31", test=tested
        )
        found[name] = summarise(result.tests.query("measure == 'mean'"))
    together = pd.concat(found).groupby("model", sort=False).agg({"count": "sum", "mape": "mean", "coverage": "mean"})
    found["Mean"] = together.reset_index()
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    folder = parser.parse_args().data / "load"
    for table in (year_ahead(folder, TESTS), year_ahead(folder, OTHERS), peaks(folder)):
        print(markdown(table), end="\n\n")
    cost, _ = watched(
        [sys.executable, "-m", "wattcast", "outlook", folder / "isone.csv", "--years", 10, "--country", "US-MA"]
    )
    print(f"Ten years from twelve of hourly load, whole command: {cost.seconds:.1f} s on {machine()}.")
