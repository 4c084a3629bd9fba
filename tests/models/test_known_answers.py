import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from simulated import COMFORT, emptied, utility, wander, width

import wattcast
from wattcast.data.grid import Grid
from wattcast.data.origins import Origins, Schedule
from wattcast.data.reading import read
from wattcast.models.compute import Compute
from wattcast.models.corrected import Corrected
from wattcast.models.scales import Transform
from wattcast.models.vanilla import Vanilla


@pytest.mark.parametrize(
    ("step", "days", "options", "back"),
    [
        ("1h", 40, {}, 168),
        ("15min", 40, {"gate": "10:00", "delay": "2d"}, 672),
        ("1h", 60, {"delay": "7d"}, 336),
        ("D", 60, {}, 7),
        ("MS", 1500, {}, 12),
    ],
)
def test_naive_repeats_the_newest_season_known(step, days, options, back):
    frame = utility(days, step)
    rows = wattcast.backtest(frame, model="naive", **options).rows
    assert_allclose(rows["forecast"], frame["load"].shift(back)[-len(rows) :])


def test_vanilla_recovers_its_own_formula():
    frame, random = utility(830, "3h"), np.random.default_rng(0)
    time, heat = frame["time"].dt, frame["temperature"].to_numpy() / 10
    month, slot, powers = time.month - 1, time.hour // 3, heat[:, None] ** [1, 2, 3]
    curves = random.normal(0, 2, (12, 3))[month] + random.normal(0, 2, (8, 3))[slot]
    classes = random.normal(0, 30, 12)[month] + random.normal(0, 30, (7, 8))[time.day_of_week, slot]
    frame["load"] = 3000 + 0.1 * (frame.index // 8) + classes + (curves * powers).sum(axis=1)
    rows = wattcast.backtest(frame, model="vanilla", test="60d").rows
    assert_allclose(rows["forecast"], rows["actual"], rtol=1e-4)


def test_vanilla_draws_no_trend_from_part_of_a_year():
    frame = utility(500, "W-MON")[["time", "load"]]
    scores = wattcast.backtest(frame, model="vanilla").scores.set_index("model")
    assert scores.loc["vanilla", "mae"] < 1.5 * scores.loc["naive", "mae"]


@given(st.lists(st.floats(-1e9, 1e9).map(lambda value: round(value, 3)), min_size=1, max_size=40).map(np.array))
def test_the_transform_keeps_order_and_can_be_undone(values):
    transform = Transform.learn(values)
    assert (np.diff(transform(np.sort(values))) >= 0).all()
    assert_allclose(transform.invert(transform(values)), values, rtol=1e-9)


def test_quantiles_hold_their_share_and_are_wider_on_hard_days():
    frame, random = utility(600, "3h"), np.random.default_rng(1)
    hard = frame["temperature"] > 24
    frame["load"] += 60 * hard * random.normal(size=len(frame))
    rows = wattcast.backtest(frame, model="fast", test="365d", jobs=1).rows
    for level in (5, 20, 50, 80, 95):
        assert 100 * (rows["actual"] <= rows[f"q{level:02d}"]).mean() == pytest.approx(level, abs=3)
    hard = hard[-len(rows) :].to_numpy()
    assert width(rows[hard]) > 1.8 * width(rows[~hard])


def test_the_unit_of_the_load_and_of_the_temperature_changes_nothing():
    frame = emptied(utility(60))
    other = frame.assign(load=frame["load"] * 1000, temperature=frame["temperature"] * 1.8 + 32)
    plain, scaled = (wattcast.forecast(each, model="fast").rows.select_dtypes("number") for each in (frame, other))
    pd.testing.assert_frame_equal(scaled, 1000 * plain, rtol=1e-6)


def test_a_network_trained_in_full_learns_the_load():
    scores = wattcast.backtest(utility(260, "3h"), model="bilstm", test="40d", jobs=1).scores.set_index("model")
    assert scores.loc["bilstm", "mae"] < 0.5 * scores.loc["naive", "mae"]
    assert 65 < scores.loc["bilstm", "coverage"] < 92


def test_cooling_that_spreads_year_by_year_is_met_at_its_present_strength():
    frame = utility(1310, "3h", noise=0.3)
    degrees = np.maximum(frame["temperature"] - COMFORT, 0)
    frame["load"] += 12 * degrees * frame.index / (8 * 365)
    rows = wattcast.backtest(frame, model="adaptive", test="60d", delay="60d", jobs=1).rows
    hot = degrees[-len(rows) :].to_numpy() > 6
    assert abs((rows["forecast"] / rows["actual"])[hot].mean() - 1) < 0.04


def test_an_error_that_days_off_share_is_corrected_on_the_next_day_off():
    frame = utility(300, "6h", noise=0.1)
    off = frame["time"].dt.day_of_week >= 5
    unforeseen = off * wander(np.random.default_rng(0), 6.0 * frame.index, 700, 60)
    grid = Grid(*read(frame.assign(load=frame["load"] + unforeseen)))
    origins = Origins.starting(grid, Schedule(4, 4), 4 * np.arange(100, 299))

    def error_on_saturdays(like_days):
        fitted = Corrected(Vanilla(), 0.3, like_days).fit(origins[:1].since(), Compute())
        errors = fitted.predict(origins).values - grid.readings[origins.cells]
        return np.abs(errors[grid.calendar.weekday[origins.starts // 4] == 5]).mean()

    assert error_on_saturdays(True) < 0.9 * error_on_saturdays(False)
