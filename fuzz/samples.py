"""Small made-up files of each layout that the readers know, as rows of cells."""

import numpy as np
import pandas as pd

Rows = list[list[str]]

_HOURS = pd.date_range("2024-10-26", periods=72, freq="h")
_BERLIN = pd.date_range("2024-10-26", periods=72, freq="h", tz="Europe/Berlin")
_SPRING = pd.date_range("2024-03-30", periods=96, freq="30min")
_DAYS = pd.date_range("2023-12-20", periods=45)
_MONTHS = pd.date_range("2019-01-01", periods=40, freq="MS")


def _rows(header: str, template: str, *, over: object, each: tuple[str, ...] = ("",)) -> Rows:
    """`t` is a time or year, `x` is like a load, `c` like a temperature and `n` counts from 1."""
    lines = [
        template.format(t=time, x=500 + 90 * np.sin(n / 4), c=8 + 5 * np.cos(n / 4), n=n, label=label)
        for label in each
        for n, time in enumerate(over, 1)
    ]
    return [line.split("|") for line in (*header.splitlines(), *lines)]


LOAD = [
    _rows("time|load|temperature|holiday", "{t}|{x:.2f}|{c:.1f}|no", over=_HOURS),
    _rows("time|price|load_forecast", "{t}|{c:.2f}|{x:.0f}", over=_BERLIN),
    _rows("Report\n\nDatum|Zeit|Last\n||MW", "{t:%d.%m.%Y}|{t:%H:%M}|1.{x:.0f},5", over=_SPRING),
    _rows("Date|Hour Ending|Demand", "{t:%m/%d/%y}|{t.hour}|{x:.0f} MW", over=_HOURS),
    _rows("MTU (CET)|Load [MW]", "{t:%d.%m.%Y %H:%M} - {t:%d.%m.%Y %H}:59|{x:.0f}", over=_BERLIN),
    _rows("year|month|day|hour|minute|kWh", "{t:%Y|%m|%d|%H|%M}|{x:.1f}", over=_SPRING),
    _rows("meter|time|value|UNITS", "{label}|{t:%I:%M %p %d %b %Y}|{x:.1f}|kW", over=_HOURS[:30], each=("a", "007")),
    _rows("time|variable|value|unit", "{t}|{label}|{x:.1f}|MW", over=_HOURS[:30], each=("load", "temperature")),
    _rows("REGION|SETTLEMENTDATE|TOTALDEMAND", "VIC1|{t:%Y/%m/%d %H:%M:%S}|{x:.2f}", over=_SPRING),
    _rows("date|period|solar|ghi", "20240331|{n}|{x:.0f}|{c:.0f}", over=range(46)),
    _rows("date|" + "|".join(f"H{n}" for n in range(1, 25)), "{t:%Y-%m-%d}" + "|{x:.0f}" * 24, over=_DAYS[:6]),
    _rows("timestamp|y", "{t}|{x:.1f}", over=range(1_700_000_000, 1_700_030_000, 900)),
    _rows("date|load", "{t}|{x:.1f}", over=range(45_000, 45_040)),
    _rows("month|energy (GWh)", "{t:%b-%y}|{x:.1f}", over=_MONTHS),
]
WEATHER = [
    _rows("time|temperature|humidity", "{t}|{c:.1f}|60", over=_HOURS),
    _rows("time (UTC)|station|temp", "{t}|{label}|{c:.1f}", over=_HOURS[::3], each=("north", "south")),
    _rows("issued|time|temperature", "{label}|{t}|{c:.1f}", over=_HOURS[:30], each=("", "2024-10-25 06:00")),
    _rows("date|tmax|temperature_forecast", "{t:%Y-%m-%d}|{c:.1f}|{c:.0f}", over=_HOURS[::24]),
    _rows("utc_offset_seconds|timezone\n3600|CET\n\ntime|temperature_2m (°C)", "{t}|{c:.1f}", over=_HOURS),
]
STATION = [
    _rows("date|tmax (°C)|tmin (°C)", "{t:%Y-%m-%d}|{c:.1f}|-1.5", over=_DAYS),
    _rows("STATION|DATE|TMAX|TMAX_ATTRIBUTES|TMIN", "USW00000001|{t:%Y-%m-%d}|{c:.1f}|,,W|0.5", over=_DAYS),
    _rows("TG : mean temperature in 0.1 °C\n\nSTAID|SOUID|DATE|TG", "1|2|{t:%Y%m%d}|{c:.0f}0", over=_DAYS),
    _rows("", "USW00000001|{t:%Y%m%d}|{label}|{c:.0f}0|||W|", over=_DAYS, each=("TMAX", "TMIN")),
    _rows("", "{t:%Y-%m-%d}|{c:.1f}|0.5|15.5|||||||", over=_DAYS),
    _rows("time|temperature", "{t}|{c:.1f} °F", over=_HOURS),
    _rows("YEAR|DOY|T2M (K)", "{t:%Y|%j}|28{c:.0f}.5", over=_DAYS),
    _rows("", "USW00000001{t:%Y%m}{label}" + "  120  W" * 31, over=_MONTHS[:3], each=("TMAX", "TMIN")),
]
CLOSES = [
    _rows("Date|Open|Close|Adj Close|Volume", "{t:%Y-%m-%d}|1|{x:.2f}|{x:.2f}|100", over=_DAYS),
    _rows("Price|Close|Open\nTicker|GC=F|GC=F\nDate||", "{t:%Y-%m-%d}|{x:.2f}|1", over=_DAYS),
    _rows("Date|Price|Change %", "{t:%b %d, %Y}|1,{x:.2f}|0.1%", over=_DAYS[::-1]),
    _rows("time|ticker|last", "{t}|{label}|{x:.2f}", over=_BERLIN, each=("a",)),
    _rows("date|ticker|close", "{t:%Y-%m-%d}T23:00Z|{label}|{x:.2f}", over=_DAYS, each=("a", "b")),
]
YEARLY = [
    _rows("year|anomaly|uncertainty", "{t}|{c:.2f}|0.1", over=range(1980, 2020)),
    _rows("country|code|year|temperature", "{label}|X|{t}|{c:.2f}", over=range(1990, 2010), each=("a", "b")),
    _rows("% absolute temperature (C): 8.60\nYear|Month|Anomaly", "{t.year}|{t.month}|{c:.3f}", over=_MONTHS),
    _rows("Time|Anomaly (deg C)|months", "{t:%Y-%m}|{c:.3f}|12", over=_MONTHS),
    _rows("date|temperature", "{t:%d/%m/%Y}|{c:.3f}", over=_MONTHS),
    _rows("year|total", "{t:.3f}|{c:.3f}", over=np.arange(2000.042, 2003, 1 / 12)),
    _rows(f"Year|{'|'.join(_MONTHS[:12].strftime('%b'))}|J-D", "{t}" + "|{c:.2f}" * 13, over=range(2000, 2010)),
]
HIERARCHY = [
    _rows("child|parent\nnorth|all\nsouth|all", "zone {n}|{label}", over=range(3), each=("north",)),
    _rows("", "{n}|{t}", over=(9, 9, 9, 10, 10)),
]
