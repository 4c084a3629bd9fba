"""What a price is forecast from. An auction clears a whole day at once, so every hour looks at whole days."""

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.data.view import View
from wattcast.models.panel import Panel
from wattcast.models.regressions import Design
from wattcast.models.terms import CALENDAR, LEVEL, OTHER, WEATHER, add_curves, add_rivals

_KNOTS = (-1, 0, 1, 2)
_WHOLE_DAY_INPUTS = 3


def price_terms(panel: Panel) -> Design:
    """A slot's own lags are hardly shrunk, and those of the other slots a lot."""
    near, week, latest = panel.lag(), panel.season_lag(), panel.before_cut(0)
    design = Design(panel.outcomes, panel.learnable, np.nan_to_num(0.4 * panel.load(near) + 0.2 * panel.load(week)))
    design.add(LEVEL, 1e-3, np.ones((1, 1)))
    own = [near, panel.lag(1), panel.lag(2), week, panel.season_lag(1), latest, latest - 1]
    design.add(LEVEL, 1, *map(panel.load, own), *_last_day(panel), panel.daily_mean(panel.load))
    design.add(LEVEL, 1, panel.level - panel.scales.centre, panel.seasonal_mean(panel.load))
    design.add(LEVEL, 20, *map(panel.load, _across_the_day(panel, latest, 1)))
    for days in (1, 2, 6):
        design.add(LEVEL, 80, *map(panel.load, _across_the_day(panel, latest - days * panel.origins.slots, 2)))
    _add_calendar(design, panel)

    ends = _day_ends(panel)
    for place, (cause, view) in enumerate(price_inputs(panel)):
        add_curves(design, 4, [(view.at(panel.now), _KNOTS), (view.at(near), _KNOTS)], cause)
        design.add(cause, 1, *map(view.at, (panel.lag(1), week, latest)), panel.daily_mean(view.at))
        means = panel.cycle_means(view, 7)
        design.add(cause, 1, panel.whole_day(view, panel.now)[1], means[:, :1], means.mean(axis=1, keepdims=True))
        if place < _WHOLE_DAY_INPUTS:
            for ridge, end in ((10, ends), (10, latest), (60, latest - 6 * panel.origins.slots)):
                design.add(cause, ridge, *map(view.at, _across_the_day(panel, end, 2)))
    for view in panel.behind:
        design.add(OTHER, 5, view.at(near), view.at(latest), panel.cycle_means(view, 1))
    add_rivals(design, panel)
    return design


def price_features(panel: Panel) -> list[Floats]:
    """For trees and networks, beside what they get for load."""
    features = [panel.load(panel.lag(2)), *_last_day(panel)]
    for _, view in price_inputs(panel)[:_WHOLE_DAY_INPUTS]:
        today, yesterday = panel.whole_day(view, panel.now), panel.whole_day(view, panel.lag())
        features += [view.at(panel.season_lag()), panel.daily_mean(view.at), today[1], today[1] - yesterday[1]]
        features += [view.at(panel.now) - today[1], today[2]]
    return features


def price_inputs(panel: Panel) -> list[tuple[str, View]]:
    """Forecasts of load and generation first: they move a price most."""
    weather = [*filter(None, [panel.temperature]), *panel.weather]
    return [*((OTHER, view) for view in panel.ahead), *((WEATHER, view) for view in weather)]


def hours_back(panel: Panel, apart: int) -> Ints:
    """Distances in steps, so many hours apart, over 24 hours."""
    return np.unique(np.arange(0, 24, apart) * panel.origins.slots // 24)


def _last_day(panel: Panel) -> list[Floats]:
    prices = panel.load(np.hstack(_across_the_day(panel, panel.before_cut(0), 1)))
    return [summary(prices, axis=1, keepdims=True) for summary in (np.min, np.mean, np.max)]


def _across_the_day(panel: Panel, ends: Ints, hours: int) -> list[Ints]:
    return [ends - back for back in hours_back(panel, hours)]


def _day_ends(panel: Panel) -> Ints:
    ends = np.minimum((panel.day_of(panel.now) + 1) * panel.origins.slots - 1, panel.origins.ends)
    return ends[:, :1] if (ends == ends[:, :1]).all() else ends


def _add_calendar(design: Design, panel: Panel) -> None:
    days, today = panel.days, panel.day_of(panel.now)
    design.add(CALENDAR, 0.5, *(kind[today] for kind in days.weekdays))
    design.add(CALENDAR, 2, *(kind[today] for kind in days.special))
    for earlier in map(panel.day_of, (panel.lag(), panel.season_lag())):
        design.add(CALENDAR, 2, days.holiday[earlier], days.year_end[earlier])
    design.add(CALENDAR, 30, *(wave[today] for wave in days.harmonics[:4]))
    design.add(CALENDAR, 10, *((wave * days.off)[today] for wave in days.harmonics[:2]))
