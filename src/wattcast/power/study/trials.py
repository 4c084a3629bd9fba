"""Training each cell of a study's grid, and its baselines, and forecasting the test rows with them."""

import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from wattcast.data.grid import Grid
from wattcast.data.history import Floats
from wattcast.data.origins import Origins
from wattcast.evaluation.rolling import roll
from wattcast.models.compute import Compute, one_blas_thread
from wattcast.models.networks.settings import Network
from wattcast.models.networks.trained import Curves
from wattcast.models.networks.tuning import Tuning
from wattcast.models.registry import RECURRENT, model_named
from wattcast.models.ridge import Ridge
from wattcast.models.window_encoder import InputSet, measured
from wattcast.models.window_networks import WindowNetworks, window_network
from wattcast.power.fleet import workers
from wattcast.power.study.design import Design
from wattcast.power.study.samples import Samples

_MOST_INPUTS_TRIED = 20
# A worker process spends two seconds and 350 MB on PyTorch, which so many networks repay.
_NETWORKS_A_WORKER = 5
_REPORTS = 6

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cell:
    """One row of the result."""

    model: str
    inputs: InputSet
    lookback: int | None
    hidden: int | None = None


@dataclass(frozen=True)
class Trial:
    """One seed's forecast of each test row."""

    cell: Cell
    values: Floats
    curves: Curves | None = None


@dataclass(frozen=True)
class _Task:
    """One network to train. Only one that is `watched` scores its epochs on the test."""

    cell: Cell
    network: Network
    data: Samples
    ridge: Ridge
    seed: int
    watched: bool

    def run(self, device: str) -> Trial:
        data, watched = self.data, self.data.watched if self.watched else None
        trained = WindowNetworks.fit(self.network, data.training, data.targets, self.seed, device, watched, self.ridge)
        return Trial(self.cell, data.encoder.from_scale(trained.predict(data.test)[:, 0]), trained.plain.curves)


def run_trials(
    design: Design, models: list[str], sizes: list[int], seeds: int, tuning: Tuning, compute: Compute
) -> list[Trial]:
    """Recurrent models fill the grid. Any other runs as in a backtest, on every input and its own lags."""
    tables = {inputs: Samples.of(design, inputs, min_max=tuning.preset is not None) for inputs in design.inputs}
    samples = {(inputs, back): tables[inputs].looking_back(back) for inputs, back in product(tables, design.lookbacks)}
    each_size: list[int | None] = [*sizes] or [None]

    def task(model: str, size: int | None, place: tuple[InputSet, int], turn: int) -> _Task:
        own = window_network(RECURRENT[model], int(np.isfinite(samples[place].targets).sum()))
        network = replace(tuning, hidden=size).applied(own, has_inputs=place[0] != "univariate")
        seed = compute.seed * seeds + turn
        return _Task(Cell(model, *place, size), network, samples[place], ridges[place], seed, not turn)

    def ridge(data: Samples) -> Ridge:
        with compute.core():
            return data.ridge()

    def by_name(model: str) -> Trial:
        forecast, _ = roll(model, model_named(model), design.test, None, compute)
        return Trial(Cell(model, "univariate" if model == "naive" else "ahead", None), forecast.values[:, 0])

    with one_blas_thread():
        others = [by_name(model) for model in models if model not in RECURRENT]
        ridges = dict(zip(samples, compute.map(ridge, list(samples.values())), strict=True))
        by_ridge = [Trial(Cell("ridge", *place), data.by_ridge(ridges[place])) for place, data in samples.items()]
        grid = product([model for model in models if model in RECURRENT], each_size, samples, range(seeds))
        by_network = _all_trained([task(*each) for each in grid], compute)
    persistence = Trial(Cell("persistence", "univariate", 1), design.test.target.latest(1)[:, 0])
    return [*by_network, *by_ridge, persistence, *others]


def with_each_input(design: Design, lookback: int, compute: Compute) -> dict[str | None, Floats]:
    """The ridge's forecasts given the calendar and one input at a time; under None, given no input."""
    history, first = design.grid.history, design.test[:1]
    names = [None, *[*measured(first, ahead=True), *measured(first, ahead=False)][:_MOST_INPUTS_TRIED]]
    if names == [None] or design.inputs == ["univariate"]:
        return {}

    def given(name: str | None) -> Floats:
        kept = tuple(column for column in history.inputs if column.name == name or column.kind == "holiday")
        with compute.core():
            grid = Grid(replace(history, inputs=kept))
            narrowed = replace(design, grid=grid, test=Origins(grid, design.test.schedule, design.test.numbers))
            data = Samples.of(narrowed, design.inputs[-1]).looking_back(lookback)
            return data.by_ridge(data.ridge())

    with one_blas_thread():
        return dict(zip(names, compute.map(given, names), strict=True))


def _all_trained(tasks: list[_Task], compute: Compute) -> list[Trial]:
    # Longest first, so that no core is left with a long one at the end.
    order = sorted(range(len(tasks)), key=lambda place: -tasks[place].data.training.steps)
    trials = {}
    for place, trial in zip(order, _trained([tasks[place] for place in order], compute), strict=True):
        trials[place] = trial
        if not len(trials) % (len(tasks) // _REPORTS or 1):
            _log.info("Trained %d of %d networks", len(trials), len(tasks))
    return [trials[place] for place in range(len(tasks))]


def _trained(tasks: list[_Task], compute: Compute) -> Iterator[Trial]:
    """A small network spends much of its time in Python, where threads take turns. So many go to processes."""
    size = min(compute.jobs, len(tasks) // _NETWORKS_A_WORKER)
    if size > 1 and _on_cpu(compute):
        with workers.local(size, len(tasks)) as pool:
            yield from pool.map(_Task.run, tasks, compute.device)
    else:
        with ThreadPoolExecutor(compute.jobs) as threads:
            yield from threads.map(lambda task: task.run(compute.device), tasks)


def _on_cpu(compute: Compute) -> bool:
    from wattcast.models.networks.devices import choose_device

    return choose_device(compute.device).type == "cpu"
