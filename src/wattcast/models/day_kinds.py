"""The ways in which one day's load differs from another's, whatever the weather."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.calendar import Calendar
from wattcast.data.history import Floats


@dataclass(frozen=True)
class DayKinds:
    """Indicators, one value for each day of the calendar; lists hold one such array for each kind.

    A holiday counts as the last day of the weekend, so that its own effect is learned as a difference from that.
    """

    weekdays: list[Floats]
    off: Floats
    holiday: Floats
    named_holidays: list[Floats]
    eve: Floats
    bridge: Floats
    year_end: Floats
    year_end_fortnight: Floats
    rare: list[Floats]
    daylight_saving: Floats
    harmonics: list[Floats]

    @classmethod
    def of(cls, calendar: Calendar, holiday_names: tuple[str, ...], has_days: bool, summer_usual: bool) -> "DayKinds":
        """With `summer_usual`, `daylight_saving` marks the other days: what is always 1 cannot be learned."""
        dates = calendar.dates
        angle = 2 * np.pi * dates.day_of_year.to_numpy() / 365.25
        harmonics = [wave(order * angle) for order in (1, 2, 3, 4) for wave in (np.sin, np.cos)]
        if not has_days:
            none = np.zeros(len(dates))
            length = dates.days_in_month.to_numpy() - 30.5
            return cls([], none, calendar.holiday, [], none, none, none, none, [length], none, harmonics)
        off = calendar.day_off
        holiday = calendar.holiday * ~calendar.weekend
        weekday = np.where(holiday > 0, calendar.rest_day, calendar.weekday)
        date = (dates.month * 100 + dates.day).to_numpy()
        fortnight = 1.0 * ((date >= 1222) | (date <= 107))
        return cls(
            weekdays=[1.0 * (weekday == day) for day in range(7)],
            off=off,
            holiday=holiday,
            named_holidays=[holiday * (calendar.holiday_name == name) for name in holiday_names],
            eve=_tomorrow(holiday),
            bridge=(1 - off) * _yesterday(off) * _tomorrow(off),
            year_end=(1 - off) * ((date >= 1224) | (date <= 101)),
            year_end_fortnight=(1 - off) * fortnight,
            rare=[
                calendar.holiday * calendar.weekend,
                off * fortnight,
                (1 - off) * ((date >= 102) & (date <= 114)),
                1.0 * (date == 1224),
                1.0 * (date == 1231),
                off * _yesterday(holiday),
                off * _tomorrow(holiday),
                (1 - off) * _yesterday(holiday),
            ],
            daylight_saving=1.0 * (calendar.daylight_saving != summer_usual),
            harmonics=harmonics,
        )

    @property
    def special(self) -> list[Floats]:
        return [self.holiday, self.eve, self.bridge, self.year_end, self.year_end_fortnight, *self.rare]


def _yesterday(values: Floats) -> Floats:
    return np.append(0, values[:-1])


def _tomorrow(values: Floats) -> Floats:
    return np.append(values[1:], 0)
