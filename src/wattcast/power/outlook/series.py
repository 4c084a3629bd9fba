"""What an outlook finds for one series."""

from dataclasses import dataclass

import pandas as pd

from wattcast.evaluation.long_term import summarise
from wattcast.power.series_results import SeriesResult


@dataclass(frozen=True)
class SeriesOutlook(SeriesResult):
    """`rows`, `years` and `peaks` lead with a `growth` column where there are several `scenarios`.

    `growth` is the model's own expectation, in percent a year. `tests` are a backtest's rows, if one was asked for.
    """

    model: str
    years: pd.DataFrame
    peaks: pd.DataFrame
    past: pd.DataFrame
    tests: pd.DataFrame | None
    growth: float
    scenarios: list[float]
    energy_unit: str | None
    cautions: list[str]

    @property
    def scores(self) -> pd.DataFrame:
        return pd.DataFrame() if self.tests is None else summarise(self.tests)

    @property
    def by_years_ahead(self) -> pd.DataFrame:
        return pd.DataFrame() if self.tests is None else summarise(self.tests, "years_ahead")
