"""The command for the long-term outlook."""

from wattcast.commands.options import COMPUTE, MANY, READING, SOURCE, WRITING, Command, Option

_OUTLOOK = (
    Option("years", "N", "How many years ahead, from 1 to 10.", int, required=True),
    Option("until", "DATE", "The last day that may be seen, temperatures included."),
    Option("model", "NAME", "Default: auto.", choices=("auto", "cnn-bilstm", "smoothing", "last-year")),
    Option("growth", "A,B", "Growth in percent a year, in place of the trend. Several make a scenario each.", MANY),
    Option("drivers", "FILE", "Population, GDP or prices by year, with your projections.", MANY),
    Option("test", "YEARS", "Also backtest on the last so many whole years, such as 4y."),
    Option("unit", "UNIT", "Where the column's name has none: MW for power, or GWh for each row's energy."),
    Option("summer", "MONTHS", "The months of the summer peak, such as jun-sep."),
    Option("winter", "MONTHS", "The months of the winter peak, such as dec-feb."),
    Option("weather", "FILE", "A station's temperatures, the more years the better. May be repeated.", MANY),
    Option("station", "NAME", "Which station, where that file has several."),
)
_READING = tuple(option for option in READING if option.name not in ("ahead", "weather", "site"))

COMMANDS = (
    Command(
        "outlook",
        "Forecast monthly energy and peaks, one to ten years ahead.",
        (*_OUTLOOK, SOURCE, *WRITING, *_READING, *COMPUTE),
    ),
)
