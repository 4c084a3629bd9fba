"""Where a solar plant is."""

from dataclasses import replace

import numpy as np

from wattcast.data.daylight import Sun, parse_place
from wattcast.data.history import History
from wattcast.data.open_meteo import Service
from wattcast.data.origins import FEWEST_DAYS
from wattcast.data.step import DAY
from wattcast.errors import InputError

_MOST_AT_NIGHT = 0.02


def placed(histories: list[History], site: str | tuple[float, float] | None, service: Service | None) -> list[History]:
    """The place is --site or, failing that, the one whose weather is fetched."""
    flag, place = "--location", (service.latitude, service.longitude) if service else None
    if site is not None:
        flag, place = "--site", parse_place(site, "--site")
        if not any(map(_has_nights, histories)):
            raise InputError(
                "--site applies only to solar output in steps of under a day. Leave it out, or add --kind solar."
            )
    return [_at(history, place, flag) if _has_nights(history) else history for history in histories]


def _has_nights(history: History) -> bool:
    return history.kind == "solar" and history.step.sub_daily


def _at(history: History, place: tuple[float, float] | None, flag: str) -> History:
    if place is None:
        note = "Night is the times of day with no output in the last week. --site LAT,LON adds the sun's position."
        return replace(history, notes=(*history.notes, note))
    if history.times.tz is None:
        raise InputError(f"{history.source} has no time zone, so the sun's position at {flag} is unknown. Give --tz.")
    early = slice(FEWEST_DAYS * DAY // history.step.seconds)
    output = np.nan_to_num(history.readings[early]).clip(min=0)
    at_night = output[Sun.over(history.times[early], history.step, place).down].sum()
    if at_night > _MOST_AT_NIGHT * output.sum():
        raise InputError(
            f"{history.source}: {at_night / output.sum():.0%} of the first two weeks' output comes while the sun is "
            f"down at {flag} {place[0]:g},{place[1]:g}. Check that place, --tz, --file-tz and --stamps."
        )
    note = f"Night and the clear sky follow the sun's position at {place[0]:g}, {place[1]:g}."
    return replace(history, place=place, notes=(*history.notes, note))
