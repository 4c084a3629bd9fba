from functools import partial

import numpy as np
import pandas as pd
import pytest
from data.test_open_meteo import TODAY, server  # noqa: F401
from numpy.testing import assert_allclose
from simulated import QUANTILES, noted, plant, refused, utility, weather_runs, width

import wattcast

backtest = partial(wattcast.backtest, model="fast", jobs=1)

YEAR = utility(365, "3h")
SHORT = utility(60)  # to Thursday 2 March 2023


def scores_of(result):
    return result.scores.set_index("model")


def mae(result):
    return scores_of(result).loc["fast", "mae"]


def check_good(result, share_of_naive=0.5, slack=7):
    scores = scores_of(result)
    assert scores.loc["fast", "mae"] < share_of_naive * scores.loc["naive", "mae"]
    assert scores.loc["fast", "coverage"] == pytest.approx(80, abs=slack)


# Accuracy and honest ranges


@pytest.mark.parametrize("step", ["5min", "10min", "15min", "30min", "1h", "2h", "3h", "4h", "6h", "D"])
def test_good_at_every_step_up_to_a_day(step):
    result = backtest(utility(130, step), test="100d")
    check_good(result)
    assert len(result.rows) == len(utility(100, step))


@pytest.mark.parametrize(("step", "days"), [("W-MON", 2500), ("MS", 6000)])
def test_good_on_weeks_and_months(step, days):
    check_good(backtest(utility(days, step), test=100, horizon=3), slack=10)


@pytest.mark.parametrize(
    "options",
    [
        {"horizon": 1},
        {"horizon": "30h"},
        {"horizon": "14d"},
        {"horizon": "1w", "every": "1w"},
        {"horizon": "3h", "every": "3h"},
        {"horizon": "1d", "every": "36h"},
        {"gate": "10:00"},
        {"gate": "10:00", "delay": "36h"},
        {"refit": "90d"},
    ],
    ids=str,
)
def test_good_on_any_schedule(options):
    check_good(backtest(YEAR, test="200d", **options))


def test_good_without_weather():
    result = backtest(YEAR, test="200d", ignore="temperature")
    check_good(result, 0.75)
    assert result.series[0].weather == "none"


def test_good_from_four_weeks_of_history():
    result = backtest(SHORT, test="32d")
    check_good(result)
    assert noted(result, "The history is short")


def test_errors_grow_with_the_distance():
    near, day, late = (
        mae(backtest(YEAR, **options)) for options in ({"horizon": 1, "every": 1}, {}, {"gate": "10", "delay": "2d"})
    )
    assert near < day < late


def test_holidays_are_learned():
    holidays = pd.to_datetime(
        [f"{year}-{day}" for year in (2022, 2023) for day in ("01-01", "05-01", "10-03", "12-25", "12-26")]
        + ["2022-04-15", "2022-04-18", "2022-05-26", "2022-06-06", "2023-04-07", "2023-04-10", "2023-05-18"]
    )
    frame = utility(505, "3h", "2022-01-01", holidays=holidays)
    known, unknown = (backtest(frame, test="60d", country=country) for country in ("DE", None))
    days = known.days[known.days["day_type"] == "holiday"]
    assert days["holiday"].tolist() == ["Good Friday", "Easter Monday", "Labor Day", "Ascension Day"]
    assert days["mae"].mean() < 0.25 * unknown.days["mae"][days.index].mean()
    assert noted(unknown, "No holidays are known")


# Weather


def stations(count, noise=2):
    random = np.random.default_rng(3)
    return {f"temp_{n}": YEAR["temperature"] + 3 * n + random.normal(0, noise, len(YEAR)) for n in range(count)}


def test_several_stations_beat_one():
    load = YEAR[["time", "load"]]
    assert mae(backtest(load.assign(**stations(7)))) < 0.8 * mae(backtest(load.assign(**stations(1))))


@pytest.mark.parametrize("days", [(200, 365), (240, 365), (300, 365), (0, 230)], ids=str)
def test_a_station_that_begins_late_or_falls_silent_does_no_harm(days):
    part = stations(2, noise=0.5)["temp_1"][8 * days[0] : 8 * days[1]]
    result = backtest(YEAR.assign(temp_2=part))
    assert mae(result) < 1.08 * mae(backtest(YEAR))
    assert noted(result, "Not used, having under 14 days") == (days[0] >= 240)


def test_weather_that_begins_in_the_test_is_not_claimed_until_a_refit_uses_it():
    frame = YEAR.assign(temperature=YEAR["temperature"][8 * 250 :])
    once, again = backtest(frame), backtest(frame, refit="40d")
    assert (once.series[0].weather, again.series[0].weather) == ("none", "observed")
    assert mae(again) < 0.8 * mae(once)


def test_forecasts_use_the_weather_as_issued_and_quantiles_carry_its_error():
    observed = backtest(YEAR, test="200d", gate="10:00")
    issued = backtest(YEAR, test="200d", gate="10:00", weather=weather_runs(YEAR))
    assert (observed.series[0].weather, issued.series[0].weather) == ("observed", "forecast")
    assert noted(observed, "Observed weather stood in")
    assert mae(issued) > 1.3 * mae(observed)
    check_good(issued, 0.6)


def test_so_with_a_forecast_column():
    error = np.repeat(np.random.default_rng(0).normal(0, 2, 365), 8)
    frame = YEAR.assign(temperature_forecast=YEAR["temperature"] + error)
    result = backtest(frame, test="200d")
    assert mae(result) > 1.3 * mae(backtest(YEAR, test="200d"))
    check_good(result, 0.6)
    assert noted(backtest(frame.assign(temperature_forecast=frame["temperature_forecast"][-800:]), test="200d"), "50%")


def test_a_typical_weather_error_can_be_asked_for():
    assert width(backtest(SHORT, weather_error="typical").rows) > 1.1 * width(backtest(SHORT).rows)


def test_a_location_brings_earlier_runs(server):  # noqa: F811
    frame = utility(40, "1h", TODAY.tz_localize(None) - pd.Timedelta("40D"), "UTC")[["time", "load"]]
    result = backtest(frame, gate="10:00", **server.options)
    assert result.series[0].weather == "forecast"
    assert np.isfinite(result.rows[QUANTILES]).all(axis=None)


# The protocol


def test_everything_after_an_origin_times_1000_changes_nothing_before():
    poisoned = SHORT.assign(load=SHORT["load"] * np.where(SHORT["time"] >= "2023-02-20", 1000, 1))
    clean, found = (backtest(frame, test="20d", horizon="2d", refit="7d").rows for frame in (SHORT, poisoned))
    before, columns = clean["issued"] <= "2023-02-20", ["forecast", *QUANTILES]
    assert_allclose(found[before][columns], clean[before][columns], rtol=1e-9)
    assert not np.allclose(found["forecast"], clean["forecast"])


@pytest.mark.parametrize("options", [{}, {"gate": "10:00", "delay": "12h"}, {"horizon": "3d"}], ids=str)
def test_its_first_forecast_is_the_one_that_would_have_been_issued_live(options):
    rows = backtest(YEAR, test="10d", **options).rows
    live = wattcast.forecast(YEAR, model="fast", for_="2023-12-23", weather_error="none", **options).rows
    pd.testing.assert_frame_equal(rows[: len(live)].drop(columns="actual"), live)


def test_until_includes_its_day_and_equals_a_shorter_file():
    result = backtest(SHORT, test="1w", until="2023-02-20")
    assert (str(result.rows["time"].min()), str(result.rows["time"].max())) == (
        "2023-02-14 00:00:00",
        "2023-02-20 23:00:00",
    )
    pd.testing.assert_frame_equal(result.rows, backtest(SHORT[SHORT["time"] < "2023-02-21 09:00"], test="1w").rows)


def test_a_refit_starts_afresh():
    refitted = backtest(YEAR, test="60d", refit="40d")
    assert_allclose(refitted.rows[-160:][QUANTILES], backtest(YEAR, test="20d").rows[QUANTILES])
    assert noted(refitted, "again every 40d")
    assert noted(backtest(SHORT, test="1w", refit="40d"), "trained once")


@pytest.mark.parametrize("start", ["2024-02-26", "2024-09-23"], ids=["spring", "autumn"])
@pytest.mark.parametrize("options", [{}, {"horizon": "3h", "every": "1h"}, {"horizon": 1, "every": 1}], ids=str)
def test_each_true_hour_is_scored_once_an_origin_when_the_clock_changes(start, options):
    frame = utility(38, "1h", start, "Europe/Berlin")
    rows = backtest(frame, test="1w", **options).rows
    assert not rows.duplicated(["issued", "time"]).any()
    assert (rows["issued"] <= rows["time"]).all()
    assert rows["time"].unique().tolist() == frame["time"][31 * 24 :].tolist()
    assert rows["actual"].tolist() == frame.set_index("time")["load"][rows["time"]].tolist()


def test_filled_and_excluded_values_are_never_scored_or_learned():
    shed = SHORT["time"].between("2023-02-20", "2023-02-21 23:00")
    missing = SHORT.index.isin(range(1300, 1305))
    result = backtest(
        SHORT.assign(load=SHORT["load"].mask(shed, 700).mask(missing)), test="20d", exclude="2023-02-20..2023-02-21"
    )
    assert result.rows["actual"].isna().sum() == 53
    assert (result.scores["count"] == 480 - 53).all()
    pd.testing.assert_frame_equal(
        result.rows, backtest(SHORT.assign(load=SHORT["load"].mask(shed | missing)), test="20d").rows
    )


def test_tables_agree_with_the_rows():
    result = backtest(SHORT, test="20d", model="fast,adaptive")
    assert result.rows["model"].unique().tolist() == ["fast", "adaptive"]
    rows = result.rows[result.rows["model"] == "fast"]
    error, score = (rows["forecast"] - rows["actual"]).abs(), scores_of(result).loc["fast"]
    assert score["mase"] == pytest.approx(error.mean() / SHORT["load"][:960].diff(168).abs().mean())
    peaks = rows.groupby("issued")[["forecast", "actual"]].max()
    assert score["peak_error"] == pytest.approx(100 * (peaks["forecast"] / peaks["actual"] - 1).abs().mean())
    time = rows["time"].dt
    groups = {"lead": time.hour, "hour": time.hour, "month": time.month, "day_type": time.day_of_week < 5}
    for group, labels in groups.items():
        assert_allclose(result.by(group).query("model == 'fast'")["mae"], error.groupby(labels).mean())
    assert result.tests["rival"].tolist() == ["adaptive", "naive", "vanilla"]
    assert result.tests["p_value"][1] < 0.05


def test_a_peak_is_scored_only_where_the_whole_day_was_forecast():
    assert backtest(SHORT, horizon="6h").scores["peak_error"].isna().all()
    day, longer = (backtest(SHORT, horizon=horizon, model="naive").scores["peak_error"][0] for horizon in ("1d", "30h"))
    assert day == pytest.approx(longer)


def test_a_benchmark_is_scored_and_is_no_input():
    frame = SHORT.assign(operator=(SHORT["load"] + 2).mask(SHORT.index >= 1430))
    result = backtest(frame, benchmark="operator")
    assert scores_of(result).loc["operator", "mae"] == pytest.approx(2)
    assert mae(result) == mae(backtest(SHORT))
    assert result.tests.set_index("rival").loc["operator", "statistic"] > 0
    assert noted(result, "operator lacks 10 of the values")


def test_an_operators_forecast_as_an_input_helps():
    operator = YEAR["load"] + np.random.default_rng(0).normal(0, 4, len(YEAR))
    assert mae(backtest(YEAR.assign(operator_forecast=operator))) < 0.5 * mae(backtest(YEAR))


def test_load_through_zero_has_an_mae_and_says_why_no_mape():
    result = backtest(YEAR.assign(load=YEAR["load"] - 1000))
    check_good(result)
    assert result.scores["mape"].isna().all()
    assert noted(result, "MAPE is undefined")


def test_each_series_is_tested_as_if_alone():
    other = utility(50, seed=5)
    result = backtest(pd.concat([SHORT.assign(meter="a"), other.assign(meter="b")]))
    assert result.scores.query("model == 'fast'")["mae"].tolist() == [mae(backtest(SHORT)), mae(backtest(other))]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"model": "fast,best"}, "'best' is not a model"),
        ({"model": "trees"}, "a simpler --model"),
        ({"test": "1y"}, "shorter --test"),
        ({"test": "55d"}, "needs 14 days"),
        ({"test": "0d"}, "less than one"),
        ({"until": "2020-01-01"}, "another --until"),
        ({"until": "March"}, "not a date"),
        ({"every": "6h", "gate": "10:00"}, "cannot apply"),
        ({"every": "1h", "horizon": "14d"}, "longer --every"),
        ({"every": "90min"}, "not a whole number"),
        ({"refit": "often"}, "not a duration"),
        ({"benchmark": "theirs"}, "--benchmark"),
        ({"benchmark": "early"}, "no value in the test period"),
        ({"weather_error": "typical", "ahead": "none"}, "cannot apply"),
        ({"test": "1d", "horizon": 1, "exclude": "2023-03-02 00:00..2023-03-02 02:00"}, "longer --horizon"),
    ],
    ids=str,
)
def test_an_option_that_cannot_be_used_is_refused(options, words):
    assert words in refused(backtest, SHORT.assign(early=SHORT["load"][:100]), **options)


def test_solar_ranges_are_judged_on_daylight():
    result = wattcast.backtest(plant("solar", 60, "1h"), model="naive", test="14d")
    day = result.rows[result.rows["q95"] > 0]
    inside = 100 * day["actual"].between(day["q10"], day["q90"]).mean()
    assert len(day) < 0.7 * len(result.rows)
    assert result.scores.set_index("model")["coverage"]["naive"] == pytest.approx(inside, abs=1)
    assert result.by("hour").query("hour == 0")["coverage"].isna().all()
