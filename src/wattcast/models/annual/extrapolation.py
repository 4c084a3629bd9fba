"""Yearly temperature from its own past alone."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Floats
from wattcast.models.annual.contract import Projection, scatter
from wattcast.models.annual.lines import Drift
from wattcast.models.annual.structural import Structural
from wattcast.models.compute import Compute

_QUICKENING = 0.015
_LEVEL_STEPS, _SLOPE_STEPS = (0.1, 0.2, 0.4), (0.002, 0.005, 0.015)
_SHARE_OF_DRIFT = 1 / 3


@dataclass(frozen=True)
class Extrapolation:
    """A trend that gathered pace through the record, as warming has, carried on at the pace that it has reached.

    That pace may not last, so the drift line, which has the whole record's, is mixed in.
    """

    def project(self, series: Floats, years: int, compute: Compute) -> Projection:
        past = np.expm1(_QUICKENING * np.arange(1 - len(series), 1)) / _QUICKENING
        fitted = Structural.fit(series, past, (0, scatter(series) / 2), _LEVEL_STEPS, _SLOPE_STEPS)
        trend, drift = fitted.ahead(np.arange(1.0, years + 1)), Drift().project(series, years, compute)
        return Projection.normal(trend.mean + _SHARE_OF_DRIFT * (drift.forecast - trend.mean), trend.deviation)
