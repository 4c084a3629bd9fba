"""Prices, wind, solar and net load: how each is recognised, what it may be forecast to do, and the contract."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from simulated import QUANTILES, noted, plant, refused, utility

import wattcast
from wattcast.data.daylight import dark_slots
from wattcast.data.reading import read

pytestmark = pytest.mark.usefixtures("quick_networks")
VALUES = ["forecast", *QUANTILES]


every_kind = pytest.mark.parametrize("kind", ["price", "wind", "solar", "net-load"])


@cache
def clean_test(kind):
    return wattcast.backtest(plant(kind), test="10d", jobs=1)


@every_kind
def test_the_kind_is_found_said_and_forecast_well(kind):
    result = clean_test(kind)
    mae = result.scores.set_index("model")["mae"]
    assert result.to_dict()["kind"] == kind
    assert noted(result, "The series is taken as")
    assert mae["auto"] < 0.35 * mae["naive"]
    assert "%" not in result.summary()[0].text


@pytest.mark.parametrize(
    ("name", "kind"),
    [("Day-ahead (€/MWh)", "price"), ("Residual load", "net-load"), ("PV_MW", "solar"), ("Netzlast", "load")],
)
def test_a_name_can_say_the_kind(name, kind):
    assert read(utility(20).rename(columns={"load": name}))[0].kind == kind


def test_a_shop_that_shuts_at_night_is_load():
    frame = utility(20)
    assert read(pd.DataFrame({"time": frame["time"], "y": 5 * frame["time"].dt.hour.between(8, 18)}))[0].kind == "load"


def test_later_readings_do_not_change_the_kind_but_the_option_does():
    frame = utility(40)
    assert read(frame.assign(load=frame["load"] - 1100 * (frame.index >= 14 * 24)))[0].kind == "load"
    assert read(frame, kind="price")[0].kind == "price"
    assert "'net-load'" in refused(read, frame, kind="gas")


@every_kind
def test_nothing_after_an_origin_changes_it_or_those_before(kind):
    frame, clean = plant(kind).copy(), clean_test(kind).rows
    issued = clean["issued"].unique()[4]
    for name in frame.columns[1:]:
        measured = name in (frame.columns[1], "module_temperature")
        later = frame["time"] >= issued + pd.Timedelta(days=0 if measured else 1)
        frame[name] = frame[name].mask(later, 1.3 * frame[name] + 2)
    poisoned, early = wattcast.backtest(frame, test="10d", jobs=1).rows, clean["issued"] <= issued
    np.testing.assert_allclose(poisoned.loc[early, VALUES], clean.loc[early, VALUES], rtol=1e-6)
    assert not np.allclose(poisoned.loc[~early, VALUES], clean.loc[~early, VALUES])


@every_kind
def test_a_saved_model_forecasts_one_day_as_the_backtest_did(kind, tmp_path):
    frame, rows = plant(kind), clean_test(kind).rows
    days = rows["issued"].unique()
    wattcast.train(frame[frame["time"] < days[0]], output=tmp_path / "m.wattcast", horizon="1d", jobs=1)
    alone = wattcast.forecast(frame, from_=tmp_path / "m.wattcast", for_=days[6].date(), weather_error="none").rows
    np.testing.assert_allclose(alone[VALUES], rows.loc[rows["issued"] == days[6], VALUES], rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("kind", ["wind", "solar"])
def test_output_keeps_between_zero_and_capacity(kind):
    values = clean_test(kind).rows[VALUES].to_numpy()
    assert values.min() == 0
    assert values.max() <= plant(kind)["power"].max()


def test_solar_nights_are_exactly_zero_and_the_panel_is_not_known_ahead():
    result = clean_test("solar")
    assert (result.rows.loc[result.rows["actual"] == 0, VALUES] == 0).all(axis=None)
    assert (result.rows.loc[result.rows["time"].dt.hour == 12, "forecast"] > 0).all()
    assert noted(result, "Known only up to the issue time: 'module_temperature'")


def test_a_barometer_that_was_stuck_in_training_does_not_upset_solar_output():
    frame = plant("solar", 60)
    pressure = 926 + np.random.default_rng(0).normal(0, 0.02, len(frame))
    freed = pressure - 8 * (frame.index >= 55 * 12)
    stuck, moving = (
        wattcast.backtest(frame.assign(pressure=each), model="fast", test="5d", jobs=1).rows["forecast"]
        for each in (pressure, freed)
    )
    np.testing.assert_allclose(moving, stuck, atol=0.05 * frame["power"].max())


def test_a_site_gives_the_nights_and_a_wrong_one_is_refused():
    frame = plant("solar", 30, "1h")
    rows = wattcast.forecast(frame, model="fast", tz="UTC", site="0,0", for_="2023-01-30").rows
    assert (rows.loc[~rows["time"].dt.hour.between(5, 18), VALUES] == 0).all(axis=None)
    assert rows["forecast"].max() > 5
    assert "while the sun is down" in refused(read, frame, tz="UTC", site="0,150")
    assert "Give --tz" in refused(read, frame, site="0,0")
    assert "only to solar" in refused(read, utility(20), site="0,0")


def test_negative_prices_are_forecast_and_spikes_are_kept():
    assert clean_test("price").rows["forecast"].min() < 0
    frame = plant("price")
    assert read(frame.assign(price=frame["price"].mask(frame.index == 900, 3000)))[0].readings[900] == 3000


@pytest.mark.parametrize("kind", ["price", "wind", "solar", "net-load"])
@pytest.mark.parametrize(("step", "value"), [("6h", 0), ("D", 42)])
def test_a_constant_stays_constant(kind, step, value):
    rows = wattcast.forecast(utility(130, step).assign(load=value), model="fast", kind=kind, jobs=1).rows
    assert (rows[VALUES] == value).all(axis=None)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(1, 29))
def test_dark_slots_go_by_earlier_days_and_never_by_an_outage(seed, cut):
    random = np.random.default_rng(seed)
    days = random.random((30, 6)) * (random.random((30, 6)) < [0, 0.1, 0.5, 1, 0.5, 0])
    assert (dark_slots(days[:cut]) == dark_slots(days)[:cut]).all()
    assert (dark_slots(np.vstack([days, np.zeros((20, 6))]))[-1] == dark_slots(days)[-1]).all()
