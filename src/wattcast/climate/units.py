"""The unit of a yearly temperature. Only the prior on sensitivity and the warming thresholds need it."""

import numpy as np

from wattcast.data.history import Floats
from wattcast.data.reading.degrees import unit_in
from wattcast.errors import InputError
from wattcast.models.annual.contract import scatter
from wattcast.models.annual.structural import Structural

SYMBOLS = {"C": "°C", "F": "°F", "K": "K"}
ONE_DEGREE_CELSIUS = {"C": 1, "F": 1.8, "K": 1}

# No place has a yearly mean above this in °C, even of daily maxima; few with a station have one as low in °F.
_HOTTEST_CELSIUS, _HOTTEST_FAHRENHEIT, _KELVIN = 42, 110, (200, 320)
_SELDOM_CELSIUS = 35
# Places as cold as 35 °F swing by more than this from year to year in °F; few anywhere do in °C.
_WIDEST_SCATTER = 1.2
# In °F the globe's anomalies seem to warm 1.8 times as fast as the globe does; land does so 1.4 times.
_LARGEST_ANOMALY, _FASTEST_WARMING = 5, 1.45


def known_unit(given: str | None, stated: str | None, series: Floats, source: str) -> str | None:
    """From --unit, the file, or values that allow only one."""
    unit, mean = None if given is None else unit_in(str(given)), np.nanmean(series)
    if given is not None and unit is None:
        raise InputError(f"--unit {given!r} is not understood. Give C, F or K.")
    if unit and stated and unit != stated:
        raise InputError(f"{source} says that it is in {SYMBOLS[stated]}, so --unit {unit} is wrong. Leave it out.")
    plain = "K" if _KELVIN[0] < mean < _KELVIN[1] else "F" if _HOTTEST_CELSIUS < mean < _HOTTEST_FAHRENHEIT else None
    if plain and (said := unit or stated) and said != plain:
        fix = "Correct its header" if stated else f"Give --unit {plain}"
        raise InputError(f"{source} averages {mean:.4g}, which no place does in {SYMBOLS[said]}. {fix}.")
    return unit or stated or plain


def check_celsius(series: Floats, driver: Floats, source: str) -> None:
    """Small values are in °C nearly always. Where anything in them speaks for °F, the user is asked."""
    mean = np.nanmean(series)
    warming, _ = Structural.fit(series, driver[: len(series)], prior=(0, 10)).multiple
    if mean > _SELDOM_CELSIUS:
        doubt = f"a mean of {mean:.4g} does not show it"
    elif scatter(series) > _WIDEST_SCATTER:
        doubt = "it swings from year to year as much as a series in °F"
    elif abs(mean) < _LARGEST_ANOMALY and warming > _FASTEST_WARMING:
        doubt = "it has warmed as fast as a series in °F"
    else:
        return
    raise InputError(
        f"{source} does not say its unit, and {doubt}. The response to forcing needs it: give --unit C or --unit F."
    )
