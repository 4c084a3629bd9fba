"""Chronos, with the real amazon/chronos-bolt-small, and a tiny untrained Chronos-2 for the covariates."""

import json
import pickle
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
import torch
from simulated import QUANTILES, emptied, noted, refused, utility, weather_runs

import wattcast
from wattcast.errors import InputError
from wattcast.models.networks import pretrained
from wattcast.power.saved import with_remembered
from wattcast.store.model_file import to_bytes
from wattcast.store.saved_model import SavedModel

BOLT = "amazon/chronos-bolt-small"
COLUMNS = ["forecast", *QUANTILES]
DECILES = [level / 10 for level in range(1, 10)]
FRAME = utility(30, "6h", "2023-03-01", "Europe/Berlin")


@pytest.fixture(autouse=True)
def short_trial(monkeypatch):
    monkeypatch.setattr("wattcast.models.chronos.TRIAL_DAYS", 5)


@pytest.fixture(scope="module")
def bolt():
    try:
        pretrained.takes_covariates(BOLT)
    except InputError as error:
        pytest.skip(str(error))
    return {"model": "chronos", "chronos": BOLT, "jobs": 1}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    chronos = pytest.importorskip("chronos.chronos2")
    patches = dict.fromkeys(["input_patch_size", "input_patch_stride", "output_patch_size"], 16)
    sizes = {"context_length": 256, "quantiles": DECILES, "max_output_patches": 2, "use_reg_token": True}
    config = chronos.Chronos2CoreConfig(
        d_model=16, d_kv=8, d_ff=16, num_layers=1, num_heads=2, initializer_factor=1.0, chronos_config=sizes | patches
    )
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        chronos.Chronos2Model(config).save_pretrained(folder := tmp_path_factory.mktemp("tiny"))
    return {"model": "chronos", "chronos": str(folder), "jobs": 1}


def test_bolt_gives_what_its_own_pipeline_does(bolt):
    from chronos import BaseChronosPipeline

    frame = utility(10)
    folder = pretrained._files_of(BOLT)[0].parent
    theirs = BaseChronosPipeline.from_pretrained(folder).predict_quantiles(torch.tensor(frame["load"][:-24]), 24)[1]
    np.testing.assert_allclose(wattcast.forecast(emptied(frame), **bolt).rows["forecast"], theirs[0], rtol=1e-4)


def test_covariates_are_passed_as_the_pipeline_passes_them(tiny):
    from chronos import Chronos2Pipeline

    frame = utility(30, "6h")
    off = 1.0 * (frame["time"].dt.day_of_week >= 5)
    known = {"temperature": frame["temperature"].to_numpy(), "off": off.to_numpy()}
    task = {
        "target": frame["load"].to_numpy()[:-4],
        "past_covariates": {name: values[:-4] for name, values in known.items()},
        "future_covariates": {name: values[-4:] for name, values in known.items()},
    }
    [theirs] = Chronos2Pipeline.from_pretrained(tiny["chronos"]).predict_quantiles([task], 4)[1]
    result = wattcast.forecast(emptied(frame, 4), shift="temperature=+5", **tiny)
    np.testing.assert_allclose(result.what_if["unshifted"], theirs[0], rtol=1e-4)
    assert not np.allclose(result.what_if["forecast"], theirs[0], rtol=1e-4)


def test_three_days_are_enough_and_other_models_say_so(bolt):
    frame = utility(4)
    result = wattcast.forecast(emptied(frame), **bolt)
    assert np.abs(result.rows["forecast"] / frame["load"][-24:].to_numpy() - 1).mean() < 0.05
    assert noted(result, "It reads the target alone")
    assert "--model chronos" in refused(wattcast.forecast, emptied(frame))
    assert "needs 3 days" in refused(wattcast.forecast, emptied(frame)[1:], **bolt)


@pytest.mark.usefixtures("quick_networks")
@pytest.mark.parametrize("model", ["chronos", "auto+chronos"])
def test_nothing_after_an_origin_changes_it_or_those_before(tiny, model):
    def forecasts(frame, weather):
        timing = {"test": "7d", "horizon": "2d", "gate": "10:00", "delay": "6h"}
        return wattcast.backtest(frame, weather=weather, **timing, **tiny | {"model": model}).rows

    frame, runs = FRAME.assign(price=FRAME["load"].shift(3) / 20), weather_runs(FRAME)
    clean = forecasts(frame, runs)
    issued = clean["issued"].unique()[3]
    unread = frame["time"].shift(-1) > issued - pd.Timedelta("6h")
    frame = frame.assign(load=frame["load"] * (1 + 0.2 * unread), price=frame["price"] + 30 * unread)
    frame["temperature"] += 15 * (frame["time"] >= issued)
    poisoned = forecasts(frame, runs.assign(temperature=runs["temperature"] - 15 * (runs["issued"] > issued)))
    early = clean["issued"] <= issued
    np.testing.assert_allclose(poisoned.loc[early, COLUMNS], clean.loc[early, COLUMNS], rtol=1e-9)
    assert not np.allclose(poisoned[COLUMNS], clean[COLUMNS])


@pytest.mark.parametrize("model", ["chronos", "auto+chronos"])
def test_a_saved_model_caught_up_equals_a_batch_and_holds_no_weights(bolt, tmp_path, model):
    path, options = tmp_path / "load.wattcast", bolt | {"model": model}
    batch = wattcast.backtest(FRAME, test="6d", weather_error="none", **options).rows
    wattcast.train(FRAME, until="2023-03-24", output=path, **options)
    last = wattcast.forecast(emptied(FRAME, 4), from_=path, chronos=BOLT, weather_error="none").rows
    np.testing.assert_allclose(last[COLUMNS], batch[COLUMNS][-4:], rtol=1e-6)
    assert path.stat().st_size < 10**7


@pytest.mark.parametrize(
    "load", [42, 0, -FRAME["load"], FRAME["load"] * 1e-9, FRAME["load"].mask(FRAME.index % 5 == 2)]
)
def test_awkward_series_give_finite_ordered_quantiles_beyond_one_pass(tiny, load):
    frame = FRAME.assign(load=load)
    values = wattcast.forecast(frame, horizon="9d", **tiny).rows[COLUMNS].to_numpy()
    assert np.isfinite(values).all()
    assert (np.diff(values[:, 1:]) >= 0).all()
    assert frame["load"].nunique() > 1 or (values == load).all()


def test_jobs_change_nothing_and_the_caller_is_left_alone(bolt):
    pretrained._loaded.cache_clear()
    state, threads = torch.get_rng_state(), torch.get_num_threads()
    one, two = (wattcast.forecast(emptied(FRAME, 4), **bolt | {"jobs": jobs}).rows for jobs in (1, 2))
    pd.testing.assert_frame_equal(one, two, check_exact=True)
    assert torch.equal(torch.get_rng_state(), state)
    assert torch.get_num_threads() == threads


def test_a_model_file_opens_nothing_that_its_user_did_not_name(tiny, tmp_path):
    path, trained = tmp_path / "load.wattcast", wattcast.train(FRAME, **tiny).model
    disguised = replace(trained, model="fast", options={})
    renamed = replace(wattcast.train(FRAME, model="naive").model, model="chronos", options=trained.options)
    for model in (trained, disguised, renamed):
        path.write_bytes(to_bytes(model))
        assert "name it with --chronos" in refused(wattcast.forecast, FRAME, from_=path)
        assert "name it with --chronos" in refused(wattcast.load, path, chronos=tmp_path)
    assert wattcast.load(path, chronos=tiny["chronos"]).model == "chronos"


def test_the_default_may_be_named_for_a_model_trained_without_naming_it():
    saved = SavedModel("chronos", {}, ())
    assert with_remembered(saved, {"chronos": pretrained.DEFAULT})["chronos"] == pretrained.DEFAULT
    with pytest.raises(InputError, match="trained with --chronos amazon/chronos-2"):
        with_remembered(saved, {"chronos": BOLT})


def test_a_model_file_cannot_name_a_weather_file(tmp_path):
    planted = replace(wattcast.train(FRAME, model="naive").model, options={"weather": str(tmp_path / "absent.csv")})
    assert len(wattcast.forecast(FRAME, from_=planted).rows) == 4


def test_only_sizes_and_safetensors_are_read_from_a_folder(tiny, tmp_path):
    described, weights = pretrained._files_of(tiny["chronos"])
    extra = {"auto_map": {"AutoModel": "planted.Model"}, "transformers_weights": "pytorch_model.bin"}
    (tmp_path / "config.json").write_text(json.dumps(json.loads(described.read_text()) | extra))
    (tmp_path / "planted.py").write_text("raise SystemExit('its code ran')")
    (tmp_path / "pytorch_model.bin").write_bytes(pickle.dumps({}))
    options = tiny | {"chronos": tmp_path}
    assert "has no model.safetensors" in refused(wattcast.forecast, FRAME, **options)
    (tmp_path / "model.safetensors").write_bytes(pickle.dumps({}))
    assert "is damaged" in refused(wattcast.forecast, FRAME, **options)
    (tmp_path / "model.safetensors").write_bytes(weights.read_bytes())
    pd.testing.assert_frame_equal(wattcast.forecast(FRAME, **options).rows, wattcast.forecast(FRAME, **tiny).rows)


def test_options_that_cannot_apply_are_refused(bolt):
    assert "--chronos cannot apply to fast" in refused(wattcast.backtest, FRAME, model="fast", chronos=BOLT)
    assert "reads no inputs" in refused(wattcast.forecast, emptied(FRAME, 4), shift="temperature=+1", **bolt)
    assert "neither a folder" in refused(wattcast.forecast, FRAME, model="chronos", chronos="./no/such/folder")


def test_without_the_package_the_extra_is_named(monkeypatch):
    monkeypatch.setattr(pretrained, "find_spec", lambda name: None if name == "chronos" else find_spec(name))
    assert 'pip install ".[chronos]"' in refused(wattcast.forecast, FRAME, model="chronos")


def test_a_reports_track_record_is_kept_short(tiny, report):
    result = wattcast.forecast(emptied(utility(200, "6h"), 4), report=report, **tiny)
    assert result.track_record.rows["issued"].nunique() == 28
