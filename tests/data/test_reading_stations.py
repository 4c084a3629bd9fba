"""A station's unit, its choice among several, and the days that are rejected."""

import numpy as np
import pandas as pd
import pytest
from data.reading_samples import in_fahrenheit, noted, refused_by, repairs_of, station
from hypothesis import given, settings
from hypothesis import strategies as st

from wattcast.data.reading.stations import read_station

YEAR, DECADE = station(400), station(3650)


@pytest.mark.parametrize(
    ("table", "unit"),
    [
        (YEAR, "C"),
        (station(400, mean=28, swing=4), "C"),
        (in_fahrenheit(YEAR), "F"),
        (in_fahrenheit(station(30, start="2021-07-01")), "F"),
        (in_fahrenheit(station(20)).rename(columns={"tmax": "tmax_f", "tmin": "tmin_f"}), "F"),
        (YEAR.assign(tmax=(YEAR.tmax * 10).round(), tmin=(YEAR.tmin * 10).round()), "C"),
    ],
    ids=["temperate", "tropical", "a year in F", "a summer in F", "header", "tenths"],
)
def test_a_unit_that_the_file_shows(table, unit):
    assert read_station(table).unit == unit
    assert read_station(table, unit=f"°{unit.lower()}").unit == unit
    assert "--unit" in refused_by(read_station, table, unit="F" if unit == "C" else "C")


@pytest.mark.parametrize(
    "table",
    [
        station(90),
        in_fahrenheit(station(90)),
        in_fahrenheit(station(400, mean=-30, swing=17)),
        in_fahrenheit(station(400, mean=-11, swing=12)),
        in_fahrenheit(station(400, mean=-2.5, swing=-4)),
        station(400, mean=38, swing=5),
    ],
    ids=["a winter in C", "a winter in F", "ice sheet", "Arctic coast", "Antarctic island", "desert or tundra"],
)
def test_a_unit_that_could_be_either_is_asked_for(table):
    assert "could be °C or °F. Give --unit" in refused_by(read_station, table)
    assert [read_station(table, unit=unit).unit for unit in "CF"] == ["C", "F"]


def test_mixed_units_are_refused():
    changed = pd.concat([DECADE[:2000], in_fahrenheit(DECADE[2000:])])
    for unit in (None, "C", "F"):
        assert "partly in °C" in refused_by(read_station, changed, unit=unit)
    headed = YEAR.rename(columns={"tmax": "tmax (°C)", "tmin": "tmin (°F)"})
    assert "in C and others in F" in refused_by(read_station, headed)
    mislabelled = in_fahrenheit(YEAR).rename(columns={"tmax": "tmax (°C)"})
    assert "Correct its header" in refused_by(read_station, mislabelled)


def test_whole_kelvin_are_not_taken_for_tenths():
    kelvin = YEAR.assign(tmax=(YEAR.tmax + 273.15).round(), tmin=(YEAR.tmin + 273.15).round())
    np.testing.assert_allclose(read_station(kelvin).readings, (YEAR.tmax + YEAR.tmin) / 2, atol=0.51)
    assert "kelvin or tenths" in refused_by(read_station, kelvin, target="tmax")


def test_the_mean_stands_in_only_where_an_extreme_is_missing():
    table = YEAR.assign(tavg=5.5)
    table.loc[10, "tmax"], table.loc[20, "tmin"], table.loc[30, "tmin"] = np.nan, -9999, 50
    history = read_station(table.drop(40))
    np.testing.assert_array_equal(history.readings[[10, 20, 30, 40]], [5.5, 5.5, np.nan, np.nan])
    assert history.readings[11] == (YEAR.tmax[11] + YEAR.tmin[11]) / 2
    assert noted(history, "On 2 day(s) that lack an extreme")
    assert repairs_of(history, "gap") == [("temperature", "2021-02-10 00:00:00", 1)]


def test_slips_are_rejected_and_records_are_kept():
    table = DECADE.copy()
    table.loc[3000, ["tmax", "tmin"]] = [1.0, 9.0]
    table.loc[3001, ["tmax", "tmin"]] = [5.0, 6.0]  # read at different hours
    table.loc[3100, "tmax"] = 88.8
    table.loc[3290, "tmax"] = 41.0  # in January
    table.loc[3480:3484, ["tmax", "tmin"]] = [43.0, 29.0]
    table.loc[3640:3643, ["tmax", "tmin"]] = [-12.0, -21.0]
    history = read_station(table)
    assert np.flatnonzero(np.isnan(history.readings)).tolist() == [3000, 3100, 3290]
    assert [repair.kind for repair in history.repairs] == ["swapped", "swapped", "impossible", "spike"]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(cut=st.integers(400, 3600), scale=st.sampled_from([-100_000, -2, 0, 100_000]))
def test_later_days_change_nothing_earlier(cut, scale):
    table = DECADE.copy()
    table.loc[::97, "tmax"] += 27
    poisoned = table.copy()
    poisoned.loc[cut:, "tmin"] *= scale
    poisoned.loc[cut:, "tmax"] = poisoned.tmin[cut:]
    before, after = (read_station(each, unit="C").readings[:cut] for each in (table, poisoned))
    np.testing.assert_array_equal(before, after)


def test_one_station_of_several():
    both = pd.concat([YEAR.assign(stn="00260", name="De Bilt"), (YEAR.assign(tmin=-8.5, stn="00026", name="Eelde"))])
    assert "'00260 De Bilt', '00026 Eelde'. Choose one with --station" in refused_by(read_station, both)
    for wanted in ("26", 26, "eelde", "00026 Eelde"):
        history = read_station(both, station=wanted)
        assert (history.series, set(history.inputs[1].values)) == ("00026 Eelde", {-8.5})
    assert "has no '2'" in refused_by(read_station, both, station="2")
    cities = both.drop(columns="stn").rename(columns={"name": "city"})
    assert read_station(cities, station="bilt").series == "De Bilt"
    assert read_station(cities, id="city", station="Eelde").series == "Eelde"
    assert "no column of stations" in refused_by(read_station, YEAR, station="Eelde")


def test_later_downloads_revise_and_other_places_are_refused():
    newer = YEAR[390:].assign(tmax=20.5)
    assert read_station([newer, YEAR[:395]]).inputs[0].values[389:391].tolist() == [YEAR.tmax[389], 20.5]
    assert "not one series" in refused_by(read_station, [YEAR, station(400, seed=1)])


def test_years_with_two_digits(save):
    sixties, forties = (save(station(4000, start=start), date_format="%m/%d/%y") for start in ("1960", "1945"))
    assert read_station(sixties).times[0] == pd.Timestamp("1960-01-01")
    assert "2045-01-01 is in the future" in refused_by(read_station, forties)


def test_codes_for_missing_say_nothing_of_the_unit():
    history = read_station(YEAR.assign(tmax=YEAR.tmax.mask(YEAR.index % 10 == 5, 99.9)))
    assert (history.unit, np.isnan(history.readings).sum()) == ("C", 40)


def test_hours_of_several_places_are_not_mixed():
    hours = pd.DataFrame({"time": pd.date_range("2021", periods=72, freq="h"), "temp_c": 5.5})
    both = pd.concat([hours.assign(mast=1), hours.assign(mast=2, temp_c=7.5)])
    assert "name their column with --id" in refused_by(read_station, both)
    assert set(read_station(both, id="mast", station="2").readings) == {7.5}


def test_exclude_and_a_series():
    history = read_station(YEAR, exclude="2021-01-02..2021-01-03")
    assert np.flatnonzero(np.isnan(history.readings)).tolist() == [1, 2]
    assert np.isfinite(history.actual).all()
    assert read_station(pd.Series([1.5, 2.5], YEAR.date[:2]), unit="F").readings.tolist() == [1.5, 2.5]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (YEAR[::30], {}, "Give daily temperatures"),
        (YEAR.rename(columns={"tmax": "tmin", "tmin": "tmax"}), {}, "Swap the names"),
        (YEAR.rename(columns={"tmax": "a", "tmin": "b"}), {}, "--target MAXIMUM,MINIMUM"),
        (YEAR.rename(columns={"tmax": "temp_1", "tmin": "temp_2"}), {}, "several columns"),
        (YEAR.assign(tmax=-999.0, tmin=-999.0), {}, "no whole day of temperatures"),
        (YEAR.assign(tmax=5000.5, tmin=4000.5), {}, "no value is a possible temperature"),
        (pd.concat([YEAR, YEAR[:1].assign(tmax=3.3)]), {}, "rows 1 and 401"),
        (YEAR, {"unit": "K"}, "Give C or F"),
        (YEAR, {"tz": "UTC"}, "There is no option --tz"),
        (YEAR, {"exclude": "1999-01-01"}, "has no row in --exclude"),
    ],
    ids=range(10),
)
def test_refusals(table, options, message):
    assert message in refused_by(read_station, table, **options)
