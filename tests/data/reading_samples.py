"""Made-up load and weather for the readers' tests."""

import numpy as np
import pandas as pd
import pytest

from wattcast.data.reading import read
from wattcast.errors import InputError


def demand(count, per_day=24, seed=0):
    """About 5,000, with a daily swing, lower weekends and a little noise."""
    day = np.arange(count) / per_day
    shape = (5000 - 1200 * np.cos(2 * np.pi * day)) * np.where(day % 7 >= 5, 0.85, 1)
    return (shape * np.random.default_rng(seed).normal(1, 0.01, count)).round(2)


def frame(start="2024-01-10", count=120, freq="h", tz=None, **columns):
    times = pd.date_range(start, periods=count, freq=freq, tz=tz)
    return pd.DataFrame({"time": times, "load": demand(count), **columns})


def one(source, **options):
    [history] = read(source, **options)
    return history


def refusal(source, **options):
    return refused_by(read, source, **options)


def input_of(history, name):
    return next(item for item in history.inputs if item.name == name)


def repairs_of(history, kind):
    return [(r.column, str(r.start), r.count) for r in history.repairs if r.kind == kind]


def noted(history, text):
    return any(text in note for note in history.notes)


def refused_by(reader, source, **options):
    with pytest.raises(InputError) as caught:
        reader(source, **options)
    return str(caught.value)


def station(count=62, start="2021-01-01", mean=11, swing=9, seed=0):
    """Daily extremes in °C to a tenth, coldest in January."""
    days, rng = pd.date_range(start, periods=count), np.random.default_rng(seed)
    middle = mean - swing * np.cos(2 * np.pi * (days.day_of_year - 15) / 365) + rng.normal(0, 1.5, count)
    half = rng.uniform(2, 5, count)
    return pd.DataFrame({"date": days, "tmax": (middle + half).round(1), "tmin": (middle - half).round(1)})


def in_fahrenheit(table):
    return table.assign(tmax=(table.tmax * 1.8 + 32).round(), tmin=(table.tmin * 1.8 + 32).round())


def lines(head, template, table):
    """A file's text: `template` is filled in for each row, with `tx` and `tn` in tenths for a station's."""
    if "tmax" in table:
        table = table.assign(tx=(table.tmax * 10).round().astype(int), tn=(table.tmin * 10).round().astype(int))
    return head + "".join(template.format(**row) + "\n" for row in table.to_dict("records"))
