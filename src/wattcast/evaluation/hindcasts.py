"""Projections of a yearly series from past years, each made from those years alone, against what followed."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from wattcast.models.annual.contract import Projector
from wattcast.models.compute import Compute

FEWEST_YEARS = 20

_LONGEST, _MOST_ORIGINS = 30, 8


def plan_hindcasts(series: "pd.Series[float]") -> tuple[list[int], int]:
    """The last year that each hindcast sees, and how many it projects. The newest ends with the series."""
    horizon, spacing = min(_LONGEST, len(series) // 3), 10 if len(series) >= 100 else 5
    origins = int(series.index[-1]) - horizon - spacing * np.arange(_MOST_ORIGINS)[::-1]
    seen = [year for year in origins if series.loc[:year].count() >= max(FEWEST_YEARS, horizon)]
    return [int(year) for year in seen if series.loc[year + 1 : year + horizon].count()], horizon


def hindcast(
    series: "pd.Series[float]", models: Mapping[str, Projector], origins: Sequence[int], horizon: int, compute: Compute
) -> pd.DataFrame | None:
    """None without origins."""

    def one(task: tuple[str, int]) -> pd.DataFrame:
        name, origin = task
        found = models[name].project(series.loc[:origin].to_numpy(), horizon, compute)
        years = origin + np.arange(1, horizon + 1)
        actual = series[years].to_numpy()
        return pd.DataFrame({"model": name, "origin": origin, "year": years, **found.columns, "actual": actual})

    if not origins:
        return None
    return pd.concat(compute.map(one, [(name, origin) for name in models for origin in origins]), ignore_index=True)


def ranked(hindcasts: pd.DataFrame) -> pd.DataFrame:
    """Best first. `rmse` is the mean of the origins' own; `coverage` is the percentage inside q05 to q95."""
    rows = hindcasts.dropna(subset="actual")
    error = rows["forecast"] - rows["actual"]
    inside = 100 * rows["actual"].between(rows["q05"], rows["q95"])
    errors = rows.assign(rmse=error**2, bias=error, coverage=inside, width=rows["q95"] - rows["q05"])
    by_origin = errors.groupby(["model", "origin"])[["rmse", "bias", "coverage", "width"]].mean()
    return by_origin.assign(rmse=np.sqrt(by_origin["rmse"])).groupby("model").mean().sort_values("rmse").reset_index()
