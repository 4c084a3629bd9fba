"""A priced contract."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from wattcast.data.history import Floats
from wattcast.report import charts
from wattcast.report.export import records
from wattcast.report.parts import Chart, Line, Part, Section, Table, Text
from wattcast.report.wording import Amounts, decimal
from wattcast.weather.marking import Mark
from wattcast.weather.periods import iso
from wattcast.weather.results.shared import StationResult, fan, plain
from wattcast.weather.valuation import Valuation

_YEARS_SHOWN = 30
_ACTUARIAL = (
    "The price is actuarial: the discounted mean payoff to the buyer. Weather cannot be traded, so no hedge enforces "
    "it, and a market's quote will add a premium for risk."
)


@dataclass(frozen=True, repr=False, eq=False)
class PriceResult(StationResult):
    """`rows` has a price for each method, the answer first."""

    mark: Mark
    model: str
    valuation: Valuation
    risks: dict[str, float]
    loading: float
    past_years: pd.DataFrame

    title = "Weather derivative"

    @property
    def price(self) -> float:
        return self.valuation.price

    @property
    def standard_error(self) -> float:
        return self.valuation.standard_error

    @property
    def loaded_price(self) -> float:
        """What a seller would ask."""
        return self.price + self.loading * self.risks["payoff_deviation"]

    @property
    def days(self) -> pd.DataFrame:
        """Each settled day's `actual` temperature, and each open day's `mean` and quantiles."""
        mark, unsettled = self.mark, self.valuation.unsettled
        over = pd.DataFrame({"time": mark.over.dates, "actual": mark.temperatures})
        return pd.concat([over, unsettled.spell.table(mark.left.dates)], ignore_index=True) if unsettled else over

    def _details(self) -> dict[str, Any]:
        contract, prices = self.valuation.contract, self.rows.set_index("method")["price"]
        others = {
            f"{name.replace(' ', '_')}_price": prices.get(name, prices.get("settlement"))
            for name in ("burn", "detrended burn", "closed form")
        }
        return {
            **plain(self.rows.iloc[0].drop("method").to_dict()),
            **plain(others),
            "loaded_price": self.loaded_price,
            "index_deviation": float(self.valuation.sample.std()),
            **self.risks,
            **self.mark.index.to_dict(),
            "start": iso(self.mark.period.first),
            "end": iso(self.mark.period.last),
            "as_of": iso(self.mark.today),
            "payoff": contract.payoff,
            "strike": list(contract.strikes),
            "tick": contract.tick,
            "cap": contract.cap,
            "discount": self.valuation.discount,
            "model": self.model,
            "paths": self.valuation.sample.size if self.valuation.unsettled else 0,
            "settled_days": len(self.mark.over),
            "settled_index": self.mark.settled,
            "methods": records(self.rows),
            "past_years": records(self.past_years),
        }

    def _answer(self) -> list[Line]:
        contract, own = self.valuation.contract, self.rows.iloc[0]
        what = f"A {contract} on {self.mark.index} from {self.mark.period}, at {contract.tick:,.15g} a point,"
        if not self.valuation.unsettled:
            return [
                Text(f"{what} settled at {decimal(self.mark.settled, 2)}: worth {decimal(self.price, 2)}.", "answer")
            ]
        money = Amounts(2 if contract.tick < 10 else 0, None)
        expected = (
            f"The model {self.model!r} expects an index of {decimal(own['index_mean'], 1)}, with 80% between "
            f"{decimal(own['index_q10'], 1)} and {decimal(own['index_q90'], 1)}."
        )
        so_far = f" So far it is {decimal(self.mark.settled, 1)}." * bool(self.mark.over)
        ask = f"With a risk loading of {self.loading:g} deviations, a seller would ask {money(self.loaded_price)}."
        warmer, wilder = (money.signed(self.risks[name]) for name in ("per_degree", "per_tenth_of_volatility"))
        moves = (
            f"One °{self.mark.index.unit} more on every open day moves the price by {warmer}, and a tenth more "
            f"volatility by {wilder}."
        )
        return [
            Text(f"{what} is worth {money(self.price)}.", "answer"),
            Text(expected + so_far),
            Text(moves),
            *[Text(ask)] * bool(self.loading),
            Text(_ACTUARIAL, "caution"),
            self._methods(money),
            self._risks(money),
        ]

    def _methods(self, money: Amounts) -> Table:
        def written(name: str, places: int) -> list[str]:
            return ["" if np.isnan(each) else decimal(each, places) for each in self.rows[name]]

        return Table(
            "By each method",
            {
                "Method": [name.capitalize().replace("carlo", "Carlo") for name in self.rows["method"]],
                "Price": money.each(self.rows["price"]),
                "Standard error": written("standard_error", money.decimals + 1),
                "Index mean": written("index_mean", 1),
                "10%": written("index_q10", 1),
                "90%": written("index_q90", 1),
            },
        )

    def _risks(self, money: Amounts) -> Table:
        sides, measures = ("buyer", "seller"), ("value at risk", "expected shortfall")
        losses = {
            name.capitalize(): money.each(self.risks[f"{side}_{name.replace(' ', '_')}"] for side in sides)
            for name in measures
        }
        return Table("Loss at this price, in the worst 5% of outcomes", {"Side": ["Buyer", "Seller"], **losses})

    def _evidence(self) -> list[Part]:
        shown: list[Part] = [fan(f"Daily temperature (°{self.mark.index.unit})", self.days)]
        if self.valuation.unsettled:
            contract, sample = self.valuation.contract, self.valuation.sample
            past = self.past_years["index"].to_numpy()[-_YEARS_SHOWN:]
            shown += [_spread("The index", sample, past), _spread("The payoff", contract(sample), contract(past))]
        years, own = self.past_years, self.rows.iloc[0]
        traces = [
            charts.dots("Past years", years["year"], years["index"], charts.INK, 6, 0.8),
            charts.ranges(
                "This period",
                [self.mark.period.dates[0].year],
                [own["index_mean"]],
                [own["index_q10"]],
                [own["index_q90"]],
            ),
        ]
        history = [Chart("The index, by the year it starts in", charts.figure(traces))] * bool(len(years))
        return [Section("What may happen" if self.valuation.unsettled else "What happened", [*shown, *history])]


def _spread(name: str, sample: Floats, past: Floats) -> Chart:
    counts, edges = np.histogram(sample, 40)
    traces = [charts.bars("Simulated", (edges[1:] + edges[:-1]) / 2, 100 * counts / sample.size)]
    if len(past):
        traces.append(charts.dots(f"The last {len(past)} years", past, np.zeros(len(past)), charts.ORANGE, 8, 0.8))
    figure = charts.figure(traces, height=260, bargap=0.05, hovermode="closest", yaxis={"ticksuffix": "%"})
    return Chart(f"{name}: share of outcomes", figure, half=True)
