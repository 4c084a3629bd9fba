"""The commands for climate projection and early warning."""

from wattcast.cli.options import Command

COMMANDS: tuple[Command, ...] = ()
