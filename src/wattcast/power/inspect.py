"""The inspect job."""

from typing import Unpack

import pandas as pd

from wattcast.data.grid import Grid
from wattcast.data.history import History
from wattcast.data.reading import ReadOptions, Source
from wattcast.models.compute import Compute
from wattcast.power import notes
from wattcast.power.fleet.work import Fleet
from wattcast.power.results import InspectResult
from wattcast.power.series_results import SeriesResult
from wattcast.report.saving import Destinations, PathName

_OWN_COLUMNS = ("series", "time", "actual")


def inspect(
    source: Source,
    *,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **reading: Unpack[ReadOptions],
) -> InspectResult:
    """Show how a file is read, and what would be repaired.

    Every job takes `seed`, `jobs` and `device`, so that a script can pass them to all. This one trains nothing.
    """
    compute = Compute.of(seed, jobs, device)
    destinations = Destinations.checked(output, report, source, reading.get("weather"))
    fleet = Fleet.read(source, jobs=compute.jobs, **reading)
    return InspectResult(list(map(_inspect_series, fleet.waiting)), failures=fleet.failures).saved(destinations)


def _inspect_series(history: History) -> SeriesResult:
    inputs = {
        f"{each.name} (input)" if each.name in _OWN_COLUMNS else each.name: each.values for each in history.inputs
    }
    rows = pd.DataFrame({"time": history.times, "actual": history.actual, **inputs})
    return SeriesResult(history, rows, [*history.notes, *notes.on_holidays(Grid(history))])
