"""Scores of calls that a series will rise or fall. Rates are in percent."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from wattcast.data.history import Bools

_Z = float(ndtri(0.975))


def hit_rates(calls: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """From `hit`, `rose` and `p_up`. `low` and `high` are Wilson's 95% interval."""
    marks = calls.assign(squared=(calls["p_up"] - calls["rose"]) ** 2).groupby(by, sort=False)
    count, rate = marks.size(), marks["hit"].mean()
    pull = _Z**2 / count
    centre, reach = rate + pull / 2, np.sqrt(pull * (rate * (1 - rate) + pull / 4))
    table = {
        "count": count,
        "hit_rate": 100 * rate,
        "low": 100 * (centre - reach) / (1 + pull),
        "high": 100 * (centre + reach) / (1 + pull),
        "brier": marks["squared"].mean(),
    }
    return pd.DataFrame(table).reset_index()


def reliability(calls: pd.DataFrame, groups: int = 5) -> pd.DataFrame:
    """Calls in equal groups from the lowest `p_up` to the highest: the mean chance stated, and how often it rose."""
    group = (calls["p_up"].rank(method="first") - 1) * groups // len(calls)
    rises = hit_rates(calls.assign(group=group, hit=calls["rose"]), ["group"]).set_index("group").sort_index()
    table = rises.rename(columns={"hit_rate": "observed"}).assign(stated=100 * calls["p_up"].groupby(group).mean())
    return table[["count", "stated", "observed", "low", "high"]].reset_index(drop=True)


def pesaran_timmermann(called: Bools, rose: Bools) -> tuple[float, float]:
    """The statistic and one-sided p-value for more hits than calls unrelated to the outcomes would score.

    Chance is set by the shares of both, so drift earns nothing. NaN where either never varies.
    """
    variance = called.var() * rose.var() * (len(rose) - 1) / len(rose) ** 2
    if not variance:
        return np.nan, np.nan
    statistic = (np.mean(called & rose) - called.mean() * rose.mean()) / np.sqrt(variance)
    return float(statistic), float(ndtr(-statistic))
