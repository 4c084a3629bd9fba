"""Market direction: false claims on random walks, planted signals, members that differ by trend, and real series."""

import argparse
import time
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from harness import machine, markdown, progress
from scipy.signal import lfilter

import wattcast
from wattcast.markets.moves import Moves
from wattcast.markets.verdict import BASELINES
from wattcast.markets.vote import Ballot, baselines

_TEN_YEARS, _WALKS, _PLANTED, _PANELS = 2520, 20, 5, 20
_SERIES = ("usdtry", "usdtry_ecb", "gold", "brent", "wti", "henry_hub")
_TESTS = ("5y", "17y")


def simulated(seed: int, drift: float = 0, autocorrelation: float = 0) -> pd.DataFrame:
    """Ten years of heavy-tailed returns of about 1% a day."""
    shocks = np.random.default_rng(seed).standard_t(5, _TEN_YEARS) / 130
    closes = 100 * np.exp(np.cumsum(drift + lfilter([1], [1, -autocorrelation], shocks)))
    return pd.DataFrame({"date": pd.bdate_range("2010-01-04", periods=_TEN_YEARS), "close": closes})


def walks(data: Path) -> pd.DataFrame:
    """The default run on simulated markets."""
    cases = {
        "Random walk": (_WALKS, {}),
        "Random walk, drift 0.1% a day": (_WALKS, {"drift": 0.001}),
        "Autocorrelation 0.3": (_PLANTED, {"autocorrelation": 0.3}),
        "Autocorrelation −0.3": (_PLANTED, {"autocorrelation": -0.3}),
    }
    rows = []
    for place, (case, (count, settings)) in enumerate(cases.items()):
        progress(case)
        results = [wattcast.direction(simulated(1000 * (place + 1) + seed, **settings)) for seed in range(count)]
        means = pd.concat(result.scores for result in results).groupby("model")[["hit_rate", "brier"]].mean()
        rows.append(
            {
                "Market": case,
                "Skill claimed": f"{sum(result.skill for result in results)} of {count}",
                **{model: f"{means['hit_rate'][model]:.1f}" for model in ("vote", "boost-fk", *BASELINES[:2])},
                "Vote's Brier": f"{means['brier']['vote']:.4f}",
            }
        )
    return pd.DataFrame(rows)


def specialists(data: Path) -> pd.DataFrame:
    """Three members, each right 65% of the time in its own trend and 48% in the others. The last five years of ten."""
    rates = []
    for seed in range(_PANELS):
        moves = Moves.of(simulated(seed)["close"].to_numpy())
        odds = np.where(moves.regimes[:, None] == np.arange(3), 0.65, 0.48)
        right = np.random.default_rng([seed, 1]).random(odds.shape) < odds
        chances = np.where(right == np.append(moves.rose, True)[:, None], 0.6, 0.4)
        ballot, tested = Ballot(chances, moves.regimes, moves.rose), np.arange(len(moves) // 2, len(moves))
        votes = (ballot.vote(tested), ballot.boost_fk()[tested])
        rates.append([100 * np.mean((vote >= 0.5) == moves.rose[tested]) for vote in votes])
    return pd.DataFrame(rates, columns=["vote", "boost-fk"]).agg(["mean", "min", "max"]).round(1).reset_index(names="")


def hindsight(data: Path) -> pd.DataFrame:
    """A tossed coin against the best of the three rules, on five years of fair coins. Nothing can do better there."""
    random, gaps = np.random.default_rng(0), []
    for _ in range(2000):
        rose, called = random.random((2, _TEN_YEARS)) < 0.5
        rules = [chances[:-1] >= 0.5 for chances in baselines(rose).values()]
        own, *others = (100 * np.mean((calls == rose)[_TEN_YEARS // 2 :]) for calls in (called, *rules))
        gaps.append(max(others) - own)
    return pd.DataFrame({"Trails, % of runs": [100 * np.mean(np.greater(gaps, 0))], "By": np.mean(gaps)}).round(1)


def real(data: Path) -> pd.DataFrame:
    """The last years of each series. The p-value is two-sided, for the vote against the best rule."""
    rows = []
    for test, name in product(_TESTS, _SERIES):
        progress(f"{name}, {test}")
        started = time.perf_counter()
        result = wattcast.direction(data / "markets" / f"{name}.csv", test=test)
        seconds, scores = time.perf_counter() - started, result.scores.set_index("model")
        best = scores.loc[list(BASELINES), "hit_rate"].idxmax()
        p = result.leads.set_index("rival")["p_value"][best]
        rows.append(
            {
                "Series": f"{name}, {test} to {result.days['time'].iloc[-2]:%Y-%m}",
                **{model: f"{scores['hit_rate'][model]:.1f}" for model in ("vote", "boost-fk")},
                "Best rule": f"{best} {scores['hit_rate'][best]:.1f}",
                "p": f"{2 * min(p, 1 - p):.3f}",
                "Vote's Brier": f"{scores['brier']['vote']:.4f}",
                "Finding": result.to_dict()["finding"],
                "Seconds": f"{seconds:.0f}",
            }
        )
    return pd.DataFrame(rows)


def main() -> None:
    parts = {part.__name__: part for part in (walks, specialists, hindsight, real)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds markets/")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    print(machine())
    for name in arguments.only:
        print(f"\n{parts[name].__doc__}\n\n{markdown(parts[name](arguments.data))}", flush=True)


if __name__ == "__main__":
    main()
