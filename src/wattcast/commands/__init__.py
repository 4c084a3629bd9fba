"""Every command and its options, as data that the command line and the web app are both built from."""

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

import wattcast
from wattcast.commands import climate, markets, monitor, outlook, power, serve, weather

COMMANDS = tuple(
    command for module in (power, outlook, monitor, weather, climate, markets, serve) for command in module.COMMANDS
)


def function_of(name: str) -> Callable[..., Any]:
    """A command's function. Asking for it imports its libraries."""
    return attrgetter(name.replace(" ", "."))(wattcast)


def call(name: str, given: Mapping[str, Any]) -> Any:
    """Run a command's function. A repeated option means the same as its values with commas between them."""
    paths = {option.name for command in COMMANDS if command.name == name for option in command.options if option.path}
    arguments = {
        option: ",".join(value) if isinstance(value, list) and option not in paths else value
        for option, value in given.items()
        if value not in (None, [])
    }
    return function_of(name)(**arguments)
