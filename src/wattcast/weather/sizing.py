"""The size of a hedge: how an exposure's surprises follow those of an index."""

import numpy as np
import pandas as pd

from wattcast.data.history import Floats
from wattcast.weather.indices import Index
from wattcast.weather.station import Station

BUDGET_YEARS = 5
REGRESSED = ["index_surprise", "age", "surprise"]

_FEWEST_LEARNED = 6


def surprises(totals: pd.DataFrame, station: Station, index: Index, months: list[int]) -> pd.DataFrame:
    """How far each period's exposure and index were from those dates' in earlier years, and how old those are.

    The seasons are no risk, since everyone expects them. Regressing on the index itself would claim to hedge them.
    """
    table = totals[totals["time"].dt.month.isin(months)]
    firsts = table["time"].to_numpy().astype("datetime64[D]").astype(int)
    periods = (first + np.arange(days) for first, days in zip(firsts, table["days"], strict=True))
    table = table.assign(index=np.array([index.daily(station.settlement(days)).sum() for days in periods])).dropna()
    days, when = table["days"], table["time"].dt
    daily = pd.DataFrame(
        {"surprise": table["exposure"] / days, "index_surprise": table["index"] / days, "age": when.year}
    )
    by_date = daily.groupby([when.month, when.day])
    earlier = pd.concat([by_date.shift(back) for back in range(1, BUDGET_YEARS + 1)]).groupby(level=0).mean()
    return table.join((daily - earlier).mul(days, axis=0)).dropna().reset_index(drop=True)


def regress(values: Floats) -> tuple[float, float, float]:
    """From the columns `REGRESSED`: money for each index point, its standard error, and the exposure's growth.

    Business drifts for months on end, so most of each period's drift is taken out of the next (Cochrane-Orcutt).
    The error lets some periods be noisier than others.
    """
    drift = 0.0
    for _ in range(3):
        steady = np.vstack([np.sqrt(1 - drift**2) * values[0], values[1:] - drift * values[:-1]])
        inverse = np.linalg.pinv(steady[:, :2])
        weights = np.r_[inverse @ steady[:, 2], -1]
        misses = values @ weights
        drift = float(np.clip(misses[1:] @ misses[:-1] / (misses @ misses or 1), 0, 0.95))
    error = np.linalg.norm(inverse[0] * (steady @ weights)) / np.sqrt(1 - 3 / len(values))
    return float(weights[0]), float(error), float(weights[1])


def walk_forward(table: pd.DataFrame, learned: pd.DataFrame, tick: float) -> pd.DataFrame:
    """Each month of the table is hedged with the size that the periods `learned` before it gave."""
    counts, values = np.searchsorted(learned["time"], table["time"]), learned[REGRESSED].to_numpy()
    found = [regress(values[:count]) if count >= _FEWEST_LEARNED else [np.nan] * 3 for count in counts]
    slopes, _, growth = np.reshape(found, (-1, 3)).T
    unhedged = table["surprise"] - growth * table["age"]
    return table[["time", "exposure", "index"]].assign(
        strike=table["index"] - table["index_surprise"],
        contracts=-slopes / tick,
        unhedged=unhedged,
        hedged=unhedged - slopes * table["index_surprise"],
    )
