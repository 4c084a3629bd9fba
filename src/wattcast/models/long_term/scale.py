"""The scale on which an outlook adds its effects."""

from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Floats

_NEAR_ZERO = 0.05


@dataclass(frozen=True)
class Scale:
    """Logarithms where the load keeps well above zero, so that growth compounds; else shares of its mean size."""

    size: float
    logarithmic: bool
    floor: float

    @classmethod
    def learn(cls, values: Floats) -> "Scale":
        size = float(np.nanmean(np.abs(values))) or 1.0
        above_zero = bool(np.nanquantile(values, 0.02) > _NEAR_ZERO * size)
        return cls(size, above_zero, 0 if np.nanmin(values) >= 0 else -np.inf)

    def __call__(self, values: Floats) -> Floats:
        return np.log(np.maximum(values / self.size, _NEAR_ZERO / 5)) if self.logarithmic else values / self.size

    def invert(self, values: Floats) -> Floats:
        return np.maximum(self.size * (np.exp(values) if self.logarithmic else values), self.floor)
