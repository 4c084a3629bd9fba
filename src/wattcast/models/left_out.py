"""Either adaptive regression in one solve, with what it would have said without each outcome."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg.blas import dtrmm
from scipy.linalg.lapack import dpotrf, dtrtri

from wattcast.data.history import Floats
from wattcast.data.origins import Origins
from wattcast.models.adaptive import terms
from wattcast.models.common_columns import Common
from wattcast.models.panel import Panel
from wattcast.models.regressions import Design
from wattcast.models.scales import Scales

_LEADS_AT_ONCE = 24
# The columns' penalties suit errors of this size, in deviations of the series. A noisier meter needs heavier ones.
_USUAL_ERROR = 0.1


def learn(panel: Panel, recency: Floats, *, lags: bool) -> tuple[Floats, Floats]:
    """`[time of issue, lead, column]` weights, and `[origin, lead]` transformed values."""
    origins, values = panel.origins, np.empty(panel.now.shape)
    phases, found = origins.numbers % origins.per_cycle, []
    for leads, part in _parts(origins, panel.scales):
        common = Common() if lags else Common.of(part)
        design = terms(part, lags=True) if lags else common.design(part)
        remainder, penalty = design.remainder, _penalty(design, recency, common)
        for index in range(remainder.shape[1]):
            matrix, weights = design.matrix(index), recency * design.learnable[:, index]
            for phase in range(origins.per_cycle):
                own = slice((phase - phases[0]) % origins.per_cycle, None, origins.per_cycle)
                system = common.product((index, phase), matrix[own], weights[own]) + penalty
                solved, without = _solve(matrix[own], remainder[own, index], weights[own], system)
                values[own, leads.start + index] = without
                found.append(solved)
        values[:, leads] += design.baseline + part.level
    return np.reshape(found, (len(origins.leads), origins.per_cycle, -1)).swapaxes(0, 1), values


def predict(origins: Origins, scales: Scales, weights: Floats, *, lags: bool) -> Floats:
    own, values = weights[origins.numbers % origins.per_cycle], []
    for leads, part in _parts(origins, scales):
        design = terms(part, lags)
        sums = [np.vecdot(design.matrix(index), each) for index, each in enumerate(own[:, leads].swapaxes(0, 1))]
        values.append(design.baseline + part.level + np.transpose(sums))
    return np.hstack(values)


def _parts(origins: Origins, scales: Scales) -> Iterator[tuple[slice, Panel]]:
    for first in range(0, len(origins.leads), _LEADS_AT_ONCE):
        leads = slice(first, first + _LEADS_AT_ONCE)
        yield leads, Panel(origins.for_leads(origins.leads[leads]), scales)


def _penalty(design: Design, recency: Floats, common: Common) -> Floats:
    """Judged by a trial on the lead that has most readings."""
    index, usual = int(design.learnable.sum(axis=0).argmax()), np.diag(design.ridge)
    matrix, target, known = design.matrix(index), design.remainder[:, index], design.learnable[:, index]
    system = common.product((index, 0), matrix, weights := recency * known) + usual
    errors = np.abs(target - _solve(matrix, target, weights, system)[1])[known]
    return usual * np.clip((errors.sum() / max(len(errors), 1) / _USUAL_ERROR) ** 2, 0.2, 10)


def _solve(columns: Floats, target: Floats, weights: Floats, system: Floats) -> tuple[Floats, Floats]:
    """`system` is the weighted columns' products with their penalties."""
    inverse = dtrtri(dpotrf(system, lower=1)[0], lower=1)[0]
    white = dtrmm(1.0, inverse, columns, side=1, lower=1, trans_a=1)
    solved, leverage = (weights * target) @ white, np.einsum("oc,oc->o", white, white) * weights
    return solved @ inverse, (white @ solved - leverage * target) / (1 - leverage)
