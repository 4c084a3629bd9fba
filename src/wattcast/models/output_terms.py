"""What wind and solar output are forecast from: the weather around each hour, and no weekday or holiday."""

import numpy as np

from wattcast.data.history import Floats
from wattcast.data.view import View
from wattcast.models.panel import Panel
from wattcast.models.regressions import Design
from wattcast.models.terms import CALENDAR, LEVEL, OTHER, WEATHER

_NEIGHBOURS = (-3, -2, -1, 1, 2, 3)
_CLEAR_DAYS = 14


def output_terms(panel: Panel, lags: bool = True) -> Design:
    now, scales = panel.now, panel.scales
    design = Design(panel.outcomes, panel.observed, scales.centre - panel.level)
    design.add(LEVEL, 1e-3, np.ones((1, 1)))
    curves = [view.map(_power_curve) for view in panel.strengths] if panel.origins.kind == "wind" else panel.strengths
    for view in curves:
        design.add(WEATHER, 0.05, view.at(now))
        design.add(WEATHER, 0.5, *(panel.near(view, now, hours) for hours in _NEIGHBOURS))
    seasons = _seasons(panel)
    design.add(CALENDAR, 30, *seasons)
    design.add(CALENDAR, 1, *_sun(panel))
    for view, curve in zip(panel.strengths[:1], curves, strict=False):
        strength, power = view.at(now), curve.at(now)
        design.add(WEATHER, 0.5, *(np.maximum(strength - knot, 0) for knot in (0.15, 0.3, 0.45, 0.6, 0.8)))
        factors = [*_directions(panel), *seasons, *_sun(panel)]
        design.add(WEATHER, 3, *(power * factor for factor in factors))
        design.add(WEATHER, 20, *(power * other.at(now) for other in _other_weather(panel)))
    design.add(WEATHER, 30, *(view.at(now) for view in _other_weather(panel)))
    design.add(OTHER, 3, *(view.at(now) for view in panel.ahead))
    design.add(OTHER, 0.1, *(rival.at(now) - scales.centre for rival in panel.rivals))
    if lags:
        design.add(LEVEL, 5, *_latest(panel), *_same_slot(panel))
        for view in curves[:1]:
            earlier = [view.at(panel.before_cut(0)), panel.cycle_means(view, 1), view.at(panel.lag())]
            design.add(WEATHER, 0.5, *earlier, panel.daily_mean(view.at))
        for rival in panel.rivals:
            design.add(OTHER, 5, rival.at(panel.before_cut(0)) - scales.centre)
    return design


def output_features(panel: Panel) -> list[Floats]:
    """For trees and networks."""
    now, centre = panel.now, panel.scales.centre
    features = [wave(2 * np.pi * panel.day_share) for wave in (np.sin, np.cos)]
    features += [*_seasons(panel), *_sun(panel), *_directions(panel), *_same_slot(panel)]
    # The last reading says much about the next hours, and little about the next day.
    fading = np.exp(-(now - panel.cuts[:, None]) / max(panel.steps(3), 1))
    features += [fading, *(fading * value for value in _latest(panel))]
    for view in panel.strengths:
        features += [3 * view.at(now), *(3 * panel.near(view, now, hours) for hours in (-2, -1, 1, 2))]
    for view in panel.strengths[:1]:
        features += [3 * each for each in (*panel.whole_day(view, now), panel.daily_mean(view.at))]
        features += [3 * view.at(panel.lag()), 3 * fading * view.at(panel.before_cut(0))]
        features += [3 * view.at(np.minimum(now + step, panel.origins.ends)) for step in (-1, 1)]
    features += [view.at(now) for view in (*_other_weather(panel), *panel.ahead)]
    return features + [rival.at(now) - centre for rival in panel.rivals]


def _power_curve(speed: Floats) -> Floats:
    """Rises as the cube of the speed, and levels off as turbines reach their rating."""
    cubed = (speed.clip(min=0) / 0.65) ** 3
    return cubed / np.sqrt(1 + cubed**2)


def _other_weather(panel: Panel) -> list[View]:
    """It matters little, so a barometer that fails, or that was stuck in training, must not move a forecast much."""
    limit = panel.scales.resource.limit if panel.scales.resource else np.inf
    views = [*filter(None, [panel.temperature]), *panel.moisture, *panel.weather]
    return [view.map(lambda values: values.clip(-limit, limit)) for view in views]


def _seasons(panel: Panel) -> list[Floats]:
    return [wave[panel.day_of(panel.now)] for wave in panel.days.harmonics[:2]]


def _sun(panel: Panel) -> list[Floats]:
    sun = panel.origins.sun
    return [each[panel.now] for each in (sun.clear_sky, sun.east, sun.north)] if sun else []


def _directions(panel: Panel) -> list[Floats]:
    """Two harmonics: a row of turbines shades itself from either end."""
    if not panel.directions:
        return []
    sine, cosine = (view.at(panel.now) for view in panel.directions)
    return [sine, cosine, 2 * sine * cosine, cosine**2 - sine**2]


def _latest(panel: Panel) -> list[Floats]:
    recent = [panel.load(panel.before_cut(0)), panel.load(panel.before_cut(0) - 1), panel.recent_means[:, :1]]
    return [value + panel.level - panel.scales.centre for value in recent]


def _same_slot(panel: Panel) -> list[Floats]:
    """The best of two weeks at a slot is what a solar plant gives under a clear sky."""
    if panel.origins.kind != "solar":
        return [panel.level - panel.scales.centre]
    best = np.fmax.reduce([panel.load(panel.lag(further)) for further in range(_CLEAR_DAYS)])
    usual = [panel.load(panel.lag()), panel.daily_mean(panel.load), best]
    return [value + panel.level - panel.scales.centre for value in usual]
