"""The commands that forecast load and test its forecasts."""

from dataclasses import replace

from wattcast.commands.options import COMPUTE, MANY, READING, SOURCE, WRITING, Command, Option, choice

_MODELS = (
    *("auto", "fast", "lean", "naive", "vanilla", "adaptive", "trees", "sarima"),
    *("lstm", "gru", "bilstm", "elman", "cnn-lstm", "cnn-bilstm", "chronos", "auto+chronos"),
)
_DOWNLOAD = "chronos downloads its weights from Hugging Face the first time."
_MODEL = Option(
    "model", "NAME", f"Default: auto. fast has no networks; lean is for large fleets. {_DOWNLOAD}", choices=_MODELS
)
_SEVERAL_MODELS = replace(_MODEL, metavar="A,B", kind=MANY)
_SCHEDULE = (
    Option("horizon", "DURATION", "How far ahead: 1d, 36h, or a number of steps."),
    Option("gate", "HH:MM", "Issue each day's forecast at this time on the day before."),
    Option("delay", "DURATION", "Withhold the newest readings, as late meters do."),
)
_TIMING = (
    *_SCHEDULE,
    choice("weather_error", ("typical", "none"), "Whether the quantiles allow for error in the coming temperature."),
)

_CLUSTER = Option("cluster", "ADDRESS", "Work on a Dask cluster, such as tcp://10.0.0.5:8786.")

_HIERARCHY = Option("hierarchy", "FILE", "A table of child and parent. Makes zones add up to their totals.")

_NETWORK = (
    Option("preset", "NAME", "A paper's network.", choices=("yaprakdal-daily", "yaprakdal-hourly", "gochhait")),
    Option("layers", "A,B", "A recurrent model's layers, such as 'lstm 64, dropout 0.2, dense 32'."),
    Option("epochs", "N", "Passes over the training samples.", int),
    Option("batch", "N", "Samples in a batch.", int),
    Option("rate", "X", "The learning rate.", float),
    Option("decay", "X", "The weight decay.", float),
    choice("schedule", ("constant", "triangle", "tenths"), "How the learning rate changes."),
    Option("clip", "X", "The largest norm of a gradient.", float),
    Option("validation", "SHARE", "The newest share of the samples, held out of training.", float),
    Option("patience", "N", "Stop after so many epochs without a better validation loss.", int),
)
_SIZED_NETWORK = (
    Option("hidden", "N", "Units in each recurrent layer.", int),
    Option("lookback", "N", "Let a recurrent model read so many past rows.", int),
    Option("chronos", "MODEL", "For --model chronos: a Hugging Face name or a folder. Default: amazon/chronos-2."),
    *_NETWORK,
)

_DEMO = (Option("folder", "FOLDER", "Where its files go. Default: wattcast-demo."), _MODEL)

_FORECAST = (
    _MODEL,
    Option("for_", "DAY", "The day to forecast: today, tomorrow, or one such as 2025-07-31."),
    *_TIMING,
    Option("shift", "COLUMN=+N", "A what-if, such as temperature=+3. May be repeated.", MANY),
    Option("from_", "MODEL_FILE", "Forecast with a model that train wrote, caught up on newer readings."),
    Option("fallback", None, "If weather or a part of the model fails, still forecast, marked as degraded.", bool),
    Option("log", "FILE", "Add the forecast to this log, for monitor to score."),
    _HIERARCHY,
    _CLUSTER,
)

_TRAIN = (
    Option("output", "MODEL_FILE", "Where to write the model, such as load.wattcast.", short="-o", required=True),
    _MODEL,
    Option("until", "DATE", "The last day to learn from."),
    *_SCHEDULE,
    SOURCE,
    *(option for option in WRITING if option.name != "output"),
    *READING,
    *COMPUTE,
    _CLUSTER,
)

_BACKTEST = (
    _SEVERAL_MODELS,
    Option("test", "DURATION", "The period to test. Default: a year, or a third of a short history."),
    Option("until", "DATE", "The last day of the test."),
    Option("every", "DURATION", "The time between forecasts. Default: a day."),
    *_TIMING,
    Option("refit", "never|DURATION", "How often to train again. Default: never."),
    Option("benchmark", "COLUMN", "Someone else's forecast, to score beside ours."),
    _HIERARCHY,
    _CLUSTER,
)

_STUDY = (
    replace(_SEVERAL_MODELS, help=f"Default: lstm. Only recurrent ones get the whole grid. {_DOWNLOAD}"),
    Option("inputs", "A,B", "Default: all that apply.", MANY, choices=("univariate", "multivariate", "ahead")),
    Option("lookbacks", "A,B", "Rows or durations of history to try. Default for daily rows: 7,14,21,28.", MANY),
    Option("hidden", "A,B", "Sizes of the recurrent layers to try.", MANY),
    Option("split", "SHARE", "The first share of the rows, to train on. Default: 0.8.", float),
    Option("seeds", "N", "How many seeds to train each network from. Default: 3.", int),
)

_ON_FILES = (SOURCE, *WRITING, *READING, *COMPUTE)

COMMANDS = (
    Command("demo", "Backtest and forecast a simulated utility. Needs no file.", (*_DEMO, *WRITING, *COMPUTE)),
    Command("inspect", "Show how a file is read, and what would be repaired.", _ON_FILES),
    Command(
        "forecast",
        "Forecast the next day, with ranges, its peak and the reasons.",
        (*_FORECAST, *_ON_FILES, *_SIZED_NETWORK),
    ),
    Command("backtest", "Measure how good past forecasts would have been.", (*_BACKTEST, *_ON_FILES, *_SIZED_NETWORK)),
    Command(
        "study", "Find whether weather helps, and how much history a network needs.", (*_STUDY, *_ON_FILES, *_NETWORK)
    ),
    Command("train", "Train a model once, and save it for forecast --from.", (*_TRAIN, *_SIZED_NETWORK)),
)
