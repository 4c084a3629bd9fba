"""Targets, inputs, series, repeated rows and options."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from data.reading_samples import frame, input_of, noted, one, refusal, repairs_of

from wattcast.data.reading import read

KINDS = {
    "temperature": [
        "temperature",
        "temp_3",
        "DryBulb",
        "temp_day_mean",
        "T",
        "t2m",
        "TMAX",
        "Lufttemperatur (°C)",
    ],
    "moisture": ["humidity", "DewPnt", "wet_bulb_temperature", "relative_humidity_2m (%)", "RH"],
    "weather": ["wind_speed_10m", "cloud_cover", "GHI (W/m²)", "rain", "u100", "apparent_temperature"],
    "holiday": ["holiday", "IsHoliday", "public_holiday"],
    "forecast": ["operator_forecast", "wind_power_forecast", "Day-ahead Load Forecast [MW]"],
    "other": ["price", "module_temperature", "zone_1", "embedded_wind", "Wind [MW]", "attempts"],
}


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in KINDS for name in KINDS[kind]])
def test_kinds_of_input(kind, name):
    [item] = one(frame(**{name: 1.0})).inputs
    assert (item.name, item.kind, item.ahead) == (name, kind, kind != "other")


def test_columns_that_spell_the_time_or_label_the_row_are_not_inputs():
    labels = dict.fromkeys(["hour", "Month", "weekday", "day_of_week", "is_weekend", "year", "PTID"], 1)
    history = one(frame(**labels, region="North", empty=np.nan))
    assert history.inputs == ()
    assert noted(history, "'region'")


@pytest.mark.parametrize(
    "pair",
    [
        (1, 0),
        (True, False),
        ("yes", "no"),
        ("TRUE", "FALSE"),
        ("Labour Day", ""),
        ("1. Mai", "None"),
        (1.0, np.nan),
    ],
)
def test_holiday_columns(save, pair):
    table = frame(holiday=[pair[0]] * 24 + [pair[1]] * 96)
    for source in (table, save(table)):
        assert input_of(one(source), "holiday").values.tolist() == [1] * 24 + [0] * 96


@pytest.mark.parametrize(
    ("columns", "target", "unit"),
    [
        (["price", "TOTALDEMAND"], "TOTALDEMAND", None),
        (["Load Forecast [MW]", "Actual Load [MW]"], "Actual Load [MW]", "MW"),
        (["zone_load", "load_kwh"], "load_kwh", "kWh"),
        (["temperature", "feeder 7"], "feeder 7", None),
        (["Price (EUR/MWh)", "load_forecast"], "Price (EUR/MWh)", "EUR/MWh"),
    ],
)
def test_the_target_is_found(columns, target, unit):
    history = one(frame(**dict.fromkeys(columns, 1.0)).drop(columns="load"))
    assert (history.target, history.unit) == (target, unit)


def test_the_target_is_asked_for_where_it_is_not_plain():
    table = frame(**{"North Demand [MW]": 1.0, "South Demand [MW]": 2.0}).drop(columns="load")
    assert "--target" in refusal(table)
    assert one(table, target="south demand").actual[0] == 2
    assert "'North Demand [MW]'" in refusal(table, target="West")
    assert "no readings" in refusal(frame(price=1.0).assign(load=np.nan))


def test_several_targets_are_several_series():
    histories = read(frame(a=1.0, b=2.0, temperature=3.0), target="a,b", ignore=["load"])
    assert [(h.series, h.actual[0], len(h.inputs)) for h in histories] == [("a", 1, 1), ("b", 2, 1)]


def test_ahead_replaces_the_default_list():
    table = frame(temperature=1.0, price=2.0, holiday=0)

    def ahead(**options):
        return [item.name for item in one(table, **options).inputs if item.ahead]

    assert ahead() == ["temperature", "holiday"]
    assert ahead(ahead="temperature, price") == ["temperature", "price", "holiday"]
    assert ahead(ahead=["price"]) == ["price", "holiday"]
    assert ahead(ahead="none") == ["holiday"]


def test_the_benchmark_is_kept_out_of_the_inputs():
    history = one(frame(theirs=9.0), benchmark="theirs", country="au-nsw")
    assert (history.inputs, history.benchmark[0], history.country) == ((), 9, "AU-NSW")


@pytest.mark.parametrize("column", ["meter", "unique_id", "what"])
def test_stacked_series_are_found_and_keep_their_spelling(save, column):
    ids = ["007", "7"] if column != "what" else ["NA", "Zürich"]
    table = pd.concat([frame(**{column: name}).assign(load=n) for n, name in enumerate(ids)]).sort_values("time")
    for source in (save(table), table.astype({column: "category"}), pl.from_pandas(table)):
        assert [(h.series, set(h.actual), h.inputs) for h in read(source)] == [
            (ids[0], {0}, ()),
            (ids[1], {1}, ()),
        ]


def test_ids_that_look_like_decimals(save):
    table = pd.concat([frame(k="1.10"), frame(k="1.1")])
    assert [history.series for history in read(save(table), id="k")] == ["1.10", "1.1"]


def test_a_fault_in_one_series_names_it():
    assert "series 'b'" in refusal(pd.concat([frame(meter="a"), frame(meter="b").assign(load=np.nan)]))


def test_the_layout_of_other_forecasting_libraries():
    table = pd.concat([frame(unique_id=1), frame("2024-06-01", unique_id=2)])
    histories = read(table.rename(columns={"time": "ds", "load": "y"}))
    assert [(h.series, len(h.times)) for h in histories] == [("1", 120), ("2", 120)]


def test_stacked_series_with_an_id_that_cannot_be_guessed():
    table = pd.concat([frame(k=1), frame(k=2).assign(load=5.0)])
    assert "--id" in refusal(table)
    assert len(read(table, id="k")) == 2


def test_files_of_two_regions_do_not_revise_each_other(save):
    histories = read([save(frame(REGION="VIC1")), save(frame(REGION="NSW1").assign(load=5))])
    assert [history.series for history in histories] == ["VIC1", "NSW1"]


def test_an_exact_copy_is_dropped_and_a_conflict_refused(save):
    table = frame()
    history = one(save(pd.concat([table, table[3:4]])))
    np.testing.assert_array_equal(history.actual, table.load)
    assert repairs_of(history, "duplicate") == [("load", "2024-01-10 03:00:00", 1)]
    assert noted(history, "repeat")
    assert "rows 5 and 122" in refusal(save(pd.concat([table, table[3:4].assign(load=1)])))


@pytest.mark.parametrize("order", [1, -1])
def test_the_download_that_reaches_later_wins(save, order):
    table = frame(status="final")
    earlier = table[:72].assign(load=lambda t: t.load + (t.index >= 48), status="provisional")
    history = one([save(earlier), save(table[48:].rename(columns=str.upper))][::order])
    np.testing.assert_array_equal(history.actual, table.load)
    assert [(start, count) for _, start, count in repairs_of(history, "revised")] == [("2024-01-12 00:00:00", 24)]
    assert noted(history, "reaches later")


def test_files_in_different_units_are_not_joined(save):
    parts = [
        frame().rename(columns={"load": "Load [MW]"}),
        frame("2024-01-15").rename(columns={"load": "Load [kW]"}),
    ]
    assert "has no column 'Load [MW]'" in refusal([save(part) for part in parts])


def test_excluded_periods():
    table = frame(tz="Asia/Tokyo")
    history = one(table, exclude="2024-01-11..2024-01-12, 2024-01-14T03:00..2024-01-14T04:00")
    assert np.flatnonzero(np.isnan(history.readings)).tolist() == [*range(24, 72), 99, 100]
    np.testing.assert_array_equal(history.actual, table.load)
    assert [count for *_, count in repairs_of(history, "excluded")] == [48, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"timezone": "UTC"}, "no option --timezone"),
        ({"tz": "Melbourne"}, "Australia/Melbourne"),
        ({"tz": "../etc"}, "--tz"),
        ({"stamps": "middle"}, "--stamps"),
        ({"dates": "us"}, "--dates"),
        ({"time": "when"}, "--time"),
        ({"time": "load"}, "row 1"),
        ({"id": "meter"}, "--id"),
        ({"ahead": "price"}, "--ahead"),
        ({"ignore": "price"}, "--ignore"),
        ({"benchmark": "theirs"}, "--benchmark"),
        ({"step": "7h"}, "--step"),
        ({"step": "0h"}, "--step"),
        ({"exclude": "yesterday"}, "START..END"),
        ({"exclude": "2024-01-12..2024-01-11"}, "ends before"),
        ({"exclude": "2020-01-01..2020-01-02"}, "no row"),
        ({"file_tz": "UTC"}, "--file-tz cannot apply"),
        ({"weather_key": "k"}, "--location"),
        ({"sheet": "A"}, "--sheet"),
        ({"encoding": "klingon"}, "--encoding"),
    ],
)
def test_options_that_cannot_be_used(save, options, message):
    table = frame(tz="UTC")
    assert message in refusal(table if "time" in options else save(table), **options)
