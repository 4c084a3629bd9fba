"""The commands that forecast load and test its forecasts."""

from wattcast.cli.options import COMPUTE, MANY, READING, SOURCE, WRITING, Command, Option

_MODELS = "auto (the default), fast (no networks), naive, vanilla, adaptive, trees or bilstm"
_MODEL = Option("model", "NAME", f"One of {_MODELS}.")
_TIMING = (
    Option("horizon", "DURATION", "How far ahead: 1d, 36h, or a number of steps."),
    Option("gate", "HH:MM", "Issue each day's forecast at this time on the day before."),
    Option("delay", "DURATION", "Withhold the newest readings, as late meters do."),
    Option("weather_error", "typical|none", "Whether the quantiles allow for error in the coming temperature."),
)

_DEMO = (Option("folder", "FOLDER", "Where its files go. Default: wattcast-demo."), _MODEL)

_FORECAST = (
    _MODEL,
    Option("for_", "DATE", "The day to forecast, such as 2025-07-31."),
    *_TIMING,
    Option("shift", "COLUMN=+N", "A what-if, such as temperature=+3. May be repeated.", MANY),
)

_BACKTEST = (
    Option("model", "A,B", f"Any of {_MODELS}.", MANY),
    Option("test", "DURATION", "The period to test. Default: a year, or a third of a short history."),
    Option("until", "DATE", "The last day of the test."),
    Option("every", "DURATION", "The time between forecasts. Default: a day."),
    *_TIMING,
    Option("refit", "never|DURATION", "How often to train again. Default: never."),
    Option("benchmark", "COLUMN", "Someone else's forecast, to score beside ours."),
)

_ON_FILES = (SOURCE, *WRITING, *READING, *COMPUTE)

COMMANDS = (
    Command("demo", "Backtest and forecast a simulated utility. Needs no file.", (*_DEMO, *WRITING, *COMPUTE)),
    Command("inspect", "Show how a file is read, and what would be repaired.", _ON_FILES),
    Command("forecast", "Forecast the next day, with ranges, its peak and the reasons.", (*_FORECAST, *_ON_FILES)),
    Command("backtest", "Measure how good past forecasts would have been.", (*_BACKTEST, *_ON_FILES)),
)
