"""Straight lines: the baselines that a projection must beat."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Floats
from wattcast.models.annual.contract import Projection
from wattcast.models.compute import Compute


@dataclass(frozen=True)
class Drift:
    """The line through the first year and the last, with a random walk's interval."""

    def project(self, series: Floats, years: int, compute: Compute) -> Projection:
        known = np.flatnonzero(np.isfinite(series))
        span, leads = known[-1] - known[0], np.arange(len(series), len(series) + years) - known[-1]
        mean = series[known[-1]] + leads * (series[known[-1]] - series[known[0]]) / span
        return Projection.normal(mean, np.diff(series[known]).std() * np.sqrt(leads * (1 + leads / span)))


@dataclass(frozen=True)
class Trend:
    """The least-squares line through the newest years."""

    span: int = 30

    def project(self, series: Floats, years: int, compute: Compute) -> Projection:
        known = np.flatnonzero(np.isfinite(series))[-self.span :]
        past, coming = known - known.mean(), np.arange(len(series), len(series) + years) - known.mean()
        line = np.polyfit(past, series[known], 1)
        noise = (series[known] - np.polyval(line, past)).std(ddof=2)
        spread = np.sqrt(1 + 1 / len(known) + coming**2 / (past @ past))
        return Projection.normal(np.polyval(line, coming), noise * spread)
