"""The outlook's command, page and refusals."""

import json
import subprocess
import sys

import pandas as pd
import pytest
from power.outlook_samples import daily, station
from simulated import noted, refused

import wattcast

YEARS = list(range(2015, 2027))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"years": 11}, "from 1 to 10"),
        ({"years": 1.5}, "whole number of years"),
        ({"until": "last week"}, "is not a date"),
        ({"until": "2014-06-01"}, "no usable reading"),
        ({"until": "2015-10-31"}, "has 10 usable months"),
        ({"until": "2016-10-31", "model": "cnn-bilstm"}, "needs 36"),
        ({"model": "lstm"}, "Choose one of auto"),
        ({"test": "8y"}, "starts too early"),
        ({"test": "90d"}, "whole number of years"),
        ({"growth": "fast"}, "percent a year"),
        ({"growth": 0.02}, "Give 2% or 0.02%"),
        ({"growth": 2, "test": 1}, "cannot score the scenarios"),
        ({"growth": 2, "model": "smoothing"}, "takes neither"),
        ({"unit": "therms"}, "is not understood"),
        ({"unit": "GWh", "step": "7d"}, "must be added up"),
        ({"step": "14d"}, "weekly, monthly or finer"),
        ({"kind": "price"}, "is taken as prices"),
        ({"summer": "hot"}, "not a span of months"),
        ({"station": "a"}, "Add --weather"),
        ({"ahead": "temperature"}, "cannot apply"),
        ({"weather": station()[:3000]}, "shares a year with the load"),
        ({"weather": station(), "model": "last-year"}, "uses no weather"),
        ({"drivers": pd.DataFrame({"year": YEARS, "gdp": 5.0}), "growth": 1}, "Give one of them"),
        ({"drivers": pd.DataFrame({"year": YEARS[:9], "gdp": 5.0})}, "to 2024, where the outlook ends"),
        ({"drivers": pd.DataFrame({"year": YEARS, "gdp_growth": 2.0})}, "not its growth"),
        ({"drivers": pd.DataFrame({"year": YEARS * 2, "case": ["low"] * 12 + ["high"] * 12, "gdp": 5.0})}, "one set"),
    ],
)
def test_what_cannot_be_used_is_refused(options, words):
    assert words in refused(wattcast.outlook, daily(), **{"years": 1, **options})


def test_the_command_writes_rows_and_json_without_pytorch(tmp_path):
    daily()[["time", "load"]].to_csv(tmp_path / "load.csv", index=False)
    station().to_csv(tmp_path / "station.csv", index=False)
    command = "-X importtime -m wattcast outlook load.csv --years 2 --weather station.csv --json -o rows.csv"
    done = subprocess.run([sys.executable, *command.split()], cwd=tmp_path, capture_output=True, text=True, check=True)
    printed, rows = json.loads(done.stdout), pd.read_csv(tmp_path / "rows.csv")
    pd.testing.assert_frame_equal(pd.DataFrame(printed["outlook"]), rows)
    assert len(rows) == 24 and printed["peaks"][0]["one_in_10"] > printed["peaks"][0]["one_in_2"]
    assert "torch" not in done.stderr and "statsmodels" not in done.stderr


def test_each_series_may_have_its_own_weather_and_drivers():
    frame = pd.concat([daily().assign(zone=zone) for zone in "ab"])
    people = [1.03 ** (year - 2015) for year in YEARS] + [1.03 ** (min(year, 2023) - 2015) for year in YEARS]
    drivers = pd.DataFrame({"zone": sorted("ab" * 12), "year": YEARS * 2, "population": people})
    weather = frame.drop(columns="load")
    result = wattcast.outlook(frame.drop(columns="temperature"), years=3, id="zone", weather=weather, drivers=drivers)
    energy = result.years.groupby("series")["energy"].last()
    assert energy["a"] > 1.06 * energy["b"]
    assert noted(result, "only where there is load") and result.past["normalised"].notna().all()


@pytest.mark.parametrize(
    ("options", "words"),
    [({"test": 1, "weather": station()}, "How it did in past years"), ({"growth": [1, 4], "id": "zone"}, "+4%")],
)
def test_the_page_opens(report, opened, options, words):
    frame = pd.concat([daily().assign(zone=zone) for zone in "ab"]) if "id" in options else daily()
    result = wattcast.outlook(frame, years=2, report=report, **options)
    assert words in opened().inner_text("main")
    assert "Assumed" in repr(result)
