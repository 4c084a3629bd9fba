"""A source is one path or frame, or a list of them."""

from typing import Any


def each_of(*sources: object) -> list[Any]:
    return [each for source in sources for each in (source if isinstance(source, list | tuple) else [source])]
