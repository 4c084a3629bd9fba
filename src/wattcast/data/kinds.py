"""What a series is: load, net load, a price, or the output of wind or solar plant.

It is judged by the target's name and by the first two weeks, which lie before any forecast.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, SeriesKind
from wattcast.data.reading import names
from wattcast.data.repairs import is_code

NOUNS: dict[SeriesKind, str] = {
    "load": "load",
    "net-load": "net load",
    "price": "prices",
    "wind": "wind output",
    "solar": "solar output",
}
NOTE_OPENING = "The series is taken as "

_DAYS = 14


@dataclass(frozen=True)
class Verdict:
    kind: SeriesKind
    reason: str

    @property
    def note(self) -> str:
        return f"{NOTE_OPENING}{NOUNS[self.kind]}, {self.reason}."


def judge(
    stated: SeriesKind | None, target: str, times: pd.DatetimeIndex, values: Floats, inputs: Mapping[str, Floats]
) -> Verdict:
    if stated:
        return Verdict(stated, "as --kind says")
    early = slice(times.searchsorted(times[0] + pd.Timedelta(days=_DAYS)))
    values = np.where(is_code(values[early]), np.nan, values[early])
    named = _by_name(target)
    if named not in (None, "load"):
        kind, reason = named, "by its name"
    elif np.mean(values < -0.05 * np.fmax.reduce(np.abs(values))) > 0.02:
        kind, reason = "net-load", "since it falls below zero"
    elif named is None and _follows_the_sun(times[early], values):
        kind, reason = "solar", "since it rises and falls with the day and is zero at night"
    elif named is None and _follows_the_wind(values, {name: each[early] for name, each in inputs.items()}):
        kind, reason = "wind", "since it follows the wind speed"
    else:
        return Verdict("load", "which --kind can change")
    return Verdict(kind, f"{reason}; --kind changes that")


def wind_components(columns: Iterable[str]) -> list[tuple[str, str]]:
    """
    >>> wind_components(["u10", "V10", "wind_u_80m", "wind_v_80m", "u100"])
    [('u10', 'V10'), ('wind_u_80m', 'wind_v_80m')]
    """
    spelled = {tuple(names.words(name).split()): name for name in columns}
    north = {"u": "v", "ugrd": "vgrd", "eastward": "northward", "zonal": "meridional"}
    twins = {name: spelled.get(tuple(north.get(word, word) for word in words)) for words, name in spelled.items()}
    return [(name, twin) for name, twin in twins.items() if twin and twin != name]


def wind_speeds(columns: Iterable[str]) -> list[str]:
    columns = list(columns)
    paired = {name for pair in wind_components(columns) for name in pair}
    speeds = (name for name in columns if names.says(name, names.WIND_SPEED) and name not in paired)
    return [name for name in speeds if not names.says(name, rf"{names.DIRECTION}|chill")]


def _by_name(target: str) -> SeriesKind | None:
    if names.says(target, names.PRICE) or names.is_money(target):
        return "price"
    if names.says(target, names.NET_LOAD):
        return "net-load"
    if names.says(target, names.LOAD):
        return "load"
    wind, solar = names.says(target, names.WIND), names.says(target, names.SOLAR)
    return "wind" if wind else "solar" if solar else None


def _follows_the_sun(times: pd.DatetimeIndex, values: Floats) -> bool:
    """A shop is dark at night too, but it opens at full power, and not on every day."""
    output = pd.Series(values / (np.fmax.reduce(values) or np.nan))
    by_hour = output.groupby(times.hour)
    profile, lit = by_hour.mean(), by_hour.max() > 0.01
    if not 0.2 < lit.mean() < 0.8 or len(profile) < 8:
        return False
    rounded = profile[lit].mean() < 0.72 * profile.max()
    daily = output.groupby(times.day_of_week).max().dropna()
    return bool(rounded and (daily > 0.05).all() and lit.get(12, True))


def _follows_the_wind(values: Floats, inputs: Mapping[str, Floats]) -> bool:
    weather = [name for name in inputs if names.kind_of(name) == "weather"]
    speeds = [np.hypot(inputs[east], inputs[north]) for east, north in wind_components(weather)]
    speeds += [inputs[name] for name in wind_speeds(weather)]
    if not speeds or not np.fmin.reduce(values) < 0.1 * np.fmax.reduce(values):
        return False
    ranks = pd.DataFrame(np.column_stack([values, *speeds])).corr("spearman", min_periods=10)
    return bool((ranks[0][1:] > 0.5).any())
