"""The lean recipe, and the work that its series share."""

import numpy as np
import pandas as pd
import pytest
from simulated import emptied, utility

import wattcast
from wattcast.models import common_columns, lean, left_out


def test_it_is_nearly_as_good_as_fast_and_its_ranges_hold():
    scores = wattcast.backtest(utility(330), model=["lean", "fast"], test="90d").scores.set_index("model")
    assert scores["mae"]["lean"] < min(1.25 * scores["mae"]["fast"], 0.3 * scores["mae"]["naive"])
    assert 72 < scores["coverage"]["lean"] < 88


def test_it_learns_again_without_seeing_the_future():
    frame, test = utility(150), {"model": "lean", "test": "70d"}
    poisoned = frame.assign(load=frame["load"].mask(frame.index >= 24 * 120, frame["load"] * 1.3))
    clean, spoiled = (wattcast.backtest(each, **test).rows.drop(columns="actual") for each in (frame, poisoned))
    before = clean["issued"] <= frame["time"][24 * 120]
    pd.testing.assert_frame_equal(clean[before], spoiled[before])
    assert (clean["forecast"] != spoiled["forecast"])[~before].all()
    refitted = wattcast.backtest(frame, model="lean", test="42d").rows
    np.testing.assert_allclose(clean["forecast"][-len(refitted) :], refitted["forecast"])


def test_values_left_out_equal_those_of_a_regression_without_each_row():
    random = np.random.default_rng(0)
    columns, target, weights = random.normal(size=(30, 4)), random.normal(size=30), random.random(30)
    system = common_columns.Common().product((0, 0), columns, weights) + np.eye(4)
    for row, value in enumerate(left_out._solve(columns, target, weights, system)[1]):
        others = columns.T * weights * (np.arange(30) != row)
        assert value == pytest.approx(columns[row] @ np.linalg.solve(others @ columns + np.eye(4), others @ target))


def test_only_a_smooth_series_gets_the_regression_on_recent_load():
    frame = utility(120)
    frame["noisy"] = frame["load"] * np.random.default_rng(0).uniform(0.7, 1.3, len(frame))
    smooth, noisy = wattcast.train(frame, target="load,noisy", model="lean").model.series
    assert smooth.fitted.inner.lag_weights is not None and noisy.fitted.inner.lag_weights is None


def test_a_model_saved_without_that_regression_never_gains_it(monkeypatch):
    frame = emptied(utility(120), 24)
    with monkeypatch.context() as patch:
        patch.setattr(lean, "_SMOOTH_BELOW", lean.FittedLean.smooth_below)
        older = wattcast.train(frame[: 24 * 80], model="lean").model
        then = wattcast.forecast(frame, from_=older).rows
    pd.testing.assert_frame_equal(wattcast.forecast(frame, from_=older).rows, then)


def test_series_with_one_weather_share_their_columns_and_no_number_changes(monkeypatch):
    frame = emptied(utility(50), 24)
    others = {
        "gaps": frame.assign(load=(3 * frame["load"]).mask(frame.index // 30 == 9)),
        "shape": frame.assign(load=frame["load"] ** 1.5),
        "warmer": frame.assign(temperature=frame["temperature"] + (frame.index == 600)),
        "later": frame[24:],
    }
    fleet = pd.concat(each.assign(meter=name) for name, each in {"first": frame, **others}.items())
    common_columns._kept.cache_clear()
    shared = wattcast.forecast(fleet, id="meter", model="lean").rows
    assert common_columns._kept.cache_info()[:2] == (2, 3)
    monkeypatch.setattr(common_columns.Common, "design", lambda _, panel: common_columns.terms(panel, lags=False))
    monkeypatch.setattr(common_columns, "_kept", lambda _: common_columns.Common())
    pd.testing.assert_frame_equal(wattcast.forecast(fleet, id="meter", model="lean").rows, shared, check_exact=True)
