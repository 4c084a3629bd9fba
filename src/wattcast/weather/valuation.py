"""One contract valued by each method, with its risks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from wattcast.data.history import Floats
from wattcast.weather.closed_forms import if_lognormal, if_normal
from wattcast.weather.contracts import Contract
from wattcast.weather.simulation import OpenIndex, standard_error

_TAIL = 0.05


@dataclass(frozen=True)
class Valuation:
    """`sample` is `[batch, path]` values of the index. `burns` are its values from past years.

    `unsettled` is None once every day is known.
    """

    contract: Contract
    discount: float
    sample: Floats
    unsettled: OpenIndex | None
    burns: dict[str, Floats]

    @cached_property
    def values(self) -> Floats:
        return self.discount * self.contract(self.sample)

    @property
    def price(self) -> float:
        return float(self.values.mean())

    @property
    def standard_error(self) -> float:
        return standard_error(self.values) if self.unsettled else 0.0

    def methods(self) -> pd.DataFrame:
        rows = [self._row("monte carlo" if self.unsettled else "settlement", self.sample, self.standard_error)]
        rows += [{"method": name, "price": self.discount * mean} for name, mean in self._closed_forms().items()]
        for name, sample in self.burns.items():
            error = standard_error(self.discount * self.contract(sample)[:, None]) if len(sample) > 1 else np.nan
            rows.append(self._row(name, sample, error))
        return pd.DataFrame(rows)

    def risks(self) -> dict[str, float]:
        """Losses are against the fair price, in the worst 5% of outcomes."""
        gains, risks = np.sort(self.values, axis=None) - self.price, {"payoff_deviation": float(self.values.std())}
        for side, losses in {"buyer": -gains, "seller": gains[::-1]}.items():
            worst = losses[: max(round(_TAIL * len(losses)), 1)]
            risks |= {f"{side}_value_at_risk": float(worst[-1]), f"{side}_expected_shortfall": float(worst.mean())}
        warmer, wilder = self.unsettled.sensitivities(self.contract) if self.unsettled else (0, 0)
        return risks | {"per_degree": self.discount * warmer, "per_tenth_of_volatility": self.discount * wilder}

    def _row(self, method: str, sample: Floats, error: float) -> dict[str, str | float]:
        low, high = np.quantile(sample, (0.1, 0.9))
        return {
            "method": method,
            "price": self.discount * float(self.contract(sample).mean()),
            "standard_error": error,
            "index_mean": float(sample.mean()),
            "index_q10": low,
            "index_q90": high,
        }

    def _closed_forms(self) -> dict[str, float]:
        """The exact mean payoff where there is one; else that of simple laws with the index's mean and deviation."""
        if self.unsettled is None:
            return {}
        mean, deviation = self.unsettled.mean, float(self.sample.std())
        if self.contract.is_linear:
            return {"closed form": float(self.contract(np.array(mean)))}
        if exact := self.unsettled.gaussian_deviation:
            return {"closed form": if_normal(self.contract, mean, exact)}
        if deviation < 1e-6:
            return {}
        approximations = {"normal approximation": if_normal(self.contract, mean, deviation)}
        if self.unsettled.index.kind != "cat" and mean > 0:
            log_deviation = np.sqrt(np.log1p((deviation / mean) ** 2))
            approximations["lognormal approximation"] = if_lognormal(self.contract, mean, log_deviation)
        return approximations
