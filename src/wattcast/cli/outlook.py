"""The command for the long-term outlook."""

from wattcast.cli.options import Command

COMMANDS: tuple[Command, ...] = ()
