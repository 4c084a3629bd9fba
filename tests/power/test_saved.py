"""Training once, and forecasting from the saved model as newer data arrives."""

import numpy as np
import pandas as pd
import pytest
from simulated import QUANTILES, emptied, noted, refused, utility, weather_runs, width

import wattcast
from wattcast.models.trees import Trees
from wattcast.power.saved import remembered

pytestmark = pytest.mark.usefixtures("quick_networks")

SLOTS = 8
FRAME = utility(235, "3h", "2023-03-20")
NUMBERS = ["forecast", *QUANTILES]
OLD = FRAME[: 200 * SLOTS]
TODAY = emptied(FRAME, SLOTS)


@pytest.fixture(scope="module")
def fast():
    return wattcast.train(OLD, model="fast", country="DE").model


@pytest.fixture
def no_training(monkeypatch):
    return lambda: monkeypatch.setattr("wattcast.power.issuing.fit_before", lambda *_: pytest.fail("it trained"))


@pytest.mark.parametrize(
    ("model", "options", "days"),
    [("auto", {}, 1), ("fast", {"gate": "10:00", "delay": "20h"}, 1), ("fast", {"horizon": "3d"}, 3)],
)
def test_a_month_later_it_gives_what_a_backtest_gave(model, options, days, tmp_path, no_training):
    path = tmp_path / "load.wattcast"
    wattcast.train(FRAME, until="2023-10-05", output=path, model=model, country="DE", **options)
    tested = wattcast.backtest(FRAME, model=model, test="35d", country="DE", **options).rows
    no_training()
    today = emptied(FRAME, days * SLOTS)
    for newer in (today, today[199 * SLOTS :]):
        rows = wattcast.forecast(newer, from_=path, weather_error="none").rows
        same = tested[tested["issued"] == rows["issued"][0]]
        assert list(rows["time"]) == list(FRAME["time"][-days * SLOTS :])
        np.testing.assert_allclose(rows[NUMBERS], same[NUMBERS], rtol=1e-5)


@pytest.mark.parametrize("rows", [SLOTS, SLOTS + 3], ids=["from midnight", "from the afternoon"])
def test_on_the_file_that_it_was_trained_on_it_gives_the_plain_forecast(rows, no_training):
    frame = emptied(OLD, rows)
    plain, model = wattcast.forecast(frame, model="fast"), wattcast.train(frame, model="fast").model
    no_training()
    pd.testing.assert_frame_equal(wattcast.forecast(frame, from_=model).rows, plain.rows)


@pytest.mark.parametrize("day", [0, 1])
def test_it_catches_up_from_a_revised_day(day, no_training):
    """The regression's state is cut on day numbers that 80 divides, so one of these must learn that day again."""
    frame = FRAME.assign(time=FRAME["time"] + pd.Timedelta(days=day - 15))
    right = wattcast.train(frame[: 200 * SLOTS], model="adaptive").model
    provisional = frame.assign(load=frame["load"] * np.where(frame.index // SLOTS == 198, 1.2, 1))[: 200 * SLOTS]
    wrong = wattcast.train(provisional, model="adaptive").model
    no_training()
    newer = emptied(frame[197 * SLOTS : 203 * SLOTS], SLOTS)
    result, wanted = (wattcast.forecast(newer, from_=model) for model in (wrong, right))
    assert noted(result, "8 of the readings that the model was trained on are revised")
    np.testing.assert_allclose(result.rows[NUMBERS], wanted.rows[NUMBERS], rtol=3e-3)


def test_weather_runs_and_a_clock_change_are_caught_up_on(no_training):
    frame = utility(60, "1h", "2023-09-10", "Europe/Berlin")
    runs, cut = weather_runs(frame), frame["time"][40 * 24]
    options = {"model": "adaptive", "gate": "10:00", "horizon": "1d"}
    model = wattcast.train(frame[: 40 * 24], weather=runs[runs["issued"] < cut], **options).model
    tested = wattcast.backtest(frame, weather=runs, test="20d", **options).rows[-24:]
    no_training()
    newer, later = emptied(frame[40 * 24 :]), runs[runs["issued"] >= cut]
    rows = wattcast.forecast(newer, from_=model, weather=later, for_="2023-11-08").rows
    np.testing.assert_allclose(rows[NUMBERS], tested[NUMBERS], rtol=1e-5)


def test_catching_up_keeps_the_allowance_for_the_weathers_error(fast):
    plain = wattcast.forecast(TODAY, model="fast", country="DE").rows
    assert width(wattcast.forecast(TODAY, from_=fast).rows) == pytest.approx(width(plain), rel=0.06)


def test_a_shorter_horizon_and_fresher_readings_need_no_training(no_training):
    model = wattcast.train(OLD, model="adaptive", horizon="2d", delay="12h").model
    no_training()
    result = wattcast.forecast(TODAY, from_=model)
    assert len(result.rows) == SLOTS
    assert noted(result, "Readings from 12h before the issue time on are not used")


@pytest.mark.parametrize(
    ("newer", "why"),
    [
        (emptied(FRAME, 2 * SLOTS)[:-SLOTS].assign(temperature=FRAME["temperature"][: -2 * SLOTS]), "coming"),
        (emptied(FRAME, 3), "another time of day"),
    ],
)
def test_a_forecast_that_it_was_not_trained_for_is_trained_afresh(fast, newer, why):
    result = wattcast.forecast(newer[190 * SLOTS :], from_=fast)
    assert noted(result, why)
    pd.testing.assert_frame_equal(result.rows, wattcast.forecast(newer, model="fast", country="DE").rows)


def test_a_late_meter_does_not_change_the_period_forecast():
    model = wattcast.train(OLD, model="adaptive", horizon="2d").model
    late = emptied(FRAME, 2 * SLOTS + 6)
    result = wattcast.forecast(late[190 * SLOTS :], from_=model)
    assert noted(result, "train with --delay 18h")
    plain = wattcast.forecast(late, model="adaptive", for_="2023-11-08", horizon="2d")
    pd.testing.assert_frame_equal(result.rows, plain.rows)


def test_a_model_of_the_next_hours_forecasts_the_next_hours():
    model = wattcast.train(OLD[["time", "load"]], model="adaptive", horizon="6h").model
    rows = wattcast.forecast(FRAME[["time", "load"]][:-5], from_=model).rows
    assert list(rows["time"]) == list(FRAME["time"][-5:-3])


def test_a_fault_in_the_last_readings_is_not_trained_for_as_a_late_meter(no_training):
    model = wattcast.train(OLD, model="adaptive", exclude="2023-10-04..2023-10-05").model
    no_training()
    assert not noted(wattcast.forecast(TODAY, from_=model), "are not used")


def test_new_readings_leave_the_record_of_honest_errors_as_it_was():
    daily, options = utility(200, "D")[["time", "load"]], {"model": "sarima", "horizon": 5}
    tested = wattcast.backtest(daily, test=20, every=1, **options).rows
    rows = wattcast.forecast(daily[:-10], from_=wattcast.train(daily[:-20], **options).model).rows
    np.testing.assert_allclose(rows[NUMBERS], tested[tested["issued"] == rows["issued"][0]][NUMBERS], rtol=1e-6)


def test_a_summers_offsets_and_a_winters_are_one_clock(no_training):
    frame = utility(80, "1h", "2023-09-10", "Europe/Berlin")
    written = frame.assign(time=frame["time"].map(pd.Timestamp.isoformat))
    model, winter = wattcast.train(written[: 40 * 24], model="naive").model, emptied(written[-20 * 24 :], 24)
    no_training()
    result = wattcast.forecast(winter, from_=model)
    assert list(result.rows["time"].map(pd.Timestamp.isoformat)) == list(written["time"][-24:])
    assert list(result.repairs[["column", "kind"]].itertuples(index=False)) == [("load", "gap"), ("temperature", "gap")]
    in_utc = winter.assign(time=frame["time"].dt.tz_convert("UTC"))
    assert "train again with --tz" in refused(wattcast.forecast, in_utc, from_=model)
    zoned = wattcast.train(written[: 55 * 24], model="naive").model
    assert wattcast.forecast(in_utc, from_=zoned).rows["time"].equals(result.rows["time"])


def test_an_excluded_period_need_not_be_in_the_newer_file_and_counts_wherever_it_lies():
    early, late, short = "2023-05-01..2023-05-03", "2023-10-05", emptied(FRAME[199 * SLOTS : 202 * SLOTS], SLOTS)
    model = wattcast.train(OLD, model="adaptive", exclude=early).model
    plain = wattcast.forecast(short, from_=model).rows
    pd.testing.assert_frame_equal(wattcast.forecast(short, from_=model, exclude=early).rows, plain)
    without = wattcast.forecast(short, from_=model, exclude=late)
    assert list(without.repairs["kind"]) == ["excluded"]
    assert not np.allclose(without.rows["forecast"], plain["forecast"])


def test_columns_named_in_training_need_not_be_named_again():
    frame = TODAY.assign(north=TODAY["load"], south=3 * TODAY["load"], weekend=TODAY["time"].dt.day_of_week // 5)
    model = wattcast.train(frame, model="naive", target="north,south", ahead="weekend").model
    rows = wattcast.forecast(frame, from_=model, target="south").rows
    np.testing.assert_allclose(rows["forecast"], 3 * FRAME["load"][-8 * SLOTS : -7 * SLOTS])


def test_a_period_that_the_holiday_column_does_not_reach_is_named():
    marked = TODAY.assign(holiday=(TODAY["time"].dt.day == 1).astype(int))
    model = wattcast.train(marked, model="naive", ignore="temperature").model
    assert not noted(wattcast.forecast(marked, from_=model), "holidays stop before")
    assert noted(wattcast.forecast(marked[:-SLOTS], from_=model), "holidays stop before")


def test_tomorrow_is_a_day_too():
    today = pd.Timestamp.now().normalize()
    frame = OLD.assign(time=OLD["time"] - OLD["time"][0] + today - pd.Timedelta(days=200))
    first = wattcast.forecast(frame, model="naive", for_="tomorrow").rows["time"][0]
    assert first - pd.Timedelta(days=1) in (today, pd.Timestamp.now().normalize())


def test_a_spike_in_a_short_file_is_judged_by_the_saved_past(fast):
    newer = emptied(FRAME[200 * SLOTS : 202 * SLOTS], SLOTS)
    spiked = newer.assign(load=newer["load"] * np.where(newer.index == 200 * SLOTS + 1, 10, 1))
    result = wattcast.forecast(spiked, from_=fast)
    assert list(result.repairs["kind"]) == ["spike"]
    np.testing.assert_allclose(result.rows["forecast"], wattcast.forecast(newer, from_=fast).rows["forecast"], 0.02)


def test_each_series_finds_its_own_model():
    both = pd.concat([TODAY.assign(zone="north"), TODAY.assign(zone="south", load=3 * TODAY["load"])])
    model = wattcast.train(both, model="naive").model
    rows = wattcast.forecast(both[both["zone"] == "south"], from_=model, id="zone").rows
    np.testing.assert_allclose(rows["forecast"], 3 * FRAME["load"][-8 * SLOTS : -7 * SLOTS])
    assert "no such series" in refused(wattcast.forecast, TODAY.assign(zone="west"), from_=model, id="zone")


@pytest.mark.parametrize(
    ("newer", "options", "cause"),
    [
        (TODAY, {"model": "auto"}, "trained with --model fast"),
        (TODAY, {"gate": "10:00"}, "trained without it"),
        (TODAY, {"horizon": "2d"}, "more than the saved model was trained for"),
        (TODAY, {"for_": "2023-09-01"}, "has learned from readings after"),
        (TODAY[["time", "load"]], {}, "no column 'temperature'"),
        (TODAY.rename(columns={"load": "price"}), {"target": "price"}, "the model is of 'load'"),
        (TODAY, {"ahead": "none"}, "trained without it"),
        (TODAY, {"exclude": "2020-01-01"}, "no row in --exclude"),
        (emptied(FRAME[: 190 * SLOTS], SLOTS), {}, "--until 2023-09-24"),
        (TODAY[200 * SLOTS :].assign(load=TODAY["load"] * 1000), {}, "over 10 times"),
        (TODAY.assign(temperature=TODAY["temperature"] * 1.8 + 32), {}, "in the model's unit"),
        (TODAY.assign(load=TODAY["load"] * 1000), {}, "another meter's or unit's"),
        (TODAY[::2], {}, "rows 6h apart"),
        (TODAY.assign(time=TODAY["time"].dt.tz_localize("UTC")), {}, "trained with no time zone"),
        (TODAY[-3 * SLOTS :], {}, "Give the readings in between"),
    ],
)
def test_data_or_options_that_are_not_the_models_are_refused(fast, newer, options, cause):
    assert cause in refused(wattcast.forecast, newer, from_=fast, **options)


def test_train_overwrites_no_data(tmp_path):
    OLD.to_csv(source := tmp_path / "load.dat", index=False)
    assert "would overwrite an input" in refused(wattcast.train, source, output=source)
    assert "a model is written" in refused(wattcast.train, source, output=tmp_path / "last-year.csv")


def test_a_key_is_never_kept():
    assert remembered({"tz": "UTC", "weather_key": "secret", "location": "1,2", "weather": "w.csv"}) == {"tz": "UTC"}


def test_with_fallback_the_hours_without_weather_are_forecast_without_it(fast):
    holed = TODAY.assign(temperature=TODAY["temperature"].mask(TODAY.index >= len(TODAY) - 3))
    assert "--fallback" in refused(wattcast.forecast, holed, from_=fast)
    result, full = wattcast.forecast(holed, from_=fast, fallback=True), wattcast.forecast(TODAY, from_=fast)
    blind = wattcast.forecast(holed, model="fast", country="DE", ahead="none")
    assert result.degraded == ["From 2023-11-09T15:00:00 on, the forecast does without 'temperature'."]
    assert (result.to_dict()["degraded"], full.to_dict()["degraded"]) == (True, False)
    assert "Degraded" in str(result)
    np.testing.assert_allclose(result.rows["forecast"][:5], full.rows["forecast"][:5], rtol=0.02)
    np.testing.assert_allclose(result.rows[NUMBERS][5:], blind.rows[NUMBERS][5:])


def test_with_fallback_a_weather_file_that_did_not_arrive_is_done_without(fast, tmp_path):
    load, lost = TODAY[["time", "load"]], {"weather": tmp_path / "weather.csv"}
    assert "cannot be opened" in refused(wattcast.forecast, load, from_=fast, **lost)
    assert "--ignore" in refused(wattcast.forecast, load, ignore="nothing", fallback=True, weather=TODAY)
    for model in ({"from_": fast}, {"model": "adaptive"}):
        result = wattcast.forecast(load, fallback=True, **model, **lost)
        assert "weather.csv cannot be opened" in result.degraded[0]
        assert list(result.rows["time"]) == list(FRAME["time"][-SLOTS:])


def broken(*_):
    raise MemoryError("out of memory")


def test_with_fallback_a_member_that_fails_in_training_is_left_out(monkeypatch):
    monkeypatch.setattr(Trees, "fit", broken)
    with pytest.raises(MemoryError):
        wattcast.forecast(TODAY, model="fast")
    result = wattcast.forecast(TODAY, model="fast", fallback=True)
    assert result.degraded == ["The regression on recent load, with boosted trees failed (MemoryError: out of memory)."]
    np.testing.assert_allclose(result.rows["forecast"], FRAME["load"][-SLOTS:], rtol=0.06)
    assert wattcast.forecast(TODAY, model="trees", fallback=True).rows["model"][0] == "fast"


@pytest.mark.parametrize("fault", [broken, lambda _, windows: np.full((len(windows), SLOTS), np.nan)])
def test_with_fallback_a_saved_model_does_without_its_networks(fault, monkeypatch, no_training):
    model = wattcast.train(OLD).model
    no_training()
    monkeypatch.setattr("wattcast.models.networks.fitting.run", fault)
    result = wattcast.forecast(TODAY, from_=model, fallback=True)
    assert [cause[:10] for cause in result.degraded] == ["The BiLSTM"] * 2
    np.testing.assert_allclose(result.rows["forecast"], FRAME["load"][-SLOTS:], rtol=0.06)
    assert wattcast.forecast(TODAY, from_=model, fallback=True).rows.equals(result.rows)
