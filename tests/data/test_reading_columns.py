"""Targets, inputs, series, repeated rows and options."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from data.reading_samples import frame, input_of, noted, one, refusal, repairs_of

from wattcast.data.reading import limits, read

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


def assert_alike(long, wide):
    assert [(h.series, h.target, h.repairs) for h in long] == [(h.series, h.target, h.repairs) for h in wide]
    for ours, theirs in zip(long, wide, strict=True):
        assert ours.times.equals(theirs.times)
        np.testing.assert_array_equal(ours.actual, theirs.actual)
        assert [(i.name, i.kind, i.ahead) for i in ours.inputs] == [(i.name, i.kind, i.ahead) for i in theirs.inputs]
        np.testing.assert_array_equal([i.values for i in ours.inputs], [i.values for i in theirs.inputs])


@pytest.mark.parametrize("meters", [[], ["007", "8"]])
@pytest.mark.parametrize("interleaved", [False, True])
def test_a_row_for_each_variable_gives_the_wide_result(save, meters, interleaved):
    wide = frame("2024-10-25", tz="Europe/Berlin", temperature=np.arange(120) / 4, price=np.arange(120.0))
    wide["time"] = wide.time.dt.tz_localize(None)  # so that 02:00 is there twice
    wide.loc[110:, "load"] = np.nan
    if meters:
        wide = pd.concat([wide.assign(meter=name, load=wide.load + at) for at, name in enumerate(meters)])
    long = wide.reset_index(drop=True).melt(["time", "meter"] if meters else "time", ignore_index=False).dropna()
    long = long.sort_index(kind="stable") if interleaved else long
    long["quality"] = np.resize(["good", "good", "good", "good", "estimated"], len(long))
    for options in [{}, *([{"id": "meter"}] if meters else [])]:
        assert_alike(read(save(long), tz="Europe/Berlin", **options), read(save(wide), tz="Europe/Berlin", **options))


def test_variables_take_their_units_and_may_be_the_target():
    long = frame(temperature=3.0).rename(columns={"load": "north"}).melt("time", var_name="tag")
    history = one(long.assign(unit=long.tag.map({"north": "kWh", "temperature": "°C"})), target="north")
    assert (history.unit, [item.name for item in history.inputs]) == ("kWh", ["temperature (°C)"])


@pytest.mark.parametrize("labels", [["T1", "F2"], ["Snowy", "Hume"], ["wind", "solar"], ["load_a", "load_b"]])
def test_stacked_meters_stay_series_whatever_they_are_called(labels):
    long = pd.concat([frame(name=label) for label in labels])
    assert [history.series for history in read(long)] == labels


def test_the_limit_on_cells_holds_for_the_wide_table(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 239)
    assert "239 cells" in refusal(frame(temperature=3.0).melt("time"))


def test_a_stated_id_keeps_variables_as_series():
    assert len(read(frame(temperature=3.0).melt("time"), id="variable")) == 2


def test_a_code_is_not_the_target_and_an_hour_is_not_an_input():
    assert one(frame(LOAD_TYPE=0).rename(columns={"load": "MW"})).target == "MW"
    assert one(frame(MPRN=1001).rename(columns={"load": "Read Value"})).target == "Read Value"
    assert one(frame(OPR_HR=np.arange(120) % 24 + 1)).inputs == ()


def test_a_unit_may_be_run_into_the_name():
    assert one(frame().rename(columns={"load": "GrossConsumptionMWh"})).unit == "MWh"


@pytest.mark.parametrize(
    "columns",
    [
        lambda load: {"usage": [f"{value:,} kWh" for value in load]},
        lambda load: {"usage": [f"{value}KWH" for value in load]},
        lambda load: {"usage": load, "UNITS": "kWh", "cost": 0.5},
    ],
)
def test_a_unit_in_the_cells_or_beside_them(save, columns):
    truth = frame()
    history = one(save(pd.DataFrame({"time": truth.time, **columns(truth.load)})), step="2h")
    assert history.unit == "kWh"
    assert history.actual[0] == pytest.approx(truth.load[:2].sum())


def test_cells_in_different_units_are_refused():
    table = frame().assign(load=lambda table: table.load.astype(str) + " kW")
    assert "the header says MW" in refusal(table.rename(columns={"load": "load (MW)"}))
    table.loc[50, "load"] = "5.1 MW"
    assert "row 51, column 'load': '5.1 MW' is not in kW" in refusal(table)
