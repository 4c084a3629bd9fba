"""A page as one HTML file that needs nothing else."""

from importlib.metadata import version
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import jinja2

from wattcast.data.open_meteo import NOTES
from wattcast.report.parts import Page, printable


def rendered(page: Page) -> bytes:
    assets = files(__package__) / "assets"
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"kind": lambda part: type(part).__name__, "text": printable}
    template, style, script = ((assets / f"page.{suffix}").read_text("utf-8") for suffix in ("html", "css", "js"))
    return (
        environment.from_string(template)
        .render(page=page, style=style, scripts=[_plotly(), script], credits=NOTES, version=version("wattcast"))
        .encode()
    )


def _plotly() -> str:
    """Found without importing the package, which is slow."""
    spec = find_spec("plotly")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("A report needs the package plotly.")
    return (Path(spec.origin).parent / "package_data" / "plotly.min.js").read_text("utf-8")
