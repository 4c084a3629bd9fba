"""When a solar plant can produce: by the sun's position where its place is known, or else by its recent days."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wattcast.data.history import Bools, Floats
from wattcast.data.step import Step
from wattcast.errors import InputError

_HORIZON_DEGREES = -1
_TRACE = 0.002
_DARK_DAYS = 7


def parse_place(place: str | tuple[float, float], flag: str) -> tuple[float, float]:
    try:
        latitude, longitude = map(float, place.split(",") if isinstance(place, str) else place)
    except (TypeError, ValueError):
        latitude = longitude = np.nan
    if not (abs(latitude) <= 90 and abs(longitude) <= 180):
        raise InputError(
            f"{flag} {place!r} is not a place. Give latitude, then longitude, in degrees with "
            f"decimal points, as in {flag}=-37.81,144.96."
        )
    return latitude, longitude


@dataclass(frozen=True)
class Sun:
    """For each interval: the irradiance under a clear sky in kW/m², and the unit vector toward the sun."""

    clear_sky: Floats
    east: Floats
    north: Floats
    down: Bools

    @classmethod
    def over(cls, times: pd.DatetimeIndex, step: Step, place: tuple[float, float]) -> "Sun":
        from pvlib import clearsky, solarposition

        shares = np.linspace(0, 1, max(3, 1 + step.seconds // 3600))
        moments = [times + pd.Timedelta(seconds=round(share * step.seconds)) for share in shares]
        positions = [solarposition.ephemeris(each.as_unit("ns"), *place) for each in moments]
        clear_sky = [clearsky.haurwitz(each["apparent_zenith"])["ghi"].to_numpy() / 1000 for each in positions]
        elevation, azimuth = (np.array([each[name] for each in positions]) for name in ("elevation", "azimuth"))
        flat, azimuth = np.cos(np.radians(elevation)), np.radians(azimuth)
        return cls(
            np.mean(clear_sky, axis=0),
            np.mean(flat * np.sin(azimuth), axis=0),
            np.mean(flat * np.cos(azimuth), axis=0),
            elevation.max(axis=0) < _HORIZON_DEGREES,
        )


def dark_slots(days: Floats) -> Bools:
    """From `[day, slot]` output, the slots that by each day's end had been dark for a week.

    Days without any output do not count, so that an outage or a gap is not taken for a night.

    >>> dark_slots(np.tile([0.0, 5.0], (7, 1)))[-2:].tolist()
    [[False, False], [True, False]]
    """
    capacity = np.fmax.accumulate(np.fmax.reduce(days, axis=1)).clip(min=0)
    lit = days > _TRACE * capacity[:, None]
    count = np.cumsum(lit.any(axis=1))[:, None]
    dark: Bools = count - np.maximum.accumulate(np.where(lit, count, 0)) >= _DARK_DAYS
    return dark
