"""Plotly figures as plain dictionaries, which spares the import of plotly."""

import html
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wattcast.report.parts import printable

Trace: TypeAlias = dict[str, Any]
Values: TypeAlias = ArrayLike | Sequence[str]

INK, BLUE, ORANGE, GREY = "#1f2933", "#1f63b5", "#c9590f", "#8a94a0"
OTHERS = (GREY, ORANGE, "#3d8f6f", "#8a5fb0", "#b08a1e")

_RULE = "#e6e9ed"
_MOST_POINTS = 2400
_MOST_DOTS = 1200


def figure(traces: Iterable[Trace], *, height: int = 300, **layout: Any) -> dict[str, Any]:
    """`layout` is Plotly's, laid over the page's own style."""
    data = list(traces)
    axis = {"automargin": True, "gridcolor": _RULE, "linecolor": GREY, "zerolinecolor": GREY}
    style = {
        "font": {"family": "system-ui, Segoe UI, Helvetica, Arial, sans-serif", "size": 12, "color": "#4b5563"},
        "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
        "hovermode": "x unified",
        "xaxis": {**axis, "showgrid": False, "showline": True, "zeroline": False},
        "yaxis": {**axis, "tickformat": ",~r", "hoverformat": ",.5~r", "ticklabelstandoff": 4},
    }
    named = sum(trace.get("showlegend", True) for trace in data)
    return {
        "data": data,
        "layout": {"template": {"layout": style}, "height": height, "showlegend": named > 1, **layout},
    }


def line(name: str, x: Values, y: ArrayLike, colour: str = BLUE, width: float = 2, dash: str = "solid") -> Trace:
    """A long line keeps the lowest and highest point of each stretch, so that no extreme is lost."""
    xs, ys = _index(x), np.asarray(y, float)
    if len(ys) > _MOST_POINTS:
        size = -(-2 * len(ys) // _MOST_POINTS)
        stretches = np.pad(ys, (0, -len(ys) % size), constant_values=np.nan).reshape(-1, size)
        lows, highs = (np.nan_to_num(sign * stretches, nan=np.inf).argmin(axis=1) for sign in (1, -1))
        kept = np.unique(np.arange(0, len(ys), size) + np.array([lows, highs]))
        xs, ys = xs[kept], ys[kept]
    mode = "lines+markers" if np.isfinite(ys).sum() < 16 else "lines"
    stroke = {"color": colour, "width": width, "dash": dash}
    return _trace(name, xs, ys, mode=mode, line=stroke, marker={"size": 2 + 2 * width})


def band(name: str, x: Values, low: ArrayLike, high: ArrayLike, opacity: float) -> list[Trace]:
    xs, lows, highs = _index(x), np.asarray(low, float), np.asarray(high, float)
    colour = f"rgba(31,99,181,{opacity})"
    if len(xs) == 1:  # an area needs two points
        stroke = {"color": colour, "width": 14}
        return [_trace(name, xs.repeat(2), np.r_[lows, highs], mode="lines", line=stroke, hoverinfo="skip")]
    firsts = np.arange(0, len(xs), -(-len(xs) // _MOST_POINTS))
    lows, highs = np.fmin.reduceat(lows, firsts), np.fmax.reduceat(highs, firsts)
    edge = {"mode": "lines", "line": {"width": 0, "color": colour}, "legendgroup": name}
    return [
        _trace(name, xs[firsts], highs, showlegend=False, **edge),
        _trace(name, xs[firsts], lows, fill="tonexty", fillcolor=colour, **edge),
    ]


def bars(name: str, x: Values, y: ArrayLike, colour: str = BLUE) -> Trace:
    return _trace(name, _index(x), y, type="bar", marker={"color": colour})


def ranges(name: str, x: Values, y: ArrayLike, low: ArrayLike, high: ArrayLike) -> Trace:
    above, below = _plain(np.subtract(high, y)), _plain(np.subtract(y, low))
    whiskers = {"array": above, "arrayminus": below, "color": BLUE, "thickness": 1.5}
    return _trace(name, _index(x), y, mode="markers", marker={"color": BLUE, "size": 9}, error_y=whiskers)


def dots(name: str, x: Values, y: ArrayLike, colour: str = BLUE, size: int = 4, opacity: float = 0.35) -> Trace:
    """Of many points, a fixed random sample: every nth could be the same hour of each day."""
    xs, ys = _index(x), np.asarray(y, float)
    kept = np.sort(np.random.default_rng(0).choice(len(ys), min(len(ys), _MOST_DOTS), replace=False))
    marker = {"color": colour, "size": size, "opacity": opacity}
    return _trace(name, xs[kept], ys[kept], mode="markers", marker=marker)


def shade(start: pd.Timestamp, end: pd.Timestamp) -> dict[str, Any]:
    x0, x1 = _plain(pd.DatetimeIndex([start, end]))
    fill = {"fillcolor": ORANGE, "opacity": 0.15, "line": {"width": 0}, "layer": "below"}
    return {"type": "rect", "x0": x0, "x1": x1, "yref": "paper", "y0": 0, "y1": 1, **fill}


def _trace(name: str, x: "pd.Index[Any]", y: ArrayLike, **style: Any) -> Trace:
    return {"name": _label(name), "x": _plain(x), "y": _plain(np.asarray(y, float)), **style}


def _index(values: Any) -> "pd.Index[Any]":
    index: pd.Index[Any] = pd.Index(values)
    return index


def _label(text: object) -> str:
    """Plotly reads tags and entities in labels."""
    return html.escape(printable(text), quote=False)


def _plain(values: Any) -> list[Any]:
    index = _index(values)
    if isinstance(index, pd.DatetimeIndex):  # Plotly has no zones: show the customers' clock
        return list(index.tz_localize(None).strftime("%Y-%m-%d %H:%M"))
    if index.dtype.kind in "fiu":
        return [float(f"{value:.6g}") if np.isfinite(value) else None for value in index]
    return [_label(value) for value in index]
