"""The regression on calendar and weather in one solve, with what it would have said without each outcome."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg.blas import dsyrk, dtrmm
from scipy.linalg.lapack import dpotrf, dtrtri

from wattcast.data.history import Floats
from wattcast.data.origins import Origins
from wattcast.models.adaptive import terms
from wattcast.models.panel import Panel
from wattcast.models.regressions import Design
from wattcast.models.scales import Scales

_LEADS_AT_ONCE = 24
# The columns' penalties suit errors of this size, in deviations of the series. A noisier meter needs heavier ones.
_USUAL_ERROR = 0.1


def learn(panel: Panel, recency: Floats) -> tuple[Floats, Floats]:
    """`[time of issue, lead, column]` weights, and `[origin, lead]` transformed values."""
    origins, values = panel.origins, np.empty(panel.now.shape)
    phases, found = origins.numbers % origins.per_cycle, []
    for leads, design, baseline in _designs(origins, panel.scales):
        remainder, penalty = design.remainder, _penalty(design, recency)
        for index in range(remainder.shape[1]):
            matrix, weights = design.matrix(index), recency * design.learnable[:, index]
            for phase in range(origins.per_cycle):
                own = slice((phase - phases[0]) % origins.per_cycle, None, origins.per_cycle)
                solved, without = _solve(matrix[own], remainder[own, index], weights[own], penalty)
                values[own, leads.start + index] = without
                found.append(solved)
        values[:, leads] += baseline
    return np.reshape(found, (len(origins.leads), origins.per_cycle, -1)).swapaxes(0, 1), values


def predict(origins: Origins, scales: Scales, weights: Floats) -> Floats:
    own = weights[origins.numbers % origins.per_cycle]
    parts = [
        baseline + np.einsum("clo,olc->ol", np.array(design.columns), own[:, leads])
        for leads, design, baseline in _designs(origins, scales)
    ]
    return np.hstack(parts)


def _designs(origins: Origins, scales: Scales) -> Iterator[tuple[slice, Design, Floats]]:
    """For some leads at a time: their design, and the transformed value that its columns add to."""
    for first in range(0, len(origins.leads), _LEADS_AT_ONCE):
        panel = Panel(origins.for_leads(origins.leads[first : first + _LEADS_AT_ONCE]), scales)
        design = terms(panel, lags=False)
        yield slice(first, first + _LEADS_AT_ONCE), design, design.baseline + panel.level


def _penalty(design: Design, recency: Floats) -> Floats:
    """Judged by a trial on the lead that has most readings."""
    index, usual = int(design.learnable.sum(axis=0).argmax()), np.diag(design.ridge)
    target, known = design.remainder[:, index], design.learnable[:, index]
    errors = np.abs(target - _solve(design.matrix(index), target, recency * known, usual)[1])[known]
    return usual * np.clip((errors.sum() / max(len(errors), 1) / _USUAL_ERROR) ** 2, 0.2, 10)


def _solve(columns: Floats, target: Floats, weights: Floats, penalty: Floats) -> tuple[Floats, Floats]:
    factor = dpotrf(dsyrk(1.0, columns * np.sqrt(weights)[:, None], trans=1, lower=1) + penalty, lower=1)[0]
    inverse = dtrtri(factor, lower=1)[0]
    white = dtrmm(1.0, inverse, columns, side=1, lower=1, trans_a=1)
    solved, leverage = (weights * target) @ white, np.einsum("oc,oc->o", white, white) * weights
    return solved @ inverse, (white @ solved - leverage * target) / (1 - leverage)
