"""Gochhait, Sharma and Bachute (2024): their CNN-BiLSTM on Odisha and Delhi, beside baselines and the default."""

from pathlib import Path

import pandas as pd
from shared import data_folder, show

from wattcast.data.reading import read
from wattcast.evaluation.long_term import backtest_years, summarise
from wattcast.models.compute import Compute
from wattcast.models.long_term.case import Case
from wattcast.models.long_term.monthly import MonthlyNetwork
from wattcast.models.networks.presets import GOCHHAIT
from wattcast.power.outlook.job import MODELS

# Each set's file, last day and number of years tested.
SETS = {
    "Odisha 2022-25": ("odisha_daily.csv", "2025-12-31", 4),
    "Delhi 2022-23": ("delhi_2017_2024.csv", "2023-12-31", 2),
}


def rerun(path: Path, until: str, tested: int) -> pd.DataFrame:
    """MAPE a year ahead, with every model trained afresh at each 31 December."""
    [history] = read(path, country="IN")
    case, models = Case(history).until(pd.Timestamp(until)), {"the paper's network": MonthlyNetwork(GOCHHAIT), **MODELS}
    scores = summarise(backtest_years(case, models, (), tested, 1, Compute()))
    return scores.pivot(index="model", columns="measure", values="mape").loc[list(models)]


if __name__ == "__main__":
    load = data_folder(__doc__, "load")
    table = pd.concat({name: rerun(load / file, *test) for name, (file, *test) in SETS.items()}, axis=1)
    table = table.map("{:.2f}".format).reindex(["published", *table.index], fill_value="not at hand")
    table.columns = [f"{name}, monthly {measure}" for name, measure in table.columns]
    show(table.reset_index(names="MAPE, %"))
