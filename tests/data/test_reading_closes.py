"""Closing prices, written as each publisher writes them."""

import numpy as np
import pandas as pd
import pytest
from data.reading_samples import lines, noted, refused_by, repairs_of
from hypothesis import given, settings
from hypothesis import strategies as st

from wattcast.data.reading.closes import read_closes

DATES = pd.bdate_range("2024-03-01", periods=41).drop(pd.Timestamp("2024-03-29"))  # a holiday
CLOSES = (1200 + np.random.default_rng(0).normal(0, 9, 40).cumsum()).round(2)
CLOSES[5] = CLOSES[4]
PRICES = pd.DataFrame({"date": DATES, "close": CLOSES})
EVERY_DAY = PRICES.set_index("date").asfreq("D").reset_index()

LAYOUTS = {
    "Yahoo": lines("Date,Open,High,Low,Close,Adj Close,Volume\n", "{date:%F},1.5,2.5,1.1,{close},7.7,10", PRICES)
    + "2024-04-28,null,null,null,null,null,null\n",
    "yfinance": lines(
        "Price,Close,High,Low,Open,Volume\nTicker,GC=F,GC=F,GC=F,GC=F,GC=F\nDate,,,,,\n",
        "{date:%F},{close},2.5,1.1,1.5,10",
        PRICES,
    ),
    "yfinance with offsets": PRICES.assign(date=DATES.tz_localize("America/New_York"), Dividends=0.0).to_csv(),
    "London's midnights in UTC": PRICES.assign(date=DATES.tz_localize("Europe/London").tz_convert("UTC")).to_csv(),
    "Investing.com": lines(
        '\ufeff"Date","Price","Open","High","Low","Vol.","Change %"\n',
        '"{date:%m/%d/%Y}","{close:,.2f}","1,100.00","1,300.00","1,000.00","1.2K","-0.35%"',
        PRICES[::-1],
    ),
    "Nasdaq": lines(
        "Date,Close/Last,Volume,Open,High,Low\n", "{date:%m/%d/%Y},${close},10,$1.5,$2.5,$1.1", PRICES[::-1]
    ),
    "FRED": lines("DATE,DCOILWTICO\n", "{date:%F},{close}", EVERY_DAY).replace("nan", "."),
    "EVDS": lines("Tarih;TP DK USD S YTL\n", "{date:%d-%m-%Y};{close}", EVERY_DAY).replace("nan", "").replace(".", ",")
    + ";\nNotlar;\nTP.DK.USD.S.YTL;Kaynak\n",
    "futures": lines("Trade Date,Open,Last,Settle,Prev. Day Open Interest\n", "{date:%F},1.5,2.5,{close},10", PRICES),
    "no header": lines("", "{date:%F},{close}", PRICES),
    "rows repeated": pd.concat([PRICES, PRICES[:3]]).to_csv(index=False),
    "weekends filled in": EVERY_DAY.ffill().drop(28).to_csv(index=False),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_closes(save, name):
    history = read_closes(save(LAYOUTS[name]))
    assert list(history.times) == list(DATES)
    assert history.readings.tolist() == CLOSES.tolist()
    assert str(history.step) == "1d"


def test_real_falls_are_kept_and_codes_are_not():
    closes = CLOSES.copy()
    closes[[10, 15, 25, 30]] = [0, -9999, -37.63, 0]
    history = read_closes(pd.Series(closes, DATES))
    assert history.readings.tolist() == np.delete(closes, [10, 15]).tolist()
    assert [count for *_, count in repairs_of(history, "sentinel")] == [1, 1]


def test_a_market_that_trades_at_weekends_keeps_them():
    closes = pd.Series(np.r_[np.arange(1.0, 30), 29], pd.date_range("2024-03-01", periods=30))
    assert len(read_closes(closes).readings) == 30


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([0, -99, -5, 7, 7, 8, 9999]), min_size=12, max_size=40), st.integers(2, 12))
def test_later_closes_change_nothing_earlier(values, cut):
    closes = pd.Series([6.0, 7.0, *values], pd.date_range("2024-03-04", periods=len(values) + 2))
    early, whole = read_closes(closes[:cut]), read_closes(closes)
    assert list(early.times) == list(whole.times[whole.times < closes.index[cut]])


def test_several_tickers_need_a_target(save):
    stacked = pd.concat([PRICES.assign(symbol="AAA", open=1.5), PRICES.assign(symbol="BBB", open=2.5, close=9.5)])
    assert "'AAA', 'BBB'. Choose one with --target" in refused_by(read_closes, stacked)
    assert read_closes(stacked, target="aaa").readings.tolist() == CLOSES.tolist()
    assert set(read_closes(stacked, target="BBB,open").readings) == {2.5}
    wide = stacked.pivot(index="date", columns="symbol")
    for source in (wide, save(wide.to_csv()), wide["close"]):
        assert "Name it with --target" in refused_by(read_closes, source)
        assert set(read_closes(source, target="BBB").readings) == {9.5}


def test_a_target_names_another_column(save):
    path = save(LAYOUTS["Yahoo"])
    assert set(read_closes(path, target="adj close").readings) == {7.7}
    assert read_closes(path, target="close").target == "Close"


def test_intraday_rows_give_each_finished_days_last_price():
    times = pd.date_range("2024-03-04", "2024-03-07 12:00", freq="h")
    history = read_closes(pd.DataFrame({"time": times, "price": times.day + times.hour / 100})[::-1])
    assert history.readings.tolist() == [4.23, 5.23, 6.23]


def test_monthly_rows_say_so():
    history = read_closes(pd.Series(CLOSES, pd.date_range("2020-01-31", periods=40, freq="ME")))
    assert str(history.step) == "1mo"
    assert noted(history, "1mo apart")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (pd.concat([PRICES, PRICES[:1].assign(close=3)]), {}, "rows 1 and 41"),
        ([PRICES, PRICES.assign(close=CLOSES / 2)], {}, "not one series"),
        ([PRICES, PRICES.rename(columns={"close": "WTI"})], {}, "Give one market"),
        (PRICES.rename(columns={"close": "volume"}), {}, "no column looks like the close"),
        (PRICES.assign(close=np.nan, other=5.5), {}, "fewer than two closes"),
        (PRICES, {"target": "gold"}, "Choose from 'close'"),
        (PRICES.assign(open=1.5), {"target": "close,open"}, "Give one"),
        (PRICES, {"unit": "C"}, "There is no option --unit"),
    ],
    ids=range(8),
)
def test_refusals(source, options, message):
    assert message in refused_by(read_closes, source, **options)
