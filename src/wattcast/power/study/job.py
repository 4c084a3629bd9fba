"""The study job."""

from numbers import Integral, Real
from typing import Unpack

from wattcast.data.reading import Source, read
from wattcast.data.reading.options import Names, listed
from wattcast.errors import InputError
from wattcast.models.compute import Compute
from wattcast.models.networks.tuning import Tuning, checked
from wattcast.models.registry import RECURRENT, model_named
from wattcast.power import notes
from wattcast.power.options import StudyOptions, network_and_reading
from wattcast.power.results import StudyResult
from wattcast.power.study.design import Design, Numbers, each_of
from wattcast.power.study.findings import findings
from wattcast.power.study.trials import run_trials
from wattcast.report.saving import Destinations, PathName

_MOST_NETWORKS, _MOST_SEEDS = 2000, 50


def study(
    source: Source,
    *,
    model: Names = "lstm",
    inputs: Names | None = None,
    lookbacks: Numbers | None = None,
    hidden: Numbers | None = None,
    split: float = 0.8,
    seeds: int = 3,
    output: PathName | None = None,
    report: PathName | None = None,
    seed: int = 0,
    jobs: int | None = None,
    device: str = "auto",
    **options: Unpack[StudyOptions],
) -> StudyResult:
    """Score a grid of input sets and lookbacks one step ahead, beside persistence, a ridge and `auto`."""
    if "lookback" in options:
        raise InputError("A study has no option --lookback. Give --lookbacks.")
    asked = list(dict.fromkeys(name.lower() for name in listed(model))) or ["lstm"]
    for name in asked:
        model_named(name)
    sizes = list(dict.fromkeys(checked("hidden", size) for size in each_of(hidden)))
    network, reading = network_and_reading(options)
    tuning = Tuning.of({**network, "hidden": sizes[0] if sizes else None})
    tuning.check(asked, RECURRENT)
    if not (isinstance(split, Real) and 0 < split < 1):
        raise InputError(f"--split {split!r} is not a share. Give a number between 0 and 1, such as 0.8.")
    if not (isinstance(seeds, Integral) and 1 <= seeds <= _MOST_SEEDS):
        raise InputError(f"--seeds {seeds!r} is out of range. Give a whole number from 1 to {_MOST_SEEDS}.")
    compute = Compute.of(seed, jobs, device)
    destinations = Destinations.checked(output, report, source, reading.get("weather"))
    designs, parts = [], []
    for history in read(source, **reading):
        with notes.naming(history):
            designs.append(Design.of(history, split, inputs, lookbacks))
    cells = sum(len(design.inputs) * len(design.lookbacks) for design in designs)
    if (networks := cells * len(RECURRENT.keys() & asked) * max(len(sizes), 1) * seeds) > _MOST_NETWORKS:
        raise InputError(
            f"This study would train {networks:,} networks, and {_MOST_NETWORKS:,} is the most. "
            "Give fewer series, models, --lookbacks, --hidden sizes or --seeds."
        )
    for design in designs:
        with notes.naming(design.grid.history):
            trials = run_trials(design, list(dict.fromkeys([*asked, "auto"])), sizes, seeds, tuning, compute)
            parts.append(findings(design, trials, seeds, compute))
    return StudyResult(parts).saved(destinations)
