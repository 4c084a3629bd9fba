"""The commands for temperature and its derivatives."""

from wattcast.cli.options import Command

COMMANDS: tuple[Command, ...] = ()
