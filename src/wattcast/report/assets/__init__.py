"""The files that pages are made of."""

from importlib.util import find_spec
from pathlib import Path

FOLDER = Path(__file__).parent


def plotly_script() -> Path:
    """Found without importing the package, which is slow."""
    spec = find_spec("plotly")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("Charts need the package plotly.")
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"
