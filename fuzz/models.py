"""Changes to a model file's fields, shapes and numbers, under a checksum that is made to fit."""

import json
import lzma
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pandas as pd
import safetensors.numpy

from fuzz.tables import NUMBERS, damaged
from wattcast.store.encoding import Arrays, decode
from wattcast.store.model_file import checksum
from wattcast.store.saved_model import CLASSES

SAMPLES = sorted((Path(__file__).parents[1] / "tests/store/models").glob("*.xz"))
_VALUES = [None, True, "", "x", 0.5, -1e308, {"float": "nan"}, {"float": "inf"}, [], {"tuple": []}, {"dict": []}]


@cache
def opened(sample: Path) -> tuple[dict[str, str], Arrays]:
    data = lzma.decompress(sample.read_bytes())
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    return header["__metadata__"], dict(sorted(safetensors.numpy.load(data).items()))


def sealed(sample: Path, tree: Any, arrays: Arrays) -> bytes:
    text = json.dumps(tree)
    about = json.loads(opened(sample)[0]["wattcast"]) | {"sha256": checksum(text, arrays)}
    return safetensors.numpy.save(arrays, {"wattcast": json.dumps(about), "model": text})


@cache
def newer_rows(sample: Path) -> pd.DataFrame:
    """The sample's last week again as the week after, with the last day's target empty."""
    metadata, arrays = opened(sample)
    history = decode(json.loads(metadata["model"]), arrays, CLASSES, None).series[0].history
    day, last = 86_400 // history.step.seconds, history.times[np.isfinite(history.actual)][-1]
    times = history.step.range(last, last + pd.Timedelta(days=9))[1 : 7 * day + 1]
    columns = {history.target: history.actual} | {column.name: column.values for column in history.inputs}
    rows = pd.DataFrame(columns).dropna()[-len(times) :].set_index(times.rename("time"))
    return rows.assign(**{history.target: rows[history.target][:-day]})


def changed_model(sample: Path, random: Random) -> bytes:
    metadata, arrays = opened(sample)
    root, arrays = [json.loads(metadata["model"])], dict(arrays)
    for _ in range(random.choice([1, 1, 1, 2, 4])):
        # By the field's name first, or the many fields of the records would crowd out the rest.
        by_name: dict[str, list[tuple[Any, Any]]] = {}
        for name, holder, place in _places(root, ""):
            by_name.setdefault(name, []).append((holder, place))
        holder, place = random.choice(by_name[random.choice([*by_name, *["text"] * 20 * ("text" in by_name)])])
        other, its_place = random.choice(random.choice(list(by_name.values())))
        if random.random() < 0.1:
            holder[place] = json.loads(json.dumps(other[its_place]))
        elif random.random() < 0.05 and holder is not root:
            del holder[place]
        else:
            holder[place] = _changed(holder[place], arrays, random)
    data = sealed(sample, root[0], arrays)
    return damaged(data, random) if random.random() < 0.05 else data


def _places(node: Any, name: str) -> Iterator[tuple[str, Any, Any]]:
    for place in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        own = place if isinstance(place, str) and place not in ("tuple", "dict", "array") else name
        if place != "array":
            yield own, node, place
            yield from _places(node[place], own)


def _changed(value: Any, arrays: Arrays, random: Random) -> Any:
    match value if random.random() < 0.85 else None:
        case {"array": str(name)} if name in arrays:
            arrays[name] = np.array(_changed_array(arrays[name], random), order="C")
            return value
        case bool():
            return not value
        case int() | float():
            return random.choice([value + 1, value - 1, -value, 2 * value, 10**6, 10**8, *map(int, NUMBERS[:4])])
        case str() if len(value) > 100:  # LightGBM's trees
            start, end = random.choice(list(re.finditer(r"-?\d+|\n|=", value[: random.choice([3000, None])]))).span()
            return value[:start] + random.choice([*NUMBERS, *"0123456789", ""]) + value[end:]
        case list() if value:
            return random.choice([value[1:], value[::-1], json.loads(json.dumps(value * 2))])
    return json.loads(json.dumps(random.choice([*_VALUES, *map(int, NUMBERS[-3:])])))


def _changed_array(array: Any, random: Random) -> Any:
    array = np.atleast_1d(array).copy()
    odd = np.array(random.choice([0, -1, 10**6, 10**9, 2**62, -(2**62), np.nan, np.inf, 1e300]))
    with np.errstate(all="ignore"):
        if random.random() < 0.5 and array.size:
            array.flat[random.choice([0, -1, random.randrange(array.size), slice(None)])] = odd.astype(array.dtype)
            return array
        kind = random.choice([bool, np.int8, np.int64, np.uint64, np.float16, float])
        shapes = [array[:0], array[1:], array[..., :-1], array[::-1], array[None], array.ravel(), array.T, array.sum()]
        return random.choice([*shapes, np.concatenate([array, array]), array.astype(kind), array + 1, array + 10**7])
