"""Every option, declared once, by its Python name. The jobs hold the defaults and check the values."""

from dataclasses import dataclass
from inspect import Parameter
from typing import Annotated, Any

import typer


@dataclass(frozen=True)
class Option:
    """`kind` is `list[str]` for an option that may be repeated."""

    name: str
    metavar: str | None
    help: str
    kind: Any = str
    short: str | None = None

    @property
    def parameter(self) -> Parameter:
        flags = filter(None, [self.short, "--" + self.name.rstrip("_").replace("_", "-")])
        declared = typer.Option(*flags, metavar=self.metavar, help=self.help, show_default=False)
        kind: Any = self.kind | None
        return Parameter(self.name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, declared])


_MANY = list[str]

SOURCE = Parameter(
    "source",
    Parameter.KEYWORD_ONLY,
    annotation=Annotated[
        _MANY,
        typer.Argument(metavar="FILE...", help="CSV, text, workbook, Parquet, zip or gzip; - for standard input."),
    ],
)

READING = (
    Option("time", "COLUMN", "The date or time; then the hour, if it has its own column.", _MANY),
    Option("target", "COLUMN", "What to forecast. Several make a series each.", _MANY),
    Option("id", "COLUMN", "Tells stacked series apart."),
    Option("tz", "ZONE", "The customers' clock, such as Europe/Berlin."),
    Option("file_tz", "ZONE", "The file's clock where it differs: UTC, +10:00."),
    Option("country", "CODE", "Public holidays, such as DE or AU-NSW."),
    Option("stamps", "start|end", "Which end of its interval a time marks."),
    Option("dates", "dmy|mdy|ymd", "The order in 01/02/03."),
    Option("decimal", ".|,", "The decimal mark."),
    Option("encoding", "NAME", "The text encoding."),
    Option("sheet", "NAME", "The sheet of a workbook."),
    Option("step", "DURATION", "Resample first, such as to 1h."),
    Option("ahead", "A,B", "The inputs known in advance, in place of the default list.", _MANY),
    Option("ignore", "A,B", "Columns to leave out.", _MANY),
    Option("exclude", "START..END", "A period never to learn from or score. May be repeated.", _MANY),
    Option("weather", "FILE", "Weather history and forecasts. May be repeated.", _MANY),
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
    Option("device", "auto|cpu|cuda", "Where networks train. Default: auto."),
)

_MODELS = "auto (the default), fast (no networks), naive, vanilla, adaptive, trees or bilstm"
_MODEL = Option("model", "NAME", f"One of {_MODELS}.")
_TIMING = (
    Option("horizon", "DURATION", "How far ahead: 1d, 36h, or a number of steps."),
    Option("gate", "HH:MM", "Issue each day's forecast at this time on the day before."),
    Option("delay", "DURATION", "Withhold the newest readings, as late meters do."),
    Option("weather_error", "typical|none", "Whether the quantiles allow for error in the coming temperature."),
)

DEMO = (Option("folder", "FOLDER", "Where its files go. Default: wattcast-demo."), _MODEL)

FORECAST = (
    _MODEL,
    Option("for_", "DATE", "The day to forecast, such as 2025-07-31."),
    *_TIMING,
    Option("shift", "COLUMN=+N", "A what-if, such as temperature=+3. May be repeated.", _MANY),
)

BACKTEST = (
    Option("model", "A,B", f"Any of {_MODELS}.", _MANY),
    Option("test", "DURATION", "The period to test. Default: a year, or a third of a short history."),
    Option("until", "DATE", "The last day of the test."),
    Option("every", "DURATION", "The time between forecasts. Default: a day."),
    *_TIMING,
    Option("refit", "never|DURATION", "How often to train again. Default: never."),
    Option("benchmark", "COLUMN", "Someone else's forecast, to score beside ours."),
)
