"""Ways of writing time, clock changes, and the grid."""

import numpy as np
import pandas as pd
import pytest
from data.reading_samples import demand, frame, noted, one, refusal, repairs_of
from hypothesis import given, settings
from hypothesis import strategies as st

from wattcast.data.step import Step

HOUR = pd.Timedelta("1h")
NEW_YORK = "America/New_York"
CHANGES = {"spring": "2024-03-09", "autumn": "2024-11-02"}


def assert_same(history, truth):
    assert [time.isoformat() for time in history.times] == [time.isoformat() for time in truth.time]
    np.testing.assert_array_equal(history.actual, truth.load)


def three_days(start, freq="h", tz=NEW_YORK):
    times = pd.date_range(start, pd.Timestamp(start) + pd.Timedelta("3D"), freq=freq, tz=tz, inclusive="left")
    return pd.DataFrame({"time": times, "load": demand(len(times))})


@pytest.mark.parametrize(
    "pattern",
    [
        "%Y-%m-%dT%H:%M", "%Y/%m/%d %H:%M:%S", "%d/%m/%Y %H:%M", "%m/%d/%y %I:%M %p", "%d.%m.%Y, %H.%M",
        "%d-%b-%Y %H:%M", "%d%b%Y:%H:%M:%S", "%a, %d %B %Y %H:%M", "%b %d, %Y %I%p", "%Y%m%d%H", "%Y%m%d%H%M",
        "%Y%m%dT%H%M%S", "%y-%m-%d %H", "%Y-%m-%d %H:%M:%S.000", "%Y年%m月%d日 %H:%M",
    ],
)  # fmt: skip
def test_written_times(save, pattern):
    truth = frame()
    assert_same(one(save(truth.assign(time=[time.strftime(pattern) for time in truth.time]))), truth)


SPLITS = {
    "date and time": lambda t: {"Date": t.strftime("%d/%m/%Y"), "Time": t.strftime("%H:%M")},
    "date and interval": lambda t: {
        "Date": t.date,
        "Slot": t.strftime("%H:00-") + (t + HOUR).strftime("%H:00"),
    },
    "date, from and to": lambda t: {"Date": t.date, "To": (t + HOUR).time, "From": t.time},
    "hours from 0": lambda t: {"date": t.date, "hour": t.hour},
    "hours from 1": lambda t: {"date": t.date, "hour": t.hour + 1},
    "hour ending as text": lambda t: {"date": t.date, "HE": [f"HE{hour + 1:02}" for hour in t.hour]},
    "hundreds": lambda t: {"date": t.strftime("%Y%m%d"), "time": t.hour * 100},
    "four columns": lambda t: {"Year": t.year, "Month": t.month, "Day": t.day, "Hour": t.hour + 1},
    "five columns": lambda t: {"year": t.year, "month": t.month, "day": t.day, "hour": t.hour, "minute": 0},
    "up to 24:00": lambda t: {"when": [f"{time:%m/%d/%Y} {time.hour + 1:02}:00" for time in t]},
    "24:00 written as 00:00": lambda t: {"date": t.date, "time": (t + HOUR).strftime("%H:%M")},
    "titled as ends": lambda t: {"Interval End": t + HOUR},
    "settlement stamps": lambda t: {"SETTLEMENTDATE": t + HOUR},
    "end and start": lambda t: {"end": t + HOUR, "start": t},
    "from - to": lambda t: {"MTU": t.strftime("%d.%m.%Y %H:%M - ") + (t + HOUR).strftime("%d.%m.%Y %H:%M")},
    "spreadsheet numbers": lambda t: {"time": ((t - pd.Timestamp("1899-12-30")) / pd.Timedelta("1D")).round(5)},
    "date beside time": lambda t: {"date": t.date, "updated": t[-1], "timestamp": t},
}


@pytest.mark.parametrize("layout", SPLITS)
def test_time_over_columns(save, layout):
    truth = frame()
    table = pd.DataFrame({**SPLITS[layout](pd.DatetimeIndex(truth.time)), "load": truth.load})
    for source in (save(table), table):
        history = one(source)
        assert_same(history, truth)
        assert history.inputs == ()


@pytest.mark.parametrize("title", [str, "h{}".format, "{:02}:00".format], ids=["1", "h1", "01:00"])
def test_a_column_for_each_hour(save, title):
    truth = frame()
    wide = pd.DataFrame(truth.load.to_numpy().reshape(-1, 24), columns=[title(n) for n in range(1, 25)])
    wide.insert(0, "Date", truth.time[::24].dt.date.to_numpy())
    assert_same(one(save(wide)), truth)


def test_long_intervals_are_not_offsets():
    truth = frame(count=12, freq="6h")
    slots = [f"{hour:02}:00-{hour + 6:02}:00" for hour in truth.time.dt.hour]
    assert_same(one(pd.DataFrame({"date": truth.time.dt.date, "slot": slots, "load": truth.load})), truth)


def test_hour_and_quarter():
    truth = frame(count=192, freq="15min")
    time = truth.time.dt
    table = {
        "Delivery Date": time.date,
        "Delivery Hour": time.hour + 1,
        "Delivery Interval": time.minute // 15 + 1,
    }
    assert_same(one(pd.DataFrame({**table, "load": truth.load})), truth)


@pytest.mark.parametrize("scale", [1, 1000])
def test_unix_times(save, scale):
    truth = frame(tz="UTC")
    assert_same(one(save(truth.assign(time=[int(t.timestamp()) * scale for t in truth.time]))), truth)


def test_a_load_that_looks_like_a_day_number_is_not_the_time():
    truth = frame()
    table = {
        "Day-ahead forecast": 45_000 + truth.load,
        "date": truth.time.dt.date,
        "hour": truth.time.dt.hour,
    }
    assert_same(one(pd.DataFrame({**table, "load": truth.load})), truth)


def test_berlin_offsets_keep_both_two_oclocks(save):
    truth = three_days("2024-10-26", tz="Europe/Berlin")
    history = one(save(truth))
    assert_same(history, truth)
    assert (history.times.day == 27).sum() == 25
    assert (str(history.times.tz), history.zone) == ("Europe/Berlin", None)
    assert noted(history, "+01:00 and +02:00")
    assert not noted(history, "Berlin")


def test_an_unusual_zone_is_found_from_its_offsets(save):
    truth = three_days("2024-04-06", "30min", "Australia/Lord_Howe")
    assert_same(one(save(truth)), truth)


def test_offsets_that_no_zone_has(save):
    path = save("time,load\n2024-01-01T00:00Z,1\n2024-01-01T06:30+05:30,2\n2024-01-01T02:00Z,3\n")
    assert "--tz" in refusal(path)
    assert one(path, tz="UTC").actual.tolist() == [1, 2, 3]


def test_a_zone_is_stated_by_option_or_by_frame():
    assert one(frame(), tz="Asia/Kolkata").zone == "Asia/Kolkata"
    assert one(frame(tz="Asia/Kolkata")).zone == "Asia/Kolkata"
    assert one(frame()).zone is None
    assert one(frame()).times.tz is None


@pytest.mark.parametrize("newest_first", [False, True])
def test_a_repeated_hour_without_offsets_goes_by_row_order(save, newest_first):
    truth = three_days(CHANGES["autumn"])
    path = save(truth.assign(time=truth.time.dt.tz_localize(None))[:: -1 if newest_first else 1])
    history = one(path, tz=NEW_YORK)
    assert_same(history, truth)
    assert noted(history, "row order")
    assert "--tz" in refusal(path)


def test_a_skipped_hour_without_a_zone_is_pointed_out(save):
    truth = three_days(CHANGES["spring"])
    assert noted(one(save(truth.assign(time=truth.time.dt.tz_localize(None)))), "clock went forward")


def elapsed(times):
    return times.to_series().groupby(times.date).cumcount().to_numpy() + 1


def repeat_as_25(times):
    return np.where(times.tz_localize(None).duplicated(), 25, times.hour + 1)


LOCAL = {
    "hours 1-25": lambda t: {"date": t.date, "hour": elapsed(t)},
    "hour labels": lambda t: {"date": t.date, "hour": t.hour + 1},
    "hour labels with 25": lambda t: {"date": t.date, "hour": repeat_as_25(t)},
    "end as label": lambda t: {"Hour Ending": t.tz_localize(None) + HOUR},
    "end as instant": lambda t: {"Hour Ending": (t + HOUR).tz_localize(None)},
    "flagged repeat": lambda t: {
        "Hour Ending": [f"{x:%m/%d/%Y} {x.hour + 1:02}:00{' DST' * x.fold}" for x in t.to_pydatetime()]
    },
    "abbreviations": lambda t: {"Time (Hour Ending)": (t + HOUR).strftime("%m/%d/%Y %I %p %Z")},
    "zone column": lambda t: {"Time Stamp": t.tz_localize(None), "Time Zone": t.strftime("%Z")},
    "utc in the header": lambda t: {"time_utc": t.tz_convert(None)},
    "local beside utc": lambda t: {"local": t.tz_localize(None), "Time (UTC)": t.tz_convert(None)},
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("layout", LOCAL)
def test_days_on_which_the_clock_changes(save, layout, change):
    truth = three_days(CHANGES[change])
    table = pd.DataFrame({**LOCAL[layout](pd.DatetimeIndex(truth.time)), "load": truth.load})
    history = one(save(table), tz=NEW_YORK)
    assert_same(history, truth)
    assert len(history.times) == {"spring": 71, "autumn": 73}[change]


@pytest.mark.parametrize("start", ["2024-03-30", "2024-10-26"])
def test_settlement_periods(save, start):
    truth = three_days(start, "30min", "Europe/London")
    times = pd.DatetimeIndex(truth.time)
    table = pd.DataFrame({"SETTLEMENT_DATE": times.date, "SETTLEMENT_PERIOD": elapsed(times), "ND": truth.load})
    assert_same(one(save(table), tz="Europe/London"), truth)


def test_a_25th_hour_needs_a_zone():
    truth = three_days(CHANGES["autumn"])
    assert "--tz" in refusal(pd.DataFrame({**LOCAL["hours 1-25"](pd.DatetimeIndex(truth.time)), "load": truth.load}))


@pytest.mark.parametrize("filler", ["empty", "zero", "mean"])
def test_filler_in_a_skipped_hour_is_dropped(filler):
    padded = frame(CHANGES["spring"], 72)
    padded.loc[26, "load"] = {"empty": np.nan, "zero": 0, "mean": padded.load[[25, 27]].mean()}[filler]
    history = one(padded, tz=NEW_YORK)
    np.testing.assert_array_equal(history.actual, padded.load.drop(26))
    assert noted(history, "skipped")


def test_a_file_on_standard_time_all_year_is_not_taken_for_local():
    market = frame("2024-10-05", 72)
    assert "--file-tz=+10:00" in refusal(market, tz="Australia/Sydney")
    history = one(market, tz="Australia/Sydney", file_tz="+10:00")
    assert history.times[-1].isoformat() == "2024-10-08T00:00:00+11:00"
    assert len(one(market, tz="Australia/Sydney", file_tz="Australia/Sydney").times) == 71
    assert noted(one(frame("2024-04-06", 72), tz="Australia/Sydney"), "--file-tz=+10:00")


def test_the_stated_zone_settles_an_abbreviation(save):
    path = save("time,load\n2024-01-01 00:00 IST,1\n2024-01-01 01:00 IST,2\n")
    assert "--file-tz" in refusal(path)
    assert one(path, tz="Asia/Kolkata").times[0].isoformat() == "2024-01-01T00:00:00+05:30"


def test_stamps_that_look_like_ends_are_asked_about():
    ends = frame("2024-01-10 01:00", 72)
    assert "--stamps end" in refusal(ends)
    assert str(one(ends, stamps="end").times[0]) == "2024-01-10 00:00:00"
    assert str(one(ends, stamps="start").times[0]) == "2024-01-10 01:00:00"


def test_day_or_month_first(save):
    def days(count):
        return save(frame("2024-02-01", count, "D"), date_format="%d/%m/%Y")

    assert_same(one(days(13)), frame("2024-02-01", 13, "D"))
    assert "--dates" in refusal(days(12))
    assert_same(one(days(12), dates="dmy"), frame("2024-02-01", 12, "D"))
    assert "row 14" in refusal(days(13), dates="mdy")
    assert "row 3" in refusal(save("date,load\n13/01/2024,1\n01/14/2024,2\n15/01/2024,3\n"))


@pytest.mark.parametrize("pattern", ["%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"])
@pytest.mark.parametrize("truth", [frame("2024-02-01"), frame("2022-01-01", 30, "MS")], ids=["hours", "months"])
def test_unbroken_rows_show_the_order(save, pattern, truth):
    assert_same(one(save(truth, date_format=pattern)), truth)


def test_one_file_shows_the_order_for_the_others(save):
    truth = frame("2024-02-12", 48)
    assert_same(one([save(day, date_format="%d/%m/%Y %H:%M") for day in (truth[:24], truth[24:])]), truth)


def test_dates_half_converted_by_a_spreadsheet(save):
    days = pd.date_range("2024-01-01", "2024-12-31")
    swapped = [f"{day:%Y-%d-%m}" if day.day <= 12 else f"{day:%d/%m/%Y}" for day in days]
    assert "swapped" in refusal(save(pd.DataFrame({"date": swapped, "load": 1})))


@pytest.mark.parametrize("freq", ["1min", "5min", "10min", "15min", "30min", "1h", "1D", "7D", "MS"])
def test_steps(save, freq):
    truth = frame("2024-03-01", 60, freq, "Europe/Berlin")
    history = one(save(truth.assign(time=truth.time.dt.tz_localize(None))), tz="Europe/Berlin")
    assert_same(history, truth)
    assert history.step == (Step(months=1) if freq == "MS" else Step.parse(freq, "--step"))


@pytest.mark.parametrize("pattern", ["%Y-%m", "%b %Y", "%b-%y", "%m/%Y", "%Y%m", "%YM%m"])
def test_written_months(save, pattern):
    truth = frame("2020-01-01", 30, "MS")
    assert_same(one(save(truth.rename(columns={"time": "month"}), date_format=pattern)), truth)


def test_months_and_weeks_stamped_on_their_last_day():
    assert_same(one(frame("2020-01-01", 30, "ME")), frame("2020-01-01", 30, "MS"))
    weeks = frame("2024-01-07", 10, "7D").rename(columns={"time": "Week ending"})
    assert_same(one(weeks), frame("2024-01-01", 10, "7D"))


def test_days_stamped_in_utc_fall_on_local_dates(save):
    truth = frame("2024-03-20", 30, "D", "Europe/Berlin")
    assert_same(one(save(truth.assign(time=truth.time.dt.tz_convert("UTC"))), tz="Europe/Berlin"), truth)


@pytest.mark.parametrize("freq", ["10s", "7min", "QS"])
def test_unusable_steps(freq):
    assert "--step" in refusal(frame(freq=freq))


def test_missing_rows_are_a_reported_gap_and_stay_empty():
    history = one(frame().drop(range(100, 105)))
    assert len(history.times) == 120
    assert np.flatnonzero(np.isnan(history.readings)).tolist() == [100, 101, 102, 103, 104]
    assert repairs_of(history, "gap") == [("load", "2024-01-14 04:00:00", 5)]


def test_trailing_rows_stay_if_they_have_inputs():
    table = frame(temperature=1.0)
    table.loc[90:, "load"] = np.nan
    table.loc[110:, "temperature"] = np.nan
    history = one(table)
    assert (len(history.times), history.repairs) == (110, ())


@pytest.mark.parametrize("year", [1024, 1924, 2023, 2042, 2204])
def test_one_mistyped_year(save, year):
    text = frame().to_csv(index=False).replace("2024-01-12 02:00", f"{year}-01-12 02:00")
    assert "row 52" in refusal(save(text))


def test_a_time_between_steps(save):
    path = save(frame().to_csv(index=False).replace("01-12 02:00", "01-12 02:07"))
    assert "row 52" in refusal(path)
    assert_same(one(path, step="1h"), frame())


@pytest.mark.parametrize("fine_rows", [24, 600])
def test_a_change_of_step_needs_resampling(fine_rows):
    table = pd.concat([frame("2024-01-08", 96, "30min"), frame("2024-01-10", fine_rows, "5min")]).assign(load=7)
    assert "--step" in refusal(table)
    assert one(table, step="30min").actual.tolist() == [7] * (96 + fine_rows // 6)


def test_resampling_averages_power_and_adds_energy():
    table = frame(count=10, freq="15min").assign(load=np.arange(10.0))
    np.testing.assert_array_equal(one(table, step="1h").actual, [1.5, 5.5, np.nan])
    np.testing.assert_array_equal(one(table.rename(columns={"load": "kWh"}), step="1h").actual, [6, 22, np.nan])
    assert "multiple" in refusal(table, step="5min")
    assert "multiple" in refusal(table, step="20min")


def test_resampling_to_local_days_leaves_out_faults():
    table = three_days(CHANGES["autumn"]).assign(load=10.0)
    table.loc[30, "load"] = -9999
    history = one(table, step="1d")
    assert history.readings.tolist() == [10, 10, 10]
    assert [time.isoformat() for time in history.times[1:]] == [
        "2024-11-03T00:00:00-04:00",
        "2024-11-04T00:00:00-05:00",
    ]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.sampled_from([NEW_YORK, "Europe/London", "Australia/Adelaide", "America/Santiago", "Asia/Kathmandu"]),
    st.sampled_from(["2024-03-08", "2024-03-29", "2024-04-05", "2024-09-06", "2024-10-04", "2024-10-25", "2024-11-01"]),
    st.sampled_from(["15min", "30min", "1h"]),
    st.sampled_from(["start", "end"]),
)
def test_local_times_return_to_their_instants(zone, start, freq, stamps):
    truth = three_days(start, freq, zone)
    written = (truth.time + pd.Timedelta(freq) * int(stamps == "end")).dt.strftime("%Y-%m-%d %H:%M")
    assert_same(one(truth.assign(time=written), tz=zone, stamps=stamps), truth)


def test_the_filler_is_dropped_and_not_a_neighbour_that_resembles_one():
    load = demand(72)
    load[24:28] = [11449, 11313, 11176, 11041]  # the second is a rounded mean; the third is nearly one
    days = pd.date_range(CHANGES["spring"], periods=3).repeat(24)
    history = one(pd.DataFrame({"date": days, "hour": np.arange(72) % 24 + 1, "load": load}), tz=NEW_YORK)
    np.testing.assert_array_equal(history.actual, np.delete(load, 25))


def test_a_header_in_central_european_time_holds_for_customers_elsewhere():
    history = one(frame("2024-07-10").rename(columns={"time": "Start (CET)"}), tz="Europe/Helsinki")
    assert history.times[0].isoformat() == "2024-07-10T01:00:00+03:00"


def test_the_step_is_that_of_the_readings():
    sparse = frame(freq="15min", load_forecast=1.0)
    sparse.loc[1::2, "load"] = np.nan
    history = one(sparse)
    assert (history.step, history.repairs) == (Step(1800), ())
    np.testing.assert_array_equal(history.actual, sparse.load[::2])


def test_dates_that_a_spreadsheet_turned_round_are_refused():
    truth = frame("2024-01-01", 60, "D")
    written = [f"{day:%m/%d/%Y}" if day.day <= 12 else f"{day:%d/%m/%Y}" for day in truth.time]
    assert "swapped" in refusal(truth.assign(time=written))
    by_text = truth.assign(time=truth.time.dt.strftime("%d/%m/%Y")).sort_values("time")
    assert_same(one(by_text), truth)


@pytest.mark.parametrize(
    "written", ["{} de enero de 2024", "lundi {} janvier 2024", "martes, {} ene 2024", "{}. Jän 2024", "Jan {}th, 2024"]
)
def test_dates_in_words(written):
    truth = frame("2024-01-10", 9, "D")
    assert_same(one(truth.assign(time=[written.format(day) for day in truth.time.dt.day])), truth)


@pytest.mark.parametrize("written", ["{:02}-{:02}", "{:02}\xa0-\xa0{:02}", "{}h00", "{}:00\xa0to {}:00"])
def test_hours_as_ranges_or_with_a_letter(written):
    truth = frame()
    hours = [written.format(hour, hour + 1) for hour in truth.time.dt.hour]
    assert_same(one(pd.DataFrame({"date": truth.time.dt.date, "hour": hours, "load": truth.load})), truth)


def test_a_days_total_beside_its_hours_is_not_an_input():
    truth = frame()
    days = pd.DataFrame(truth.load.to_numpy().reshape(5, 24), columns=[f"Hour Ending {n}" for n in range(1, 25)])
    history = one(days.assign(Total=days.sum(axis=1), date=truth.time[::24].to_numpy()))
    assert_same(history, truth)
    assert history.inputs == ()


def test_australias_market_keeps_one_offset_through_the_summer():
    ends = pd.date_range("2019-01-01 00:30", periods=96, freq="30min")
    table = pd.DataFrame({"REGION": "VIC1", "SETTLEMENTDATE": ends, "TOTALDEMAND": frame(count=96).load})
    assert one(table, tz="Australia/Melbourne").times[0].isoformat() == "2019-01-01T01:00:00+11:00"
    assert one(table, tz="Australia/Melbourne", file_tz="Australia/Melbourne").times[0].hour == 0
    assert one(table).times[0] == pd.Timestamp("2019-01-01")


def test_the_time_may_stand_before_the_date(save):
    truth = frame()
    joined = truth.assign(time=truth.time.dt.strftime("%I:%M %p %d/%m/%Y"))
    assert list(one(save(joined)).times) == list(truth.time)
    apart = truth.assign(time=truth.time.dt.strftime("%H:%M"), date=truth.time.dt.date)
    for options in ({}, {"time": "time,date"}):
        assert list(one(save(apart), **options).times) == list(truth.time)
