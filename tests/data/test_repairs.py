import numpy as np
import pandas as pd
import pytest
from data.reading_samples import demand, frame, input_of, one, repairs_of
from hypothesis import given, settings
from hypothesis import strategies as st

from wattcast.data.repairs import screen_input, screen_target
from wattcast.data.step import Step

COUNT = 24 * 70


def rejected(values, seconds=3600):
    values = np.asarray(values, float)
    times = pd.date_range("2024-01-01", periods=len(values), freq=f"{seconds}s")
    readings, repairs = screen_target("load", times, values, Step(seconds), np.zeros(len(values), bool))
    rows = np.flatnonzero(np.isnan(readings) & ~np.isnan(values)).tolist()
    assert sum(repair.count for repair in repairs) == len(rows)
    return rows


def scaled(rows, factor, values=None):
    values = demand(COUNT) if values is None else values
    values[rows] *= factor
    return values


@pytest.mark.parametrize("factor", [10, 2, 0.1, 0, -1, 1000])
@pytest.mark.parametrize("row", [30, 960, 972])
def test_one_wrong_reading_goes_and_its_neighbours_stay(factor, row):
    assert rejected(scaled(row, factor)) == [row]


def test_hours_of_tenfold_readings():
    assert rejected(scaled(slice(960, 966), 10)) == list(range(960, 966))


@pytest.mark.parametrize("factor", [10, 0.1, 0])
def test_daily_readings(factor):
    assert rejected(scaled(200, factor, demand(400, 1)), 86_400) == [200]


@pytest.mark.parametrize("code", [-99, -999.9, -9999, 99999])
def test_sentinels(code):
    table = frame(count=COUNT, temperature=5.0)
    table.loc[[3, 700], ["load", "temperature"]] = code
    history = one(table)
    assert history.actual[3] == code
    assert np.isnan([history.readings[[3, 700]], input_of(history, "temperature").values[[3, 700]]]).all()
    assert len(repairs_of(history, "sentinel")) == len(history.repairs) == 4


def test_real_values_that_equal_a_code_stay():
    table = frame(pressure=999.0, flow=np.tile([-300.0, -99.0], 60))
    table["load"] += 4000
    table.loc[60, "load"] = 9999
    assert one(table).repairs == ()


def test_a_feeder_that_hovers_near_zero_for_three_days():
    values = demand(COUNT) / 100
    values[1000:1072] = np.random.default_rng(0).normal(0.3, 0.3, 72)
    assert rejected(values) == list(range(1000, 1072))


def test_a_stuck_meter_once_it_shows():
    values = demand(COUNT)
    values[1000:1030] = values[1000]
    assert rejected(values)[:24] == list(range(1006, 1030))


@pytest.mark.parametrize(("factor", "days"), [(1.3, 0), (0.75, 0), (2, 1), (0.4, 1), (1000, 5), (0.001, 15), (0, 15)])
def test_a_lasting_shift_becomes_the_usual(factor, days):
    assert all(1000 <= row < 1000 + 24 * days for row in rejected(scaled(slice(1000, None), factor)))


def test_a_heat_wave_stays():
    values = demand(COUNT)
    values[1200:1272] *= 1 + 0.9 * np.sin(np.arange(72) * np.pi / 24) ** 2
    assert rejected(values) == []


def test_a_price_spike_stays():
    table = frame(count=COUNT).assign(load=scaled(1000, 100)).rename(columns={"load": "price"})
    assert one(table).repairs == ()


def test_solar_nights_and_the_first_clear_day_stay():
    sun = np.maximum(-np.cos(np.arange(COUNT) * np.pi / 12), 0)
    cloud = np.repeat(np.r_[np.ones(20), np.full(20, 0.1), np.ones(30)], 24)
    assert rejected(50 * sun * cloud) == []


def test_demand_that_rooftop_solar_takes_through_zero_stays():
    values = np.full(48 * 40, 1000.0) + demand(48 * 40, 48) / 100
    values[48 * 35 + 12 : 48 * 35 + 36] -= 1000 * np.sin(np.linspace(0, np.pi, 24)) ** 2
    assert values.min() < 100
    assert rejected(values, 1800) == []


def test_a_plant_that_shuts_each_night_stays():
    assert rejected(np.tile(np.r_[np.full(8, 30), np.full(10, 100), np.full(6, 30)], 70)) == []


@pytest.mark.parametrize("values", [np.full(500, 42), np.zeros(500), np.eye(1, 500, 300)[0], [30, 0, -5], [1]])
def test_flat_and_tiny_series_stay(values):
    assert rejected(values) == []


FAULTS = st.lists(
    st.tuples(st.integers(0, 999), st.integers(1, 80), st.sampled_from([0, 0.01, 2, 10, -1, np.nan, -99, 9999])),
    max_size=6,
)


def with_faults(faults, per_day):
    values = demand(1000, per_day) / 10
    for start, length, fault in faults:
        values[start : start + length] = fault if abs(fault) > 10 else values[start : start + length] * fault
    return values


@settings(max_examples=150, derandomize=True, deadline=None)
@given(FAULTS, FAULTS, st.integers(1, 999), st.sampled_from([1, 4, 24, 48]))
def test_no_verdict_depends_on_a_later_reading(faults, later_faults, known, per_day):
    values, seconds = with_faults(faults, per_day), 86_400 // per_day
    changed = np.r_[values[:known], with_faults(later_faults, per_day)[known:] * 1000]
    verdicts = [[row for row in rejected(v, seconds) if row < known] for v in (values, changed, values[:known])]
    assert verdicts[0] == verdicts[1] == verdicts[2]

    times = pd.date_range("2024-01-01", periods=1000, freq="h")
    for kind in ("temperature", "other"):
        screened = [screen_input("x", kind, times, v)[0][:known] for v in (values, changed)]
        np.testing.assert_array_equal(*screened)


@pytest.mark.parametrize("known", [2, 100, 900])
def test_multiplying_the_rest_of_a_file_by_a_thousand_changes_nothing_before(save, known):
    table = frame(count=1000, temperature=demand(1000) / 300, price=demand(1000) / 50)
    table["load"] = with_faults([(50, 1, 10), (400, 30, 0)], 24)
    poisoned = table.copy()
    poisoned.iloc[known:, 1:] *= 1000
    plain, changed = one(save(table)), one(save(poisoned))
    np.testing.assert_array_equal(plain.readings[:known], changed.readings[:known])
    for before, after in zip(plain.inputs, changed.inputs, strict=True):
        np.testing.assert_array_equal(before.values[:known], after.values[:known])
