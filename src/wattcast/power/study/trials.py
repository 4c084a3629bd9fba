"""Training each cell of a study's grid, and its baselines, and forecasting the test rows with them."""

import logging
from dataclasses import dataclass, replace
from itertools import count, product

import numpy as np

from wattcast.data.grid import Grid
from wattcast.data.history import Floats
from wattcast.data.origins import Origins
from wattcast.evaluation.rolling import roll
from wattcast.models.compute import Compute, one_blas_thread
from wattcast.models.networks.trained import Curves
from wattcast.models.networks.tuning import Tuning
from wattcast.models.networks.windows import Windows
from wattcast.models.panel import Panel
from wattcast.models.registry import RECURRENT, model_named
from wattcast.models.ridge import Ridge
from wattcast.models.scales import Scales
from wattcast.models.window_encoder import InputSet, WindowEncoder, measured
from wattcast.models.window_networks import WindowNetworks, window_network
from wattcast.power.study.design import Design

_MOST_WATCHED = 500
_MOST_INPUTS_TRIED = 20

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
class _Samples:
    """Windows of one row. The tables are the same for every lookback."""

    encoder: WindowEncoder
    training: Windows
    targets: Floats
    test: Windows
    outcomes: Floats

    @classmethod
    def of(cls, design: Design, inputs: InputSet, *, min_max: bool = False) -> "_Samples":
        scales = Scales.learn(design.training)
        training, test = Panel(design.training, scales), Panel(design.test, scales)
        encoder = WindowEncoder.learn(design.training, inputs, 1, min_max=min_max)
        targets, outcomes = (
            encoder.to_scale(values) for values in (training.origins.outcomes, design.grid.readings[test.now])
        )
        return cls(encoder, encoder.windows(training), targets, encoder.windows(test), outcomes)

    def looking_back(self, lookback: int) -> "_Samples":
        training, test = (replace(each, length=lookback - 1) for each in (self.training, self.test))
        whole = training.ends[:, None] >= lookback
        return replace(self, training=training, test=test, targets=np.where(whole, self.targets, np.nan))

    def by_ridge(self) -> Floats:
        return self.encoder.from_scale(Ridge.fit(self.training, self.targets[:, 0]).predict(self.test))


def run_trials(
    design: Design, models: list[str], sizes: list[int], seeds: int, tuning: Tuning, compute: Compute
) -> list[Trial]:
    """Recurrent models fill the grid. Any other runs as in a backtest, on every input and its own lags."""
    samples = {inputs: _Samples.of(design, inputs, min_max=tuning.preset is not None) for inputs in design.inputs}
    places = list(product(design.inputs, design.lookbacks))
    each_size: list[int | None] = [*sizes] or [None]
    networks = [
        (Cell(model, *place, size), seed)
        for model, size, place, seed in product(models, each_size, places, range(seeds))
        if model in RECURRENT
    ]
    done = count(1)

    def by_network(cell: Cell, turn: int) -> Trial:
        data = samples[cell.inputs].looking_back(cell.lookback or 1)
        own = window_network(RECURRENT[cell.model], int(np.isfinite(data.targets).sum()))
        network = replace(tuning, hidden=cell.hidden).applied(own, has_inputs=cell.inputs != "univariate")
        spread = np.flatnonzero(np.isfinite(data.outcomes))[:: 1 + len(data.test) // _MOST_WATCHED]
        watched = None if turn else (data.test[spread], data.outcomes[spread])
        with compute.core():
            seed = compute.seed * seeds + turn
            trained = WindowNetworks.fit(network, data.training, data.targets, seed, compute.device, watched)
            values = data.encoder.from_scale(trained.predict(data.test)[:, 0])
        if not (finished := next(done)) % (seeds * len(design.lookbacks)):
            _log.info("Trained %d of %d networks", finished, len(networks))
        return Trial(cell, values, trained.plain.curves)

    def by_name(model: str) -> Trial:
        forecast, _ = roll(model, model_named(model), design.test, None, compute)
        return Trial(Cell(model, "univariate" if model == "naive" else "ahead", None), forecast.values[:, 0])

    # Longest first, so that no core is left with a long one at the end.
    queue = sorted(networks, key=lambda each: -(each[0].lookback or 0))
    with one_blas_thread():
        others = [by_name(model) for model in models if model not in RECURRENT]
        trained = dict(zip(queue, compute.map(lambda each: by_network(*each), queue), strict=True))
        ridges = [Trial(Cell("ridge", *place), samples[place[0]].looking_back(place[1]).by_ridge()) for place in places]
    persistence = Trial(Cell("persistence", "univariate", 1), design.test.target.latest(1)[:, 0])
    return [*map(trained.__getitem__, networks), *ridges, persistence, *others]


def with_each_input(design: Design, lookback: int) -> dict[str | None, Floats]:
    """The ridge's forecasts given the calendar and one input at a time; under None, given no input."""
    history, first = design.grid.history, design.test[:1]
    names = [*measured(first, ahead=True), *measured(first, ahead=False)][:_MOST_INPUTS_TRIED]

    def given(name: str | None) -> Floats:
        kept = tuple(column for column in history.inputs if column.name == name or column.kind == "holiday")
        grid = Grid(replace(history, inputs=kept))
        narrowed = replace(design, grid=grid, test=Origins(grid, design.test.schedule, design.test.numbers))
        return _Samples.of(narrowed, design.inputs[-1]).looking_back(lookback).by_ridge()

    with one_blas_thread():
        return {name: given(name) for name in (None, *names)} if names and design.inputs != ["univariate"] else {}
