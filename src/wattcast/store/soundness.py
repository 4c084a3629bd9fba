"""What must hold of the parts of a model file. Anyone can make its checksum fit.

These are the facts whose breach could crash or hang a compiled library, or take memory without bound.
"""

import re
from dataclasses import astuple
from types import UnionType

import numpy as np
import pandas as pd

from wattcast.data.history import History, Input, Runs
from wattcast.data.origins import Schedule
from wattcast.data.reading.dates import FIRST_YEAR, LAST_YEAR
from wattcast.data.step import DAY, YEAR, Step
from wattcast.models.arima import Order
from wattcast.models.calibrated import FittedCalibrated
from wattcast.models.contract import Forecast
from wattcast.models.networks.trained import TrainedNetwork
from wattcast.models.networks.tuning import LONGEST_LOOKBACK
from wattcast.models.trees import Grove
from wattcast.models.window_encoder import WindowEncoder
from wattcast.store.saved_model import SavedModel, SavedSeries

_GROVE = re.compile(
    r"tree\n(?P<header>(?:\w+=.*\n)+)\n(?P<trees>(?:Tree=\d+\n(?:\w+=[-+.\deinfa ]*\n)+\n\n)*)end of trees\n"
    r"[\w\n:=]*\nparameters:\n(?:\[\w+: [^:\n]*\]\n)+\nend of parameters\n\npandas_categorical:null\n"
)
_FOR_EACH_SPLIT = ("split_feature", "threshold", "decision_type", "left_child", "right_child")


def is_sound(part: object) -> bool:
    """A field of the wrong type may raise an error instead."""
    match part:
        case SavedModel(model=str(), options=dict(), series=(SavedSeries(), *_)):
            texts = (text for each in part.options.values() for text in (each if isinstance(each, list) else [each]))
            return _all_are(SavedSeries, *part.series) and _all_are(str, *texts)
        case SavedSeries(history=History(), schedule=Schedule(), fitted=FittedCalibrated()):
            return _fits_its_history(part)
        case History(target=str(), kind=str(), step=Step(), times=pd.DatetimeIndex()):
            return _all_are(str | None, part.series, part.unit, part.zone) and _is_on_its_grid(part)
        case Input(name=str(), runs=Runs() | None):
            return part.runs is None or bool(((part.runs.rows >= 0) & (part.runs.rows < len(part.values))).all())
        case Step(seconds=int(), months=int()):
            return 0 <= part.seconds <= 200 * YEAR and 0 <= part.months <= 200 * 12
        case Schedule(horizon=int(), spacing=int(), phase=int(), notice=Step(), delay=Step()):
            return 0 <= part.phase < part.spacing
        case Forecast():
            whole = part.numbers.dtype.kind == "i" and part.numbers.shape == part.values.shape[:1]
            return whole and bool((np.diff(part.numbers) > 0).all())
        case Order():
            return all(0 <= count <= 24 for count in astuple(part)[:-1]) and 1 <= part.season <= DAY // 60
        case WindowEncoder():
            return 1 <= part.lookback <= LONGEST_LOOKBACK
        case TrainedNetwork():
            return _has_weights_for_its_sizes(part)
        case Grove():
            return _is_lightgbm_text(part.text)
    return not isinstance(part, SavedModel | SavedSeries | History | Input | Step | Schedule)


def _all_are(kind: type | UnionType, *values: object) -> bool:
    return all(isinstance(value, kind) for value in values)


def _is_on_its_grid(history: History) -> bool:
    times, step = history.times, history.step
    columns = [history.actual, history.readings, *(each.values for each in history.inputs)]
    return (
        FIRST_YEAR - 1 <= times[0].year <= times[-1].year <= LAST_YEAR + 1
        and step.mean_seconds >= 60
        and (times[-1] - times[0]).total_seconds() <= 2 * len(times) * step.mean_seconds
        and len(step.range(times[0], times[-1])) == len(times)
        and times.is_monotonic_increasing
        and all(each.shape == times.shape and each.dtype.kind == "f" and not np.isinf(each).any() for each in columns)
        and bool(np.isfinite(history.readings).any())
    )


def _fits_its_history(series: SavedSeries) -> bool:
    schedule, step = series.schedule, series.history.step
    waiting = schedule.notice.mean_seconds + schedule.delay.mean_seconds
    return (
        schedule.horizon == series.fitted.record.values.shape[1]
        and max(DAY // step.mean_seconds, 1) % schedule.spacing == 0
        and waiting <= len(series.history.times) * step.mean_seconds
    )


def _has_weights_for_its_sizes(trained: TrainedNetwork) -> bool:
    """PyTorch builds a network of the stated sizes before it looks at the weights."""
    layers = [layer for layer in trained.network.layers if layer.size]
    longest = max(length for weights in trained.weights.values() for length in weights.shape if weights.size)
    sizes = [trained.features, trained.outputs, *(size for layer in layers for size in (layer.size, layer.kernel))]
    return len(layers) <= len(trained.weights) and max(sizes) <= longest


def _is_lightgbm_text(text: str) -> bool:
    """LightGBM takes its counts, offsets and links on trust."""
    if not (match := _GROVE.fullmatch(text)) or not text.isascii():
        return False
    header, trees = _entries(match["header"]), re.findall(r"(?s).+?\n\n\n", match["trees"])
    features = len(header["feature_names"])
    return (
        header["num_class"] == header["num_tree_per_iteration"] == ["1"]
        and header["objective"][0] in ("huber", "regression", "regression_l1")
        and int(*header["max_feature_idx"]) + 1 == features == len(header["feature_infos"])
        and list(map(int, header["tree_sizes"])) == list(map(len, trees))
        and all(_is_tree(_entries(tree), features) for tree in trees)
    )


def _entries(lines: str) -> dict[str, list[str]]:
    pairs = (line.split("=") for line in lines.splitlines() if line)
    return {name: values.split() for name, values in pairs}


def _is_tree(entries: dict[str, list[str]], features: int) -> bool:
    """A link leads to a later split or, if it is negative, to a leaf. So every walk ends."""
    tree = {name: list(map(float, numbers)) for name, numbers in entries.items()}
    leaves = int(*entries["num_leaves"])
    sizes = {name: leaves - 1 for name in tree if name in _FOR_EACH_SPLIT or name.startswith(("split_", "internal_"))}
    sizes |= {name: leaves for name in tree if name.startswith("leaf_")}
    links = (link for side in ("left_child", "right_child") for link in enumerate(map(int, entries[side])))
    return (
        tree["num_cat"] == tree["is_linear"] == [0]
        and len(tree["leaf_value"]) == leaves >= 1
        and (leaves == 1 or all(len(tree[name]) == sizes[name] for name in (*sizes, *_FOR_EACH_SPLIT)))
        and all(0 <= int(feature) < features for feature in entries["split_feature"])
        and all(int(kind) % 2 == 0 for kind in entries["decision_type"])  # an odd one is a split on categories
        and all(split < child < leaves - 1 or -leaves <= child < 0 for split, child in links)
    )
