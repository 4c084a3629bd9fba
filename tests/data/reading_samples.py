"""Made-up load for the reader's tests."""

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
    with pytest.raises(InputError) as caught:
        read(source, **options)
    return str(caught.value)


def input_of(history, name):
    return next(item for item in history.inputs if item.name == name)


def repairs_of(history, kind):
    return [(r.column, str(r.start), r.count) for r in history.repairs if r.kind == kind]


def noted(history, text):
    return any(text in note for note in history.notes)
