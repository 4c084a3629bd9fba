"""Numbers and times as a reader would write them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import pandas as pd

from wattcast.data.history import Floats, History
from wattcast.data.step import DAY, Step

MISSING = "n/a"


@dataclass(frozen=True)
class Amounts:
    """Writes all values of one column with the decimals that give its large ones four digits.

    >>> amounts = Amounts.like(np.array([512.0]), "MW")
    >>> amounts(1234.56), amounts.bare(-0.01), amounts.signed(3)
    ('1,234.6 MW', '0.0', '+3.0')
    """

    decimals: int
    unit: str | None

    @classmethod
    def like(cls, values: Floats, unit: str | None = None) -> "Amounts":
        sizes = np.abs(values[np.isfinite(values) & (values != 0)])
        large = np.quantile(sizes, 0.9) if len(sizes) else 1000
        return cls(min(max(3 - math.floor(math.log10(large)), 0), 9), unit)

    @classmethod
    def of(cls, history: History) -> "Amounts":
        return cls.like(history.readings, history.unit)

    @classmethod
    def of_errors(cls, history: History) -> "Amounts":
        """Errors are far smaller than the values, so they get a decimal more."""
        return cls(cls.of(history).decimals + 1, history.unit)

    def __call__(self, value: float) -> str:
        return f"{self.bare(value)} {self.unit}" if self.unit else self.bare(value)

    def bare(self, value: float) -> str:
        return decimal(value, self.decimals)

    def signed(self, value: float) -> str:
        return "+" * bool(round(value, self.decimals) > 0) + self.bare(value)

    def each(self, values: Iterable[float]) -> list[str]:
        return [self.bare(value) for value in values]

    def span(self, low: float, high: float) -> str:
        return f"{self.bare(low)} to {self(high)}"

    def titled(self, title: str) -> str:
        return f"{title} ({self.unit})" if self.unit else title


def subject(target: str, source: str) -> str:
    """A page's subtitle: what was read, and from which file."""
    return target if source == "the frame" else f"{target} in {PurePath(source).name}"


def decimal(value: float, places: int) -> str:
    return f"{value:z,.{places}f}" if math.isfinite(value) else MISSING


def p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else decimal(value, 3)


def percent(value: float, places: int = 0) -> str:
    return f"{decimal(value, places)}%" if math.isfinite(value) else MISSING


def chance(probability: float) -> str:
    """Sampled paths cannot show that anything is certain."""
    return "<1%" if probability < 0.005 else ">99%" if probability >= 0.995 else percent(100 * probability)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def joined(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def date(time: pd.Timestamp, step: Step) -> str:
    return f"{time:%B %Y}" if step.months else f"{time.day} {time:%B %Y}"


def during(time: pd.Timestamp, step: Step) -> str:
    """The day of this time, or its longer row, with its preposition."""
    if step.mean_seconds <= DAY:
        return f"on {time:%A} {date(time, step)}"
    return f"in {date(time, step)}" if step.months == 1 else f"in the {length(step)} from {date(time, step)}"


def period(first: pd.Timestamp, last: pd.Timestamp, step: Step) -> str:
    if first.date() == last.date():
        return during(first, step)
    return f"from {date(first, step)} to {date(last, step)}"


def stamp(time: pd.Timestamp, step: Step) -> str:
    return f"{time:%Y-%m-%d %H:%M}" if step.sub_daily else f"{time:%Y-%m}" if step.months else f"{time:%Y-%m-%d}"


def length(step: Step) -> str:
    """
    >>> length(Step(1800)), length(Step(3600)), length(Step(7 * DAY))
    ('30 minutes', 'hour', 'week')
    """
    sizes = {"month": 1} if step.months else {"week": 7 * DAY, "day": DAY, "hour": 3600, "minute": 60, "second": 1}
    total = step.months or step.seconds
    noun, size = next((noun, size) for noun, size in sizes.items() if not total % size)
    return noun if total == size else counted(total // size, noun)
