"""A command's options from a TOML file."""

import tomllib
from datetime import time
from pathlib import Path
from typing import Any

from wattcast.commands import COMMANDS
from wattcast.commands.options import MANY, Command, Option
from wattcast.errors import InputError

_MOST_BYTES = 1_000_000


def options_in(path: Path, command: Command) -> dict[str, Any]:
    """The keys at the top, then those of the command's own table, as text that the command line could have held."""
    tables = [_document(path)]
    for word in command.name.split():
        inner = tables[-1].get(word)
        tables.append(inner if isinstance(inner, dict) else {})
    words = {word for each in COMMANDS for word in each.name.split()}
    declared = {option.flag.removeprefix("--"): option for option in command.options}
    found = {}
    for key, value in (pair for table in tables for pair in table.items()):
        if isinstance(value, dict) and key in words:
            continue
        if (option := declared.get(key.lower().replace("_", "-"))) is None:
            raise InputError(
                f"{path}: {key!r} is not an option of {command.name}. Correct it, or move it to the table of the "
                "command that it is for, such as [forecast]."
            )
        found[option.name] = _as_typed(value, option, path)
    return found


def _document(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as stream:
            content = stream.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise InputError(f"--config {path} is over {_MOST_BYTES:,} bytes. Give a TOML file of options.")
        return tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"--config {path} cannot be read: {error.strerror}. Check the path.") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f'{path} is not TOML in UTF-8: {error}. Write lines such as tz = "Europe/Berlin".') from None


def _as_typed(value: Any, option: Option, path: Path) -> str | list[str]:
    """Paths count from the file's own folder, since a scheduler starts in another."""
    values = value if isinstance(value, list) else [value]
    if any(isinstance(each, dict | list) for each in values) or (
        len(values) != 1 and option.path and option.kind != MANY
    ):
        raise InputError(f"{path}: {option.flag} cannot be {value!r}. Give it as on the command line.")
    texts = [f"{each:%H:%M}" if isinstance(each, time) else str(each) for each in values]
    if option.path:
        texts = [text if text == "-" else str(path.parent / Path(text).expanduser()) for text in texts]
    return texts if option.kind == MANY else ",".join(texts)
