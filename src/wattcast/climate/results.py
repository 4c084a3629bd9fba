"""What the climate jobs return."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from wattcast.climate.energy import Energy
from wattcast.climate.layouts import projection, warning
from wattcast.climate.scenarios import Scenarios
from wattcast.evaluation.hindcasts import ranked
from wattcast.evaluation.tier_tests import ForwardTest, silhouette
from wattcast.evaluation.unit_roots import dickey_fuller
from wattcast.models.annual.early_warning import EarlyWarning
from wattcast.models.annual.fuel_mix import FUELS
from wattcast.models.annual.growth_rates import positive_levels
from wattcast.models.annual.tiers import LEVELS
from wattcast.report.export import records
from wattcast.report.parts import Line, Page
from wattcast.report.result import Result


@dataclass(frozen=True, repr=False, eq=False)
class ProjectionResult(Result):
    """`series` is what the models saw, and `later` what `until` kept from them. A short series has no `hindcasts`."""

    rows: pd.DataFrame
    source: str
    target: str
    unit: str | None
    series: "pd.Series[float]"
    later: "pd.Series[float]"
    scenarios: Scenarios | None
    hindcasts: pd.DataFrame | None
    hidden_units: pd.DataFrame | None
    notes: list[str]

    @property
    def scores(self) -> pd.DataFrame | None:
        return None if self.hindcasts is None else ranked(self.hindcasts)

    @property
    def crossings(self) -> pd.DataFrame | None:
        return self.scenarios.crossings if self.scenarios else None

    @cached_property
    def adf(self) -> pd.DataFrame:
        return dickey_fuller({self.target: positive_levels(self.series.to_numpy())[0]})

    def to_dict(self) -> dict[str, Any]:
        forced = self.scenarios
        return {
            "rows": len(self.rows),
            "target": self.target,
            "unit": self.unit,
            "first_year": int(self.series.index[0]),
            "last_year": int(self.series.index[-1]),
            "extrapolates": forced is None,
            "projection": records(self.rows),
            "baseline": forced and asdict(forced.baseline),
            "sensitivity": forced and dict(zip(("mean", "deviation"), forced.sensitivity, strict=True)),
            "origins": [] if self.hindcasts is None else self.hindcasts["origin"].unique().tolist(),
            **_records(self, "crossings", "scores", "hidden_units", "adf"),
            "notes": self.notes,
        }

    def summary(self) -> list[Line]:
        return projection.summary(self)

    def page(self) -> Page:
        return projection.page(self)


@dataclass(frozen=True, repr=False, eq=False)
class WarningResult(Result):
    """Growth rates are fractions a year. `history` has each past year's; `fuels` those simulated."""

    rows: pd.DataFrame
    energy: Energy
    model: str
    fitted: EarlyWarning
    history: pd.DataFrame
    fuels: pd.DataFrame
    without_what_if: pd.DataFrame | None
    test: ForwardTest | None
    notes: list[str]

    @property
    def tiers(self) -> pd.DataFrame:
        """Each tier's count of years, and the mean growth of emissions and of each fuel in them."""
        groups = self.history.drop(columns="year").groupby("level")
        return pd.concat([groups.size().rename("years"), groups.mean()], axis=1).loc[list(LEVELS)].reset_index()

    @property
    def thresholds(self) -> list[float]:
        return self.fitted.tiers.thresholds.tolist()

    @property
    def silhouette(self) -> float:
        rates = self.history["emissions"].to_numpy()
        return silhouette(rates, self.fitted.tiers.of(rates))

    @cached_property
    def adf(self) -> pd.DataFrame:
        fuels = {fuel: self.energy.use[:, FUELS.index(fuel)] for fuel in self.energy.columns}
        return dickey_fuller({"emissions": self.energy.emissions, **fuels})

    def to_dict(self) -> dict[str, Any]:
        test = self.test
        return {
            "rows": len(self.rows),
            "country": self.energy.country,
            "model": self.model,
            "warning": records(self.rows),
            "thresholds": self.thresholds,
            "silhouette": self.silhouette,
            "tested_years": len(test.years) if test else 0,
            "accuracy": test and test.accuracy,
            "confusion": test and test.confusion.to_dict("index"),
            "warning_scores": test and test.warning_scores,
            **_records(self, "tiers", "fuels", "without_what_if", "history", "adf"),
            "notes": self.notes,
        }

    def summary(self) -> list[Line]:
        return warning.summary(self)

    def page(self) -> Page:
        return warning.page(self)


def _records(result: Result, *tables: str) -> dict[str, Any]:
    return {name: [] if (table := getattr(result, name)) is None else records(table) for name in tables}
