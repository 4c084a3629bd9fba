"""The outlook's own options, and the files that come beside the load."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from wattcast.data.history import History
from wattcast.data.reading import ReadOptions, Source, names
from wattcast.data.reading.options import listed
from wattcast.data.reading.stations import read_station
from wattcast.data.reading.table import key
from wattcast.data.reading.yearly import Yearly
from wattcast.errors import InputError
from wattcast.models.long_term.case import Case
from wattcast.models.long_term.parts import FEWEST_DAYS_WITH_WEATHER

Growth = str | float | Sequence[str | float]

_MOST_YEARS, _MOST_SCENARIOS, _MOST_DRIVERS, _FASTEST = 10, 9, 8, 50
_LOOKS_LIKE_A_SHARE = 0.1


@dataclass(frozen=True)
class Weather:
    """What --weather gave. `station` is one station's whole daily record, and None for any other file."""

    station: "pd.Series[float] | None"
    notes: list[str]


def whole_years(value: object, option: str) -> int:
    match = re.fullmatch(r"(\d{1,2}) ?(y|years?)?", str(value).strip().lower())
    if match is None or not 1 <= int(match[1]) <= _MOST_YEARS:
        raise InputError(f"{option} {value} cannot be used. Give a whole number of years from 1 to {_MOST_YEARS}.")
    return int(match[1])


def growth_rates(growth: Growth | None) -> list[float]:
    """
    >>> growth_rates("-1, 2.5%"), growth_rates(3)
    ([-1.0, 2.5], [3.0])
    """
    texts = listed(str(growth) if isinstance(growth, int | float) else growth)  # type: ignore[arg-type]
    rates = []
    for text in texts:
        if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+) ?%?", text) or abs(rate := float(text.rstrip("%"))) > _FASTEST:
            raise InputError(f"--growth {text!r} cannot be used. Give percent a year, from -{_FASTEST} to {_FASTEST}.")
        if 0 < abs(rate) < _LOOKS_LIKE_A_SHARE and not text.endswith("%"):
            raise InputError(f"--growth is in percent, so {text} is unclear. Give {100 * rate:g}% or {text}%.")
        rates.append(rate)
    if len(rates) > _MOST_SCENARIOS or (growth is not None and not rates):
        raise InputError(f"--growth has {len(rates)} rates. Give from 1 to {_MOST_SCENARIOS}.")
    return list(dict.fromkeys(rates))


def read_weather(station: str | None, reading: ReadOptions) -> tuple[Weather | None, ReadOptions]:
    """Also the options for reading the load, which is joined to any weather that is not one station's."""
    if reading.get("ahead") is not None:
        raise InputError("--ahead cannot apply: nothing is known years ahead. Give projections with --drivers.")
    if reading.get("site") is not None:
        raise InputError("--site cannot apply: an outlook does not use the sun's position. Leave it out.")
    if (weather := reading.get("weather")) is None:
        if station is not None:
            raise InputError("--station picks one of the stations in --weather. Add --weather FILE, or leave it out.")
        return None, reading
    try:
        record = _station(weather, station, reading)
    except InputError as error:
        if station is not None:
            raise
        note = f"--weather is used only where there is load, since it is not one station's record. {error}"
        return Weather(None, [note]), reading
    notes = [f"Weather: {note[0].lower()}{note[1:]}" for note in record.notes]
    return Weather(pd.Series(record.readings, record.times), notes), reading | {"weather": None}


def _station(weather: Source, station: str | None, reading: ReadOptions) -> History:
    def in_unit(unit: str | None) -> History:
        dates, decimal, encoding = reading.get("dates"), reading.get("decimal"), reading.get("encoding")
        return read_station(weather, station=station, unit=unit, dates=dates, decimal=decimal, encoding=encoding)

    try:
        return in_unit(None)
    except InputError as error:
        if "--unit" not in str(error):
            raise
        return in_unit("F")  # an outlook is the same in either unit, and this one rejects the fewest readings


def check_weather(case: Case) -> None:
    temperature = case.temperature if case.station is None else case.station
    shared = 0 if temperature is None else temperature.reindex(case.dates).count()
    if shared < FEWEST_DAYS_WITH_WEATHER or case.temperature is None:
        raise InputError(
            f"--weather has temperatures for too few of the load's days ({case.dates[0]:%Y-%m-%d} to "
            f"{case.dates[-1]:%Y-%m-%d}) to learn their effect. Give a file that shares a year with the load."
        )


def drivers_for(yearly: Yearly, case: Case, ahead: pd.DatetimeIndex) -> pd.DataFrame:
    """By year. Where the file has several sets, the one that is labelled with the series' name."""
    frame, labels, series = yearly.frame, list(yearly.labels), case.history.series
    if frame["year"].duplicated().any():
        frame = frame[(frame[labels].map(key) == key(series or "?")).any(axis=1)]
        if frame.empty or frame["year"].duplicated().any():
            raise InputError(
                f"{yearly.source} has several rows a year, by {labels[0]!r}. Give one set of drivers at a time, or "
                "one for each series, labelled with its name."
            )
    drivers = frame.drop(columns=labels).set_index("year")
    if drivers.shape[1] > _MOST_DRIVERS:
        raise InputError(f"{yearly.source} has {drivers.shape[1]} drivers. Keep the {_MOST_DRIVERS} that matter most.")
    first, last = case.dates[-1].year - 1, ahead[-1].year
    for name in drivers:
        known, about = drivers[name].dropna(), f"{yearly.source}, column {name!r}"
        if (known <= 0).any() or names.says(str(name), "growth|change|yoy"):
            raise InputError(f"{about} is not a level above zero. Give the population or the GDP, not its growth.")
        if len(known) < 2 or known.index[0] > first or known.index[-1] < last:
            raise InputError(
                f"{about} must run from {first} or earlier to {last}, where the outlook ends. Add the past years and "
                "your projections, or give fewer --years."
            )
    return drivers
