"""How an anomaly fades: tomorrow's is linear in the last three days' and in three running means."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wattcast.data.history import Floats, Ints
from wattcast.data.smoothing import discounted_sum
from wattcast.models.temperature.seasons import SLOTS, slot_of

LAGS = 3
HALF_LIVES = (5, 30, 180)

_KEEPS = 0.5 ** (1 / np.array(HALF_LIVES))
# A state is the lags, the running means and a constant. Each day it becomes `_AGEING @ state + _INTAKE * anomaly`.
_AGEING = np.diag(np.r_[np.zeros(LAGS), _KEEPS, 1]) + np.diag(np.r_[np.ones(LAGS - 1), np.zeros(len(_KEEPS) + 1)], -1)
_INTAKE = np.r_[1, np.zeros(LAGS - 1), 1 - _KEEPS, 0]
NEUTRAL = np.eye(len(_INTAKE))[-1]


def states_before(anomalies: Floats, carry: float) -> Floats:
    """`[day, state]` on the eve of each day and of the next. Through a gap, `carry` of the anomaly is kept a day."""
    first = int(np.isfinite(anomalies).argmax())
    states, anomalies = np.tile(NEUTRAL, (len(anomalies) + 1, 1)), anomalies[first:]
    places = np.arange(len(anomalies))
    last = np.maximum.accumulate(np.where(np.isnan(anomalies), 0, places))
    filled = np.r_[np.zeros(LAGS), np.nan_to_num(anomalies[last]) * carry ** (places - last)]
    lags = [filled[LAGS - lag : len(filled) + 1 - lag] for lag in range(1, LAGS + 1)]
    states[first:, :-1] = np.column_stack([*lags, *((1 - keep) * discounted_sum(lags[0], keep) for keep in _KEEPS)])
    return states


@dataclass(frozen=True)
class Memory:
    """For each day of the year, the `weights` of the state and the deviation of the `shocks` added to that."""

    weights: Floats
    shocks: Floats
    carry: float

    @classmethod
    def of_one_day(cls, slope: float, intercept: float, shock: float) -> "Memory":
        weights = intercept * NEUTRAL
        weights[0] = slope
        return cls(np.tile(weights, (len(SLOTS), 1)), np.full(len(SLOTS), shock), slope)

    def walk(self, states: Floats, first_days: Ints, given: Floats) -> Floats:
        """The `[origin, lead]` anomalies to expect, keeping to those `given` where they are not NaN."""
        expected = given.copy()
        for lead, slots in enumerate(slot_of(first_days + np.arange(given.shape[1])[:, None])):
            own = np.vecdot(self.weights[slots], states)
            expected[:, lead] = np.where(np.isnan(given[:, lead]), own, given[:, lead])
            states = states @ _AGEING.T + expected[:, lead, None] * _INTAKE
        return expected

    def responses(self, days: Ints, surprises: Floats) -> Floats:
        """`[day, shock]`: how each of these consecutive days answers each one's shock, scaled by its `surprises`."""
        slots = slot_of(days)
        state, responses = np.zeros((len(_INTAKE), len(days))), np.empty((len(days), len(days)))
        for day, (slot, shock) in enumerate(zip(slots, self.shocks[slots] * surprises, strict=True)):
            state = self._steps[slot] @ state
            state[:, day] = shock * _INTAKE
            responses[day] = state[0]
        return responses

    @cached_property
    def _steps(self) -> Floats:
        return _AGEING + _INTAKE[:, None] * self.weights[:, None]
