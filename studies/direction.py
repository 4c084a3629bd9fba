"""Kayim and Yilmaz (2021): the three experiments' published hit rates, beside those of a walk-forward test."""

from pathlib import Path

import pandas as pd
from shared import data_folder, show

import wattcast

# The file, the first and last year, and the published hit rate and number of days.
EXPERIMENTS = {
    "USD/TRY 2019": ("usdtry.csv", "2019", "2019", 66, 247),
    "USD/TRY 2003-2020": ("usdtry.csv", "2003", "2020", 64, 4293),
    "Gold 2017": ("gold.csv", "2017", "2017", 67, 250),
}


def rerun(path: Path, first: str, last: str, published: int, days: int) -> dict[str, str]:
    closes = pd.read_csv(path, index_col="date", parse_dates=True).loc[first:last]
    result = wattcast.direction(path, test=len(closes), until=f"{last}-12-31")
    scores = result.scores.set_index("model")
    return {
        "Published, Boost FK": f"{published} on {days:,} days",
        "Moves scored": f"{scores['count']['vote']:,}",
        **{model: f"{rate:.1f}" for model, rate in scores["hit_rate"].items()},
        "boost-fk, 95% interval": f"{scores['low']['boost-fk']:.1f} to {scores['high']['boost-fk']:.1f}",
        "Skill of vote": "yes" if result.skill else "no",
    }


def main() -> None:
    folder = data_folder(__doc__, "markets")
    table = pd.DataFrame({name: rerun(folder / file, *rest) for name, (file, *rest) in EXPERIMENTS.items()})
    show(table.reset_index(names="Hit rate, %"))


if __name__ == "__main__":
    main()
