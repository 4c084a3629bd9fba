"""A daily series taken apart: its response to calendar and weather, its monthly level, and what is left."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from wattcast.data.calendar import Calendar
from wattcast.data.history import Bools, Floats, Ints
from wattcast.data.smoothing import mean_of_present
from wattcast.models.day_kinds import DayKinds
from wattcast.models.long_term.case import Case
from wattcast.models.long_term.response import Response, WeatherTerms, fit_response
from wattcast.models.long_term.temperatures import WeatherYears

FEWEST_DAYS_WITH_WEATHER = 270
_FEWEST_DAYS_A_MONTH = 7
_WILD, _LEAST_WILD = 12, 0.2


@dataclass(frozen=True)
class Setting:
    """The calendar from the history's first day to the outlook's last, and the weather that is known."""

    case: Case
    ahead: pd.DatetimeIndex

    @cached_property
    def dates(self) -> pd.DatetimeIndex:
        return pd.date_range(self.case.dates[0], self.ahead[-1] + pd.offsets.MonthEnd())

    @cached_property
    def months(self) -> Ints:
        """Each date's month, counted from the first one forecast."""
        return (12 * (self.dates.year - self.ahead[0].year) + self.dates.month - self.ahead[0].month).to_numpy()

    @property
    def past(self) -> slice:
        return slice(len(self.case.dates))

    @cached_property
    def kinds(self) -> DayKinds:
        # Holidays marked in the file end with it, so the season stands in for them. A day more shows the last eve.
        edges = pd.date_range(self.dates[0], periods=len(self.dates) + 2)
        calendar = Calendar.of(replace(self.case.history, inputs=()), edges)
        names = pd.Series(calendar.holiday_name[self.past]).value_counts().index.drop("", errors="ignore")
        return DayKinds.of(calendar, tuple(names[:16]), True, False)

    @cached_property
    def calendar(self) -> Floats:
        kinds = self.kinds
        days = [*kinds.weekdays, *kinds.special, *kinds.named_holidays] if self.case.row_days == 1 else [kinds.off]
        return np.column_stack([*days, *kinds.harmonics])[:-1]

    @property
    def off(self) -> Floats:
        return self.kinds.off[:-1] * (self.case.row_days == 1)

    @cached_property
    def weather_years(self) -> WeatherYears | None:
        temperature = self.case.temperature
        if temperature is None:
            return None
        shared = temperature.reindex(self.case.dates).notna() & self.case.days["mean"].notna()
        return WeatherYears.of(temperature) if shared.sum() >= FEWEST_DAYS_WITH_WEATHER else None

    @cached_property
    def weather(self) -> tuple[Floats, Floats]:
        """The terms of each past day as it was, and `[shift, day, term]` for the weather years."""
        if self.weather_years is None or self.case.temperature is None:
            return np.zeros((len(self.case.dates), 2)), np.zeros((1, 1, 2))
        observed = self.case.temperature.reindex(self.case.dates).to_numpy()
        terms = WeatherTerms.learn(observed)
        return terms(observed), np.array([terms(each) for each in self.weather_years.shifted])


@dataclass(frozen=True)
class Parts:
    """`levels` and `shares` (of days measured) are by month number. The rest are by day of the history."""

    response: Response
    levels: "pd.Series[float]"
    shares: "pd.Series[float]"
    leftovers: Floats
    in_normal_weather: Floats
    wild: Bools

    @classmethod
    def of(cls, values: Floats, setting: Setting, learned: Bools | bool = True) -> "Parts":
        past, dates = setting.past, setting.case.dates
        calendar, off, months, observed = (
            setting.calendar[past],
            setting.off[past],
            setting.months[past],
            setting.weather[0],
        )
        response = fit_response(np.where(learned, values, np.nan), calendar, observed, off, months, setting.case.rows)
        working, extra = response.to_weather(observed)
        normal = calendar @ response.calendar + _normal_effect(response, setting)
        actual = calendar @ response.calendar + working + off * extra
        actual = np.where(np.isnan(actual), normal, actual)

        rest = pd.Series(values - actual)
        misses = rest - rest.groupby(months).transform("median")
        usual = misses.abs().groupby(dates.month).transform("median")
        wild = (misses.abs() > np.maximum(_WILD * usual, _LEAST_WILD)).to_numpy()
        by_month = rest.mask(wild).groupby(months)
        enough = by_month.count() >= _FEWEST_DAYS_A_MONTH
        shares = by_month.count() / pd.Series(dates.days_in_month).groupby(months).first()
        leftovers = (rest.mask(wild) - by_month.transform("mean")).where(enough.reindex(months).to_numpy() & learned)
        if setting.case.row_days > 1:
            leftovers = leftovers.groupby(setting.case.rows).transform("mean")
        return cls(response, by_month.mean()[enough], shares[enough], leftovers.to_numpy(), normal, wild)


def _normal_effect(response: Response, setting: Setting) -> Floats | float:
    """The weather's effect on each day of the history, averaged over the weather years."""
    if setting.weather_years is None:
        return 0.0
    dates, on = setting.weather_years.dates, setting.case.dates.day_of_year
    working, extra = (
        pd.Series(mean_of_present(each, 0)).groupby(dates.day_of_year).mean().reindex(on, method="nearest").to_numpy()
        for each in response.to_weather(setting.weather[1])
    )
    return working + setting.off[setting.past] * extra
