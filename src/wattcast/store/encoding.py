"""A tree of the product's own dataclasses as JSON and arrays. Nothing in a file can name any other class or code."""

from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from datetime import timedelta, timezone
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wattcast.data.reading.clock import as_index
from wattcast.data.runs import instants
from wattcast.models.compute import Compute
from wattcast.store.soundness import is_sound

Arrays = dict[str, NDArray[Any]]


def encode(value: Any, arrays: Arrays) -> Any:
    """JSON, in which every object has one key that says what it is. Arrays are added to `arrays`."""
    match value:
        case None | bool() | int() | str():
            return value
        case float():
            return float(value) if np.isfinite(value) else {"float": str(value)}
        case np.generic():
            return encode(value.item(), arrays)
        case np.ndarray():
            arrays[name := str(len(arrays))] = np.require(value, requirements="C")
            return {"array": name}
        case list():
            return [encode(each, arrays) for each in value]
        case tuple():
            return {"tuple": encode(list(value), arrays)}
        case dict():
            return {"dict": [encode(list(pair), arrays) for pair in value.items()]}
        case pd.DatetimeIndex():
            return {"times": [encode(instants(value), arrays), _zone(value)]}
        case Compute():
            return {"compute": None}
    if not is_dataclass(value):
        raise TypeError(f"A {type(value).__name__} cannot be kept in a model file.")
    return {type(value).__name__: {each.name: encode(getattr(value, each.name), arrays) for each in fields(value)}}


def decode(tree: Any, arrays: Arrays, classes: Iterable[type], compute: Compute) -> Any:
    """Cores and device belong to the run, so `compute` takes the place of the one that trained."""
    by_name = {each.__name__: each for each in classes}

    def decoded(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(decoded, node))
        if not isinstance(node, dict):
            return node
        [(kind, content)] = node.items()
        match kind:
            case "float":
                return float(content)
            case "array":
                return arrays[content]
            case "tuple":
                return tuple(decoded(content))
            case "dict":
                return dict(decoded(content))
            case "times":
                seconds, zone = decoded(content)
                fixed = timezone(timedelta(seconds=zone)) if isinstance(zone, int) else None
                return as_index(seconds, ZoneInfo(zone) if isinstance(zone, str) else fixed)
            case "compute":
                return compute
        part = by_name[kind](**{name: decoded(each) for name, each in content.items()})
        if not is_sound(part):
            raise ValueError(f"The parts of a {kind} do not fit together.")
        return part

    return decoded(tree)


def _zone(times: pd.DatetimeIndex) -> str | int | None:
    """A name, or seconds from UTC."""
    if isinstance(times.tz, ZoneInfo):
        return times.tz.key
    offset = times.tz.utcoffset(None) if times.tz else None
    return None if offset is None else int(offset.total_seconds())
