"""A station's daily temperatures without those that cannot be, judged by fixed limits and by earlier days alone."""

import numpy as np
import pandas as pd

from wattcast.data.history import Bools, Floats, Repair
from wattcast.data.repairs import NOT_USED, repairs_of

LIMITS = {"C": (-90, 57), "F": (-130, 135)}  # just beyond the lowest and highest ever measured
_BEYOND_THE_PAST = {"C": 20, "F": 36}  # the heat of June 2021 in British Columbia broke records by about 5 °C
_LEAST_PAST = 1000  # days, so that every season has been seen


def screen_temperatures(
    columns: dict[str, Floats], flagged: dict[str, Bools], days: pd.DatetimeIndex, unit: str
) -> tuple[dict[str, Floats], list[Repair]]:
    """`columns` are any of "maximum", "minimum" and "mean"; `flagged` is where the publisher doubts each."""
    kept = {name: values.copy() for name, values in columns.items()}
    repairs: list[Repair] = []

    def reject(name: str, kind: str, which: Bools) -> None:
        repairs.extend(repairs_of(name, kind, days, which & ~np.isnan(kept[name]), NOT_USED))
        kept[name][which] = np.nan

    lowest, highest = LIMITS[unit]
    for name, values in kept.items():
        reject(name, "flagged", flagged[name])
        reject(name, "impossible", (values < lowest) | (values > highest))
        reject(name, "spike", _far_beyond_the_past(values, _BEYOND_THE_PAST[unit]))
    if "maximum" in kept and "minimum" in kept:
        swapped = kept["maximum"] < kept["minimum"]
        reject("maximum", "swapped", swapped)
        reject("minimum", "swapped", swapped)
    return kept, repairs


def _far_beyond_the_past(values: Floats, margin: float) -> Bools:
    """Against nearly the extremes of earlier days, so that one slip does not open the way for the next."""
    past = pd.Series(values).shift().expanding(_LEAST_PAST)
    return (values < past.quantile(0.001).to_numpy() - margin) | (values > past.quantile(0.999).to_numpy() + margin)
