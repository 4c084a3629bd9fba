"""A job's options as the fields of a form."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from wattcast.commands.options import MANY, Option
from wattcast.web.bodies import help_for
from wattcast.web.jobs import Job, is_about_reading

# Where an option's own name would not do.
_LABELS = {
    "ahead": "Known in advance",
    "cost_bps": "Cost of a trade",
    "dates": "Order of dates",
    "decimal": "Decimal mark",
    "file_tz": "The file's time zone",
    "for": "Day",
    "gate": "Issue time",
    "hidden": "Hidden units",
    "holds": "What the file holds",
    "id": "Series column",
    "kind": "Kind of series",
    "source": "Data",
    "stamps": "Times mark",
    "target": "Value column",
    "time": "Time column",
    "test": "Test period",
    "tz": "Time zone",
}


@dataclass(frozen=True)
class Field:
    name: str
    option: Option
    values: Sequence[str]

    @property
    def label(self) -> str:
        return _LABELS.get(self.name, self.name.replace("_", " ").capitalize())

    @property
    def help(self) -> str:
        """A list to select from shows its own choices."""
        return self.option.help if self.control == "select" else help_for(self.option)

    @property
    def value(self) -> str:
        return ",".join(self.values)

    @property
    def shape(self) -> str:
        """Its metavar, where that shows how to write it."""
        metavar = self.option.metavar or ""
        return metavar.replace("|", " or ") if re.search(r"[-:=|\[]|\.\.|\w\w,", metavar) else ""

    @property
    def control(self) -> str:
        option = self.option
        if option.path:
            return "files"
        if option.kind in (bool, int, float):
            return "checkbox" if option.kind is bool else "number"
        if option.choices and option.kind != MANY:
            return "select"
        # A date picker would silently drop any other text.
        return "date" if option.metavar == "DATE" and re.fullmatch(r"(\d{4}-\d\d-\d\d)?", self.value) else "text"


@dataclass(frozen=True)
class Form:
    """The fields that state the question, then those that are folded away."""

    job: str
    first: list[Field]
    folds: dict[str, list[Field]]


def form_of(job: str, options: Mapping[str, Option], first: str, given: Mapping[str, Any]) -> Form:
    fields = {name: Field(name, option, texts(given.get(name))) for name, option in options.items()}
    required = [name for name, option in options.items() if option.required and name != "source"]
    leading = [fields.pop(name) for name in dict.fromkeys([*first.split(), *required])]
    source = [fields.pop("source")] if "source" in fields else []
    folds = {
        "Data, and how it is read": source + [field for name, field in fields.items() if is_about_reading(name)],
        "More options": [field for name, field in fields.items() if not is_about_reading(name)],
    }
    return Form(job, leading, {title: fields for title, fields in folds.items() if fields})


def texts(value: Any) -> list[str]:
    values = [] if value is None or value is False else value if isinstance(value, list) else [value]
    return [str(each).removesuffix(".0") if isinstance(each, float) else str(each) for each in values]


def address_of(job: Job, options: Mapping[str, Any]) -> str:
    """Of the job's form, filled in."""
    return f"/ask/{job.name}?" + urlencode({name: texts(options[name]) for name in options}, doseq=True)


def carried_to(job: Job, reading: Mapping[str, Any]) -> dict[str, Any]:
    """What was said about a file, as far as the job takes it."""
    if "exposure" in job.options:  # most of a hedge's options for reading are about that other file
        renamed = {"source": "source", "station": "station", "unit": "unit", "target": "temperature"}
        return {renamed[name]: value for name, value in reading.items() if name in renamed}
    return {name: value for name, value in reading.items() if name in job.options}
