"""Hit rates, their tests, and profits, against known answers."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markets.market_samples import prices

from wattcast.evaluation.hits import hit_rates, pesaran_timmermann, reliability
from wattcast.evaluation.trading import profits, split_factors


def test_wilsons_interval_and_the_brier_score():
    hit = np.arange(263) < 81
    [score] = hit_rates(pd.DataFrame({"model": "a", "hit": hit, "rose": hit, "p_up": 0.8}), ["model"]).itertuples()
    assert (score.low, score.high) == pytest.approx((25.53, 36.62), abs=0.005)  # Newcombe (1998), example 1
    assert score.brier == pytest.approx((81 * 0.04 + 182 * 0.64) / 263)


def test_pesaran_timmermann_equals_the_papers_formula():
    called, rose = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [45, 25, 10, 20], axis=1).astype(bool)
    x, y, n = 0.7, 0.55, 100
    chance = x * y + (1 - x) * (1 - y)
    known = (2 * y - 1) ** 2 * x * (1 - x) + (2 * x - 1) ** 2 * y * (1 - y) + 4 * x * y * (1 - x) * (1 - y) / n
    statistic = (0.65 - chance) / np.sqrt((chance * (1 - chance) - known) / n)
    assert pesaran_timmermann(called, rose) == pytest.approx((statistic, 0.0021), abs=1e-4)
    assert np.isnan(pesaran_timmermann(np.ones(100, bool), rose)).all()


def test_reliability_orders_groups_by_the_chance_stated():
    calls = pd.DataFrame({"p_up": [0.9, 0.1, 0.7, 0.3], "rose": [True, False, True, True]})
    assert reliability(calls, 2)[["stated", "observed"]].to_numpy().round().tolist() == [[20, 50], [80, 100]]


@given(st.lists(st.tuples(st.integers(-40, 40), st.booleans()), min_size=2, max_size=40))
def test_profits_hold_for_any_sign_of_price(days):
    closes, bought = np.array([close for close, _ in days], float), np.array([call for _, call in days[1:]])
    held = profits(closes, np.ones(len(bought), bool), 100).sum()
    assert held == pytest.approx(closes[-1] - closes[0] - abs(closes[0]) / 100)
    assert profits(closes, bought, 0).tolist() == (-profits(closes, ~bought, 0)).tolist()
    assert (profits(closes, bought, 5) <= profits(closes, bought, 0)).all()


@pytest.mark.parametrize("factor", [2, 7, 0.1])
def test_a_split_is_undone(factor):
    closes = prices(100)
    quoted = closes * np.where(np.arange(100) < 60, factor, 1)
    assert quoted * split_factors(quoted) == pytest.approx(closes)


@pytest.mark.parametrize("shock", [[4], [2, 2, 2], [-2, 0.5], [0]])
def test_a_spike_or_a_fall_through_zero_is_no_split(shock):
    closes = prices(100)
    closes[60 : 60 + len(shock)] *= shock
    assert (split_factors(closes) == 1).all()
