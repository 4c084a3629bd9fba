"""What a contract pays its buyer for each value of its index."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Floats
from wattcast.errors import InputError

Strikes = str | float | Sequence[float]

_STRIKES_OF = {"future": 0, "call": 1, "put": 1, "swap": 1, "collar": 2}
_LARGEST = 1e15


def positive(value: float, option: str) -> float:
    if not 0 < value < _LARGEST:
        raise InputError(f"{option} {value} cannot be used. Give an amount above 0.")
    return float(value)


@dataclass(frozen=True)
class Contract:
    """A collar is a call bought at the higher strike and a put sold at the lower. `cap` limits payments either way.

    >>> float(Contract.parse("call", 250, 5000, None)(np.array(310.0)))
    300000.0
    """

    payoff: str
    strikes: tuple[float, ...]
    tick: float
    cap: float | None

    @classmethod
    def parse(cls, payoff: str, strike: Strikes | None, tick: float, cap: float | None) -> "Contract":
        if (kind := str(payoff).strip().lower()) not in _STRIKES_OF:
            raise InputError(f"--payoff {payoff!r} is not a payoff. Choose from {', '.join(_STRIKES_OF)}.")
        strikes = _strikes(strike)
        if kind == "future" and (strikes or cap is not None):
            raise InputError("A future has no --strike and no --cap. Leave them out, or give --payoff swap.")
        if len(strikes) != _STRIKES_OF[kind] or list(strikes) != sorted(strikes):
            wanted = "two strikes, the lower first: --strike 2400,2700" if kind == "collar" else "one: --strike 2500"
            raise InputError(f"A {kind} is struck in index points, and needs {wanted}, say, with no thousands mark.")
        return cls(kind, strikes, positive(tick, "--tick"), None if cap is None else positive(cap, "--cap"))

    def __call__(self, index: Floats) -> Floats:
        low, high = (self.strikes[0], self.strikes[-1]) if self.strikes else (0, 0)
        above, below = np.maximum(index - high, 0), np.maximum(low - index, 0)
        money = self.tick * {"call": above, "put": below}.get(self.payoff, above - below)
        return money if self.cap is None else money.clip(-self.cap, self.cap)

    def __str__(self) -> str:
        struck = f" struck at {' and '.join(f'{each:,g}' for each in self.strikes)}" * bool(self.strikes)
        return self.payoff + struck + ("" if self.cap is None else f", capped at {self.cap:,.15g},")

    @property
    def is_linear(self) -> bool:
        return self.payoff in ("future", "swap") and self.cap is None

    @property
    def kinks(self) -> Floats:
        """Every value of the index at which the payoff may bend."""
        reach = (self.cap or 0) / self.tick
        return np.unique(np.add.outer(self.strikes or (0.0,), [-reach, 0, reach]).round(9))


def _strikes(given: Strikes | None) -> tuple[float, ...]:
    parts = [] if given is None else given.split(",") if isinstance(given, str) else np.ravel(given)
    try:
        strikes = tuple(float(part) for part in parts)
    except ValueError:
        strikes = (math.nan,)
    if not all(abs(each) < _LARGEST for each in strikes):
        raise InputError(f"--strike {given!r} is not a number of index points. Give one such as 2500.")
    return strikes
