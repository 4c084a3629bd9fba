"""The command for a market's direction."""

from wattcast.cli.options import Command

COMMANDS: tuple[Command, ...] = ()
