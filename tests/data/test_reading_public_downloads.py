"""Public station, market and climate files, against pandas told each layout. Skipped where the folder is absent."""

import json

import numpy as np
import pandas as pd
import pytest
from data.test_reading_public_data import DATA

from wattcast.data.reading.closes import read_closes
from wattcast.data.reading.stations import read_station
from wattcast.data.reading.yearly import read_annual_temperature, read_yearly

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the public data is not here")
WEATHER, MARKETS, CLIMATE = DATA / "downloads" / "weather", DATA / "downloads" / "markets", DATA / "climate"


def table(path, header, **options):
    """From the line that starts with `header`."""
    skipped = next(at for at, line in enumerate(path.read_text().splitlines()) if line.startswith(header))
    return pd.read_csv(path, skiprows=skipped, skipinitialspace=True, **options)


def half_way(days, high, low):
    return pd.Series(((high + low) / 2).to_numpy(), pd.to_datetime(days.astype(str)))


def agrees(history, expected):
    found, expected = pd.Series(history.readings, history.times).dropna(), expected.dropna().sort_index()
    assert list(found.index) == list(expected.index)
    np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize("name", ["atlanta", "chennai", "chicago_ohare", "london_heathrow", "new_york", "sydney"])
def test_stations_lose_no_real_day(name):
    path = DATA / "stations" / f"{name}.csv"
    rows, history = pd.read_csv(path), read_station(path)
    expected = half_way(rows.date, rows.tmax, rows.tmin)
    agrees(history, expected.fillna(half_way(rows.date, rows.tavg, rows.tavg)) if "tavg" in rows else expected)
    assert history.unit == "C"


def test_weather_services_tables():
    rows = table(path := WEATHER / "dwd_produkt_klima_tag_01975.txt", "STATIONS", sep=";")
    agrees(read_station(path), half_way(rows.MESS_DATUM, rows.TXK, rows.TNK))
    rows = table(path := WEATHER / "knmi_etmgeg_392.txt", "# STN")
    agrees(read_station(path), half_way(rows.YYYYMMDD, rows.TX, rows.TN) / 10)
    rows = table(path := WEATHER / "nasa_power_daily.csv", "YEAR")
    agrees(read_station(path), half_way(rows.YEAR * 10_000 + rows.MO * 100 + rows.DY, rows.T2M_MAX, rows.T2M_MIN))
    rows = pd.read_csv(path := WEATHER / "noaa_cdo.csv").query("STATION == 'JA000047420'")
    agrees(read_station(path, station="Nemuro"), half_way(rows.DATE, rows.TMAX, rows.TMIN))


def test_ecad_in_two_files():
    paths = [WEATHER / f"ecad_{element}_STAID001860.txt" for element in ("TX", "TN")]
    rows = pd.merge(*(table(path, "STAID,") for path in paths), on="DATE").query(
        "Q_TX < 9 and Q_TN < 9 and TN - TX <= 50"
    )
    agrees(read_station(paths), half_way(rows.DATE, rows.TX, rows.TN) / 10)


def test_ghcn():
    path, values = WEATHER / "ghcn_USR0000OWIC.dly", {"TMAX": {}, "TMIN": {}}
    for line in path.read_text().splitlines():
        for day in range(31 if line[17:21] in values else 0):
            cell = line[21 + 8 * day : 29 + 8 * day]
            if int(cell[:5]) != -9999 and cell[6] == " ":
                values[line[17:21]][f"{line[11:17]}{day + 1:02}"] = int(cell[:5]) / 10
    rows = pd.DataFrame(values)
    agrees(read_station(path), half_way(rows.index, rows.TMAX, rows.TMIN))


@pytest.mark.parametrize("name", ["archive.json", "forecast.json", "hourly.csv"])
def test_open_meteo(name):
    path = WEATHER / f"open_meteo_{name}"
    rows = table(path, "time") if name.endswith("csv") else pd.DataFrame(json.loads(path.read_text())["hourly"])
    days = rows.iloc[:, 1].groupby(rows.time.str[:10])
    agrees(read_station(path), half_way(days.max().index, days.max(), days.min()))


CLOSES = {
    MARKETS / "fred_new_DHHNGSP.csv": ("DHHNGSP", {}),
    MARKETS / "fred_old_DCOILBRENTEU.csv": ("DCOILBRENTEU", {"na_values": "."}),
    MARKETS / "investing_usdtry.csv": ("Price", {"date_format": "%b %d, %Y"}),
    MARKETS / "yahoo_old.csv": ("Close", {}),
    MARKETS / "yfinance_3row.csv": ("Close", {"skiprows": [1, 2]}),
    **{
        DATA / "markets" / f"{name}.csv": ("close", {})
        for name in ("brent", "gold", "henry_hub", "usdtry", "usdtry_ecb", "wti")
    },
}


@pytest.mark.parametrize("path", CLOSES, ids=lambda path: path.stem)
def test_closes(path):
    column, options = CLOSES[path]
    agrees(read_closes(path), pd.read_csv(path, index_col=0, parse_dates=True, **options)[column])


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_closes_in_a_workbook_with_a_footer():
    rows = pd.read_excel(MARKETS / "evds_usdtry.xlsx", engine="calamine")
    days = pd.to_datetime(rows.Tarih, format="%d-%m-%Y", errors="coerce")
    agrees(
        read_closes(MARKETS / "evds_usdtry.xlsx"), rows.iloc[:, 1].set_axis(days)[days.notna().to_numpy()].astype(float)
    )


@pytest.mark.parametrize("path", sorted(CLIMATE.glob("*.csv")), ids=lambda path: path.stem)
def test_yearly_tables(path):
    yearly, expected = read_yearly(path), pd.read_csv(path)
    expected = expected.dropna(subset=yearly.measures, how="all").sort_values([*yearly.labels, "year"])
    pd.testing.assert_frame_equal(yearly.frame, expected.reset_index(drop=True), check_dtype=False)


def test_berkeley_earths_months_give_its_own_years():
    months = read_annual_temperature(CLIMATE / "Complete_TMAX_complete.txt")
    years = read_annual_temperature(CLIMATE / "berkeley_land_tmax_annual.csv")
    assert months.years.tolist() == years.years.tolist() == list(range(1850, 2022))
    np.testing.assert_allclose(months.values, years.values, atol=0.02)
