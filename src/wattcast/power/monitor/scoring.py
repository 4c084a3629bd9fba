"""Scores by day, and of the recent days against the earlier. All series go through together, which is far quicker."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wattcast.evaluation import drift, scores


@dataclass(frozen=True)
class Scored:
    """`size` is the mean absolute reading."""

    days: pd.DataFrame
    periods: pd.DataFrame
    size: float


def scored(tables: Sequence[pd.DataFrame], most_days: int = drift.DAYS_USED) -> list[Scored]:
    """For each series' rows."""
    batches: dict[bool, dict[int, pd.DataFrame]] = {}
    for place, rows in enumerate(tables):  # one series' zeros must not cost the others their MAPE
        batches.setdefault(scores.why_no_mape(rows["actual"]) is None, {})[place] = rows
    found = {place: each for batch in batches.values() for place, each in _together(batch, most_days).items()}
    return [found[place] for place in range(len(tables))]


def as_days(days: pd.DataFrame) -> drift.Days:
    return drift.Days(*(days[name].to_numpy(float) for name in ("mae", "bias", "coverage", "width", "count")))


def _together(tables: dict[int, pd.DataFrame], most_days: int) -> dict[int, Scored]:
    rows = pd.concat(tables.values(), ignore_index=True)
    errors = scores.errors_of(
        rows.assign(
            place=np.repeat(list(tables), [len(table) for table in tables.values()]),
            date=rows["time"].dt.tz_localize(None).dt.normalize(),
            width=rows["q90"] - rows["q10"],
        )
    )
    # A solar plant's nights are certain, and would hide ranges that miss by day.
    errors["covered"] = errors["covered"].mask((errors[["width", "forecast", "actual"]] == 0).all(axis=1))
    days = _days(errors)
    age = days.groupby("place").cumcount(ascending=False)
    compared = days[["place", "date"]].assign(earlier=age >= drift.RECENT)[age < drift.RECENT + drift.EARLIER]
    spans = compared.groupby(["place", "earlier"])["date"].agg(start="min", end="max", days="size")
    periods = scores.summarise(errors.merge(compared), ["place", "earlier"]).join(spans, on=["place", "earlier"])
    periods = periods.sort_values("earlier").drop(columns="r2")
    periods.insert(0, "period", np.where(periods.pop("earlier"), "earlier", "recent"))
    sizes = errors["actual"].abs().groupby(errors["place"]).mean()
    own_days, own_periods = _by_place(days[age < most_days], tables), _by_place(periods, tables)
    return {place: Scored(own_days[place], own_periods[place], sizes.get(place, 0.0)) for place in tables}


def _days(errors: pd.DataFrame) -> pd.DataFrame:
    """A day that has under half its readings is left out: a few hours say little about it."""
    keys = ["place", "date"]
    more = errors.groupby(keys).agg(width=("width", "mean"), read=("time", "nunique"))
    days = scores.summarise(errors, keys).join(more, on=keys).sort_values(keys)
    whole = days["read"] >= days.groupby("place")["read"].transform("median") / 2
    return days[whole].drop(columns=["r2", "read"]).fillna({"coverage": 100})


def _by_place(table: pd.DataFrame, places: Iterable[int]) -> dict[int, pd.DataFrame]:
    rows, rest = table.groupby("place").indices, table.drop(columns="place")
    return {place: rest.take(np.asarray(rows.get(place, []), int)).reset_index(drop=True) for place in places}
