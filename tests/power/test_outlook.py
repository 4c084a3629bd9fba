"""The outlook on a simulated utility, whose growth and response to weather are known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from power.outlook_samples import END, daily, hourly, station, with_fall
from simulated import noted

import wattcast

COLUMNS = ["time", "mean", "mean_q10", "mean_q90", "peak", "peak_q10", "peak_q90", "energy"]


def level(result):
    return result.rows["mean"].mean()


def monthly(frame, how="mean"):
    return frame.resample("MS", on="time")["load"].agg(how)


def check_ordered(rows):
    assert np.isfinite(rows[COLUMNS[1:]]).all(axis=None)
    for name in ("mean", "peak"):
        assert (rows[f"{name}_q10"] <= rows[name]).all() and (rows[name] <= rows[f"{name}_q90"]).all()
    assert (rows["peak"] >= rows["mean"]).all()


@pytest.fixture(scope="module")
def plain():
    return wattcast.outlook(daily(), years=3, until=END)


def test_months_follow_the_history_and_find_its_growth(plain):
    assert list(plain.rows) == COLUMNS
    assert list(plain.rows["time"]) == list(pd.date_range("2021-01-01", "2023-12-01", freq="MS"))
    check_ordered(plain.rows)
    assert plain.to_dict()["growth"] == pytest.approx(3, abs=0.4)
    assert level(plain) == pytest.approx(monthly(daily())["2021":].mean(), rel=0.01)
    assert (np.diff(plain.years["energy_q90"] - plain.years["energy_q10"]) > 0).all()
    assert plain.years["energy"].sum() == pytest.approx(plain.rows["energy"].sum())


@pytest.mark.parametrize("columns", [["time", "load", "temperature"], ["time", "load"]])
def test_hourly_peaks_are_not_too_low(columns):
    rows, peaks = wattcast.outlook(hourly()[columns], years=3, until=END).rows, monthly(hourly(), "max")["2021":]
    assert rows["peak"].mean() == pytest.approx(peaks.mean(), rel=0.02)
    assert 0.65 < peaks.between(rows["peak_q10"].to_numpy(), rows["peak_q90"].to_numpy()).mean() < 1


@pytest.mark.parametrize("model", ["auto", "smoothing", "last-year"])
def test_nothing_after_until_is_seen(model):
    def run(poison):
        frame, weather = daily().copy(), station().copy()
        frame.loc[frame["time"] > "2020-08-17", ["load", "temperature"]] *= poison
        weather.loc[weather["date"] > "2020-08-17", ["tmax", "tmin"]] += 4 * (poison - 1)
        extra = {"weather": weather} if model == "auto" else {}
        return wattcast.outlook(frame, years=1, until="2020-08-17", model=model, **extra).to_dict()

    assert run(1) == run(2.5)
    assert run(1)["start"] == "2020-09-01T00:00:00"


def test_a_backtest_is_the_outlook_made_then():
    result = wattcast.outlook(daily(), years=2, test="3y", weather=station())
    tested = result.tests.query("model == 'auto' and measure == 'mean' and issued.dt.year == 2021")
    then = wattcast.outlook(daily(), years=2, until=END, weather=station()).rows
    np.testing.assert_allclose(tested[["forecast", "q10"]], then[["mean", "mean_q10"]])
    np.testing.assert_allclose(tested["actual"], monthly(daily())["2021":"2022"])
    scores = result.scores.set_index(["measure", "model"])
    assert scores["count"]["mean", "auto"] == 24 + 24 + 12
    assert scores["mape"]["mean", "auto"] < scores["mape"]["mean", "last-year"]
    summers = daily().query("time.dt.month in [6, 7, 8, 9]").resample("YS", on="time")["load"].max()
    first = result.tests.query("measure == 'summer peak'").groupby("model")["forecast"].first()
    assert first[["last-year", "past-peaks"]].tolist() == pytest.approx(
        [summers["2020"].item(), summers[:"2020"].mean()]
    )


@pytest.mark.parametrize("columns", [["time", "load", "temperature"], ["time", "load"]])
@pytest.mark.parametrize("span", [("2018-03-20", "2018-09-10"), ("2020-09-15", END), ("2020-03-15", END)])
def test_a_lockdown_does_not_bend_the_trend(span, columns):
    usual, locked = (wattcast.outlook(each[columns], years=3, until=END) for each in (daily(), with_fall(*span)))
    assert level(locked) == pytest.approx(level(usual), rel=0.015)
    assert locked.past.set_index("time")["left_out"][span[0] : span[1]][:-1].all()
    assert noted(locked, "The history ends") == (span[1] == END)
    if span[1] == END:
        assert locked.rows["mean_q10"].mean() < 0.9 * level(usual)


def test_a_trend_is_believed_as_its_history_grows():
    def growth(years):
        months = pd.date_range(end=END, periods=12 * years, freq="MS")
        load = 0.98 ** (np.arange(len(months)) / 12) * np.random.default_rng(0).normal(100, 1, len(months))
        return wattcast.outlook(pd.DataFrame({"time": months, "load_mw": load}), years=3).to_dict()["growth"]

    assert -1.5 < growth(2) < 0
    assert growth(12) == pytest.approx(-2, abs=0.2)


def test_a_lasting_step_is_kept_and_is_not_growth(plain):
    result = wattcast.outlook(with_fall("2018-06-01", END), years=3, until=END)
    assert level(result) == pytest.approx(0.85 * level(plain), rel=0.01)
    assert noted(result, "stepped down by 15% in June 2018")


def test_a_load_that_has_stopped_stays_stopped():
    result = wattcast.outlook(daily().assign(load=daily()["load"].where(daily()["time"] < "2023-06-01", 0)), years=1)
    assert not result.rows[COLUMNS[1:]].any(axis=None) and noted(result, "has stopped")


def test_zeros_before_a_load_starts_are_no_history():
    late = daily()["time"] >= "2018-03-01"
    padded = wattcast.outlook(daily().assign(load=daily()["load"] * late)[["time", "load"]], years=1)
    np.testing.assert_allclose(
        padded.rows[COLUMNS[1:]], wattcast.outlook(daily()[late][["time", "load"]], years=1).rows[COLUMNS[1:]]
    )


def test_an_incomplete_last_total_lowers_nothing():
    whole, cut = (monthly(daily()[:end], "sum").rename("sales").reset_index() for end in (-31, -20))
    expected, found = wattcast.outlook(whole, years=2).rows[1:13], wattcast.outlook(cut, years=1).rows
    np.testing.assert_allclose(found[["mean", "mean_q10"]], expected[["mean", "mean_q10"]], rtol=0.01)


def test_a_gap_before_an_origin_costs_the_backtest_no_month():
    frame = daily()[~daily()["time"].between("2022-09-10", "2022-12-31")]
    tested = wattcast.outlook(frame, years=1, test=1).tests.query("model == 'auto' and measure == 'mean'")
    assert list(tested["time"]) == list(pd.date_range("2023-01", "2023-12", freq="MS"))


def test_gaps_and_bad_values_bias_nothing(plain):
    frame = daily().copy()
    frame.loc[frame["time"].isin(pd.to_datetime(["2019-07-09", "2020-01-14", "2020-07-15"])), "load"] *= [1.9, 0.4, 30]
    working_days = frame["time"].between("2020-11-01", "2020-12-20") & (frame["time"].dt.day_of_week < 5)
    result = wattcast.outlook(
        frame[~working_days & ~frame["time"].between("2018-02-10", "2018-06-20")], years=3, until=END
    )
    np.testing.assert_allclose(result.rows[["mean", "peak"]], plain.rows[["mean", "peak"]], rtol=0.02)
    assert result.past.set_index("time")["mean"]["2020-11":].isna().all()


def test_normal_weather_takes_a_hot_summer_out():
    hot = wattcast.outlook(daily(hot_summer=2020), years=1, until=END, weather=station())
    usual = wattcast.outlook(daily(), years=1, until=END, weather=station())
    ratio = (hot.past.set_index("time") / usual.past.set_index("time").astype(float)).loc["2020-07-01"]
    assert ratio["mean"] > 1.08
    assert ratio["normalised"] == pytest.approx(1, abs=0.015)
    assert level(hot) == pytest.approx(level(usual), rel=0.005)


def test_one_in_ten_needs_ten_years_of_weather(plain):
    assert plain.peaks["one_in_10"].isna().all() and noted(plain, "withheld")
    result = wattcast.outlook(daily(), years=3, until=END, weather=station())
    assert result.peaks["year"].tolist() == ["2021", "2021/22", "2022", "2022/23", "2023", "2023/24"]
    assert (result.peaks["weather_years"] == 30).all()
    assert (result.peaks["one_in_10"] / result.peaks["one_in_2"]).between(1.01, 1.1).all()


def test_a_station_is_put_on_the_loads_scale_and_in_todays_climate():
    def peaks(weather):
        return wattcast.outlook(daily(), years=1, until=END, weather=weather).peaks[["one_in_2", "one_in_10"]]

    other = station(warming=1).set_index("date") * 1.8 + 25
    np.testing.assert_allclose(peaks(other.reset_index()), peaks(station()), rtol=0.01)


def test_growth_scenarios_compound_from_the_end_of_the_history():
    result = wattcast.outlook(daily(), years=3, until=END, growth="0,5%")
    flat, fast = (result.rows.query("growth == @rate")["mean"].to_numpy() for rate in (0, 5))
    np.testing.assert_allclose(fast / flat, 1.05 ** ((np.arange(36) + 0.5) / 12))
    assert flat[24:].mean() == pytest.approx(flat[:12].mean(), rel=0.003)
    assert flat[:12].mean() == pytest.approx(monthly(daily())["2020"].mean() * 1.015, rel=0.015)
    assert list(wattcast.outlook(daily(), years=1, growth=-2).rows) == COLUMNS


def test_drivers_steer_the_growth():
    def last_year(after):
        years = np.arange(2013, 2025)
        people = 1e6 * 1.03 ** np.minimum(years - 2020, 0) * after ** np.maximum(years - 2020, 0)
        drivers = pd.DataFrame({"year": years, "population": people})
        return wattcast.outlook(daily(), years=3, until=END, drivers=drivers).rows["mean"][24:].mean()

    assert last_year(1.03) == pytest.approx(monthly(daily())["2023"].mean(), rel=0.015)
    assert last_year(1.0) == pytest.approx(last_year(1.03) / 1.03**3, rel=0.02)


@pytest.mark.parametrize(
    ("rule", "how", "name", "options", "per_day"),
    [
        ("D", "mean", "load_mw", {}, 24),
        ("D", "mean", "energy_gwh", {}, 1),
        ("D", "mean", "load", {"unit": "gwh"}, 1),
        ("D", "mean", "load", {}, 24),
        ("D", "mean", "load", {"unit": "MW"}, 24),
        ("D", "mean", "load (MWh/h)", {}, 24),
        ("D", "mean", "peak_load", {}, 24),
        ("W-MON", "sum", "sales_gwh", {}, 1),
        ("MS", "mean", "load", {}, 24),
        ("MS", "sum", "load", {}, 1),
        ("MS", "sum", "sales_gwh", {}, 1),
    ],
)
def test_energy_is_right_for_each_step_and_unit(rule, how, name, options, per_day):
    frame = daily().resample(rule, on="time", label="left", closed="left").agg({"load": how, "temperature": "mean"})
    result = wattcast.outlook(
        frame[1:].rename(columns={"load": name}).reset_index(), years=1, until="2021-01-03", **options
    )
    rows, expected = result.rows, per_day * monthly(daily(), "sum")
    assert rows["energy"].sum() == pytest.approx(expected[rows["time"]].sum(), rel=0.015)
    assert noted(result, "the energy of each") == (per_day == 1 or (name == "load" and not options))
    check_ordered(rows)


def test_months_keep_the_zone_and_its_clock_changes():
    rows = wattcast.outlook(hourly(), years=1, file_tz="UTC", tz="Europe/Berlin").rows
    assert rows["time"][0].isoformat() == "2024-01-01T00:00:00+01:00"
    assert (rows["energy"] / rows["mean"])[[1, 2, 9]].tolist() == pytest.approx([696, 743, 745])


@pytest.mark.parametrize(
    ("months_later", "options", "summer"),
    [
        (0, {}, "June to September"),
        (6, {}, "December to March"),
        (-2, {}, "April to September"),
        (0, {"country": "IN"}, "April to September"),
        (0, {"tz": "Australia/Sydney", "ignore": "temperature"}, "December to March"),
        (0, {"summer": "may-10"}, "May to October"),
    ],
)
def test_summer_is_where_it_is_hot(months_later, options, summer):
    frame = daily().assign(time=daily()["time"] + pd.Timedelta(days=30 * months_later))
    assert noted(wattcast.outlook(frame, years=1, **options), f"Summer is {summer}")


def test_each_series_has_its_own_outlook():
    frame = pd.concat([daily().assign(zone="a"), daily().assign(zone="b", load=2 * daily()["load"])])
    rows = wattcast.outlook(frame, years=1, id="zone").rows.set_index(["series", "time"])
    np.testing.assert_allclose(rows.loc["b"], 2 * rows.loc["a"])


def test_a_series_that_fails_spares_the_rest():
    frame = pd.concat([daily().assign(zone="old"), daily()[-100:].assign(zone="new")])
    result = wattcast.outlook(frame, years=1, id="zone")
    assert set(result.rows["series"]) == {"old"}
    assert [each.series for each in result.failures] == ["new"] and "usable months" in repr(result)


def test_the_network_learns_the_season():
    rows = wattcast.outlook(daily(), years=2, until=END, model="cnn-bilstm").rows
    check_ordered(rows)
    assert np.abs(rows["mean"] / monthly(daily())["2021":"2022"].to_numpy() - 1).mean() < 0.035


def test_only_the_seed_changes_the_result(plain):
    assert wattcast.outlook(daily(), years=3, until=END, jobs=1).rows.equals(plain.rows)
    other = wattcast.outlook(daily(), years=3, until=END, seed=1).rows
    assert not other.equals(plain.rows)
    np.testing.assert_allclose(other[COLUMNS[1:]], plain.rows[COLUMNS[1:]], rtol=0.015)


@pytest.mark.parametrize("model", ["auto", "smoothing", "last-year"])
@pytest.mark.parametrize("value", [42.0, 0.0, -7.0])
def test_a_constant_stays_constant(model, value):
    rows = wattcast.outlook(daily()[:800].assign(load=value), years=1, model=model).rows
    np.testing.assert_allclose(rows[["mean", "peak"]], value, rtol=1e-3, atol=1e-3)


@settings(max_examples=15)
@given(
    days=st.integers(400, 1500),
    size=st.sampled_from([1e-3, 1, 1e6]),
    less=st.sampled_from([0, 950, 3000]),
    missing=st.floats(0, 0.25),
    weather=st.booleans(),
)
def test_any_history_gives_ordered_finite_figures(days, size, less, missing, weather):
    frame = daily()[:days].assign(load=lambda rows: size * (rows["load"] - less))
    frame = frame[np.random.default_rng(days).random(days) >= missing]
    check_ordered(wattcast.outlook(frame if weather else frame[["time", "load"]], years=2).rows)
