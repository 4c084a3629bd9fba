"""The columns of the two adaptive regressions. Inputs are standardised, so knots are in standard deviations."""

from collections.abc import Iterable, Sequence

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.data.view import View
from wattcast.models.panel import Panel
from wattcast.models.regressions import Design

CALENDAR, WEATHER, OTHER, LEVEL = "calendar", "weather", "other inputs", "recent level"

_FINE = (-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2, 2.5)
_MEDIUM = (-1, 0, 1, 2)
_COARSE = (0, 1)
# Products of two extremes would run away in a heat wave.
_CROSSED_LIMIT = 1.5
_USUAL_RANGE = 0.8
_PROFILE = 8


def structural_terms(panel: Panel) -> Design:
    """Load from the calendar and the inputs known ahead, with no look at recent load."""
    design = Design(panel.outcomes, panel.observed, panel.scales.centre - panel.level)
    design.add(LEVEL, 1e-3, np.ones((1, 1)))
    design.add(LEVEL, 0.5, panel.years_since_fit)
    _add_calendar(design, panel)
    if panel.temperature:
        _add_temperature(design, panel, panel.temperature, 1)
    _add_other_inputs(design, panel, panel.now)
    design.add(OTHER, 0.01, *(rival.at(panel.now) - panel.scales.centre for rival in panel.rivals))
    return design


def lagged_terms(panel: Panel) -> Design:
    """Load from recent load too. Each lag brings its own weather and calendar, so that those can be taken out."""
    near, week = panel.lag(), panel.season_lag()
    baseline = np.nan_to_num(0.5 * panel.load(near) + 0.3 * panel.load(week))
    design = Design(panel.outcomes, panel.learnable, baseline)
    design.add(LEVEL, 1e-3, np.ones((1, 1)))
    _add_recent_load(design, panel)
    _add_calendar(design, panel)
    _add_earlier_calendar(design, panel)
    if panel.temperature:
        _add_temperature(design, panel, panel.temperature, 0.5)
        _add_earlier_temperature(design, panel, panel.temperature)
    for positions in (panel.now, near):
        _add_other_inputs(design, panel, positions)
    for view in [*panel.moisture, *panel.weather, *panel.ahead]:
        design.add(OTHER, 1.5, view.at(panel.before_cut(0)))
    for view in panel.behind:
        latest = [view.at(near), view.at(panel.before_cut(0)), panel.cycle_means(view, 1)]
        design.add(OTHER, 3, *latest, *map(np.abs, latest))
    add_rivals(design, panel)
    return design


def add_sun_and_growth(design: Design, panel: Panel, lags: bool) -> None:
    """Few files have sunshine, but the shape of the day's temperature tells of it. Coolers and heaters also spread."""
    if not (temperature := panel.temperature):
        return
    slots, now = panel.origins.slots, panel.now
    for positions in (now, panel.lag()) if lags else (now,):
        needs = [np.minimum(need.at(positions), _CROSSED_LIMIT) for need in panel.cooling_and_heating]
        design.add(WEATHER, 25, *(need * panel.years_since_fit for need in needs))
        if slots > 1:
            low, _, high = panel.whole_day(temperature, positions)
            signs = high - low - _USUAL_RANGE, 2 * (temperature.at(positions) - panel.felt(3).at(positions))
            seasons = [wave[panel.day_of(positions)] for wave in panel.days.harmonics[:2]]
            design.add(WEATHER, 4, *(sign * factor for sign in signs for factor in (*seasons, *needs)))
    if slots >= _PROFILE:
        midnights = panel.day_of(now) * slots
        design.add(WEATHER, 5, *(panel.near(temperature, midnights, 24 * part / _PROFILE) for part in range(_PROFILE)))


def add_rivals(design: Design, panel: Panel) -> None:
    near, week = panel.lag(), panel.season_lag()
    for rival in panel.rivals:
        lags = (panel.now, near, week, panel.before_cut(0), panel.before_cut(1))
        values = [*map(rival.at, lags), panel.daily_mean(rival.at), panel.cycle_means(rival, 1)]
        values += [panel.near(rival, panel.now, hours) for hours in (-1, 1)]
        design.add(OTHER, 0.02, *(value - panel.level for value in values))


def _add_calendar(design: Design, panel: Panel) -> None:
    days, today = panel.days, panel.day_of(panel.now)

    def add(ridge: float, kinds: Iterable[Floats]) -> None:
        design.add(CALENDAR, ridge, *(kind[today] for kind in kinds))

    add(0.05, days.weekdays)
    add(1.5, days.special)
    add(0.1, days.named_holidays)
    add(0.15, [days.daylight_saving, days.daylight_saving * days.off])
    add(4, [*days.harmonics, *(wave * days.off for wave in days.harmonics[:4])])


def _add_earlier_calendar(design: Design, panel: Panel) -> None:
    days = panel.days
    near, second, week = map(panel.day_of, (panel.lag(), panel.lag(1), panel.season_lag()))
    kinds = [days.holiday, days.bridge, days.year_end, days.year_end_fortnight]
    design.add(CALENDAR, 1.5, *(kind[near] for kind in kinds), days.holiday[second])
    design.add(CALENDAR, 1.5, days.holiday[week], days.year_end_fortnight[week])
    design.add(CALENDAR, 0.5, *(kind[near] for kind in days.named_holidays))
    saving = days.daylight_saving
    design.add(CALENDAR, 0.15, saving[near], saving[week], (saving * days.off)[near])
    design.add(CALENDAR, 4, *((wave * days.off)[near] for wave in days.harmonics[:2]))


def _add_recent_load(design: Design, panel: Panel) -> None:
    near, latest = panel.lag(), panel.before_cut(0)
    lags = [near, panel.lag(1), panel.season_lag(), panel.season_lag(1)]
    lags += [latest - max(panel.steps(hours), order) for order, hours in enumerate((0, 1, 2, 4, 8))]
    means = [panel.recent_means[:, :1], panel.recent_means[:, 1:2], panel.level - panel.scales.centre]
    design.add(LEVEL, 0.02, *map(panel.load, lags), *means)
    around = [near - 1, np.minimum(near + 1, latest), panel.before_cut(24), panel.before_cut(168)]
    design.add(LEVEL, 0.15, *map(panel.load, around), panel.daily_mean(panel.load), panel.seasonal_mean(panel.load))


def _add_temperature(design: Design, panel: Panel, temperature: View, ridge: float) -> None:
    now = panel.now
    low, mean, high = panel.whole_day(temperature, now)
    curves = [
        (temperature.at(now), _FINE),
        (panel.felt(3).at(now), _FINE),
        (panel.felt(12).at(now), _MEDIUM),
        (panel.felt(48).at(now), _COARSE),
        (panel.near(temperature, now, -1), _COARSE),
        (panel.near(temperature, now, 2), _COARSE),
        (high, _MEDIUM),
        (mean, _COARSE),
        (low, ()),
    ]
    add_curves(design, ridge, curves)
    _add_crossed(design, panel, now, ridge)


def _add_earlier_temperature(design: Design, panel: Panel, temperature: View) -> None:
    near, latest = panel.lag(), panel.before_cut(0)
    curves = [
        (temperature.at(near), _COARSE),
        (panel.felt(3).at(near), _MEDIUM),
        (panel.felt(12).at(near), _COARSE),
        (panel.whole_day(temperature, near)[2], _COARSE),
        (panel.felt(3).at(panel.lag(1)), _COARSE),
        (panel.felt(3).at(panel.season_lag()), _COARSE),
        (temperature.at(latest), _COARSE),
        (panel.felt(3).at(latest), _MEDIUM),
        (panel.felt(12).at(latest), _COARSE),
    ]
    add_curves(design, 0.5, curves)
    _add_crossed(design, panel, near, 0.5)
    for need in panel.cooling_and_heating:
        design.add(WEATHER, 0.5, panel.cycle_means(need, 1), panel.daily_mean(need.at), panel.seasonal_mean(need.at))


def add_curves(
    design: Design, ridge: float, curves: Sequence[tuple[Floats, tuple[float, ...]]], cause: str = WEATHER
) -> None:
    """Piecewise-linear curves. The outer pieces run on, so load keeps rising in heat never seen before."""
    for values, knots in curves:
        hinges = (np.maximum(values - knot if knot >= 0 else knot - values, 0) for knot in knots)
        design.add(cause, ridge, values, *hinges)


def _add_crossed(design: Design, panel: Panel, positions: Ints, ridge: float) -> None:
    """Cooling and heating depend on who is at home, the season, the days before, and the humidity."""
    day = panel.day_of(positions)
    factors = [kind[day] for kind in (panel.days.off, *panel.days.harmonics[:4])]
    factors.append(np.clip(panel.felt(48).at(positions), -_CROSSED_LIMIT, _CROSSED_LIMIT))
    moisture = [view.at(positions) for view in panel.moisture]
    differences = [panel.smoothed(view, 2).at(positions) for view in panel.station_differences]
    for need in panel.cooling_and_heating:
        degrees = np.minimum(need.at(positions), _CROSSED_LIMIT)
        design.add(WEATHER, ridge, *(degrees * factor for factor in factors))
        design.add(WEATHER, 1.5, *(degrees * values for values in moisture))
        design.add(WEATHER, 5, *(degrees * values for values in differences))


def _add_other_inputs(design: Design, panel: Panel, positions: Ints) -> None:
    design.add(WEATHER, 5, *(view.at(positions) for view in panel.station_differences))
    for view in panel.moisture:
        add_curves(design, 1.5, [(view.at(positions), _COARSE), (panel.smoothed(view, 6).at(positions), ())])
    for cause, views in ((WEATHER, panel.weather), (OTHER, panel.ahead)):
        for view in views:
            design.add(cause, 3, view.at(positions), panel.smoothed(view, 6).at(positions))
