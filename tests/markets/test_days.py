"""Which day comes next."""

import numpy as np
import pandas as pd
import pytest
from markets.market_samples import prices

from wattcast.data.step import DAY, Step
from wattcast.markets.days import next_time

DAILY = Step(DAY)
SUNDAY_TO_THURSDAY = pd.offsets.CustomBusinessDay(weekmask="Sun Mon Tue Wed Thu")


def after(times, step=DAILY, change=lambda closes: closes):
    return f"{next_time(change(pd.Series(prices(len(times)), times)), step):%Y-%m-%d}"


@pytest.mark.parametrize(
    ("last", "freq", "step", "coming"),
    [
        ("2024-03-08", "B", DAILY, "2024-03-11"),
        ("2024-03-08", "D", DAILY, "2024-03-09"),
        ("2024-03-07", SUNDAY_TO_THURSDAY, DAILY, "2024-03-10"),
        ("2024-03-08", "W-FRI", Step(7 * DAY), "2024-03-15"),
        ("2024-02-01", "MS", Step(months=1), "2024-03-01"),
        ("2024-02-29", "ME", Step(months=1), "2024-03-31"),
        ("2024-02-29", "BME", Step(months=1), "2024-03-29"),
    ],
)
def test_the_next_close_follows_the_files_own_calendar(last, freq, step, coming):
    assert after(pd.date_range(end=last, periods=200, freq=freq), step) == coming


def test_a_stray_sunday_or_filled_weekends_do_not_open_the_market():
    days = pd.bdate_range(end="2024-03-08", periods=200)
    assert after(days.union([pd.Timestamp("2024-03-03")])) == "2024-03-11"
    assert after(days, change=lambda closes: closes.asfreq("D").ffill()) == "2024-03-11"


def test_a_date_that_is_shut_every_year_is_passed_over():
    days = pd.bdate_range("2019-01-01", "2024-12-24")
    assert after(days) == "2024-12-25"
    assert after(days[~np.isin(days.strftime("%m-%d"), ["12-25", "12-26"])]) == "2024-12-27"
