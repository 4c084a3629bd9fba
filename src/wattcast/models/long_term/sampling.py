"""The days of each coming month, drawn from the same month of past years."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wattcast.data.history import Bools, Floats, Ints
from wattcast.models.long_term.case import PATHS
from wattcast.models.long_term.parts import Parts, Setting

_LEAST_KNOWN = 0.7
_LEFTOVER_SHIFT = 7
_LEFTOVER_YEARS = 10
_NORMALS_DOUBT = 1.1


def sample_days(
    parts: Sequence[Parts], setting: Setting, random: np.random.Generator
) -> tuple[list[list[Floats]], Ints]:
    """For each month and each of `parts`, `[path, day]` about the month's level.

    Also the number of past years of weather behind each month of the year; without temperatures, those of load.
    """
    loads = _Donors(setting.case.dates, np.isfinite(parts[0].leftovers))
    years, temperature = setting.weather_years, setting.case.temperature
    weathers = None if years is None or temperature is None else _Donors(years.dates, temperature.notna().to_numpy())
    effects = [each.response.to_weather(setting.weather[1]) for each in parts]
    # Each path keeps one shift, and moves through the weather years in order, so that a winter stays whole.
    turn = random.permutation(PATHS)
    shift, months = (turn % len(setting.weather[1]))[:, None], []
    for number, first in enumerate(setting.ahead):
        days = np.flatnonzero(setting.months == number)
        shapes: list[Floats] = [np.tile(setting.calendar[days] @ each.response.calendar, (PATHS, 1)) for each in parts]
        if weathers is not None:
            past = weathers.days(first.month, turn // len(setting.weather[1]) + first.year, len(days), random)
            for shape, (working, extra) in zip(shapes, effects, strict=True):
                effect = working[shift, past] + setting.off[days] * extra[shift, past]
                # Normals learned from few years fit those too well, and the next ones too badly.
                widening = _NORMALS_DOUBT / weathers.counts.mean()
                shape += effect + widening * (effect.mean(axis=1, keepdims=True) - effect.mean())
        starts = random.choice(loads.starts[first.month][-_LEFTOVER_YEARS:], PATHS)
        starts += random.integers(-_LEFTOVER_SHIFT, _LEFTOVER_SHIFT + 1, PATHS)
        for shape, each in zip(shapes, parts, strict=True):
            drawn = np.nan_to_num(each.leftovers.take(starts[:, None] + np.arange(len(days)), mode="wrap"))
            shape += drawn - drawn.mean(axis=1, keepdims=True)
        months.append(shapes)
    return months, (weathers or loads).counts


class _Donors:
    """The past months that are known well enough to be replayed. `starts` has their first days, by month."""

    def __init__(self, dates: pd.DatetimeIndex, known: Bools) -> None:
        counts = pd.Series(known, dates).resample("MS").sum()
        firsts = pd.DatetimeIndex(counts.index)
        firsts = firsts[counts >= _LEAST_KNOWN * firsts.days_in_month]
        places, months = (firsts - dates[0]).days.to_numpy(), firsts.month.to_numpy()
        self.counts = np.bincount(months - 1, minlength=12)
        # For a month that no year has, the days nearest to it serve.
        nearest = np.abs(np.subtract.outer(30.4 * np.arange(12) + 1, dates.day_of_year.to_numpy())).argmin(axis=1)
        self.starts = {at + 1: places[months == at + 1] if self.counts[at] else nearest[[at]] for at in range(12)}
        self._years = dates.year.to_numpy() - dates[0].year

    def days(self, month: int, turns: Ints, length: int, random: np.random.Generator) -> Ints:
        """`[path, day]`: this month in the year whose turn it is, or in any other if that year lacks it."""
        starts, year = self.starts[month], turns % (self._years[-1] + 1)
        years = self._years[np.maximum(starts, 0)]
        chosen = starts[np.minimum(np.searchsorted(years, year), len(starts) - 1)]
        chosen = np.where(np.isin(year, years), chosen, random.choice(starts, len(turns)))
        return np.clip(chosen[:, None] + np.arange(length), 0, len(self._years) - 1)
