"""The values that a forecast and its quantiles may take."""

import numpy as np

from wattcast.data.daylight import dark_slots
from wattcast.data.history import RENEWABLES, Bools, Floats
from wattcast.data.origins import Origins


def bounds(origins: Origins) -> tuple[Floats, Floats]:
    """The least and the greatest, each `[origin, lead]` or `[origin, 1]`.

    Load that has never been negative is not forecast to be, nor any series that has never changed to change.
    Prices and net load may cross zero for the first time. Output keeps within the capacity seen so far.
    """
    lowest, highest = origins.readings.lowest()[:, None], origins.readings.highest()[:, None]
    if origins.kind in RENEWABLES:
        floor, ceiling = np.zeros_like(lowest), np.where(night(origins), 0, highest.clip(min=0))
    else:
        floor, ceiling = np.where((lowest >= 0) & (origins.kind == "load"), 0, -np.inf), np.full_like(highest, np.inf)
    return np.where(lowest == highest, lowest, floor), np.where(lowest == highest, highest, ceiling)


def night(origins: Origins) -> Bools:
    """The cells in which solar output is zero. No other kind of series has any."""
    if origins.kind != "solar" or not origins.step.sub_daily:
        return np.zeros((1, 1), bool)
    if sun := origins.sun:
        return sun.down[origins.cells]
    slots, read = origins.slots, origins.readings.so_far()
    days = np.concatenate([np.full(slots, np.nan), read[: len(read) // slots * slots]]).reshape(-1, slots)
    newest, cells = origins.known[:, None] // slots, origins.cells
    dark, saving = dark_slots(days), origins.calendar.daylight_saving
    # When the clock changes, so do the slots of dawn and dusk.
    moved = (saving[cells // slots].astype(int) - saving[np.maximum(newest - 1, 0)]) * (slots // 24)
    found: Bools = dark[newest, cells % slots] & dark[newest, (cells - moved) % slots]
    return found
