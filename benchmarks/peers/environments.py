"""The peers' virtual environments, kept apart from wattcast's because their requirements conflict with it.

`torch` runs NeuralForecast, mlforecast and Chronos; `openstef` runs OpenSTEF, which needs Python 3.12; `keras`, Keras.
Run this file to build them ahead of a benchmark.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
NAMES = ("torch", "openstef", "keras")


def interpreter(name: str) -> Path:
    """The Python of an environment, built first if it is missing, incomplete or on other pins."""
    requirements = HERE / f"requirements-{name}.txt"
    pins = requirements.read_text()
    folder = HERE.parent / ".envs" / name
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installed = folder / "installed.txt"  # written last, so an interrupted install starts over
    if not (python.exists() and installed.exists() and installed.read_text() == pins):
        base = _python312() if name == "openstef" else sys.executable
        print(f"Building the {name} environment in {folder}", file=sys.stderr)
        installed.unlink(missing_ok=True)
        subprocess.run([base, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "-r", requirements], check=True)
        installed.write_text(pins)
    return python


def _python312() -> str:
    python = shutil.which(os.environ.get("WATTCAST_PYTHON312", "python3.12"))
    check = "import sys; assert sys.version_info >= (3, 12)"  # a version manager's shim may not run at all
    if python is None or subprocess.run([python, "-c", check], capture_output=True).returncode:
        raise SystemExit("OpenSTEF needs Python 3.12: put python3.12 on PATH, or set WATTCAST_PYTHON312.")
    return python


if __name__ == "__main__":
    for environment in NAMES:
        print(interpreter(environment))
