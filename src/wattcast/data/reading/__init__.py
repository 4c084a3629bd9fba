"""A user's files or frames, read into checked histories."""

from typing import Unpack

import numpy as np
import pandas as pd

from wattcast.data.history import History, Input, Kind
from wattcast.data.reading.options import ReadOptions, Source
from wattcast.data.step import Step

__all__ = ["ReadOptions", "Source", "read"]


def read(source: Source, *, benchmark: str | None = None, **options: Unpack[ReadOptions]) -> list[History]:
    """One history for each series in `source`."""
    frame = source.copy() if isinstance(source, pd.DataFrame) else pd.read_csv(str(source))
    stamps = frame.pop(frame.columns[0])
    aware = pd.Timestamp(stamps.iloc[0]).tz is not None
    times = pd.DatetimeIndex(pd.to_datetime(stamps, utc=aware)).as_unit("us")
    zone = options.get("tz")
    frame.index = times = times.tz_convert(zone or "UTC") if aware else times
    step = Step(int((times[1] - times[0]).total_seconds()))
    frame = frame.reindex(times := step.range(times[0], times[-1]))
    target = str(options.get("target") or frame.columns[0])
    actual = frame.pop(target).to_numpy(float)
    rival = frame.pop(benchmark).to_numpy(float) if benchmark else None
    words: dict[str, Kind] = {"temp": "temperature", "dry": "temperature", "dew": "moisture"}
    words |= {"humid": "moisture", "holiday": "holiday", "forecast": "forecast"}
    kinds = {name: next((k for word, k in words.items() if word in name), "other") for name in frame.columns}
    inputs = tuple(Input(n, k, frame[n].to_numpy(float), k != "other") for n, k in kinds.items())
    readings = np.where(actual > 0, actual, np.nan)
    country = (options.get("country") or "").upper() or None
    name = "the frame" if isinstance(source, pd.DataFrame) else str(source)
    return [
        History(name, target, step, times, actual, readings, inputs, None, None, country, zone, rival)
    ]
