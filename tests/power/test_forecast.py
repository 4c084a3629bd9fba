from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch
from data.test_open_meteo import TODAY, server  # noqa: F401
from numpy.testing import assert_allclose
from simulated import COOLING, DAY_OFF, QUANTILES, emptied, noted, refused, utility, warmed, weather_runs, width

import wattcast

forecast = partial(wattcast.forecast, model="fast", jobs=1)

SUMMER = utility(200)  # to Thursday 20 July 2023
SHORT = utility(45)


def miss(result, truth):
    actual = truth.set_index("time")["load"].reindex(result.rows["time"]).to_numpy()
    return np.abs(result.rows["forecast"] - actual).mean(skipna=False)


def period(result):
    return str(result.rows["time"].iloc[0]), len(result.rows)


def same_rows(one, other):
    pd.testing.assert_frame_equal(one.rows, other.rows, check_dtype=False)


# What is forecast


@pytest.mark.parametrize(
    ("step", "days", "rows"),
    [
        ("5min", 45, 288),
        ("10min", 45, 144),
        ("15min", 45, 96),
        ("30min", 45, 48),
        ("1h", 45, 24),
        ("2h", 45, 12),
        ("4h", 45, 6),
        ("6h", 45, 4),
        ("D", 100, 1),
        ("W-MON", 700, 1),
        ("MS", 1460, 1),
    ],
)
def test_at_any_step_a_day_is_a_day(step, days, rows):
    truth = utility(days, step)
    result, alone = forecast(emptied(truth, rows)), forecast(truth[["time", "load"]][:-rows])
    assert result.rows["time"].tolist() == alone.rows["time"].tolist() == truth["time"][-rows:].tolist()
    assert list(result.rows) == ["issued", "time", "model", "forecast", *QUANTILES]
    assert miss(result, truth) < 30
    assert miss(alone, truth) < 80


@pytest.mark.parametrize(
    ("frame", "options", "expected"),
    [
        (emptied(SHORT, 30), {}, ("2023-02-14 18:00:00", 30)),
        (emptied(SHORT, 30), {"horizon": 1}, ("2023-02-14 18:00:00", 1)),
        (emptied(SHORT, 30), {"gate": "10:00"}, ("2023-02-15 00:00:00", 24)),
        (emptied(SHORT, 72), {"for_": "2023-02-14"}, ("2023-02-14 00:00:00", 24)),
        (SHORT[:-6], {}, ("2023-02-16 00:00:00", 24)),
        (SHORT[:-6], {"horizon": "3h"}, ("2023-02-15 18:00:00", 3)),
        (SHORT, {"horizon": "2w"}, ("2023-02-16 00:00:00", 336)),
        (emptied(utility(60, "6h"), 80), {}, ("2023-02-11 00:00:00", 56)),
        (utility(700, "W-MON"), {"for_": "2024-12-11"}, ("2024-12-09 00:00:00", 1)),
        (utility(1095, "MS"), {"horizon": "1y"}, ("2026-01-01 00:00:00", 12)),
    ],
)
def test_the_period_forecast(frame, options, expected):
    assert period(forecast(frame, **options)) == expected


@pytest.mark.parametrize(
    ("zone", "day", "hours"),
    [
        ("Europe/Berlin", "2024-10-27", 25),
        ("Europe/Berlin", "2024-03-31", 23),
        ("America/Sao_Paulo", "2018-11-04", 23),
        ("America/Sao_Paulo", "2018-02-17", 25),
        ("America/Havana", "2023-11-05", 25),
        ("Australia/Adelaide", "2024-04-07", 25),
        ("Australia/Lord_Howe", "2024-10-06", 23.5),
    ],
)
@pytest.mark.parametrize("gate", [None, "10:00"])
def test_a_day_when_the_clock_changes_has_its_true_hours(zone, day, hours, gate):
    truth = utility(41, "30min", pd.Timestamp(day) - pd.Timedelta("40D"), zone)
    result = forecast(emptied(truth, 2 * hours), gate=gate)
    assert result.rows["time"].tolist() == truth["time"][-int(2 * hours) :].tolist()
    assert str(result.rows["time"].dt.tz) == zone
    assert miss(result, truth) < 40
    assert result.peak_hours["probability"].sum() == pytest.approx(1)
    assert not noted(result, "Only part")


@pytest.mark.parametrize(("day", "rows"), [("2024-03-31", 2), ("2024-10-27", 3)])
def test_the_next_hour_is_forecast_though_the_clock_changes_then(day, rows):
    truth = utility(41, "1h", pd.Timestamp(day) - pd.Timedelta("40D"), "Europe/Berlin")
    result = forecast(truth[: 960 + rows], horizon=1)
    assert result.rows["time"].iloc[-1] == truth["time"][960 + rows]


def test_a_local_file_with_a_repeated_hour_is_forecast_as_one_with_offsets():
    frame = emptied(utility(40, "1h", "2024-09-26", "America/New_York"))
    result = forecast(frame.assign(time=frame["time"].dt.tz_localize(None)), tz="America/New_York")
    same_rows(result, forecast(frame))
    assert noted(result, "order")


# Late and faulty meters


def test_a_late_meter_gets_a_model_for_that_distance_and_wider_quantiles():
    frame, day = emptied(SUMMER), {"for_": "2023-07-20", "weather_error": "none"}
    late = forecast(emptied(SUMMER, 24 + 40), **day)
    assert period(late) == ("2023-07-20 00:00:00", 24)
    assert noted(late, "40h before the issue time")
    assert width(late.rows) > 1.1 * width(forecast(frame, **day).rows)
    same_rows(late, forecast(frame, delay="40h", **day))


def test_excluded_last_days_count_as_a_late_meter():
    excluded = forecast(emptied(SHORT), exclude="2023-02-10..2023-02-14")
    same_rows(excluded, forecast(emptied(SHORT, 6 * 24), for_="2023-02-15"))


def test_a_past_day_is_forecast_without_its_readings():
    result = forecast(SHORT, for_="2023-02-10", gate="10:00")
    assert noted(result, "not used")
    assert result.rows["issued"][0] == pd.Timestamp("2023-02-09 10:00")
    same_rows(result, forecast(emptied(SHORT, 6 * 24 + 14), for_="2023-02-10", gate="10:00"))


def test_rows_missing_yesterday_are_reported_and_shift_no_lag():
    frame = emptied(SHORT)
    result = forecast(frame.drop(frame.index[-40:-35]))
    assert ("load", "gap", 5) in [(each.column, each.kind, each.count) for each in result.series[0].history.repairs]
    assert_allclose(result.rows["forecast"], forecast(frame).rows["forecast"], rtol=0.02)


@pytest.mark.parametrize(
    ("column", "rows", "value"),
    [("load", slice(-30, -29), 12_000), ("temperature", slice(-30, -29), -9999), ("load", slice(-120, -48), 0.1)],
    ids=["ten times too large", "a sentinel", "three days near zero"],
)
def test_faulty_values_are_reported_and_not_learned_from(column, rows, value):
    frame = emptied(SHORT)
    faulty = frame.index.isin(frame.index[rows])
    result = forecast(frame.assign(**{column: frame[column].mask(faulty, value)}))
    same_rows(result, forecast(frame.assign(**{column: frame[column].mask(faulty)})))
    assert {each.kind for each in result.series[0].history.repairs if each.column == column} - {"gap"}


def test_whole_numbers_copies_and_any_order_give_the_same():
    whole = SHORT.assign(load=SHORT["load"].round())
    untidy = pd.concat([whole, whole[5:6]]).astype({"load": int}).sample(frac=1, random_state=0)
    same_rows(forecast(untidy), forecast(whole))


def test_a_series_read_by_day_only_is_still_learned():
    truth = SUMMER.assign(load=SUMMER["load"].where(SUMMER["time"].dt.hour.between(8, 17)))
    rows = wattcast.backtest(truth, model="adaptive", test="60d").rows
    assert (rows["forecast"] - rows["actual"]).abs().mean() < 25


def test_a_time_of_day_never_read_is_refused():
    frame = SHORT.assign(load=SHORT["load"].where(SHORT["time"].dt.hour < 18))
    assert "no readings to learn from at the times of day" in refused(forecast, frame)


@pytest.mark.parametrize("value", [42, 0])
def test_500_equal_readings(value):
    assert (forecast(SHORT[:500].assign(load=value)).rows[["forecast", *QUANTILES]] == value).all(axis=None)


def test_four_weeks_are_enough_and_it_says_what_it_left_out():
    truth = utility(29)
    result = forecast(emptied(truth), model="auto")
    assert noted(result, "The history is short")
    assert noted(result, "BiLSTM")
    assert miss(result, truth) < 30


# Weather


def test_in_heat_beyond_the_history_load_keeps_rising_and_is_flagged_and_less_sure():
    frame = utility(200, "3h")
    record = frame["temperature"].max() - frame["temperature"][-8:].max()
    days = [warmed(frame, slice(-8, None), record + more) for more in (-1, 3, 7)]
    below, above, far = (forecast(emptied(day, 8), weather_error="none") for day in days)
    assert far.rows["forecast"].max() - above.rows["forecast"].max() > 0.5 * 4 * COOLING
    assert miss(far, days[2]) < 0.05 * days[2]["load"][-8:].mean()
    assert width(far.rows) > 1.5 * width(below.rows)
    assert (below.series[0].beyond_history, far.series[0].beyond_history) == ([], [pd.Timestamp("2023-07-20")])
    assert noted(far, "beyond anything in the history")


def test_it_keeps_rising_with_the_networks_too():
    frame = utility(200, "6h")
    record = frame["temperature"].max() - frame["temperature"][-4:].max()
    hot = emptied(warmed(frame, slice(-4, None), record + 3), 4)
    peaks = wattcast.forecast(hot, shift="temperature=+4").what_if[["forecast", "unshifted"]].max()
    assert peaks["forecast"] - peaks["unshifted"] > 0.35 * 4 * COOLING  # networks flatten where they have no data


def test_quantiles_allow_for_a_weather_error_that_grows_with_the_lead():
    frame = emptied(utility(200, "6h"), 28)
    typical, none = forecast(frame), forecast(frame, weather_error="none")
    assert_allclose(typical.rows["forecast"], none.rows["forecast"])
    first, last = (width(typical.rows[days]) - width(none.rows[days]) for days in (slice(4), slice(-4, None)))
    assert 0 < first < last
    assert noted(typical, "typical for this climate")
    assert not noted(none, "allow for an error")


def test_a_day_with_20_temperatures_is_refused_naming_the_rest():
    message = refused(forecast, emptied(SHORT)[:-4], horizon="24h")
    assert "'temperature' has no values from 2023-02-15T20:00:00 to 2023-02-15T23:00:00" in message


def test_a_short_hole_in_the_coming_weather_is_filled_and_listed():
    frame = emptied(SHORT)
    result = forecast(frame.drop(frame.index[-12:-10]))
    assert [(each.column, each.count) for each in result.series[0].history.repairs] == [("temperature", 2)]
    assert miss(result, SHORT) < 30


def test_with_no_coming_weather_it_says_so_and_is_less_sure():
    result = forecast(SUMMER[:-24])
    assert noted(result, "no values of 'temperature' for the period")
    assert width(result.rows) > 2 * width(forecast(emptied(SUMMER), weather_error="none").rows)


def test_a_station_too_new_to_learn_from_is_left_out_and_named():
    frame = emptied(SHORT)
    result = forecast(frame.assign(temp_2=frame["temperature"][-100:]))
    same_rows(result, forecast(frame))
    assert noted(result, "under 14 days of history before 2023-02-15: 'temp_2'")


@pytest.mark.parametrize("hours", [30, 24])
def test_of_two_runs_the_gate_takes_the_earlier_and_no_gate_the_newest(hours):
    def run(issued, warmer):
        coming = SUMMER[-hours:][["time", "temperature"]]
        return coming.assign(temperature=coming["temperature"] + warmer, issued=pd.Timestamp(issued))

    early, late = run("2023-07-19 06:00", 0), run("2023-07-19 12:00", 4)
    both, load = pd.concat([early, late]), SUMMER[:-24]
    same_rows(forecast(load, weather=both, gate="10:00"), forecast(load, weather=early, gate="10:00"))
    same_rows(forecast(load, weather=both), forecast(load, weather=late))
    rise = forecast(load, weather=both).rows["forecast"] - forecast(load, weather=early).rows["forecast"]
    assert rise.mean() > 2 * COOLING


def test_past_runs_give_the_size_of_the_weather_error():
    good, bad = (forecast(SHORT[:-24], weather=weather_runs(SHORT, error=error)) for error in (0.3, 4))
    assert noted(bad, "measured on its past forecasts")
    assert width(bad.rows) > 1.3 * width(good.rows)


def test_a_forecast_column_serves_for_the_coming_weather():
    frame = emptied(SHORT).assign(temperature_forecast=SHORT["temperature"])
    result = forecast(frame.assign(temperature=frame["temperature"][:-24]))
    assert_allclose(result.rows["forecast"], forecast(emptied(SHORT)).rows["forecast"])


@pytest.mark.parametrize("step", ["1h", "15min"])
def test_a_location_is_enough_for_a_file_of_load_alone(server, step):  # noqa: F811
    truth = utility(54, step, TODAY.tz_localize(None) - pd.Timedelta("40D"), "UTC")
    result = forecast(truth[truth["time"] < TODAY][["time", "load"]], horizon="2d", **server.options)
    assert result.rows["time"].iloc[0] == TODAY
    assert noted(result, "Weather data by Open-Meteo.com")
    assert not noted(result, "no values")
    assert miss(result, truth) < 120


# Peaks and reasons


def test_peak_chances_add_up_each_day_and_find_the_evening():
    truth = utility(60, "30min")
    result = forecast(emptied(truth, 3 * 48))
    hours = result.peak_hours
    assert_allclose(hours.groupby(hours["time"].dt.date)["probability"].sum(), [1, 1, 1])
    assert set(result.peaks["likeliest_hour"].dt.hour) <= {17, 18}
    assert_allclose(result.peaks["peak"], truth["load"][-144:].to_numpy().reshape(3, -1).max(axis=1), rtol=0.04)
    assert (result.peaks["peak_q10"] < result.peaks["peak"]).all()
    assert (result.peaks["peak"] < result.peaks["peak_q90"]).all()


def test_twin_peaks_share_the_chance():
    hour, noise = SHORT["time"].dt.hour, np.random.default_rng(0).normal(0, 10, len(SHORT))
    result = forecast(SHORT[["time"]].assign(load=1000 + 200 * hour.isin([8, 18]) + noise))
    assert_allclose(result.peak_hours["probability"][[8, 18]], 0.5, atol=0.3)
    assert result.peak_hours["probability"][[8, 18]].sum() > 0.99


def test_the_peak_of_part_of_a_day_is_called_that():
    assert [note[:23] for note in forecast(emptied(SHORT, 30)).notes if "Only" in note] == ["Only part of 2023-02-14"]


HOLIDAYS = pd.date_range("2022-01-06", "2023-07-20", freq="28D")
YEARS = utility(565, "3h", "2022-01-02", holidays=HOLIDAYS[:-1])


def mean_drivers(frame, holidays=HOLIDAYS[:-1]):
    result = forecast(emptied(frame, 8).assign(holiday=1 * frame["time"].dt.normalize().isin(holidays)))
    parts = result.drivers.drop(columns=["time", "forecast"])
    assert_allclose(parts.sum(axis=1), result.rows["forecast"])
    return parts.mean()


@pytest.mark.parametrize(
    ("cause", "size", "planted"),
    [
        ("weather", 4 * COOLING, (warmed(YEARS, slice(-8, None), 4),)),
        ("calendar", DAY_OFF, (YEARS, HOLIDAYS)),
        # The last five days are 100 higher, which has begun to raise the ordinary day too.
        ("recent_level", 65, (YEARS.assign(load=YEARS["load"] + 100 * (YEARS.index >= len(YEARS) - 48)),)),
    ],
)
def test_drivers_add_up_and_find_what_was_planted(cause, size, planted):
    change = (mean_drivers(*planted) - mean_drivers(YEARS)).drop("ordinary")
    assert change[cause] == pytest.approx(size, rel=0.3)
    assert change.drop(cause).abs().max() < 0.25 * abs(size)


@pytest.mark.parametrize("shift", ["temperature=+3", {"temp_1": 3, "temp_2": 3}])
def test_a_what_if_recovers_the_planted_slope(shift):
    frame = emptied(YEARS, 8).rename(columns={"temperature": "temp_1"}).assign(temp_2=YEARS["temperature"] + 2)
    result = forecast(frame, shift=shift)
    assert_allclose(result.what_if["unshifted"], forecast(frame).rows["forecast"])
    rise = result.what_if["forecast"] - result.what_if["unshifted"]
    true_rise = (warmed(YEARS, slice(-8, None), 3)["load"] - YEARS["load"])[-8:]
    assert rise.mean() == pytest.approx(true_rise.mean(), rel=0.15)


# Several series, and options that cannot be used


def test_each_series_is_forecast_as_if_alone_and_joins_its_own_weather():
    sites = {1: SHORT, 2: utility(45, seed=5)}
    stacked = pd.concat(frame.assign(meter=meter) for meter, frame in sites.items())
    weather = stacked.drop(columns="load").astype({"meter": str})
    result = forecast(stacked[stacked["time"] < "2023-02-15"].drop(columns="temperature"), weather=weather)
    for meter, frame in sites.items():
        rows = result.rows[result.rows["series"] == str(meter)]
        assert_allclose(rows[QUANTILES], forecast(emptied(frame)).rows[QUANTILES])


def test_a_refusal_names_its_series():
    assert "series 'new'" in refused(forecast, pd.concat([SHORT[-99:].assign(meter=name) for name in ("new", "newer")]))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"model": "best"}, "Choose from auto"),
        ({"horizon": "15d"}, "at most two weeks"),
        ({"horizon": "90min"}, "not a whole number"),
        ({"horizon": 0}, "less than one"),
        ({"horizon": -3}, "not a duration"),
        ({"gate": "25:00"}, "not a time of day"),
        ({"delay": "soon"}, "not a duration"),
        ({"delay": "199y"}, "withhold every reading"),
        ({"delay": 999_999_999}, "withhold every reading"),
        ({"delay": "40d"}, "a shorter --horizon or --delay"),
        ({"for_": "soon"}, "not a date"),
        ({"for_": 2023}, "not a date"),
        ({"for_": "9999-12-31"}, "out of reach"),
        ({"for_": "0001-01-01"}, "out of reach"),
        ({"for_": "2023-01-05"}, "needs 14 days"),
        ({"shift": "temperature"}, "not understood"),
        ({"shift": "temperature=nan"}, "not understood"),
        ({"shift": "temperature=-100"}, "more than that input has ever varied"),
        ({"shift": "wind=3"}, "Those are: 'temperature'"),
        ({"shift": "temperature=3", "model": "naive"}, "cannot apply"),
        ({"shift": "temperature=3", "ahead": "none"}, "Those are: none"),
        ({"weather_error": "large"}, "typical or none"),
        ({"weather_error": "typical", "ignore": "temperature"}, "cannot apply"),
        ({"jobs": 0}, "1 or more"),
        ({"seed": -1}, "out of range"),
        ({"device": "tpu"}, "Choose from"),
        ({"country": "Germany"}, "ISO 3166"),
        ({"exclude": "2023-01-01..2023-03-01"}, "no usable reading"),
        ({"test": "30d"}, "no option --test"),
    ],
    ids=str,
)
def test_an_option_that_cannot_be_used_is_refused(options, words):
    assert words in refused(forecast, emptied(SHORT), **options)


@pytest.mark.parametrize(
    ("options", "words"),
    [({"gate": "10:00"}, "cannot apply"), ({"horizon": "45d"}, "not a whole number"), ({"horizon": 121}, "too long")],
)
def test_so_is_one_that_monthly_rows_cannot_take(options, words):
    assert words in refused(forecast, utility(1095, "MS"), **options)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_a_missing_gpu_is_refused_even_if_no_network_would_train():
    assert "finds no GPU" in refused(forecast, SHORT, model="auto", device="cuda")
