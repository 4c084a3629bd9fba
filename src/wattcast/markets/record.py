"""Every model's calls day by day, and the tables that sum them up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wattcast.data.history import Bools, Floats, Ints
from wattcast.evaluation import trading
from wattcast.evaluation.hits import hit_rates
from wattcast.markets.members import MEMBERS
from wattcast.markets.moves import REGIMES, Moves, is_coarse
from wattcast.markets.verdict import Verdict
from wattcast.markets.vote import Ballot, baselines

_WITHOUT_PROBABILITY = ("boost-fk", "always-buy", "repeat")


@dataclass(frozen=True, eq=False)
class Record:
    """`times` are the days tested, then tomorrow. `closes` and `made` are as of the close before each of them."""

    times: pd.DatetimeIndex
    closes: Floats
    made: Ints
    ballot: Ballot
    cost_bps: float

    @classmethod
    def of(cls, times: pd.DatetimeIndex, closes: Floats, moves: Moves, chances: Floats, cost_bps: float) -> "Record":
        ballot = Ballot(chances, moves.regimes, moves.rose)
        return cls(times, closes[-len(times) :], moves.made[-len(times) :], ballot, cost_bps)

    @cached_property
    def chances(self) -> dict[str, Floats]:
        ballot = self.ballot
        members = dict(zip(MEMBERS, ballot.chances.T, strict=True))
        others = {"boost-fk": ballot.boost_fk(), **members, **baselines(ballot.rose)}
        models = {"vote": ballot.vote(self.made)} | {name: chances[self.made] for name, chances in others.items()}
        return {name: chances.round(6) for name, chances in models.items()}

    @cached_property
    def bought(self) -> dict[str, Bools]:
        return {name: chances >= 0.5 for name, chances in self.chances.items()}

    @cached_property
    def days(self) -> pd.DataFrame:
        """`close` is on the scale of the last. `actual` is empty for tomorrow, and where the close did not change."""
        rose = np.append(self.ballot.rose, False)[self.made]
        return pd.DataFrame(
            {
                "time": self.times,
                "close": np.append(self._on_last_scale[1:], np.nan),
                "regime": np.take(REGIMES, self.ballot.regimes[self.made]),
                "actual": pd.Series(_signals(rose)).where(self._moved),
            }
        )

    @cached_property
    def rows(self) -> pd.DataFrame:
        tables = [
            self.days.assign(model=name, signal=_signals(self.bought[name]), p_up=chances)
            for name, chances in self.chances.items()
        ]
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def scored(self) -> pd.DataFrame:
        rows = self.rows.dropna(subset="actual")
        return rows.assign(
            year=rows["time"].dt.year,
            hit=rows["signal"] == rows["actual"],
            rose=rows["actual"] == "buy",
            p_up=rows["p_up"].mask(rows["model"].isin(_WITHOUT_PROBABILITY)),
        )

    @cached_property
    def verdict(self) -> Verdict:
        bought = {name: calls[self._moved] for name, calls in self.bought.items()}
        return Verdict.of(bought, self.ballot.rose[self.made[self._moved]], coarse=is_coarse(self.closes))

    @cached_property
    def profits(self) -> pd.DataFrame:
        """`[day, model]`, summed from the start of the test."""
        closes = self._on_last_scale
        daily = {name: trading.profits(closes, calls[:-1], self.cost_bps) for name, calls in self.bought.items()}
        return pd.DataFrame(daily, self.times[:-1]).cumsum()

    @cached_property
    def scores(self) -> pd.DataFrame:
        """`return` is the profit as a percentage of the close before the test, where that is positive."""
        table, stake = hit_rates(self.scored, ["model"]), self._on_last_scale[0]
        profit = self.profits.iloc[-1].to_numpy()
        earned = {
            "reversals": [np.count_nonzero(np.diff(calls[:-1])) for calls in self.bought.values()],
            "profit": profit,
            "return": 100 * profit / stake if stake > 0 else np.nan,
        }
        return table.join(self.verdict.tests, on="model").assign(**earned)

    @cached_property
    def weights(self) -> pd.DataFrame:
        """What each member's weight, rank and recent hit rate would have been on each day, in each regime."""
        index = pd.MultiIndex.from_product([self.times, REGIMES, list(MEMBERS)], names=["time", "regime", "model"])
        ballot = self.ballot
        columns = {"weight": ballot.weights, "rank": ballot.ranks + 1, "hit_rate": 100 * ballot.hit_rates}
        return pd.DataFrame({name: each[self.made].ravel() for name, each in columns.items()}, index).reset_index()

    @property
    def splits(self) -> pd.DatetimeIndex:
        return self.times[np.flatnonzero(np.diff(trading.split_factors(self.closes)))]

    @cached_property
    def _on_last_scale(self) -> Floats:
        return self.closes * trading.split_factors(self.closes)

    @property
    def _moved(self) -> Bools:
        return np.diff(self.made, append=self.made[-1]) > 0


def _signals(bought: Bools) -> NDArray[np.str_]:
    return np.where(bought, "buy", "sell")
