"""One daily temperature from several sources, and its past years replayed in today's climate."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wattcast.data.history import Floats

_FEWEST_DAYS, _FEWEST_SHARED = 300, 90
_MOST_YEARS, _YEARS_FOR_WARMING = 30, 15
_FAR_OUT = 8


def waves(dates: pd.DatetimeIndex, orders: int) -> Floats:
    angles = np.outer(2 * np.pi * dates.day_of_year / 365.25, np.arange(1, orders + 1))
    return np.hstack([np.sin(angles), np.cos(angles)])


def combined(own: list["pd.Series[float]"], station: "pd.Series[float] | None") -> "pd.Series[float] | None":
    """The mean of the file's own columns, or else the station; None if neither covers most of a year."""
    own = sorted((each for each in map(_plausible, own) if _usable(each)), key=lambda each: -each.count())
    best = pd.concat([own[0], *(_mapped(each, own[0]) for each in own[1:])], axis=1).mean(axis=1) if own else None
    if station is not None and _usable(station):
        mapped = station if best is None else _mapped(station, best)
        best = mapped if best is None else best.combine_first(mapped)
    if best is None:
        return None
    recent = best[best.index > best.index[-1] - pd.DateOffset(years=_MOST_YEARS)]
    return recent.asfreq("D").interpolate(limit=3, limit_area="inside")


def _usable(temperature: "pd.Series[float]") -> bool:
    return pd.DatetimeIndex(temperature.dropna().index).day_of_year.nunique() >= _FEWEST_DAYS and temperature.std() > 0


def _plausible(temperature: "pd.Series[float]") -> "pd.Series[float]":
    distance = (temperature - temperature.median()).abs()
    return temperature.where(distance <= _FAR_OUT * distance.quantile(0.7))


def _mapped(other: "pd.Series[float]", onto: "pd.Series[float]") -> "pd.Series[float]":
    """With the same seasons and the same spread about them. A regression would shrink the heat waves."""
    both = pd.concat([other, onto], axis=1, sort=True).dropna()
    if len(both) < _FEWEST_SHARED or not both.std().all():
        return other * np.nan
    orders = 2 if _usable(both.iloc[:, 0]) else 0
    shared, everywhere = (
        np.column_stack([np.ones(len(dates)), waves(pd.DatetimeIndex(dates), orders)])
        for dates in (both.index, other.index)
    )
    weights = np.linalg.lstsq(shared, both.to_numpy())[0]
    spreads, normals = (both.to_numpy() - shared @ weights).std(axis=0) + 1e-9, everywhere @ weights
    return (other - normals[:, 0]) * spreads[1] / spreads[0] + normals[:, 1]


@dataclass(frozen=True)
class WeatherYears:
    """`shifted[shift, day]` is each past day's normal, plus the departure from normal of a day nearby.

    Moving departures leaves the seasons in place. The seven shifts put each heat wave on each day of the week.
    `warming` is in degrees a decade, and None where the record is too short to show it.
    """

    dates: pd.DatetimeIndex
    shifted: Floats
    furthest_shift: int
    warming: float | None

    @classmethod
    def of(cls, temperature: "pd.Series[float]") -> "WeatherYears":
        dates, values = pd.DatetimeIndex(temperature.index), temperature.to_numpy()
        known, decades = np.isfinite(values), (np.arange(len(dates)) - len(dates)) / 3652.5
        long = known.sum() >= 365 * _YEARS_FOR_WARMING
        terms = np.column_stack([decades * long, np.ones(len(dates)), waves(dates, 3)])
        weights = np.linalg.lstsq(terms[known], values[known])[0]
        normal, departures = terms[:, 1:] @ weights[1:], np.nan_to_num(values - terms @ weights)
        # Few years borrow from further away, or each month would have seen only a few kinds of weather.
        shifts = np.arange(-3, 4) * (1 if long else 2 if known.sum() > 365 * 8 else 5)
        shifted = normal + np.array([np.roll(departures, shift) for shift in shifts])
        return cls(dates, shifted, int(shifts[-1]), float(weights[0]) if long else None)
