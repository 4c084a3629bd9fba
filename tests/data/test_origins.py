import numpy as np
import pandas as pd
import pytest
from data.reading_samples import frame, one
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from wattcast.data.grid import Grid
from wattcast.data.history import Runs
from wattcast.data.origins import Origins, Schedule
from wattcast.data.runs import RunIndex
from wattcast.data.step import Step
from wattcast.data.view import Column, View

GAP, HOUR = np.nan, Step(3600)
ROWS = np.arange(24.0 * 30)
TABLE = frame("2024-01-01", len(ROWS), temperature=ROWS / 100, price=ROWS)


def origins_of(table, days, horizon=24, weather=None, **schedule):
    return Origins.starting(Grid(one(table, weather=weather)), Schedule(horizon, 24, **schedule), 24 * np.array(days))


def test_a_gate_and_a_delay_move_what_is_known():
    origins = origins_of(TABLE, [20, 21], notice=HOUR * 14, delay=HOUR * 12)
    assert origins.issued.tolist() == [pd.Timestamp("2024-01-20 10:00"), pd.Timestamp("2024-01-21 10:00")]
    assert origins.known.tolist() == [480 - 26, 504 - 26]
    assert origins.reach == 2


def test_a_reading_is_known_only_once_its_interval_has_ended():
    assert origins_of(TABLE, [20], notice=Step(13 * 3600 + 1800)).known.tolist() == [480 - 14]


@pytest.mark.parametrize(
    ("table", "day"),
    [
        (frame("2018-11-01", 200, tz="America/Sao_Paulo"), 3),
        (frame("2024-03-28", 200, tz="Europe/Berlin"), 4),
        (frame("2024-01-01 00:30", 200, tz="Asia/Kolkata"), 3),
    ],
    ids=["no midnight", "after a short day", "rows on the half hour"],
)
def test_the_gate_is_a_time_on_the_clock(table, day):
    assert f"{origins_of(table, [day], notice=HOUR * 14).issued[0]:%H:%M}" == "10:00"


def test_only_inputs_known_ahead_reach_into_the_horizon_and_none_past_it():
    origins, positions = origins_of(TABLE, [20]), np.array([[-1, 479, 480, 503, 504]])
    assert_array_equal(origins.input("temperature").at(positions), [[GAP, 4.79, 4.8, 5.03, GAP]])
    assert_array_equal(origins.input("price").at(positions), [[GAP, 479, GAP, GAP, GAP]])
    assert_array_equal(origins.target.at(positions), [[GAP, TABLE["load"][479], GAP, GAP, GAP]])


def test_outcomes_of_overlapping_horizons_settle_lead_by_lead():
    origins = origins_of(TABLE, [20, 21, 22], horizon=48)
    assert origins.settled[:, [0, 23, 24, 47]].tolist() == [[0, 0, 0, 0], [1, 1, 0, 0], [2, 2, 1, 1]]
    assert np.isfinite(origins.outcomes).sum(axis=1).tolist() == [48, 24, 0]


def test_each_origin_has_its_newest_run_and_a_shift_can_keep_to_forecasts():
    issued = ["2024-01-20 06:00", "2024-01-20 10:00", "2024-01-20 11:00"]
    runs = pd.concat(
        pd.DataFrame({"issued": pd.Timestamp(time), "time": TABLE["time"][480:504], "temperature": value})
        for value, time in enumerate(issued, 20)
    )
    origins = origins_of(TABLE, [20, 21], weather=runs, notice=HOUR * 14)

    def at_midnight(view):
        return view.input("temperature").at(view.cells)[:, 0].tolist()

    assert at_midnight(origins) == [21, 5.04]
    assert at_midnight(origins.observed()) == [4.8, 5.04]
    assert at_midnight(origins.shifted({"temperature": 1})) == [22, 6.04]


def test_an_input_is_used_once_it_has_two_weeks_behind_it():
    table = TABLE.assign(temperature=TABLE["temperature"].mask(ROWS < 240))
    assert origins_of(table, [23]).too_new == ["temperature"]
    assert origins_of(table, [23]).days_read == 23
    assert origins_of(table, [24]).input_names("temperature", ahead=True) == ["temperature"]
    assert origins_of(table, [24]).days_read == 14


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 5)), min_size=1, unique=True), st.integers(-1, 6))
def test_the_newest_forecast_is_the_one_that_a_search_finds(runs, asked):
    rows, issued = np.array(runs).T
    found = RunIndex(Runs(rows, 1.0 * issued, pd.to_datetime(issued, unit="s"))).newest(np.arange(5), np.array(asked))
    assert_array_equal(found, [max(issued[(rows == row) & (issued <= asked)], default=GAP) for row in range(5)])


def test_a_view_takes_means_of_whole_known_stretches_only():
    view = View(Column(np.array([GAP, 1, 3, 8, 100])), np.array([4]))
    assert_array_equal(view.means(np.array([[1, 2, 3, 4, 5]]), 2), [[GAP, GAP, 2, 5.5, GAP]])
    assert (view.lowest()[0], view.highest()[0]) == (1, 8)


def test_smoothing_runs_on_into_what_was_expected():
    view = View(Column(np.array([10.0, 10, 99, 99])), np.array([2]), 2).expecting(np.array([[18.0, 18]]))
    assert_allclose(view.smoothed(1).at(np.array([[1, 2, 3]])), [[10, 14, 16]])


def test_what_is_kept_of_a_column_holds_nothing_that_another_view_expected():
    plain = View(Column(np.array([10.0, 10, 20, 20])), np.array([2]), 2)
    views = [plain.expecting(np.array([[18.0, 18]])), plain]
    doubled = [view.map(lambda values: 2 * values, "doubled").smoothed(1).at(np.array([[2]])) for view in views]
    assert_allclose(np.ravel(doubled), [28, 2 * (2.5 + 5 + 20) / 1.75])
