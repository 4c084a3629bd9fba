"""Weather joined to load, and forecasts of it as they were known."""

import numpy as np
import pandas as pd
import pytest
from data.reading_samples import frame, input_of, one, refusal, repairs_of

from wattcast.data.reading import read


def weather(start="2024-01-10", count=144, freq="h", tz=None, **columns):
    table = frame(start, count, freq, tz).drop(columns="load")
    return table.assign(**(columns or {"temperature": np.arange(count, dtype=float)}))


def temperatures(history):
    return input_of(history, "temperature").values


def test_weather_extends_the_grid_by_sixteen_days_at_most(save):
    history = one(frame(), weather=save(weather()))
    assert temperatures(history).tolist() == list(range(144))
    assert np.isnan(history.actual[120:]).all()
    assert history.repairs == ()
    assert len(one(frame(), weather=weather("2023-01-01", 20_000)).times) == 120 + 16 * 24


def test_coarser_weather_is_interpolated_but_not_across_a_gap():
    history = one(frame(count=12, freq="30min"), weather=weather(count=6).drop(3))
    expected = [0, 0.5, 1, 1.5, 2, 2, np.nan, np.nan, 4, 4.5, 5, 5]
    np.testing.assert_array_equal(temperatures(history), expected)
    assert repairs_of(history, "gap") == [("temperature", "2024-01-10 03:00:00", 2)]


def test_weather_taken_off_the_hour():
    history = one(frame(count=4), weather=weather("2024-01-09 23:45", 5))
    assert temperatures(history)[:4].tolist() == [0.25, 1.25, 2.25, 3.25]


def test_daily_weather_repeats_through_the_local_day():
    history = one(frame("2024-11-02", 49, tz="America/New_York"), weather=weather("2024-11-02", 3, "D"))
    assert temperatures(history).tolist() == [0] * 24 + [1] * 25 + [2] * 24


def test_finer_weather_is_averaged():
    history = one(frame(count=2, freq="D"), weather=weather(count=72))
    assert temperatures(history).tolist() == [11.5, 35.5, 59.5]


def test_weather_in_another_zone(save):
    load, utc = frame(count=5), weather("2024-01-09 23:00", 5, tz="UTC")
    preamble = "latitude,longitude,utc_offset_seconds,timezone\n52.5,13.4,0,GMT\n\n"
    for source in (save(utc), save(preamble + utc.to_csv(index=False, date_format="%Y-%m-%dT%H:%M"))):
        assert temperatures(one(load, weather=source, tz="Europe/Berlin")).tolist() == [0, 1, 2, 3, 4]
        assert "--tz" in refusal(load, weather=source)


def test_the_load_files_own_weather_stands_and_the_other_continues_it():
    history = one(frame(temperature=-1.0), weather=weather().rename(columns=str.title))
    assert temperatures(history).tolist() == [-1] * 120 + list(range(120, 144))


def test_a_sentinel_is_not_interpolated():
    table = weather(count=4, temperature=[1, -9999, 3, 4])
    history = one(frame(count=8, freq="30min"), weather=table)
    assert np.nanmin(temperatures(history)) == 1
    assert repairs_of(history, "sentinel") == [("temperature", "2024-01-10 01:00:00", 1)]


def test_one_row_of_weather_for_tomorrow():
    history = one(frame(count=3, freq="D", temperature=1.0), weather=weather("2024-01-13", 1))
    assert temperatures(history).tolist() == [1, 1, 1, 0]


def test_the_target_never_comes_back_as_weather():
    assert [item.name for item in one(frame(), weather=frame(temperature=1.0)).inputs] == ["temperature"]


def test_weather_for_another_period():
    assert "has no time" in refusal(frame(), weather=weather("2020-01-01"))
    assert "has no time" in refusal(frame(), weather=weather("2025-01-01"))


def test_a_forecast_column_beside_the_observed():
    forecasts = np.r_[np.full(118, np.nan), 7, 8]
    history = one(frame(temp_1=1.0, temp_2=2.0, temp_2_forecast=forecasts, load_forecast=3.0))
    assert [(item.name, item.kind) for item in history.inputs] == [
        ("temp_1", "temperature"),
        ("temp_2", "temperature"),
        ("load_forecast", "forecast"),
    ]
    runs = input_of(history, "temp_2").runs
    assert (runs.rows.tolist(), runs.values.tolist(), runs.issued) == ([118, 119], [7, 8], None)
    assert input_of(history, "load_forecast").runs is None


def two_runs():
    early = weather("2024-01-14 22:00", 4, temperature=10.0, issued="2024-01-14 06:00")
    late = weather("2024-01-14 22:00", 4, temperature=20.0, issued="2024-01-14 22:30")
    return pd.concat([late, early])


@pytest.mark.parametrize("tz", [None, "Europe/Berlin"])
def test_every_run_keeps_its_issue_time(save, tz):
    observed = weather(count=120, temperature=1.0, issued="")
    item = input_of(one(frame(), weather=save(pd.concat([observed, two_runs()])), tz=tz), "temperature")
    assert item.runs.rows.tolist() == [118, 118, 119, 119, 120, 120, 121, 121]
    assert item.runs.values.tolist() == [10, 20] * 4
    assert item.runs.issued[:2].tolist() == [pd.Timestamp(f"2024-01-14 {t}", tz=tz) for t in ("06:00", "22:30")]
    np.testing.assert_array_equal(item.values[118:], [1, 1, np.nan, np.nan])


def test_without_observations_the_newest_run_in_time_stands_in():
    np.testing.assert_array_equal(
        temperatures(one(frame(), weather=two_runs()))[117:], [np.nan, 10, 20, np.nan, np.nan]
    )


def test_runs_are_interpolated_within_themselves():
    runs = input_of(one(frame(count=240, freq="30min"), weather=two_runs()), "temperature").runs
    assert set(zip(runs.issued.hour, runs.values, strict=True)) == {(6, 10), (22, 20)}


def test_ids_join_as_text(save):
    load = pd.concat([frame(meter=1), frame(meter=2)])
    both = pd.concat([weather(meter="2", temperature=22.0), weather(meter="1", temperature=11.0)])
    assert [temperatures(history)[0] for history in read(load, weather=save(both))] == [11, 22]
    assert "no weather for '1'" in refusal(load, weather=both[:144])
    assert [temperatures(history)[1] for history in read(load, weather=weather())] == [1, 1]


def test_stacked_stations_become_columns():
    stations = pd.concat([weather(station="Hill", temperature=1.0), weather(station="Port", temperature=2.0)])
    inputs = one(frame(), weather=stations).inputs
    assert [(i.name, i.kind, i.values[0]) for i in inputs] == [
        ("temperature Hill", "temperature", 1),
        ("temperature Port", "temperature", 2),
    ]
