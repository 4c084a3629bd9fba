"""The serve command."""

from wattcast.commands.options import Command

COMMANDS: tuple[Command, ...] = ()
