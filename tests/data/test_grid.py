import numpy as np
import pandas as pd
from data.reading_samples import frame, one
from numpy.testing import assert_allclose, assert_array_equal

from wattcast.data.grid import Grid


def test_a_repeated_hour_holds_its_first_reading():
    grid = Grid(one(frame("2024-10-27", 49, tz="Europe/Berlin")))
    assert grid.positions[:5].tolist() == [0, 1, 2, 2, 3]
    assert_array_equal(grid.readings, np.delete(grid.history.readings, 3))
    assert grid.rows(np.array([2, 3, 24])).tolist() == [2, 4, 25]
    assert grid.reached(np.array([0, 3, 4, 5])).tolist() == [0, 3, 3, 4]


def test_a_skipped_hour_is_a_gap_that_is_filled_for_models_only():
    grid = Grid(one(frame("2024-03-30", 47, tz="Europe/Berlin")))
    assert np.flatnonzero(np.isnan(grid.readings)).tolist() == [26]
    assert np.isfinite(grid.filled).all()
    assert grid.history.times[grid.rows(np.array(26))].hour == 3


def test_a_time_has_the_same_number_in_any_file():
    for freq in ("15min", "D", "7D", "MS"):
        whole = frame("2020-01-01", 200, freq)
        long, short = Grid(one(whole)), Grid(one(whole[101:]))
        assert long.epoch + long.positions[-1] == short.epoch + short.positions[-1]


def test_slots_and_seasons_by_step():
    grids = [Grid(one(frame("2020-01-01", 30, freq))) for freq in ("5min", "6h", "D", "7D", "MS")]
    assert [(grid.slots, grid.season) for grid in grids] == [(288, 7), (4, 7), (1, 7), (1, 52), (1, 12)]


def test_a_silent_station_follows_its_neighbour_if_that_is_known_ahead():
    warmth = 10 + np.random.default_rng(0).normal(0, 3, 120)
    table = frame(temp_1=warmth, temp_2=pd.Series(warmth + 4).mask(np.arange(120) >= 60))
    assert_allclose(Grid(one(table)).inputs["temp_2"], warmth + 4)
    alone = Grid(one(table, ignore="temp_1")).inputs["temp_2"]
    assert_array_equal(Grid(one(table, ahead="temp_2")).inputs["temp_2"], alone)
