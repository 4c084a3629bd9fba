"""The commands for temperature and its derivatives."""

from dataclasses import replace

from wattcast.commands.options import COMPUTE, MANY, SOURCE, WRITING, Command, Option, choice, reading

_Options = tuple[Option, ...]

_MODEL = choice("model", ("auto", "ou", "elman"), "Default: auto.")
_UNTIL = Option("until", "DATE", "The last day to use.")
_INDEX = choice(
    "index", ("hdd", "cdd", "cat"), "Heating or cooling degree days, or cumulative temperature.", required=True
)
_BASE = Option("base", "65F|18C", "The base temperature, which hdd and cdd need. Its unit is the index's.")
_TICK = Option("tick", "MONEY", "What an index point is worth. Default: 20.", float)
_PERIOD = (
    Option("start", "DATE", "The period's first day.", required=True),
    Option("end", "DATE", "Its last day.", required=True),
)
_STATION = (
    choice("unit", ("C", "F"), "The station file's unit, where it does not show."),
    Option("station", "NAME", "The one to read, of several in a file."),
)
_ON_STATION: _Options = (
    SOURCE,
    *WRITING,
    *_STATION,
    Option("target", "COLUMN", "The daily mean; or the maximum, then the minimum.", MANY),
    *reading("time", "id", "dates", "decimal", "encoding", "sheet", "exclude"),
    *COMPUTE,
)

_BACKTEST = (
    Option("model", "A,B", "Default: auto,ou.", MANY, choices=(*_MODEL.choices, "persistence", "climatology")),
    Option("test", "DURATION", "The period of daily forecasts. Default: 5y, or a third of a short history."),
    _UNTIL,
    Option("horizon", "DURATION", "How far ahead. Default: 1d."),
    Option("refit", "never|DURATION", "How often to train again. Default: never."),
    replace(_INDEX, help="The monthly index to score beside burn analysis. Default: cat.", required=False),
    _BASE,
    Option("years", "N", "How many years of that index. Default: 15.", int),
)

_PRICE = (
    _INDEX,
    _BASE,
    *_PERIOD,
    choice("payoff", ("future", "call", "put", "swap", "collar"), "The kind of contract.", required=True),
    Option("strike", "K[,K2]", "In index points. A collar buys a call at K2 and sells a put at K."),
    _TICK,
    Option("cap", "MONEY", "The most that either side pays.", float),
    Option("rate", "RATE", "Yearly and continuous, such as 0.03. Default: 0.", float),
    Option("as_of", "DATE", "The last day known. Default: the file's last."),
    Option("forecast", "FILE", "A weather forecast for the days after that.", MANY),
    Option("loading", "SHARE", "Of the payoff's deviation, added for a seller's price.", float),
    Option("burn_years", "N", "Past years for burn analysis. Default: 10.", int),
    _MODEL,
)

_HEDGE: _Options = (
    SOURCE,
    Option("exposure", "FILE", "A history of load or revenue.", MANY, required=True),
    _INDEX,
    _BASE,
    _TICK,
    Option("value", "MONEY", "What a unit of the exposure is worth, such as the margin on a MWh. Default: 1.", float),
    Option("months", "11,12,1", "The months to hedge. Default: those in which the index accrues.", MANY),
    *WRITING,
    *_STATION,
    Option("temperature", "COLUMN", "The station's daily mean; or its maximum, then its minimum.", MANY),
    Option("target", "COLUMN", "The exposure's column. The options below are for its file too."),
    *reading("time", "tz", "file_tz", "stamps", "dates", "decimal", "encoding", "sheet", "exclude"),
    *COMPUTE,
)

COMMANDS = (
    Command("weather fit", "Fit a model of a station's daily temperature.", (_MODEL, _UNTIL, *_ON_STATION)),
    Command("weather backtest", "Score past daily forecasts and monthly indices.", (*_BACKTEST, *_ON_STATION)),
    Command("weather index", "Settle a temperature index over a period.", (_INDEX, _BASE, *_PERIOD, *_ON_STATION)),
    Command("weather price", "Price a future, option, swap or collar on an index.", (*_PRICE, *_ON_STATION)),
    Command("weather hedge", "Size a hedge of load or revenue, and measure the risk left.", _HEDGE),
)
