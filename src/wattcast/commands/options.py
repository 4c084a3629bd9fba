"""How commands are declared, and the options that they share. The jobs hold the defaults and check the values."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Option:
    """By its Python name. An option of `kind` `MANY` may be repeated. `choices` are all the values that it takes."""

    name: str
    metavar: str | None
    help: str
    kind: Any = str
    short: str | None = None
    required: bool = False
    choices: tuple[str, ...] = ()

    @property
    def flag(self) -> str:
        return "--" + self.name.rstrip("_").replace("_", "-")

    @property
    def path(self) -> bool:
        """Whether it names a file or a folder."""
        return bool(self.metavar and ("FILE" in self.metavar or "FOLDER" in self.metavar))

    @property
    def full_help(self) -> str:
        """With its choices, unless its metavar shows them."""
        if not self.choices or self.metavar == "|".join(self.choices):
            return self.help
        return f"{'Any' if self.kind == MANY else 'One'} of: {', '.join(self.choices)}. {self.help}"


@dataclass(frozen=True)
class Command:
    """`weather price` calls `wattcast.weather.price`."""

    name: str
    purpose: str
    options: tuple[Option, ...]


MANY = list[str]


def choice(name: str, choices: tuple[str, ...], help: str, required: bool = False) -> Option:
    """An option with so few choices that they can be its metavar."""
    return Option(name, "|".join(choices), help, required=required, choices=choices)


SOURCE = Option(
    "source", "FILE...", "CSV, text, workbook, Parquet, zip or gzip; - for standard input.", MANY, required=True
)

READING = (
    Option("time", "COLUMN", "The date or time; then the hour, if it has its own column.", MANY),
    Option("target", "COLUMN", "What to forecast. Several make a series each.", MANY),
    Option("id", "COLUMN", "Tells stacked series apart."),
    choice("kind", ("load", "net-load", "price", "wind", "solar"), "What the series is. Default: found from the data."),
    Option("site", "LAT,LON", "Where a solar plant is, for the sun's position. Nothing is fetched."),
    Option("tz", "ZONE", "The customers' clock, such as Europe/Berlin."),
    Option("file_tz", "ZONE", "The file's clock where it differs: UTC, +10:00."),
    Option("country", "CODE", "Public holidays, such as DE or AU-NSW."),
    choice("stamps", ("start", "end"), "Which end of its interval a time marks."),
    choice("dates", ("dmy", "mdy", "ymd"), "The order in 01/02/03."),
    choice("decimal", (".", ","), "The decimal mark."),
    Option("encoding", "NAME", "The text encoding."),
    Option("sheet", "NAME", "The sheet of a workbook."),
    Option("step", "DURATION", "Resample first, such as to 1h."),
    Option("ahead", "A,B", "The inputs known in advance, in place of the default list.", MANY),
    Option("ignore", "A,B", "Columns to leave out.", MANY),
    Option("exclude", "START..END", "A period never to learn from or score. May be repeated.", MANY),
    Option("weather", "FILE", "Weather history and forecasts. May be repeated.", MANY),
    Option("location", "LAT,LON", "Fetch the weather from Open-Meteo (free for non-commercial use)."),
    Option("weather_key", "KEY", "An Open-Meteo subscription's key."),
    Option("weather_url", "URL", "Another Open-Meteo server."),
)

WRITING = (
    Option("output", "FILE", "Write the rows to a .csv, .parquet or .xlsx file.", short="-o"),
    Option("report", "FILE.html", "Write one page that opens offline."),
    Option("json", None, "Print one JSON object in place of the summary.", bool),
)

COMPUTE = (
    Option("seed", "N", "The random seed. Default: 0.", int),
    Option("jobs", "N", "Cores to train on. Default: all.", int),
    choice("device", ("auto", "cpu", "cuda"), "Where networks train. Default: auto."),
)


def reading(*names: str) -> tuple[Option, ...]:
    """Those of the options for reading that apply to a command."""
    by_name = {option.name: option for option in READING}
    return tuple(by_name[name] for name in names)
