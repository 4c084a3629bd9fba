"""From a projection's paths to the outlook's tables. Central figures are medians."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from wattcast.data.history import Floats
from wattcast.data.step import localize
from wattcast.models.long_term.case import Case, Projection
from wattcast.models.long_term.seasons import Season

FEWEST_WEATHER_YEARS = 10


def stacked(projection: Projection, table: Callable[[Projection], pd.DataFrame]) -> pd.DataFrame:
    """The table of each scenario, led by `growth` if there are several; without any, the projection's own."""
    each = {rate: table(one) for rate, one in (projection.scenarios or {0: projection}).items()}
    return pd.concat(each, names=["growth", None]).reset_index("growth", drop=len(each) < 2).reset_index(drop=True)


def _spread(name: str, paths: Floats) -> dict[str, Floats]:
    return dict(zip((name, f"{name}_q10", f"{name}_q90"), np.quantile(paths, [0.5, 0.1, 0.9], axis=0), strict=True))


def by_month(projection: Projection, times: pd.DatetimeIndex, per_mean: Floats) -> pd.DataFrame:
    mean, peak = (paths[:, : len(times)] for paths in (projection.paths.mean, projection.paths.peak))
    table = pd.DataFrame({"time": times, **_spread("mean", mean), **_spread("peak", peak)})
    return table.assign(energy=table["mean"] * per_mean)


def by_year(projection: Projection, times: pd.DatetimeIndex, per_mean: Floats) -> pd.DataFrame:
    """Each twelve months from the first. `energy` is the sum of the months' own, so that the tables agree."""
    energy = projection.paths.mean[:, : len(times)] * per_mean
    total, low, high = _spread("energy", energy.reshape(len(energy), -1, 12).sum(axis=2)).values()
    summed = np.median(energy, axis=0).reshape(-1, 12).sum(axis=1)
    ranges = {"energy_q10": summed + low - total, "energy_q90": summed + high - total}
    return pd.DataFrame({"time": times[::12], "energy": summed, **ranges})


def by_season(projection: Projection, ahead: pd.DatetimeIndex, months: int, seasons: Sequence[Season]) -> pd.DataFrame:
    """The seasons that begin in the first so many `months`. `one_in_10` leaves out doubt about growth."""
    tables = []
    for season in seasons:
        spans = season.spans(ahead)[: months // 12]
        middle, low, high = _spread("peak", projection.paths.peak[:, spans].max(axis=2)).values()
        behind = int(projection.weather_years[ahead.month[spans[0]] - 1].min())
        rare = np.full(len(spans), np.nan)
        if projection.at_expected_growth is not None and behind >= FEWEST_WEATHER_YEARS:
            rare = np.quantile(projection.at_expected_growth.peak[:, spans].max(axis=2), 0.9, axis=0)
        starts = ahead[spans[:, 0]]
        named = {"time": starts, "season": season.name, "year": list(map(season.label, starts))}
        figures = {"one_in_2": middle, "one_in_10": np.maximum(rare, middle), "peak_q10": low, "peak_q90": high}
        tables.append(pd.DataFrame({**named, **figures, "weather_years": behind}))
    return pd.concat(tables).sort_values("time", ignore_index=True)


def past_months(projection: Projection, case: Case) -> pd.DataFrame:
    months = pd.DatetimeIndex(case.months.index)
    normalised = np.nan if projection.normalised is None else projection.normalised
    table = case.months.assign(normalised=normalised, left_out=months.isin(projection.left_out))
    return table.set_axis(localize(months, case.history.times.tz)).reset_index(names="time")
