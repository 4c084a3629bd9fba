"""A page as one HTML file that needs nothing else."""

from importlib.metadata import version

import jinja2

from wattcast.data.open_meteo import NOTES
from wattcast.report import assets
from wattcast.report.parts import Page, printable


def rendered(page: Page) -> bytes:
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"kind": lambda part: type(part).__name__, "text": printable}
    own = [assets.FOLDER / f"page.{suffix}" for suffix in ("html", "css", "js")]
    template, style, script, plotly = (path.read_text("utf-8") for path in [*own, assets.plotly_script()])
    return (
        environment.from_string(template)
        .render(page=page, style=style, scripts=[plotly, script], credits=NOTES, version=version("wattcast"))
        .encode()
    )
