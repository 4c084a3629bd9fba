"""The commands that the server offers, and which of their options. What is not let in here does not exist for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wattcast.commands import COMMANDS
from wattcast.commands.options import READING, Option, choice

INSPECT = "inspect"

_UPLOADS = ("source", "weather", "exposure", "forcing", "drivers", "forecast", "hierarchy")
# Sorts of value that can only be text or a number. A new sort, which might be a path or an address, stays out.
_PLAIN = {
    *("N", "X", "MONEY", "RATE", "SHARE", "K[,K2]", "65F|18C", "A,B", "NAME", "CODE", "UNIT", "ZONE"),
    *("DAY", "DATE", "DURATION", "never|DURATION", "HH:MM", "START..END"),
    *("MONTHS", "11,12,1", "YEAR", "YEARS", "YEAR-YEAR"),
    *("COLUMN", "COLUMN=+N", "FUEL=COLUMN", "FUEL=N%"),
}
_PLAIN_BY_NAME = ("site",)  # `location` has the same sort of value, and fetches
_SERVERS_OWN = ("json", "jobs")
_ABOUT_READING = {"source", "station", "unit", *(option.name for option in READING)}


@dataclass(frozen=True)
class Kind:
    """A kind of file. It is read as the command `like` reads it, which applies the option `later` afterwards."""

    label: str
    like: str
    first: str
    later: str = ""

    @property
    def options(self) -> dict[str, Option]:
        offered = _offered(self.like)
        return {name: offered[name] for name in offered if is_about_reading(name) and name != self.later}


KINDS = {
    "load": Kind("Load, prices or generation", "inspect", "target time tz country"),
    "station": Kind("A weather station's temperatures", "weather fit", "target time unit station"),
    "market": Kind("A market's closing prices", "direction", "target time"),
    "warming": Kind("Temperature by year", "climate project", "target time", "unit"),
    "yearly": Kind("Emissions, fuels or other figures by year", "climate warn", "target time", "country"),
}


@dataclass(frozen=True)
class Job:
    """`first` are the options that state the question. In `sample`, an upload is the name of a simulated file."""

    command: str
    title: str
    kind: str
    first: str
    sample: Mapping[str, Any]

    @property
    def name(self) -> str:
        return self.command.replace(" ", "-")

    @property
    def purpose(self) -> str:
        return next(command.purpose for command in COMMANDS if command.name == self.command)

    @cached_property
    def options(self) -> dict[str, Option]:
        """By the names that the API uses."""
        if self.name != INSPECT:
            return _offered(self.command)
        holds = choice("holds", tuple(KINDS), "What the file holds. Default: what its columns' names suggest.")
        of_any_kind = {name: option for kind in reversed(KINDS.values()) for name, option in kind.options.items()}
        return {"holds": holds, **KINDS["load"].options, **of_any_kind}

    def uploads(self, options: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in options.items() if self.options[name].path}


def is_about_reading(name: str) -> bool:
    return name in _ABOUT_READING


def _offered(command: str) -> dict[str, Option]:
    [options] = [each.options for each in COMMANDS if each.name == command]
    return {option.name.rstrip("_"): option for option in options if _is_offered(option)}


def _is_offered(option: Option) -> bool:
    if option.path:
        return option.name in _UPLOADS
    plain = option.kind is bool or option.choices or option.metavar in _PLAIN or option.name in _PLAIN_BY_NAME
    return bool(plain) and option.name not in _SERVERS_OWN


_UTILITY = {"source": "utility", "tz": "America/New_York", "country": "US"}
_STATION = {"source": "station"}
_HEATING = {**_STATION, "index": "hdd", "base": "18C"}

_JOBS = (
    Job(INSPECT, "Inspection", "load", "", _UTILITY),
    Job("forecast", "Forecast", "load", "for horizon model", _UTILITY),
    Job("backtest", "Backtest", "load", "test horizon model", _UTILITY),
    Job(
        "study",
        "Study",
        "load",
        "model inputs lookbacks seeds",
        {**_UTILITY, "step": "1d", "lookbacks": ["7", "14"], "seeds": 1},
    ),
    Job("outlook", "Long-term outlook", "load", "years growth", {**_UTILITY, "years": 2}),
    Job(
        "weather price",
        "Weather price",
        "station",
        "index base start end payoff strike",
        {**_HEATING, "start": "2025-11-01", "end": "2026-03-31", "payoff": "put", "strike": "2100"},
    ),
    Job(
        "weather index",
        "Weather index",
        "station",
        "index base start end",
        {**_HEATING, "start": "2025-01-01", "end": "2025-01-31"},
    ),
    Job(
        "weather hedge",
        "Weather hedge",
        "station",
        "exposure index base value",
        {**_STATION, "exposure": "utility", "index": "cdd", "base": "18C", "value": 30, "months": ["5,6,7,8,9"]},
    ),
    Job("weather fit", "Temperature model", "station", "model", _STATION),
    Job("weather backtest", "Temperature backtest", "station", "test model", {**_STATION, "years": 5}),
    Job(
        "climate project",
        "Climate projection",
        "warming",
        "years forcing",
        {"source": "warming", "forcing": "forcing"},
    ),
    Job("climate warn", "Emissions warning", "yearly", "years country growth", {"source": "emissions"}),
    Job("direction", "Market direction", "market", "test cost_bps", {"source": "market"}),
)
JOBS = {job.name: job for job in _JOBS}
