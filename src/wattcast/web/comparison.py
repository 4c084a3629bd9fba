"""Runs side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wattcast.web.forms import Field, texts
from wattcast.web.jobs import JOBS
from wattcast.web.records import Run

Digest = Mapping[str, Any]

_COLOURS = ("#1f63b5", "#c9590f", "#3d8f6f", "#8a5fb0", "#b08a1e", "#5b6673")
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
_CHARTED = {"forecast": "The forecasts", "mean": "The monthly means", "p_high": "The chance of high growth"}
MOST_COMPARED = len(_COLOURS)


def settings_of(run: Run) -> dict[str, str]:
    """The options that it was given, by their labels."""
    options, settings = JOBS[run.job].options, {}
    for name in (name for name in options if name in run.options):
        field, value = Field(name, options[name], texts(run.options[name])), run.options[name]
        if field.values:
            words = [run.files[id] for id in value] if field.option.path else ["yes"] if value is True else field.values
            settings[field.label] = ", ".join(words)
    return settings


@dataclass(frozen=True)
class Comparison:
    runs: Sequence[Run]
    digests: Sequence[Digest]

    @property
    def settings(self) -> dict[str, list[str | None]]:
        """Those that differ come first."""
        rows = _aligned([settings_of(run) for run in self.runs])
        return dict(sorted(rows.items(), key=lambda row: len(set(row[1])) == 1))

    @property
    def figures(self) -> dict[str, list[Any]]:
        return _aligned([{label: rest for label, *rest in digest["figures"]} for digest in self.digests])

    @property
    def tables(self) -> list[dict[str, Any]]:
        """Tables of one shape become one, in which the runs' rows about the same thing stand together."""
        merged: dict[tuple[str, ...], dict[str, Any]] = {}
        for run, digest in zip(self.runs, self.digests, strict=True):
            for table in digest["tables"]:
                empty = {"title": table["title"], "columns": ["Run", *table["columns"]], "left": [True, *table["left"]]}
                rows = merged.setdefault((table["title"], *table["columns"]), {**empty, "rows": []})["rows"]
                rows += [[str(run.id), *row] for row in table["rows"]]
        for table in merged.values():
            order = {row[1]: place for place, row in reversed(list(enumerate(table["rows"])))}
            table["rows"].sort(key=lambda row: order[row[1]])
        return list(merged.values())

    @property
    def chart(self) -> dict[str, Any] | None:
        charts = [digest["chart"] for digest in self.digests]
        if not all(charts) or len({run.job for run in self.runs}) > 1:
            return None
        data = [
            {
                **line,
                "name": ", ".join(filter(None, [f"Run {run.id}", line["name"]])),
                "line": {**line["line"], "color": colour, "dash": dash},
            }
            for run, chart, colour in zip(self.runs, charts, _COLOURS, strict=False)
            for line, dash in zip(chart["data"], _DASHES, strict=False)
        ]
        return {"title": _CHARTED[charts[0]["of"]], "data": data, "layout": {**charts[0]["layout"], "showlegend": True}}


def _aligned(columns: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
    labels = dict.fromkeys(label for column in columns for label in column)
    return {label: [column.get(label) for column in columns] for label in labels}
