"""The command for a market's direction."""

from wattcast.commands.options import COMPUTE, SOURCE, WRITING, Command, Option, reading

_DIRECTION = (
    Option("test", "DURATION", "The period to test, or a number of closes. Default: 5y, or less of a short history."),
    Option("until", "DATE", "Leave out the closes after this day."),
    Option("cost_bps", "N", "The cost of a trade, in hundredths of a percent. Default: 2.", float),
    Option("target", "COLUMN", "The closes."),
    *reading("time", "dates", "decimal", "encoding", "sheet"),
)

COMMANDS = (
    Command(
        "direction",
        "Call a market's next close higher or lower, and test for skill.",
        (SOURCE, *_DIRECTION, *WRITING, *COMPUTE),
    ),
)
