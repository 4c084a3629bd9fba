"""The fuels' coming growth as `[path, year, fuel]`. A simulated year draws one past year for all fuels together."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.models.annual.fuel_mix import latest
from wattcast.models.annual.growth_rates import LOOKBACK, YANG_AND_LI, RateNetwork
from wattcast.models.compute import Compute

Simulator: TypeAlias = Callable[[Floats, int, Compute], Floats]

_PATHS = 500
_HALF_LIFE = 8
_GROWTH_KEPT = 0.93


def fading(use: Floats, years: int, compute: Compute) -> Floats:
    """Recent mean growth, fading slowly, plus a past year's departure from it. Recent years are drawn more often."""
    rates = _rates(use)
    weights = 0.5 ** (np.arange(len(rates))[::-1] / _HALF_LIFE)
    known = np.isfinite(rates)
    mean = weights @ np.nan_to_num(rates) / np.where(known.any(axis=0), weights @ known, 1)
    departures = np.nan_to_num(rates - mean)[_drawn(weights * known.any(axis=1), years, compute.seed)]
    return mean * _GROWTH_KEPT ** np.arange(1, years + 1)[:, None] + departures


def bilstm(use: Floats, years: int, compute: Compute) -> Floats:
    """Yang and Li's network for each fuel, with its errors in past years."""
    rates = _rates(use)
    drawn = _drawn(np.ones(len(rates) - LOOKBACK), years, compute.seed)

    def simulated(past: Floats) -> Floats:
        if np.isnan(past).all():
            return np.zeros(drawn.shape)
        return RateNetwork.fit(YANG_AND_LI, np.where(np.isnan(past), np.nanmean(past), past), compute).run(years, drawn)

    return np.stack(compute.map(simulated, list(rates.T)), axis=2)


SIMULATORS: dict[str, Simulator] = {"auto": fading, "bilstm": bilstm}


def _drawn(weights: Floats, years: int, seed: int) -> Ints:
    """`[path, year]`. Each past year comes up as often as its weight says, so that no chance has sampling noise."""
    each = np.searchsorted(weights.cumsum() / weights.sum(), (np.arange(_PATHS) + 0.5) / _PATHS)
    return np.random.default_rng(seed).permuted(np.tile(each, (years, 1)), axis=1).T


def _rates(use: Floats) -> Floats:
    """A fuel that once tripled from next to nothing will not again: such a change is set against a part of today's use.

    A fuel that is out of use stays so.
    """
    today = latest(use)
    return np.diff(use, axis=0) / np.where(today > 0, np.maximum(use[:-1], today / 3), np.nan)
