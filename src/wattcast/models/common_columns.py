"""Work that is the same for every series with one calendar and one weather, done once in each process.

Only what would come out the same to the last bit is shared, so no result depends on which series went before.
"""

import hashlib
import pickle
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from scipy.linalg.blas import dsyrk

from wattcast.data.history import RENEWABLES, Floats
from wattcast.models.adaptive import terms
from wattcast.models.panel import Panel
from wattcast.models.regressions import Design

# As many weather stations in a forecast, or fits in a backtest. Each takes 5 MB for two hourly years.
_MOST_KEPT = 16


@dataclass
class Common:
    """`products` has, for each regression, the weights of the fullest series so far and its columns' products."""

    columns: Design | None = None
    products: dict[tuple[int, int], tuple[Floats, Floats]] = field(default_factory=dict)

    @classmethod
    def of(cls, panel: Panel) -> "Common":
        """Output's columns and rival forecasts are on the scale of their own series, so those share nothing."""
        origins, scales = panel.origins, panel.scales
        if origins.kind in RENEWABLES or scales.rivals:
            return cls()
        mixtures = scales.temperature, scales.moisture, scales.weather, scales.ahead
        views = [origins.input(name) for mixture in mixtures for name in mixture.names]
        inputs = [(view.so_far(), view.coming) for view in views]
        learned = [value for name, value in vars(scales).items() if name not in ("target", "centre", "behind")]
        times = origins.step, origins.schedule, origins.numbers, origins.starts, origins.leads, origins.calendar
        return _kept(hashlib.sha256(pickle.dumps((inputs, learned, times))).digest())

    def design(self, panel: Panel) -> Design:
        """The regression on calendar and weather."""
        self.columns = self.columns or terms(panel, lags=False)
        baseline = panel.scales.centre - panel.level
        return replace(self.columns, target=panel.outcomes, learnable=panel.observed, baseline=baseline)

    def product(self, regression: tuple[int, int], columns: Floats, weights: Floats) -> Floats:
        """The lower triangle of the weighted columns' products. A series with gaps has its own."""
        fullest, product = self.products.get(regression, (weights[:0], columns[:0]))
        if not np.array_equal(weights, fullest):
            product = dsyrk(1.0, columns * np.sqrt(weights)[:, None], trans=1, lower=1)
            if weights.sum() > fullest.sum():
                self.products[regression] = weights, product
        return product


@lru_cache(maxsize=_MOST_KEPT)
def _kept(digest: bytes) -> Common:
    return Common()
