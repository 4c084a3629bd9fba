"""The command that watches a daily job."""

from wattcast.commands.options import COMPUTE, READING, SOURCE, WRITING, Command, Option

_MONITOR = (
    Option("log", "FILE", "The log that forecast --log wrote.", required=True),
    Option("as_of", "TIME", "Check as at the end of this day, or at this time. Default: now."),
    Option("allowance", "DURATION", "How late readings and forecasts may be. Default: 3d, or two longer rows."),
    Option("model", "NAME", "Score only this model's forecasts, where the log has several."),
)

COMMANDS = (
    Command(
        "monitor",
        "Score logged forecasts; exit 1 on drift, lost coverage or stale data.",
        (*_MONITOR, SOURCE, *WRITING, *READING, *COMPUTE),
    ),
)
