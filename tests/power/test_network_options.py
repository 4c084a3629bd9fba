import pytest
from simulated import emptied, refused, utility

import wattcast
from wattcast.models.networks.presets import PRESETS
from wattcast.models.networks.settings import Network, layers
from wattcast.models.networks.tuning import Tuning

FRAME = utility(120, "6h")


@pytest.mark.parametrize("options", [{}, {"lookback": 8}], ids=["across the day", "with a lookback"])
def test_an_lstm_halves_last_weeks_error(options):
    scores = wattcast.backtest(utility(400, "6h"), model="lstm", test="20d", **options).scores.set_index("model")
    assert scores["mae"]["lstm"] < 0.5 * scores["mae"]["naive"]


def test_sarima_halves_last_weeks_error():
    scores = wattcast.backtest(FRAME, model="sarima", test="20d").scores.set_index("model")
    assert scores["mae"]["sarima"] < 0.5 * scores["mae"]["naive"]


@pytest.mark.usefixtures("quick_networks")
def test_every_option_changes_the_forecast():
    changes = {"layers": "dense 4", "hidden": 5, "lookback": 4, "epochs": 1, "batch": 7, "rate": 0.1, "decay": 5}
    changes |= {"schedule": "constant", "clip": 1e-6, "validation": 0.4, "patience": 1, "preset": "yaprakdal-daily"}
    each = [{}, *({name: value} for name, value in changes.items())]
    forecasts = [wattcast.forecast(emptied(FRAME, 4), model="lstm", **one).rows["forecast"][0] for one in each]
    assert len(set(forecasts)) == len(each)


@pytest.mark.usefixtures("quick_networks")
def test_a_reports_track_record_is_of_the_same_network(tmp_path):
    options = {"model": "gru", "hidden": 3, "lookback": 5}
    record = wattcast.forecast(emptied(FRAME, 4), report=tmp_path / "page.html", **options).track_record
    assert record.scores["mae"][0] == pytest.approx(wattcast.backtest(FRAME[:-4], **options).scores["mae"][0])


def test_options_are_laid_over_a_preset():
    tuning = Tuning.of({"preset": "Yaprakdal-Hourly", "hidden": "8", "epochs": 5})
    network = tuning.applied(Network(layers("gru 2")), has_inputs=False)
    assert network.layers == layers("lstm 8, dense 32, dropout 0.2")
    assert (network.training.epochs, network.training.batch) == (
        5,
        PRESETS["yaprakdal-hourly"].univariate.training.batch,
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"epochs": 5}, "--epochs cannot apply to auto"),
        ({"preset": "gochhait"}, "Give --model cnn-bilstm"),
        ({"model": "gru", "preset": "gochhait"}, "for --model cnn-bilstm alone"),
        ({"model": "lstm", "preset": "keras"}, "Choose from yaprakdal-daily"),
        ({"model": "lstm", "hidden": 2.5}, "whole number"),
        ({"model": "lstm", "rate": float("nan")}, "out of range"),
        ({"model": "lstm", "lookback": 400}, "needs 800 rows"),
        ({"model": "lstm", "layers": "dense 4", "hidden": 8}, "no recurrent layer"),
        ({"model": "lstm", "patience": 3, "validation": 0}, "cannot be 0"),
    ],
)
@pytest.mark.parametrize("job", [wattcast.forecast, wattcast.backtest])
def test_an_option_that_cannot_apply_is_refused(job, options, cause):
    assert cause in refused(job, FRAME, **options)
