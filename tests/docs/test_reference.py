"""The reference keeps up with the code, and links lead somewhere."""

import inspect
import re
from dataclasses import fields
from functools import cached_property
from pathlib import Path
from typing import get_args, get_type_hints

import pandas as pd
import pytest

import wattcast
from wattcast.commands import COMMANDS, function_of

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs" / "python.md").read_text("utf-8")
ROWS = {name: (arguments, rest) for name, arguments, rest in re.findall(r"^\| `([\w.]+)(.*?)`(.*)", REFERENCE, re.M)}


def attributes_of(result):
    """With their types."""
    found = {field.name: field.type for field in fields(result)}
    for name, member in inspect.getmembers(result, lambda member: isinstance(member, property | cached_property)):
        found[name] = (member.fget if isinstance(member, property) else member.func).__annotations__["return"]
    return found


def test_every_public_name_is_listed():
    packages = {"weather": wattcast.weather, "climate": wattcast.climate}
    inner = {f"{package}.{name}" for package, module in packages.items() for name in module.__all__}
    assert set(ROWS) == {*wattcast.__all__, *inner, "__version__"} - set(packages)


@pytest.mark.parametrize("job", [command.name for command in COMMANDS if command.name != "serve"])
def test_a_function_is_listed_with_what_it_needs_and_every_table_that_it_gives(job):
    function, (arguments, row) = function_of(job), ROWS[job.replace(" ", ".")]
    parameters = inspect.signature(function).parameters.values()
    needed = [each.name for each in parameters if each.default is each.empty and each.kind != each.VAR_KEYWORD]
    assert re.findall(r"\w+", arguments) == needed

    result, listed = get_type_hints(function)["return"], set(re.findall(r"`(\w+)", row))
    attributes = attributes_of(result)
    tables = {name for name, kind in attributes.items() if pd.DataFrame in (kind, *get_args(kind)) and name[0] != "_"}
    assert tables - listed <= {"rows", "repairs", "attention"}
    assert listed | {"rows", "notes", "to_dict"} <= {*attributes, *dir(result)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
