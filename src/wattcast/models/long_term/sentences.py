"""What the default outlook found in the history, in plain sentences."""

import numpy as np
import pandas as pd

from wattcast.models.long_term.breaks import Breaks
from wattcast.models.long_term.parts import Setting


def month_of(number: int, setting: Setting) -> pd.Timestamp:
    return setting.ahead[0] + pd.DateOffset(months=int(number))


def on_fit(setting: Setting, breaks: Breaks, left_out: list[int], wild_days: int, logarithmic: bool) -> tuple[str, ...]:
    def size(change: float) -> str:
        return f"{abs(np.expm1(change)):.0%}" if logarithmic else f"{abs(change):.0%} of its mean"

    def name(number: int) -> str:
        return f"{month_of(number, setting):%B %Y}"

    found = [_on_weather(setting)]
    if left_out:
        runs = np.split(left_out, np.flatnonzero(np.diff(left_out) > 1) + 1)
        spans = "; ".join(" to ".join(dict.fromkeys(map(name, run[[0, -1]]))) for run in runs)
        found.append(f"Left out of the trend, being far from the months around them: {spans}.")
    if breaks.unfinished:
        found.append(
            f"The history ends {size(breaks.unfinished)} below its trend. That is taken to pass, as a lockdown does; "
            "the lower ends of the ranges allow for it to last."
        )
    for number, change in sorted(breaks.steps.items()):
        found.append(
            f"The load stepped {'up' if change > 0 else 'down'} by {size(change)} in {name(number)}. "
            "The new level is kept, and the step does not count as growth."
        )
    if wild_days:
        found.append(f"Days left out, being far from all others in their month: {wild_days:,}.")
    return tuple(found)


def _on_weather(setting: Setting) -> str:
    years = setting.weather_years
    if years is None:
        return (
            "No temperatures cover most of a year of the load, so its own past months stand in for the weather, and "
            "the history is not weather-normalised. --weather brings a station's."
        )
    replayed = (
        f"The temperatures of {years.dates[0]:%B %Y} to {years.dates[-1]:%B %Y} were replayed, shifted by up to "
        f"{years.furthest_shift} days each way"
    )
    if years.warming is None:
        return f"{replayed}; they are too few to adjust for warming."
    return f"{replayed}, and brought to today's climate by their trend of {years.warming:+z.2f} degrees a decade."
