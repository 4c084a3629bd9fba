from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from weather.station_samples import station, steady

from wattcast import InputError, weather
from wattcast.weather.indices import Index
from wattcast.weather.periods import Period, dates_of

DATA = Path(__file__).parents[3] / "shared" / "data"
JANUARY = {"index": "hdd", "base": "65F", "start": "2024-01-01", "end": "2024-01-31"}


def without(frame, *days):
    return frame[~frame["date"].isin(pd.to_datetime([f"2024-01-{day:02d}" for day in days]))]


def test_the_worked_values():
    assert weather.index(steady("2024-01-01", "2024-01-31", 60, 50), **JANUARY).value == 310
    july = steady("2024-07-01", "2024-07-31", 82, 68)
    assert weather.index(july, index="cdd", base="65F", start="2024-07-01", end="2024-07-31").value == 310
    assert weather.index(july, index="cat", start="2024-07-01", end="2024-07-31").value == 31 * 75


def test_the_leap_day_counts():
    february = {**JANUARY, "start": "2024-02-01", "end": "2024-02-29"}
    assert weather.index(steady("2024-01-01", "2024-03-31", 60, 50), **february).value == 290


def test_converted_extremes_are_rounded_to_whole_fahrenheit_before_averaging():
    celsius = steady("2024-01-01", "2024-01-31", 10.2, 2.5, "C")  # 50.36 and 36.5
    assert weather.index(celsius, **JANUARY).value == 31 * (65 - (50 + 37) / 2)
    fahrenheit = steady("2024-01-01", "2024-01-31", 51, 40)
    assert weather.index(fahrenheit, **{**JANUARY, "base": "18C"}).value == pytest.approx(31 * (18 - 7.5))


def test_a_few_missing_days_are_filled_and_listed():
    rising = steady("2024-01-01", "2024-01-31", 30 + np.arange(31), 20 + np.arange(31))
    result = weather.index(without(rising, 10, 11, 12), **JANUARY)
    assert result.value == weather.index(rising, **JANUARY).value
    assert result.to_dict()["filled"] == ["2024-01-10", "2024-01-11", "2024-01-12"]
    assert "2024-01-10, 2024-01-11 and 2024-01-12" in repr(result)


@pytest.mark.parametrize(
    ("days", "end", "said"),
    [
        ((3, 9, 15, 21), "2024-01-31", "for 4 days .* At most 3 are filled"),
        ((10, 11, 12, 13), "2024-03-31", "at most 3 in a row"),
        ((), "2024-04-01", "does not cover"),
    ],
)
def test_more_are_refused(days, end, said):
    with pytest.raises(InputError, match=said):
        weather.index(without(steady("2024-01-01", "2024-03-31", 60, 50), *days), **{**JANUARY, "end": end})


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"base": None}, "needs --base"),
        ({"base": "65"}, "with its unit"),
        ({"base": "65C"}, "probably wrong"),
        ({"base": "18F"}, "probably wrong"),
        ({"index": "gdd"}, "not an index"),
        ({"end": "2023-03-31"}, "before --start"),
        ({"start": "1/1/24"}, "not a date"),
    ],
)
def test_unusable_terms_are_refused(options, said):
    with pytest.raises(InputError, match=said):
        weather.index(steady("2024-01-01", "2024-01-31", 60, 50), **{**JANUARY, **options})


@given(st.lists(st.floats(-50, 50), min_size=1, max_size=40), st.integers(0, 30))
def test_the_three_indices_are_tied_together(temperatures, base):
    hdd, cdd, cat = (Index.parse(kind, f"{base}C").daily(np.array(temperatures)) for kind in ("hdd", "cdd", "cat"))
    assert cdd - hdd == pytest.approx(cat - base)
    assert not (hdd * cdd).any()


@given(st.integers(-30_000, 30_000), st.integers(0, 365), st.integers(1, 40))
def test_earlier_years_have_the_same_dates(first, length, back):
    period = Period(first, first + length)
    earlier = dates_of(period.in_earlier_years(np.array([back]))[0])
    assert list(earlier) == list(period.dates - pd.DateOffset(years=back))


def test_the_report_sets_the_period_beside_earlier_years(opened, report):
    result = weather.index(station(4), **JANUARY, report=report)
    page = opened()
    assert f"{result.value:,.2f}" in page.inner_text(".answer")
    assert page.evaluate("[...document.querySelectorAll('.chart')].at(-1).data[0].x") == [2021, 2022, 2023]


@pytest.mark.skipif(not DATA.is_dir(), reason="the public data is not here")
def test_two_downloads_agree_with_the_plain_file():
    terms = {"index": "hdd", "base": "18C", "start": "1987-01-01", "end": "1987-01-31"}
    downloaded = weather.index(sorted((DATA / "downloads" / "weather").glob("ecad_*")), **terms)
    plain = pd.read_csv(DATA / "stations" / "london_heathrow.csv", index_col="date")["1987-01-01":"1987-01-31"]
    assert downloaded.value == pytest.approx((18 - plain.mean(axis=1)).sum())
