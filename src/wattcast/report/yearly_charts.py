"""Chart kinds for yearly series: fans in several colours, stacked shares and labelled levels."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wattcast.report import charts
from wattcast.report.charts import Trace

# From cool to hot.
_SCALE = ("#1f63b5", "#3d8f6f", "#b08a1e", "#c9590f", "#9c1f3a")

YEARS = {"tickformat": "d"}


def warm_colours(count: int) -> list[str]:
    return [_SCALE[round(at)] for at in np.linspace(0, len(_SCALE) - 1, count)]


def fan(name: str, rows: pd.DataFrame, colour: str, opacity: float = 0.13) -> list[Trace]:
    """A line in its 90% interval, which the legend hides and shows as one."""
    tint = "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)
    line = charts.line(name, rows["year"], rows["forecast"], colour)
    edges = charts.band(name, rows["year"], rows["q05"], rows["q95"], opacity)
    quiet = {"showlegend": False, "hoverinfo": "skip", "fillcolor": tint}
    tinted = [edge | quiet | {"line": edge["line"] | {"color": tint}} for edge in edges]
    return [trace | {"legendgroup": line["name"]} for trace in (*tinted, line)]


def stacked_shares(x: ArrayLike, shares: dict[str, ArrayLike], colours: list[str]) -> dict[str, Any]:
    traces = [charts.bars(name, x, y, colour) for (name, y), colour in zip(shares.items(), colours, strict=True)]
    axis = {"tickformat": ".0%", "hoverformat": ".0%", "range": [0, 1]}
    return charts.figure(
        traces, height=240, barmode="stack", bargap=0.08, yaxis=axis, xaxis=YEARS | {"type": "category"}
    )


def level_line(y: float, label: str) -> dict[str, Any]:
    """A shape across the whole chart."""
    stroke = {"color": charts.GREY, "width": 1, "dash": "dot"}
    text = {"text": label, "textposition": "start", "yanchor": "bottom", "font": {"size": 11}}
    return {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y, "line": stroke, "label": text}
