"""When warming passes a threshold. It is the climate's level that counts, not one hot year."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from wattcast.data.reading.options import Names, listed
from wattcast.errors import InputError
from wattcast.models.annual.structural import Estimate

_DEFAULTS = (1.5, 2.0, 3.0, 4.0)
_PREINDUSTRIAL = (1850, 1900)
_FEWEST_YEARS, _CLIMATE_YEARS, _NORMAL_YEARS = 10, 20, 30
# "Likely" is the IPCC's word for two chances in three.
_CHANCES = {"earliest": 0.05, "likely": 0.66, "latest": 0.95}


@dataclass(frozen=True)
class Baseline:
    first: int
    last: int
    mean: float

    @classmethod
    def of(cls, series: "pd.Series[float]", period: str | None) -> "Baseline":
        """By default as much of 1850 to 1900 as the series has, or else its first 30 years."""
        known = series.dropna()
        if period is None:
            years = known.loc[slice(*_PREINDUSTRIAL)]
            years = years if len(years) >= _FEWEST_YEARS else known.iloc[:_NORMAL_YEARS]
        elif match := re.fullmatch(r"\s*(\d{4})\s*(?:-|–|\.\.)\s*(\d{4})\s*", str(period)):
            first, last = map(int, match.groups())
            years = known.loc[first:last]
            if years.empty or first < known.index[0] or last > known.index[-1]:
                raise InputError(
                    f"--baseline {period} is not within the series. "
                    f"Give years from {known.index[0]} to {known.index[-1]}."
                )
        else:
            raise InputError(f"--baseline {period!r} is not understood. Give two years, such as 1850-1900.")
        return cls(int(years.index[0]), int(years.index[-1]), float(years.mean()))

    def __str__(self) -> str:
        return f"{self.first}-{self.last}"


def parse_thresholds(given: Names | Sequence[float] | float | None) -> list[float]:
    texts = listed(given if isinstance(given, str | None) else [str(each) for each in np.ravel(given)])
    for text in texts:
        if not re.fullmatch(r"\+?\d{1,2}(\.\d+)?", text):
            raise InputError(f"--thresholds {text!r} is not understood. Give amounts of warming in °C, such as 1.5,2.")
    return sorted(set(map(float, texts or _DEFAULTS)))


def crossing(series: "pd.Series[float]", estimate: Estimate, level: float) -> dict[str, Any]:
    """The first years with a 5%, 66% and 95% chance of a climate above `level`, and the highest `chance` of any year.

    `passed` is for a level that the last measured year is above already. As for the IPCC, a past year's climate is
    the mean of the 20 years around it, of which the newest may be projected.
    """
    whole = pd.Series(np.r_[series, estimate.mean])
    around = whole.rolling(_CLIMATE_YEARS, min_periods=_FEWEST_YEARS, center=True).mean().to_numpy()[: len(series)]
    passed = int(series.index[0] + np.argmax(around > level)) if around[-1] > level else None
    chances = np.array([NormalDist().cdf(z) for z in (estimate.mean - level) / estimate.climate_deviation])
    years = {
        name: int(series.index[-1] + 1 + np.argmax(chances >= chance)) if chances.max() >= chance else None
        for name, chance in _CHANCES.items()
    }
    return {"passed": passed, **(dict.fromkeys(years, passed) if passed else years), "chance": float(chances.max())}
