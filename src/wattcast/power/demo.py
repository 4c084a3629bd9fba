"""The demo job: a simulated utility, backtested and forecast."""

import hashlib
import logging
import os
import shlex
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wattcast.errors import InputError
from wattcast.models.compute import Compute
from wattcast.models.registry import model_named
from wattcast.power.backtest import backtest
from wattcast.power.forecast import forecast
from wattcast.power.results import ForecastResult
from wattcast.power.simulated import COUNTRY, ZONE, simulated_utility
from wattcast.report.export import encoded
from wattcast.report.parts import Commands, Line, Page, Text
from wattcast.report.saving import Destinations, PathName, save, writing

_NAME = "simulated utility"
_LABEL = "Simulated data: this utility is made up, so its scores say nothing about a real one."
_CHECKSUMS = ".wattcast-demo"

_log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False, eq=False)
class DemoResult(ForecastResult):
    example: Path
    report: Path
    commands: list[str]

    def summary(self) -> list[Line]:
        return [
            Text(_LABEL, "caution"),
            *super().summary(),
            Commands("To do the same by hand, then with a file of your own", self.commands),
            Text(f"The input, as an example to copy: {self.example}"),
            Text(f"The report, to open in a browser: {self.report}", "answer"),
        ]

    def page(self) -> Page:
        page = super().page()
        return replace(page, parts=[Text(_LABEL, "caution"), *page.parts])

    def _details(self) -> dict[str, Any]:
        files = {"example": str(self.example), "report": str(self.report)}
        return {"simulated": True, **files, "commands": self.commands, **super()._details()}


def demo(
    *,
    folder: PathName = "wattcast-demo",
    model: str = "auto",
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
) -> DemoResult:
    """Backtest and forecast a simulated utility, and leave its input file and its report in `folder`."""
    model_named(model.strip().lower())
    Compute.of(seed, jobs, device)
    home = Path(folder).expanduser()
    example, own_report = home / "simulated-utility.csv", home / "report.html"
    with writing(home):
        home.mkdir(parents=True, exist_ok=True)
        for path in [example] if report else [example, own_report]:
            _check_is_own(path)
    _log.info("Simulating a utility")
    _mark_as_own(example, content := encoded(simulated_utility(), example.suffix))
    save(example, content)
    destinations = Destinations.checked(output, report or own_report, example)

    options: dict[str, Any] = {"tz": ZONE, "country": COUNTRY, "model": model, "seed": seed}
    _log.info("Backtesting its last year")
    [record] = backtest(example, jobs=jobs, device=device, **options).series
    _log.info("Forecasting its next day")
    [part] = forecast(example, jobs=jobs, device=device, **options).series
    record = replace(record, history=replace(record.history, series=_NAME))
    part = replace(part, history=replace(part.history, series=_NAME), track_record=record)

    result = DemoResult([part], example, destinations.report or own_report, _commands(example, model, seed))
    result.saved(destinations)
    if not report:
        _mark_as_own(own_report, own_report.read_bytes())
    return result


def _commands(example: Path, model: str, seed: int) -> list[str]:
    file = [str(example), "--tz", ZONE, "--country", COUNTRY]
    chosen = [*(["--model", model] if model != "auto" else []), *(["--seed", str(seed)] if seed else [])]
    written = ["-o", str(example.with_name("tomorrow.csv")), "--report", str(example.with_name("tomorrow.html"))]
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return [
        join(["wattcast", "inspect", *file]),
        join(["wattcast", "backtest", *file, *chosen]),
        join(["wattcast", "forecast", *file, *chosen, *written]),
    ]


def _checksums(folder: Path) -> list[bytes]:
    listing = folder / _CHECKSUMS
    return listing.read_bytes().split() if listing.exists() else []


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _mark_as_own(path: Path, content: bytes) -> None:
    save(path.with_name(_CHECKSUMS), b"\n".join(sorted({*_checksums(path.parent), _checksum(content)})))


def _check_is_own(path: Path) -> None:
    """By content, since the example is there to be edited."""
    if path.exists() and _checksum(path.read_bytes()) not in _checksums(path.parent):
        raise InputError(
            f"{path} was not written by the demo, or has been changed since, so it is left alone. "
            "Move it, or give another --folder."
        )
