"""A scheduled forecast whose weather did not arrive."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from wattcast.data.reading import ReadOptions
from wattcast.errors import InputError

Read = TypeVar("Read")

_NO_WEATHER: ReadOptions = {"weather": None, "location": None, "weather_key": None, "weather_url": None}


def with_or_without_weather(
    read: Callable[[ReadOptions], Read], reading: ReadOptions, fallback: bool
) -> tuple[Read, list[str]]:
    """What was read, and why it has no weather where that alone was at fault."""
    try:
        return read(reading), []
    except InputError as error:
        if fallback and any(reading.get(name) is not None for name in _NO_WEATHER):
            with suppress(InputError):
                return read(reading | _NO_WEATHER), [f"The weather could not be used. {error}"]
        raise
