"""The default outlook: past weather, replayed through the load's response to it, on uncertain growth."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from wattcast.data.history import Floats, Ints
from wattcast.models.compute import Compute
from wattcast.models.long_term import sentences
from wattcast.models.long_term.breaks import Breaks, find_breaks
from wattcast.models.long_term.case import PATHS, Case, Paths, Projection, too_short
from wattcast.models.long_term.drivers import driver_terms
from wattcast.models.long_term.level import OF_LOAD, OF_PEAK_HEIGHT, Belief, Months, Prior, forecast_level
from wattcast.models.long_term.parts import Parts, Setting
from wattcast.models.long_term.sampling import sample_days
from wattcast.models.long_term.scale import Scale

_FEWEST_MONTHS = 12
_OWN_NOISE = 0.4  # of a month, beside what it keeps from the last
_STAYS_DOWN = 0.25


def replay(case: Case, months: int, compute: Compute, growth: Sequence[float] = ()) -> Projection:
    """`growth` asks for scenarios as well, in percent a year."""
    measured = case.days["mean"].resample("MS").count()
    usable = pd.DatetimeIndex(measured.index[measured >= 14])
    if len(usable) < _FEWEST_MONTHS or usable.month.nunique() < 11:
        raise too_short(case, "an outlook", len(usable), _FEWEST_MONTHS)
    if _has_stopped(case.days["mean"]):
        zeros = np.zeros((PATHS, months))
        return Projection(Paths(zeros, zeros), notes=("The load has stopped, so the outlook is zero.",))
    return _replay(Setting(case, case.ahead(months)), np.random.default_rng(compute.seed), growth)


def _has_stopped(daily: "pd.Series[float]") -> bool:
    """Zero for a year, or for four weeks in a season that had load the year before."""
    latest = daily.dropna()[-28:]
    before = daily.shift(364)[latest.index]
    return not latest.any() and bool(before.any() or not daily[-365:].any())


def _replay(setting: Setting, random: np.random.Generator, growth: Sequence[float]) -> Projection:
    case, years = setting.case, (np.arange(len(setting.ahead)) + 0.5) / 12
    scale = Scale.learn(case.days["mean"].to_numpy())
    values = scale(case.days["mean"].to_numpy())

    # A lockdown would spoil the response too, so that is learned again without it.
    first = Parts.of(values, setting)
    breaks = find_breaks(*_past(first, setting))
    if case.totals and not breaks.left_out[-2]:  # one low total at the end is a month not yet complete
        breaks = replace(breaks, unfinished=0)
    left_out = first.levels.index[breaks.left_out]
    learned = ~np.isin(setting.months[setting.past], left_out) & ~first.wild
    load = first if learned.all() else Parts.of(values, setting, learned)
    expected, still = _level(load, setting, breaks, left_out)

    parts, shocks, heights = [load], _shocks(random, len(years)), None
    if case.history.step.sub_daily:  # how far each day's peak stands above its mean
        above = np.where(load.wild, np.nan, scale(case.days["peak"].to_numpy()) - values)
        parts.append(Parts.of(above, setting, learned))
        undriven = replace(setting, case=replace(case, drivers=None))
        height, _ = _level(parts[1], undriven, breaks, left_out, OF_PEAK_HEIGHT)
        heights = height.centre + height.departures(_shocks(random, len(years)))
    days, weather_years = sample_days(parts, setting, random)
    paths = partial(_paths, days, heights, setting, scale)

    departures, passing = expected.departures(shocks), still.departures(shocks)
    # A fall that has not ended may last. Putting that on the lowest paths widens the range and spares the median.
    lowest = departures <= np.quantile(departures, _STAYS_DOWN, axis=0)
    grown = {rate: paths(still.centre + passing, (1 + rate / 100) ** years) for rate in growth}
    gained = (expected.centre - still.centre)[-1] / years[-1]
    return Projection(
        paths=paths(expected.centre + departures + breaks.unfinished * lowest),
        at_expected_growth=paths(expected.centre + passing),
        weather_years=weather_years,
        scenarios={rate: Projection(each, each, weather_years, growth=rate) for rate, each in grown.items()},
        normalised=_normalised(load, setting, scale),
        left_out=tuple(sentences.month_of(number, setting) for number in left_out),
        growth=100 * float(np.expm1(gained)) if scale.logarithmic else np.nan,
        notes=sentences.on_fit(setting, breaks, list(left_out), int(load.wild.sum()), scale.logarithmic),
    )


def _paths(
    days: list[list[Floats]],
    heights: Floats | None,
    setting: Setting,
    scale: Scale,
    levels: Floats,
    grown: Floats | float = 1,
) -> Paths:
    """Each month's sampled days at these levels, summed up. Without `heights`, the peak is the highest row."""
    means, peaks = np.empty_like(levels), np.empty_like(levels)
    for month, shapes in enumerate(days):
        daily = levels[:, [month]] + shapes[0]
        loads = scale.invert(daily)
        means[:, month] = loads.mean(axis=1)
        if heights is None:
            rows = sliding_window_view(loads, min(setting.case.row_days, loads.shape[1]), axis=1)
            peaks[:, month] = rows.mean(axis=2).max(axis=1)
        else:
            peaks[:, month] = scale.invert((daily + np.maximum(heights[:, [month]] + shapes[1], 0)).max(axis=1))
    factors = grown * setting.case.lengths(setting.ahead)
    return Paths(means * factors, np.maximum(means, peaks) * factors)


def _months(numbers: Ints, shares: Floats, setting: Setting) -> tuple[Months, Floats]:
    """These months, and the effect that their drivers are expected to have."""
    expected, effects = driver_terms(setting.case.drivers, setting.ahead[0], numbers)
    return Months(numbers, (numbers + 0.5) / 12, effects, _OWN_NOISE + 1 / shares - 1), expected


def _past(parts: Parts, setting: Setting) -> tuple[Floats, Months]:
    months, driven = _months(parts.levels.index.to_numpy(), parts.shares.to_numpy(), setting)
    return parts.levels.to_numpy() - driven, months


def _level(
    parts: Parts, setting: Setting, breaks: Breaks, left_out: "pd.Index[int]", prior: Prior = OF_LOAD
) -> tuple[Belief, Belief]:
    values, past = _past(parts, setting)
    kept = np.flatnonzero(~np.isin(past.numbers, left_out))
    future, driven = _months(np.arange(len(setting.ahead)), np.ones(len(setting.ahead)), setting)
    expected, still = forecast_level(values[kept], breaks.stepped(past[kept]), breaks.stepped(future), prior)
    return replace(expected, centre=expected.centre + driven), still


def _shocks(random: np.random.Generator, months: int) -> Floats:
    """In opposite pairs, so that the median is not moved by chance."""
    half = random.standard_normal((months, PATHS // 2)).T
    return np.vstack([half, -half])


def _normalised(load: Parts, setting: Setting, scale: Scale) -> "pd.Series[float] | None":
    if setting.weather_years is None:
        return None
    dates = setting.case.dates
    levels = load.levels.reindex(setting.months[setting.past]).to_numpy()
    daily = scale.invert(levels + load.in_normal_weather + np.nan_to_num(load.leftovers))
    return pd.Series(daily * setting.case.lengths(dates), dates).resample("MS").mean()
