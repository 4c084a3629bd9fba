"""The three members of the published vote, each trained again and again on the moves before its calls."""

import logging
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from scipy.special import expit, ndtr

from wattcast.data.history import Floats, Ints
from wattcast.markets.moves import Moves, sums_before
from wattcast.models.arima import Arima, Order
from wattcast.models.compute import Compute, one_blas_thread
from wattcast.models.networks.settings import Network, Training, layers
from wattcast.models.networks.windows import Windows
from wattcast.report.wording import counted

REFIT_MOVES, TRAINING_MOVES = 250, 2000

_FIRST_CALL, _LOOKBACK, _DRIFT_MOVES = 60, 10, 60
# Moves are mostly noise, which more epochs or less decay would learn.
_TRAINING = Training(epochs=6, batch=128, rate=0.02, schedule="triangle", loss="logistic", decay=1)

_log = logging.getLogger(__name__)


def _network(text: str, moves: Moves, learned: Ints, called: Ints, compute: Compute) -> Floats:
    signs = np.sign(moves.sizes)
    drift = sums_before(signs, np.ones(_DRIFT_MOVES))[1:] / np.sqrt(4 * _DRIFT_MOVES)
    windows = partial(Windows.before, np.column_stack([moves.sizes / 1.5, signs, drift]), _LOOKBACK)
    network = Network(layers(text), _TRAINING, skip=True)
    trained = network.fit(windows(learned), moves.rose[learned, None].astype(float), compute.seed, compute.device)
    return expit(trained.predict(windows(called))[:, 0])


def _arima(moves: Moves, learned: Ints, called: Ints, compute: Compute) -> Floats:
    level = np.append(0, np.cumsum(moves.sizes[learned[0] : called[-1]]))
    model = Arima.chosen(level[: len(learned) + 1], Order(2, 1, 2), drift=True)
    now = called - learned[0]
    return ndtr((model.forecast(level, 1, now + 1)[:, 0] - level[now]) / np.sqrt(model.variance + 1e-12))


MEMBERS: dict[str, Callable[[Moves, Ints, Ints, Compute], Floats]] = {
    "lstm": partial(_network, "lstm 16, elman 1"),
    "cnn-lstm": partial(_network, "conv 16x3, lstm 16"),
    "arima": _arima,
}


def call(moves: Moves, first: int, compute: Compute) -> Floats:
    """`[move, member]`: the chance of a rise, from move `first` or earlier up to tomorrow's, and NaN before that."""
    # Refits are counted from the start of the file, so that neither later closes nor the test period moves them.
    refits = [_FIRST_CALL, 2 * _FIRST_CALL, *range(REFIT_MOVES, len(moves) + 1, REFIT_MOVES)]
    edges = [*(refit for refit in refits if refit <= len(moves)), len(moves) + 1]
    spans = [np.arange(start, end) for start, end in pairwise(edges) if end > first]

    def refitted(name: str, called: Ints) -> Floats:
        with compute.core():
            return MEMBERS[name](moves, np.arange(max(called[0] - TRAINING_MOVES, 0), called[0]), called, compute)

    chances = np.full((len(moves) + 1, len(MEMBERS)), np.nan)
    with one_blas_thread():
        for place, name in enumerate(MEMBERS):
            _log.info("Training %s on %s", name, counted(len(spans), "period"))
            chances[spans[0][0] :, place] = np.concatenate(compute.map(partial(refitted, name), spans))
    return chances
