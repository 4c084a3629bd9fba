"""A load or revenue history as monthly totals."""

import re

import pandas as pd

from wattcast.data.history import History
from wattcast.data.reading import Source, read
from wattcast.data.reading.options import FileOptions, Names, check
from wattcast.data.step import DAY, Step
from wattcast.errors import InputError

_LEAST_READ = 0.9
_AMOUNTS = re.compile("revenue|sales|income|margin|profit|cost|energy", re.IGNORECASE)


class ExposureOptions(FileOptions, total=False):
    tz: str | None
    file_tz: str | None
    stamps: str | None
    exclude: Names | None


def read_exposure(source: Source, options: ExposureOptions) -> History:
    check(options, ExposureOptions)
    history, *others = read(source, **options)
    if others:
        raise InputError(f"--exposure {history.source} holds {len(others) + 1} series. Give a file or --target of one.")
    return history


def monthly_totals(history: History) -> tuple["pd.Series[float]", str]:
    """By each month's first day, NaN where over a tenth is missing; and a sentence on how they were made."""
    step = history.step
    if step.mean_seconds > DAY and step != Step(months=1):
        raise InputError(f"{history.source} has rows of {step}, which do not add up to months. Give days or months.")
    readings = pd.Series(history.readings, history.times.tz_localize(None))
    months = readings.groupby(readings.index.to_numpy().astype("datetime64[M]"))
    means = months.mean()
    hours = 24 * pd.DatetimeIndex(means.index).days_in_month.to_numpy()
    rows = 1 if step.months else hours * 3600 / step.seconds
    is_power = history.unit.endswith("W") if history.unit else step.sub_daily and not _AMOUNTS.search(history.target)
    totals = (means * (hours if is_power else rows)).where(months.count() >= _LEAST_READ * rows)
    how = "its mean times its hours, so MW become MWh" if is_power else "the sum of its rows"
    return (
        totals,
        f"A month's {history.target!r} is {how}. Up to a tenth of its rows may be missing, and take the mean.",
    )
