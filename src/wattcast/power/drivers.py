"""Why a forecast differs from an ordinary day."""

import numpy as np

from wattcast.data.history import RENEWABLES, Bools, Floats
from wattcast.data.origins import Origins
from wattcast.data.smoothing import mean_of_present
from wattcast.models.adaptive import terms
from wattcast.models.bounds import night
from wattcast.models.compute import one_blas_thread
from wattcast.models.panel import Panel
from wattcast.models.scales import Scales
from wattcast.models.terms import CALENDAR, LEVEL, OTHER, WEATHER
from wattcast.models.thinned import anchor_leads

_YEARS = 3
_ORDINARY_DAYS = 20
_ORDINARY_ROWS = 12
_LEADS_AT_ONCE = 48


def drivers(origin: Origins, forecast: Floats) -> dict[str, Floats]:
    """For each lead, an ordinary value and the parts that add up from it to the forecast, in the target's unit.

    Ordinary is the mean of the last 20 working days (12 rows, for longer steps). A regression of the target on
    the calendar and the inputs gives their parts; what is left is the recent level.
    """
    scales, anchors = Scales.learn(origin.observed()), anchor_leads(origin)
    panel = _past(origin, scales)
    ordinary = mean_of_present(np.where(_ordinary(panel), panel.origins.outcomes, np.nan), axis=0)
    # A slot that has never been read has only the recent level to go by.
    ordinary = np.where(np.isnan(ordinary), scales.target.invert(panel.level[-1]), ordinary)
    chunks = np.array_split(anchors, -(-len(anchors) // _LEADS_AT_ONCE))
    with one_blas_thread():
        effects = np.hstack([_effects(origin.for_leads(leads), scales) for leads in chunks])
    causes = [np.interp(origin.leads, anchors, effect) for effect in effects]
    # The effects are on the transformed scale; share out the change that they make together.
    total = np.sum(causes, axis=0)
    total = np.where(np.abs(total) < 1e-6, 1e-6, total)
    slope = (scales.target.invert(scales.target(ordinary) + total) - ordinary) / total
    slope = np.where(night(origin)[0], 0, slope)
    parts = {cause: slope * effect for cause, effect in zip((WEATHER, CALENDAR, OTHER), causes, strict=True)}
    return {"ordinary": ordinary, **parts, LEVEL: forecast - ordinary - sum(parts.values())}


def _past(origin: Origins, scales: Scales) -> Panel:
    return Panel(origin.observed().since()[-_YEARS * 365 :], scales)


def _ordinary(panel: Panel) -> Bools:
    candidates = panel.observed & ((panel.days.off[panel.day_of(panel.now)] == 0) | (panel.origins.kind in RENEWABLES))
    candidates = np.where(candidates.any(axis=0), candidates, panel.observed)
    count = _ORDINARY_DAYS if panel.origins.has_days else _ORDINARY_ROWS
    return candidates & (np.cumsum(candidates[::-1], axis=0)[::-1] <= count)


def _effects(origin: Origins, scales: Scales) -> Floats:
    panel = _past(origin, scales)
    design = terms(panel, lags=False)
    coming, ordinary = terms(Panel(origin, scales), lags=False), _ordinary(panel)
    remainder, effects = design.remainder, []
    for lead, learnable in enumerate(design.learnable.T):
        columns = design.matrix(lead)
        learned = columns[learnable]
        system = learned.T @ learned + np.diag(design.ridge)
        coefficients = np.linalg.solve(system, remainder[learnable, lead] @ learned)
        usual = ordinary[:, lead] @ columns / max(ordinary[:, lead].sum(), 1)
        effects.append((coming.matrix(lead)[0] - usual) * coefficients)
    return (np.array(design.causes) == [[WEATHER], [CALENDAR], [OTHER]]) @ np.transpose(effects)
