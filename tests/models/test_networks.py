"""The layers, the windows and the one training loop."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from wattcast.errors import InputError
from wattcast.models.compute import Compute
from wattcast.models.networks.presets import PRESETS
from wattcast.models.networks.settings import Network, Training, layers
from wattcast.models.networks.stack import Stack
from wattcast.models.networks.windows import Windows
from wattcast.models.ridge import Ridge

NOISE = np.random.default_rng(0).normal(size=600)


def weights(network, features):
    return sum(each.numel() for each in Stack(network, features, 1).parameters() if each.requires_grad)


@pytest.mark.parametrize(
    "text", ["lstm 12", "gru 12", "bilstm 8", "elman 12", "linear-elman 8", "conv 8x3, lstm 8", "lstm 12, elman 1"]
)
def test_each_kind_of_layer_learns_a_value_three_steps_back(text):
    windows, wanted = Windows.before(NOISE, 4), 0.3 * NOISE[1:-3]
    trained = Network(layers(text), Training(steps=200, rate=0.03)).fit(windows[:500], wanted[:500, None])
    assert np.std(trained.predict(windows[500:])[:, 0] - wanted[500:]) < 0.06


def test_the_presets_have_as_many_weights_as_their_papers_layers():
    def lstm(inputs, units):
        return 4 * units * (inputs + units + 1)

    assert weights(PRESETS["yaprakdal-daily"].univariate, 1) == lstm(1, 64) + 65 * 32 + 33
    assert weights(PRESETS["yaprakdal-hourly"].multivariate, 3) == lstm(3, 64) + 65 * 32 + 3 * 33 * 32 + 33
    convolutions = [(2, 11, 96), (96, 20, 180), (180, 30, 300), (300, 32, 320)]
    assert weights(PRESETS["gochhait"].multivariate, 2) == (
        sum(filters * (inputs * kernel + 3) for inputs, kernel, filters in convolutions)
        + 2 * (lstm(320, 100) + lstm(200, 105) + lstm(210, 110))
        + 221
    )


def test_training_takes_the_steps_that_pytorchs_own_optimiser_would():
    settings = Training(epochs=12, batch=40, rate=0.05, schedule="tenths", decay=0.01, l2=True, clip=0.1)
    network, windows, wanted = Network(layers("lstm 3"), settings), Windows.before(NOISE[:45], 5), NOISE[5:45, None]
    stack = replace(network, training=replace(settings, rate=0)).fit(windows, wanted).stack
    optimiser = torch.optim.Adam(stack.parameters(), 0.05, weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.StepLR(optimiser, 10, 0.1)
    inputs, losses = torch.from_numpy(windows.cut(np.arange(40))), []
    for _ in range(12):
        optimiser.zero_grad()
        (loss := ((stack(inputs) - torch.from_numpy(wanted)) ** 2).mean()).backward()
        torch.nn.utils.clip_grad_norm_(stack.parameters(), 0.1)
        optimiser.step(), schedule.step(), losses.append(loss.item())
    np.testing.assert_allclose(network.fit(windows, wanted).curves.training, losses, rtol=1e-5)


def test_early_stopping_keeps_the_weights_that_did_best_on_the_newest_samples():
    windows, wanted = Windows.before(NOISE[:208], 8), NOISE[8:208, None]
    settings = Training(epochs=500, rate=0.02, validation=0.25, patience=6)
    trained = Network(layers("lstm 16"), settings).fit(windows, wanted)
    curve = trained.curves.validation
    assert len(curve) == np.argmin(curve) + 7 < 100
    assert np.mean((trained.predict(windows) - wanted)[150:] ** 2) == pytest.approx(min(curve), rel=1e-5)


def test_what_is_watched_or_unknown_is_not_learned():
    network = Network(layers("gru 4, dropout 0.5"), Training(epochs=3))
    windows, wanted = Windows.before(NOISE, 3), np.where(np.arange(597) < 300, NOISE[3:], np.nan)[:, None]
    watching = network.fit(windows, wanted, watched=(windows[300:], NOISE[303:, None]))
    assert len(watching.curves.watched) == 3
    assert (watching.predict(windows) == network.fit(windows[:300], wanted[:300]).predict(windows)).all()


def test_dropout_is_the_same_side_by_side_as_alone():
    network, windows = Network(layers("lstm 4, dropout 0.5"), Training(steps=30)), Windows.before(NOISE, 3)

    def run(seed):
        return network.fit(windows, NOISE[3:, None], seed).predict(windows)

    np.testing.assert_array_equal(Compute(jobs=2).map(run, [1, 2]), [run(1), run(2)])


def test_a_training_that_diverges_is_refused():
    with pytest.raises(InputError, match="lower --rate"):
        Network(layers("linear-elman 8"), Training(steps=50, rate=1)).fit(Windows.before(NOISE, 90), NOISE[90:, None])


@given(st.integers(1, 9), st.lists(st.integers(0, 20), min_size=1, max_size=5))
def test_a_window_is_the_rows_before_its_end(length, ends):
    cut = Windows.before(np.arange(20.0), length, ends).cut(np.arange(len(ends)))
    assert cut[..., 0].T.tolist() == [[max(row, 0) for row in range(end - length, end)] for end in ends]


def test_memory_does_not_grow_with_the_lookback():
    table = np.zeros((20_000, 14), np.float32)
    network = Network(layers("elman 2"), Training(steps=2))
    network.fit(Windows.before(table, 2), table[2:, :1])
    tracemalloc.start()
    network.fit(Windows.before(table, 672), table[672:, :1]).predict(Windows.before(table, 672)[:200])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.02 * table.nbytes * 672


def test_the_ridge_finds_a_linear_rule_and_shrinks_noise_away():
    windows = Windows.before(NOISE, 20)
    rule = 3 + 2 * NOISE[19:-1] - NOISE[:-20]
    np.testing.assert_allclose(Ridge.fit(windows, rule).predict(windows), rule, atol=1e-3)
    assert Ridge.fit(windows[:60], NOISE[20:80]).predict(windows[60:]).std() < 0.3


@pytest.mark.parametrize("text", ["", "lstm", "lstm 0", "lstm 9999", "conv 8", "dropout 1", "attention 8", "gru 4,,"])
def test_a_bad_layer_is_refused(text):
    with pytest.raises(InputError, match="--layers"):
        layers(text)
