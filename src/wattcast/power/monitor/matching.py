"""Which of the log's series a file holds, and whether it was read as it was when they were forecast."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from wattcast.data.history import History
from wattcast.data.runs import instants
from wattcast.data.step import Step
from wattcast.errors import InputError
from wattcast.store.log_reading import LoggedSeries, forecasts_of

_FURTHEST_CLOCK = 26 * 3600
_READINGS_COMPARED = 30
_AS_FORECAST = "Give the options for reading that the forecasts had"


def matched(histories: Sequence[History], logged: Sequence[LoggedSeries], log: Path) -> list[list[int]]:
    """For each history, its ids in the log."""
    by_name: dict[tuple[str, str | None], list[LoggedSeries]] = {}
    for each in logged:
        by_name.setdefault((each.target, _without_target(each.name, each.target)), []).append(each)
    found, own = [], {(history.target, history.series) for history in histories}
    for history in histories:
        named = by_name.get((history.target, _without_target(history.series, history.target)), [])
        named = [each for each in named if each.name == history.series or (each.target, each.name) not in own]
        alike = [each.id for each in named if not _difference(history, each)]
        if named and not alike:
            zone = forecasts_of(log, [named[-1].id])["zone"].iloc[-1]
            raise InputError(f"{history.source} {_difference(history, named[-1], zone)}")
        found.append(alike)
    if not any(found):
        raise InputError(
            f"{log} has no forecast of {some([label(each.series, each.target) for each in histories])}, which "
            f"{histories[0].source} holds. It has {some([label(each.name, each.target) for each in logged])}. "
            "Give the file that was forecast, with the same --target and --id."
        )
    return found


def check_clock(history: History, forecasts: pd.DataFrame, points: pd.DataFrame, zone_imposed: bool) -> None:
    """`zone_imposed`: --tz may have decided which instants the file's times are, and not only how they are shown."""
    starts, zone = instants(history.times), forecasts["zone"].iloc[-1]
    fix = f"{_AS_FORECAST}, such as --tz {zone}, --file-tz and --stamps." if history.times.tz else f"{_AS_FORECAST}."
    times = points["time"].to_numpy()
    within = times[(starts[0] <= times) & (times <= starts[-1])]
    if np.count_nonzero(starts[np.searchsorted(starts, within)] == within) < len(within) / 2:
        raise InputError(f"{history.source}: its rows do not start at the times that the log's forecasts do. {fix}")
    shift = _shift(history, forecasts[-_READINGS_COMPARED:])
    if shift:
        raise InputError(
            f"{history.source}: its readings are {Step(abs(shift) * history.step.mean_seconds)} "
            f"{'later' if shift > 0 else 'earlier'} than when the log's forecasts were made from them. {fix}"
        )
    if shift is None and zone_imposed:
        newest = points[points["forecast_id"] == forecasts["id"].iloc[-1]]
        shown = pd.to_datetime(newest["time"].to_numpy(), unit="s", utc=True).tz_convert(history.times.tz)
        if (instants(shown.tz_localize(None)) - instants(shown) != newest["utc_offset"]).any():
            raise InputError(
                f"{history.source} was read in {history.times.tz}, and the log's forecasts are in {zone}. Give "
                f"--tz {zone}, and --file-tz too if the file's times have no offsets and keep another clock."
            )


def label(series: str | None, target: str) -> str:
    name = _without_target(series, target)
    return repr(target) if name is None else f"{target!r} for {name!r}"


def some(labels: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(labels))
    return ", ".join(distinct[:3]) + f" and {len(distinct) - 3:,} more" * (len(distinct) > 3)


def _without_target(series: str | None, target: str) -> str | None:
    """The reader adds the target to a series' name only when several are read together."""
    return None if series is None or series == target else series.removesuffix(f"/{target}")


def _difference(history: History, logged: LoggedSeries, zone: str | None = None) -> str | None:
    if logged.step != str(history.step):
        return (
            f"has rows of {history.step}, and the log's forecasts have rows of {logged.step}. "
            f"Give --step {logged.step}, or the file that was forecast."
        )
    if logged.zoned and history.times.tz is None:
        return f"has no time zone, and the log's forecasts are in {zone}. Give --tz {zone}."
    if not logged.zoned and history.times.tz is not None:
        return "was read with a time zone, and the log's forecasts have none. Give times without offsets, and no --tz."
    if logged.unit and history.unit and logged.unit != history.unit:
        return f"is in {history.unit}, and the log's forecasts are in {logged.unit}. Give readings in {logged.unit}."
    return None


def _shift(history: History, forecasts: pd.DataFrame) -> int | None:
    """By how many rows the readings that the log noted have moved in this file; None if that cannot be told."""
    starts = instants(history.times)
    noted = forecasts[forecasts["last_time"].isin(starts) & (forecasts["last_reading"] != 0)]
    noted = noted.drop_duplicates("last_reading")
    reach = max(1, _FURTHEST_CLOCK // history.step.mean_seconds)
    shifts = np.arange(-reach, reach + 1)
    rows = np.searchsorted(starts, noted["last_time"].to_numpy(np.int64))[:, None] + shifts + reach
    around = np.pad(history.actual, reach, constant_values=np.nan)[rows]
    same = np.isclose(around, noted["last_reading"].to_numpy(float)[:, None], rtol=1e-9, atol=0).sum(axis=0)
    best = int(same.argmax())
    # One reading can equal another by chance.
    sure = same[best] > max(1, len(noted) / 2) and same[best] > np.delete(same, best).max()
    return int(shifts[best]) if sure else None
