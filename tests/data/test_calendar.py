import pandas as pd
import pytest
from data.reading_samples import frame, one

from wattcast.data.grid import Grid
from wattcast.data.regions import public_holidays, region_of, zone_of
from wattcast.errors import InputError


def calendar_of(start, count, freq="D", holiday=None, **options):
    table = frame(start, count, freq, **({} if holiday is None else {"holiday": holiday}))
    return Grid(one(table, **options)).calendar


def test_named_holidays_and_weekends():
    calendar = calendar_of("2024-12-23", 7, country="DE")
    assert calendar.day_type[:7].tolist() == [*["working day"] * 2, *["holiday"] * 2, "working day", *["weekend"] * 2]
    assert calendar.holiday_name[2] == "Christmas Day"


def test_the_weekend_is_the_countrys_own():
    calendar = calendar_of("2024-07-01", 7, country="SA")
    assert calendar.dates[calendar.weekend].day_name().tolist() == ["Friday", "Saturday"]
    assert calendar.rest_day == 5


def test_a_column_adds_to_the_countrys_holidays():
    calendar = calendar_of("2024-12-23", 5, holiday=[0, 1, 0, 0, 0], country="DE")
    assert calendar.holiday[:5].tolist() == [0, 1, 1, 1, 0]


def test_longer_rows_have_a_share_of_holidays():
    assert calendar_of("2024-10-01", 3, "MS", country="DE").holiday[:3].tolist() == [1 / 31, 0, 2 / 31]


def test_daylight_saving_is_known_from_the_country_alone():
    calendar = calendar_of("2024-10-04", 4, country="AU-NSW")
    assert calendar.dates[calendar.daylight_saving][0] == pd.Timestamp("2024-10-06")
    assert not calendar_of("2024-10-04", 4, country="AU-QLD").daylight_saving.any()


@pytest.mark.parametrize(
    ("zone", "region"),
    [("Europe/Berlin", "DE"), ("Australia/Melbourne", "AU-VIC"), ("America/New_York", "US"), ("UTC", None)],
)
def test_a_zone_gives_its_region(zone, region):
    assert region_of(zone) == region


@pytest.mark.parametrize(("old_name", "region"), [("Asia/Calcutta", "IN"), ("US/Eastern", "US"), ("CET", None)])
def test_so_do_its_other_names(old_name, region):
    assert region_of(old_name) == region


@pytest.mark.parametrize(
    ("region", "zone"), [("FR", "Europe/Paris"), ("AU-VIC", "Australia/Melbourne"), ("US-MA", "America/New_York")]
)
def test_a_region_gives_its_zone(region, zone):
    assert zone_of(region) == zone


@pytest.mark.parametrize(
    ("region", "advice"), [("XX", "ISO 3166"), ("AU-XX", "NSW"), ("UTILS", "ISO 3166"), ("MON", "ISO 3166")]
)
def test_an_unknown_region_is_refused_with_the_choices(region, advice):
    with pytest.raises(InputError, match=advice):
        public_holidays(region, range(2024, 2025))
