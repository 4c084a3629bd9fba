"""Outlooks made at past year ends, scored on the months and seasons that followed."""

import logging
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from wattcast.data.history import Floats
from wattcast.errors import InputError
from wattcast.evaluation import scores
from wattcast.models.compute import Compute
from wattcast.models.long_term.case import Case, Projector
from wattcast.models.long_term.seasons import Season, months_needed

PAST_PEAKS = "past-peaks"

_log = logging.getLogger(__name__)


def backtest_years(
    case: Case, models: Mapping[str, Projector], seasons: Sequence[Season], tested: int, years: int, compute: Compute
) -> pd.DataFrame:
    """From the 31 December before each of the last `tested` whole years, up to `years` ahead.

    Rows are `issued, model, measure, time, years_ahead, forecast, q10 … q90, actual`, for what was measured.
    """
    stop, tables = (case.dates[-1] + pd.Timedelta(days=1)).year, []
    for year in range(stop - tested, stop):
        issued = pd.Timestamp(year, 1, 1)
        _log.info("Testing the outlook from the end of %d", year - 1)
        try:
            known = case.until(issued - pd.Timedelta(days=1))
            # The outlook starts earlier where a gap runs up to the year's end.
            wanted = pd.date_range(known.ahead(1)[0], f"{min(year + years, stop) - 1}-12", freq="MS")
            ahead = known.ahead(months_needed(seasons, wanted))
            paths = {name: model(known, len(ahead), compute).paths for name, model in models.items()}
        except InputError as error:
            raise InputError(f"--test {tested}y starts too early; give fewer years. {error}") from None
        actual, months = case.months.reindex(ahead), np.flatnonzero((ahead >= issued) & (ahead.year < year + years))
        found = []
        for name, each in paths.items():
            for measure, values in (("mean", each.mean), ("peak", each.peak)):
                found.append(
                    _table(name, measure, ahead[months], values[:, months], actual[measure].to_numpy()[months])
                )
        for season in seasons:
            spans = season.spans(ahead)
            spans = spans[np.isin(spans[:, 0], months)]
            outcome, measure = actual["peak"].to_numpy()[spans].max(axis=1), f"{season.name} peak"
            for name, each in paths.items():
                found.append(_table(name, measure, ahead[spans[:, 0]], each.peak[:, spans].max(axis=2), outcome))
            past = known.months["peak"].to_numpy()[season.spans(pd.DatetimeIndex(known.months.index))].max(axis=1)
            rival = found[-1].assign(model=PAST_PEAKS, forecast=pd.Series(past).mean())
            found.append(rival.drop(columns=list(scores.DECILES)))
        table = pd.concat(found, ignore_index=True)
        table.insert(0, "issued", issued)
        table.insert(4, "years_ahead", table["time"].dt.year - year + 1)
        tables.append(table.dropna(subset=["forecast", "actual"]))
    rows = pd.concat(tables, ignore_index=True)
    if rows.empty:
        raise InputError(f"{case.history.source}: no month in --test {tested}y has enough readings to be scored.")
    return rows


def _table(model: str, measure: str, times: pd.DatetimeIndex, paths: Floats, actual: Floats) -> pd.DataFrame:
    deciles = dict(zip(scores.DECILES, np.quantile(paths, list(scores.DECILES.values()), axis=0), strict=True))
    columns = {"model": model, "measure": measure, "time": times, "forecast": deciles["q50"]}
    return pd.DataFrame({**columns, **deciles, "actual": actual})


def summarise(rows: pd.DataFrame, *by: str) -> pd.DataFrame:
    table = scores.summarise(scores.errors_of(rows), ["measure", *by, "model"])
    return table.drop(columns=["r2", "rmse"])
