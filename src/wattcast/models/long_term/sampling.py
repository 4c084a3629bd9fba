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
    # Normals learned from few years fit those too well, and the next ones too badly.
    widening = 0 if weathers is None else _NORMALS_DOUBT / max(weathers.counts.mean(), 1)
    draws = {
        month: (
            None if weathers is None else weathers.in_turn(month, len(setting.weather[1]), random),
            loads.at_random(month, random),
        )
        for month in range(1, 13)
    }
    # All years share the draws, so none differs by luck. A path takes the next each January, so winters stay whole.
    turns, months = random.permutation(PATHS), []
    for number, first in enumerate(setting.ahead):
        days, turn = np.flatnonzero(setting.months == number), (turns + first.year) % PATHS
        weather, past = draws[first.month]
        shapes = []
        for each, (working, extra) in zip(parts, effects, strict=True):
            drawn = np.nan_to_num(each.leftovers[past[turn, : len(days)]])
            shape = setting.calendar[days] @ each.response.calendar + drawn - drawn.mean(axis=1, keepdims=True)
            if weather is not None:
                chosen = weather[turn, : len(days)]
                effect = working.take(chosen) + setting.off[days] * extra.take(chosen)
                shape += effect + widening * (effect.mean(axis=1, keepdims=True) - effect.mean())
            shapes.append(shape)
        months.append(shapes)
    return months, (weathers or loads).counts


class _Donors:
    """The past months that are known well enough to be replayed."""

    def __init__(self, dates: pd.DatetimeIndex, known: Bools) -> None:
        counts = pd.Series(known, dates).resample("MS").sum()
        firsts = pd.DatetimeIndex(counts.index)
        firsts = firsts[counts >= _LEAST_KNOWN * firsts.days_in_month]
        places, months = (firsts - dates[0]).days.to_numpy(), firsts.month.to_numpy()
        self.counts = np.bincount(months - 1, minlength=12)
        # For a month that no year has, the days nearest to it serve.
        nearest = np.abs(np.subtract.outer(30.4 * np.arange(12) + 1, dates.day_of_year.to_numpy())).argmin(axis=1)
        self._starts = {at + 1: places[months == at + 1] if self.counts[at] else nearest[[at]] for at in range(12)}
        self._years = dates.year.to_numpy() - dates[0].year

    def in_turn(self, month: int, shifts: int, random: np.random.Generator) -> Ints:
        """`[draw, day]`, as places in a `[shift, day]` table: each year in turn, or any other if it lacks the month."""
        starts, (shift, year) = self._starts[month], np.divmod(np.arange(PATHS), self._years[-1] + 1)
        years = self._years[np.maximum(starts, 0)]
        chosen = starts[np.minimum(np.searchsorted(years, year), len(starts) - 1)]
        chosen = np.where(np.isin(year, years), chosen, random.choice(starts, PATHS))
        days = np.clip(chosen[:, None] + np.arange(31), 0, len(self._years) - 1)
        return days + (shift % shifts * len(self._years))[:, None]

    def at_random(self, month: int, random: np.random.Generator) -> Ints:
        """`[draw, day]`: a run of days from about this month of a recent year."""
        starts = random.choice(self._starts[month][-_LEFTOVER_YEARS:], PATHS)
        starts += random.integers(-_LEFTOVER_SHIFT, _LEFTOVER_SHIFT + 1, PATHS)
        return (starts[:, None] + np.arange(31)) % len(self._years)
