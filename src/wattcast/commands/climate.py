"""The commands for climate projection and early warning."""

from wattcast.commands.options import COMPUTE, MANY, SOURCE, WRITING, Command, Option, choice, reading

_UNTIL = Option("until", "YEAR", "The last year that the models see.", int)

_PROJECT = (
    Option("years", "N", "How far ahead. Default: 100, or as far as the forcing goes.", int),
    _UNTIL,
    Option("model", "A,B", "Default: auto.", MANY, choices=("auto", "bilstm", "sarima")),
    Option("forcing", "FILE", "Radiative forcing in W/m²: its history, scenarios or both. May be repeated.", MANY),
    Option("forcing_column", "A,B", "The total forcing, where its name is not plain; several are scenarios.", MANY),
    Option("thresholds", "A,B", "Amounts of warming in °C. Default: 1.5,2,3,4.", MANY),
    Option("baseline", "YEAR-YEAR", "What warming is measured from. Default: 1850-1900, or the first 30 years."),
    choice("unit", ("C", "F", "K"), "The file's unit, where it does not say."),
    Option("vary_hidden", None, "Project again with each layer of the BiLSTM up to 20% smaller and larger.", bool),
    Option("target", "COLUMN", "The temperature."),
)

_WARN = (
    Option("years", "N", "How far ahead. Default: 10.", int),
    Option("since", "YEAR", "The first year that the models see.", int),
    _UNTIL,
    Option("country", "NAME", "Which country, in a file that has several. Default: the world."),
    Option("growth", "FUEL=N%", "A what-if, such as coal=-3%. May be repeated.", MANY),
    choice("model", ("auto", "bilstm"), "How the fuels' growth is forecast. Default: auto."),
    Option("target", "COLUMN", "The emissions."),
    Option("fuel", "FUEL=COLUMN", "The use of coal, oil, gas, electricity or biofuels. May be repeated.", MANY),
)

_COMMON = (*reading("time", "dates", "decimal", "encoding", "sheet"), *WRITING, *COMPUTE)

COMMANDS = (
    Command("climate project", "Project yearly temperature, under scenarios if given.", (SOURCE, *_PROJECT, *_COMMON)),
    Command(
        "climate warn", "Warn of low, medium or high emissions growth in coming years.", (SOURCE, *_WARN, *_COMMON)
    ),
)
