"""Heating and cooling degree days, and cumulative average temperature."""

import re
from dataclasses import dataclass

import numpy as np

from wattcast.data.history import Floats
from wattcast.errors import InputError

_KINDS = ("hdd", "cdd", "cat")
_BASE = re.compile(r"([+-]?\d{1,3}(?:\.\d+)?) *°? *([CF])")
_PLAUSIBLE_BASES = (-5, 40)


def converted(values: Floats, unit: str, to: str) -> Floats:
    return values if unit == to else values * 1.8 + 32 if to == "F" else (values - 32) / 1.8


@dataclass(frozen=True)
class Index:
    """`unit` is None for a CAT without a base, which takes the station's.

    >>> float(Index.parse("hdd", "65F").daily(np.full(31, 55.0)).sum())
    310.0
    """

    kind: str
    base: float
    unit: str | None

    @classmethod
    def parse(cls, index: str, base: str | None) -> "Index":
        if (kind := str(index).strip().lower()) not in _KINDS:
            raise InputError(f"--index {index!r} is not an index. Choose from {', '.join(_KINDS)}.")
        if base is None and kind == "cat":
            return cls(kind, 0, None)
        if base is None:
            raise InputError(f"--index {kind} needs --base, whose unit is the index's: 65F in the US, 18C in Europe.")
        if not (match := _BASE.fullmatch(str(base).strip().upper())):
            raise InputError(f"--base {base!r} is not a temperature with its unit. Give one such as 65F or 18C.")
        lowest, highest = converted(np.array(_PLAUSIBLE_BASES), "C", match[2])
        if not lowest <= float(match[1]) <= highest:
            raise InputError(
                f"--base {base} is outside {lowest:g} to {highest:g} °{match[2]}, so its unit is probably wrong. "
                "The usual bases are 65F and 18C."
            )
        return cls(kind, float(match[1]), match[2])

    def __str__(self) -> str:
        return f"CAT in °{self.unit}" if self.kind == "cat" else f"{self.kind.upper()} at {self.base:g} °{self.unit}"

    def daily(self, temperatures: Floats) -> Floats:
        if self.kind == "cat":
            return temperatures
        return np.maximum(self.base - temperatures if self.kind == "hdd" else temperatures - self.base, 0)

    def to_dict(self) -> dict[str, str | float | None]:
        return {"index": self.kind, "base": None if self.kind == "cat" else self.base, "unit": self.unit}
