"""From a station's daily extremes to its history. A value is judged by fixed limits and by earlier days alone."""

import numpy as np
import pandas as pd

from wattcast.data.history import Bools, Floats, History, Input, Repair
from wattcast.data.repairs import NOT_USED, repairs_of
from wattcast.data.step import DAY, Step
from wattcast.errors import InputError

TARGET = "temperature"
LIMITS = {"C": (-90, 57), "F": (-130, 135)}  # just beyond the lowest and highest ever measured
_BEYOND_THE_PAST = {"C": 20, "F": 36}  # records fall by a few degrees at a time
_CROSSING = {"C": 5, "F": 9}  # extremes that are read at different hours can cross
_LEAST_PAST = 140  # days of the same calendar month: five years
_EXTREMES = ("maximum", "minimum")


def daily_history(
    source: str,
    days: pd.DatetimeIndex,
    columns: dict[str, Floats],
    flagged: dict[str, Bools],
    excluded: Bools,
    unit: str,
) -> History:
    """`columns` are any of "maximum", "minimum" and "mean"; `flagged` is where the publisher doubts each."""
    kept, repairs = _screened(columns, flagged, days, unit)
    if kept.keys() >= set(_EXTREMES) and (columns["maximum"] < columns["minimum"]).sum() > max(len(days) / 2, 2):
        raise InputError(f"{source}: on most days the maximum is under the minimum. Swap the names of the columns.")
    actual, readings = _half_way(columns, len(days)), _half_way(kept, len(days))
    notes = []
    if "mean" in columns:
        lacking = np.isnan(actual)
        actual, readings = np.where(lacking, columns["mean"], actual), np.where(lacking, kept["mean"], readings)
        if len(columns) > 1 and (used := lacking & ~np.isnan(readings)).any():
            notes.append(f"On {used.sum():,} day(s) that lack an extreme, the file's own mean is used.")
            repairs += repairs_of(TARGET, "mean used", days, used, "the file's own mean stands for the day")
    if np.isnan(readings).all():
        raise InputError(f"{source}: no day has a temperature that is possible in °{unit}. Check --target.")
    if rejected := int((np.isnan(readings) & ~np.isnan(actual)).sum()):
        notes.append(f"{rejected:,} day(s) are flagged in the file or cannot be right, and count as missing.")
    repairs += repairs_of(TARGET, "gap", days, np.isnan(actual), "never learned from or scored")
    repairs += repairs_of(TARGET, "excluded", days, excluded, "never learned from or scored")
    extremes = [name for name in _EXTREMES if name in kept]
    return History(
        source=source,
        target=TARGET,
        step=Step(DAY),
        times=days,
        actual=actual,
        readings=np.where(excluded, np.nan, readings),
        inputs=tuple(Input(name, "temperature", np.where(excluded, np.nan, kept[name]), False) for name in extremes),
        unit=unit,
        repairs=tuple(repairs),
        notes=tuple(notes),
    )


def _half_way(columns: dict[str, Floats], count: int) -> Floats:
    maximum, minimum = (columns.get(name, np.full(count, np.nan)) for name in _EXTREMES)
    return (maximum + minimum) / 2


def _screened(
    columns: dict[str, Floats], flagged: dict[str, Bools], days: pd.DatetimeIndex, unit: str
) -> tuple[dict[str, Floats], list[Repair]]:
    kept = {name: values.copy() for name, values in columns.items()}
    repairs: list[Repair] = []

    def reject(name: str, kind: str, which: Bools) -> None:
        repairs.extend(repairs_of(name, kind, days, which & ~np.isnan(kept[name]), NOT_USED))
        kept[name][which] = np.nan

    lowest, highest = LIMITS[unit]
    for name, values in kept.items():
        reject(name, "flagged", flagged[name])
        reject(name, "impossible", (values < lowest) | (values > highest))
        reject(name, "spike", _beyond_the_past(values, days) > _BEYOND_THE_PAST[unit])
    if kept.keys() >= set(_EXTREMES):
        swapped = kept["maximum"] + _CROSSING[unit] < kept["minimum"]
        for name in _EXTREMES:
            reject(name, "swapped", swapped)
    return kept, repairs


def _beyond_the_past(values: Floats, days: pd.DatetimeIndex) -> Floats:
    """How far each value is outside all but the rarest earlier ones of its month, which may be slips themselves."""
    beyond = np.full(len(values), np.nan)
    for rows in pd.Series(values).groupby(days.month).indices.values():
        past = pd.Series(values[rows]).shift().expanding(_LEAST_PAST)
        low, high = (past.quantile(share).to_numpy() for share in (0.005, 0.995))
        beyond[rows] = np.maximum(low - values[rows], values[rows] - high)
    return beyond
