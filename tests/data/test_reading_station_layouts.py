"""One made-up winter, written as each publisher writes it."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from data.reading_samples import in_fahrenheit, lines, noted, refused_by, repairs_of, station

from wattcast.data.reading.stations import read_station

DAYS = station()
TRUTH = ((DAYS.tmax + DAYS.tmin) / 2).to_numpy()


def ecad(name, word, cell):
    head = (
        "A CLIMATE DATASET, file created on: 11-07-2026\nSome, Body and Others, 2002. Daily data, 22, 1441-1453.\n\n"
        f"15-22 DATE : Date YYYYMMDD\n24-28 {name}   : {word} temperature in 0.1 &#176;C\n\n"
        f"STAID, SOUID,    DATE,   {name}, Q_{name}\n"
    )
    return lines(head, f"    77,   512,{{date:%Y%m%d}},{{{cell}:5}},    0", DAYS)


def bureau(word, cell):
    head = (
        "Product code,Bureau of Meteorology station number,Year,Month,Day,"
        f"{word} temperature (Degree C),Days of accumulation of {word.lower()} temperature,Quality\n"
    )
    return lines(head, f"IDCJAC0010,012345,{{date:%Y,%m,%d}},{{{cell}}},1,N", DAYS)


def dly(table=DAYS):
    rows = []
    for month, days in table.groupby(table.date.dt.to_period("M")):
        for element, values in (("TMAX", days.tmax), ("TMIN", days.tmin), ("PRCP", days.tmin * 0)):
            cells = [f"{round(10 * value):5}  E" for value in values] + ["-9999   "] * (31 - len(days))
            rows.append(f"XXW00012345{month.year}{month.month:02}{element}{''.join(cells)}\n")
    return "".join(rows)


def open_meteo(block, units, columns):
    return json.dumps({"latitude": 1.5, "utc_offset_seconds": 3600, f"{block}_units": units, block: columns})


POWER = (
    "-BEGIN HEADER-\nNASA/POWER Daily Data\nDates (month/day/year): 01/01/2021 through 03/03/2021\n"
    "T2M_MAX     MERRA-2 Temperature at 2 Meters Maximum (C)\nT2M_MIN     MERRA-2 Temperature at 2 Meters Minimum (C)\n"
    "-END HEADER-\n"
)
GHCN_ROWS = "XXW00012345,{date:%Y%m%d},TMAX,{tx},,,E,\nXXW00012345,{date:%Y%m%d},TMIN,{tn},,,E,\n"
GHCN_ROWS += "XXW00012345,{date:%Y%m%d},PRCP,0,,,E,"
LAYOUTS = {
    "NOAA order": lines(
        '"STATION","NAME","DATE","TAVG","TMAX","TMIN"\n', '"XXW00012345","A, B","{date:%F}",,"{tmax}","{tmin}"', DAYS
    ),
    "NOAA in tenths": lines(
        "STATION,DATE,LATITUDE,NAME,PRCP,TMAX,TMAX_ATTRIBUTES,TMIN,TMIN_ATTRIBUTES\n",
        '"XXW00012345","{date:%F}","41.9","A, B","    0","{tx:5}",",,W,2400","{tn:5}","H,,W"',
        DAYS,
    ),
    "GHCN dly": dly(),
    "GHCN dly, trimmed": "".join(f"{line.rstrip()}\r\n" for line in dly().splitlines()),
    "GHCN by station": lines("ID,DATE,ELEMENT,DATA_VALUE,M_FLAG,Q_FLAG,S_FLAG,OBS_TIME\n", GHCN_ROWS, DAYS),
    "GHCN without a header": lines("", GHCN_ROWS, DAYS),
    "ECA&D": [ecad("TX", "Maximum", "tx"), ecad("TN", "Minimum", "tn")],
    "KNMI": lines(
        "# SOURCE: AN INSTITUTE\n# STN  LON(east)  LAT(north)\n# 260  5.180  52.100  De Bilt\n"
        "# TN  : Minimum temperatuur (in 0.1 graden Celsius)\n# TX  : Maximum temperatuur (in 0.1 graden Celsius)\n"
        "# STN,YYYYMMDD,   TG,   TN,  TNH,   TX,  TXH, T10N\n\n",
        "  260,{date:%Y%m%d},   50,{tn:5},    5,{tx:5},   14,  -50",
        DAYS,
    ),
    "DWD": lines(
        "STATIONS_ID;MESS_DATUM;QN_4; TMK; TXK; TNK; TGK;eor\n",
        "         44;{date:%Y%m%d};    3;-999;{tmax:6};{tmin:6};  -9.8;eor",
        DAYS,
    ),
    "NASA POWER": lines(f"{POWER}YEAR,MO,DY,T2M_MAX,T2M_MIN,T2MDEW\n", "{date:%Y,%m,%d},{tmax},{tmin},-999", DAYS),
    "NASA POWER by day of year": lines(f"{POWER}YEAR,DOY,T2M_MAX,T2M_MIN\n", "{date:%Y,%j},{tmax},{tmin}", DAYS),
    "Open-Meteo JSON": open_meteo(
        "daily",
        {"time": "iso8601", "temperature_2m_max": "°C", "temperature_2m_min": "°C", "apparent_temperature_max": "°C"},
        {
            "time": DAYS.date.dt.strftime("%F").tolist(),
            "temperature_2m_max": DAYS.tmax.tolist(),
            "temperature_2m_min": DAYS.tmin.tolist(),
            "apparent_temperature_max": [None, *DAYS.tmin[1:]],
        },
    ),
    "Bureau of Meteorology": [bureau("Maximum", "tmax"), bureau("Minimum", "tmin")],
    "Meteostat bulk": lines("", "{date:%F},5.5,{tmin},{tmax},0.0,,,,,1015.2,", DAYS),
    "Environment Canada": lines(
        "\ufeffLongitude (x),Station Name,Climate ID,Date/Time,Year,Month,Day,Data Quality,Max Temp (°C),Max Temp Flag,"
        "Min Temp (°C),Min Temp Flag,Mean Temp (°C),Heat Deg Days (°C),Spd of Max Gust (km/h)\n",
        "-79.4,A CITY,615S001,{date:%F,%Y,%m,%d},†,{tmax},E,{tmin},,3.0,15.0,<31",
        DAYS,
    ),
    "typed by hand": lines("Date,High,Low\n", "{date:%d %b %Y},{tmax} °C,{tmin} °C", DAYS),
    "a column of units": lines("date;max;min;unit\n", "{date:%d.%m.%Y};{tmax};{tmin};Celsius", DAYS),
    "kelvin": lines(
        "time,tasmax,tasmin\n", "{date:%F} 12:00,{hi:.2f},{lo:.2f}", DAYS.eval("hi=tmax+273.15\nlo=tmin+273.15")
    ),
}


def saved(save, layout):
    return [save(text) for text in ([layout] if isinstance(layout, str) else layout)]


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_days(save, name):
    files = saved(save, LAYOUTS[name])
    history = read_station(files)
    assert history.unit == "C"
    assert list(history.times) == list(DAYS.date)
    np.testing.assert_allclose(history.readings, TRUTH)
    np.testing.assert_allclose([item.values for item in history.inputs], [DAYS.tmax, DAYS.tmin])
    assert "so --unit F is wrong" in refused_by(read_station, files, unit="F")


def test_summary_of_the_day_is_in_fahrenheit(save):
    days = in_fahrenheit(DAYS)
    days.loc[3, "tmax"] = 9999.9
    head = "STATION,DATE,TEMP,TEMP_ATTRIBUTES,DEWP,MAX,MAX_ATTRIBUTES,MIN,MIN_ATTRIBUTES,FRSHTT\n"
    history = read_station(save(lines(head, "72530094846,{date:%F},33.3,24,20.1,{tmax},*,{tmin}, ,010000", days)))
    assert (history.unit, history.readings[3]) == ("F", 33.3)
    assert history.readings[4] == (days.tmax[4] + days.tmin[4]) / 2


FLAGS = {
    "NOAA in tenths": ('01-03","41.9","A, B","    0","{tx:5}",",,W', '01-03","41.9","A, B","    0","{tx:5}",",I,W'),
    "GHCN by station": ("20210103,TMAX,{tx},,,E", "20210103,TMAX,{tx},,X,E"),
    "GHCN dly": ("{tx:5}  E", "{tx:5} GE"),
    "Bureau of Meteorology": ("01,03,{tmax},1,", "01,03,{tmax},2,"),
}


@pytest.mark.parametrize("name", FLAGS)
def test_values_that_the_publisher_doubts_are_rejected(save, name):
    good, bad = (text.format(tmax=DAYS.tmax[2], tx=round(10 * DAYS.tmax[2])) for text in FLAGS[name])
    texts = [LAYOUTS[name]] if isinstance(LAYOUTS[name], str) else LAYOUTS[name]
    history = read_station(saved(save, [text.replace(good, bad, 1) for text in texts]))
    assert repairs_of(history, "flagged") == [("maximum", "2021-01-03 00:00:00", 1)]
    assert np.flatnonzero(np.isnan(history.readings)).tolist() == [2]
    assert history.actual[2] == pytest.approx(TRUTH[2])


def test_flagged_values_say_nothing_of_the_unit(save):
    broken = dly(DAYS.assign(tmax=DAYS.tmax.mask(DAYS.index.isin(range(5, 15)), 80))).replace("  800  E", "  800 XE")
    assert repairs_of(read_station(save(broken)), "flagged") == [("maximum", "2021-01-06 00:00:00", 10)]


def test_minus_99_tenths_is_a_frost(save):
    history = read_station(save(dly(DAYS.assign(tmin=-9.9))))
    assert set(history.inputs[1].values) == {-9.9}


def test_a_zip_is_read_without_its_documentation(tmp_path):
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        archive.writestr("produkt_klima_tag.txt", LAYOUTS["DWD"])
        archive.writestr("Metadaten_Geographie.txt", "Stations_id;Stationshoehe;von_datum\n44;11;19360101\n")
    np.testing.assert_allclose(read_station(tmp_path / "download.zip").readings, TRUTH)


def test_one_extreme_alone_needs_the_other_or_a_target(save):
    highs, lows = saved(save, LAYOUTS["ECA&D"])
    assert "has the daily maximum but no minimum" in refused_by(read_station, highs)
    np.testing.assert_allclose(read_station(highs, target="TX").readings, DAYS.tmax)
    np.testing.assert_allclose(read_station([highs, lows], target="TN,TX").readings, TRUTH)
    elsewhere = save(LAYOUTS["ECA&D"][1].replace("    77,", "    78,"))
    assert "holds 2 series: '77', '78'" in refused_by(read_station, [highs, elsewhere])


def test_hours_become_the_extremes_of_whole_days(save):
    times = pd.date_range("2021-03-26 05:00", "2021-03-31 20:00", freq="h", tz="Europe/Berlin")
    values = (times.day + times.hour / 10).to_numpy(copy=True)
    values[(times.day == 29) & (times.hour > 21)] = np.nan
    history = read_station(pd.DataFrame({"time": times, "temperature (°C)": values, "dew_point": 1.5}))
    assert history.times.day.tolist() == [27, 28, 29, 30]  # the 28th has 23 hours
    np.testing.assert_allclose(history.readings, [28.15, 29.15, np.nan, 31.15])
    assert noted(history, "whole day's extremes")


def test_hour_24_belongs_to_its_own_day(save):
    hours = pd.DataFrame([{"day": day, "hour": hour, "t": 10 * hour + day} for day in (1, 2) for hour in range(1, 25)])
    head = "# T = Temperatuur (in 0.1 graden Celsius) op 1.50 m\n# STN,YYYYMMDD,   HH,    T, T10N,   TD\n"
    history = read_station(save(lines(head, "  260,2021010{day},{hour:5},{t:5},     ,   12", hours)))
    np.testing.assert_allclose([item.values for item in history.inputs], [[24.1, 24.2], [1.1, 1.2]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LAYOUTS["Open-Meteo JSON"][:-40], "is not whole JSON"),
        ('{"error": true, "reason": "No data"}', "not Open-Meteo's answer"),
        (open_meteo("daily", {}, {"time": ["2021-01-01"], "tmax": [1, 2]}), "columns of one length"),
        (dly()[:400], "row 2 is not a month of 31 values"),
        (dly().replace("TMAX", "SNOW").replace("TMIN", "SNWD"), "has no TMAX, TMIN or TAVG"),
    ],
    ids=range(5),
)
def test_damaged_downloads(save, text, message):
    assert message in refused_by(read_station, save(text))
