"""Model files: those of every released format open, and any other file is refused.

Run this file to write the samples of a new format. Those of a released one never change.
"""

import json
import lzma
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors import safe_open
from safetensors.numpy import load_file, save
from simulated import QUANTILES, plant, refused, utility

import wattcast
from wattcast.models.trees import Grove
from wattcast.store import model_file
from wattcast.store.soundness import is_sound

SAMPLES = Path(__file__).parent / "models"
# Each sample's model, its rows a day, and its options.
CASES = {
    "auto": ("auto", 2, {}),
    "lstm": ("lstm", 1, {"layers": "conv 3x3, lstm 3"}),
    **{model: (model, 2, {}) for model in ("sarima", "lean", "vanilla", "naive")},
    **{kind: ("trees", 2, {"kind": kind}) for kind in ("price", "wind", "solar")},
    "price-blend": ("fast", 2, {"kind": "price"}),
}
# Each format has samples of the models whose classes it changed.
SAMPLED = {1: [name for name in CASES if name != "price-blend"], 2: ["auto", "lean", "wind", "price-blend"]}


def simulated(name):
    _, slots, options = CASES[name]
    step = "12h" if slots == 2 else "D"
    return plant(options["kind"], 215, step) if "kind" in options else utility(215, step, tz="Europe/Berlin")


def forecast_from(path, name):
    newer = simulated(name)[-60:]
    newer = newer.assign(**{newer.columns[1]: newer.iloc[: -CASES[name][1], 1]})
    return wattcast.forecast(newer, from_=path).rows[["forecast", *QUANTILES]].to_numpy()


@pytest.mark.parametrize(
    ("version", "model"), [(n + 1, name) for n in range(model_file.FORMAT) for name in SAMPLED[n + 1]]
)
def test_a_file_of_each_released_format_gives_the_forecast_that_it_gave(version, model, tmp_path, monkeypatch):
    monkeypatch.setattr("wattcast.power.issuing.fit_before", lambda *_: pytest.fail("it trained"))
    (path := tmp_path / "old.wattcast").write_bytes(lzma.decompress((SAMPLES / f"{version}-{model}.xz").read_bytes()))
    wanted = json.loads((SAMPLES / f"{version}.json").read_text())[model]
    np.testing.assert_allclose(forecast_from(path, model), wanted, rtol=1e-5, atol=1e-3)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "load.wattcast"
    wattcast.train(utility(30, "D"), model="vanilla", output=path)
    return path


def rewritten(sound, tree=None, **about):
    """With a checksum that fits."""
    with safe_open(sound, "numpy") as file:
        tree, arrays = tree or file.metadata()["model"], load_file(sound)
    about = {"format": 1, "sha256": model_file.checksum(tree, arrays), **about}
    (path := sound.with_name("changed")).write_bytes(save(arrays, {"wattcast": json.dumps(about), "model": tree}))
    return path


@given(st.floats(0, 1, exclude_max=True), st.integers(0, 7), st.booleans())
def test_a_flipped_bit_or_a_cut_is_refused_or_changes_nothing(sound, place, bit, cut):
    content = bytearray(sound.read_bytes())
    at = int(place * len(content))
    content[at] ^= 1 << bit
    (path := sound.with_name("damaged")).write_bytes(content[:at] if cut else content)
    try:
        model = wattcast.load(path)
    except wattcast.InputError as error:
        assert "damaged" in str(error) or "Upgrade wattcast" in str(error)
    else:
        assert len(model_file.to_bytes(model)) == len(content)
        assert model.series[0].fitted.inner.coefficients.tobytes() in sound.read_bytes()


def test_a_newer_format_is_refused_with_the_fix(sound):
    assert wattcast.load(rewritten(sound)).model == "vanilla"
    assert "format 99, and this wattcast reads up to" in refused(wattcast.load, rewritten(sound, format=99))


@pytest.mark.parametrize("tree", ['{"Popen": {"args": "true"}}', '{"Step": {}}', '{"array": "x"}', "[" * 100_000, "7"])
def test_a_file_can_hold_nothing_but_a_model(sound, tree):
    assert "not a wattcast model file" in refused(wattcast.load, rewritten(sound, tree))


@pytest.mark.parametrize(
    ("sample", "old", "new"),
    [
        ("wind", r"left_child=-1", "left_child=0"),  # a walk that never ends
        ("wind", r"right_child=1 -3", "right_child=1 -9"),
        ("wind", r"split_feature=15", "split_feature=99"),
        ("wind", r"tree_sizes=675", "tree_sizes=9999999"),
        ("wind", r"num_leaves=5", "num_leaves=9"),
        ("wind", r"num_cat=0", "num_cat=7"),
        ("lstm", r'"size":3', '"size":30000'),
        ("lstm", r'"lookback":\d+', '"lookback":1000000000'),
        ("sarima", r'"season":2', '"season":1000000000'),
        ("naive", r'"horizon":2', '"horizon":1000000000'),
        ("naive", r'"spacing":2', '"spacing":0'),
        ("naive", r'"seconds":43200', '"seconds":1'),
        ("naive", r'"actual":{"array":"1"}', '"actual":{"array":"0"}'),
        ("naive", r'"kind":"load"', '"kind":[]'),
        ("naive", r'\["load"\]', "7"),
    ],
)
def test_parts_that_could_crash_hang_or_exhaust_memory_are_refused_on_opening(tmp_path, sample, old, new):
    (path := tmp_path / "sample").write_bytes(lzma.decompress((SAMPLES / f"1-{sample}.xz").read_bytes()))
    with safe_open(path, "numpy") as file:
        tree, count = re.subn(old, new, file.metadata()["model"], count=1)
    assert count == 1
    assert "is damaged" in refused(wattcast.load, rewritten(path, tree))


def test_trees_that_split_on_missing_values_or_not_at_all_are_sound():
    import lightgbm

    features = np.where(np.arange(200) % 2, np.nan, np.arange(200.0))[:, None]
    for target, mark in ((np.arange(200) % 2, "threshold=inf"), (np.zeros(200), "num_leaves=1\n")):
        settings = {"objective": "huber", "verbosity": -1, "num_threads": 1}
        text = lightgbm.train(settings, lightgbm.Dataset(features, target), 2).model_to_string()
        assert mark in text
        assert is_sound(Grove(text))


def test_an_error_is_put_down_to_the_saved_model_only_if_there_is_one(sound):
    with pytest.raises(wattcast.InputError, match="wattcast train"), model_file.blaming(wattcast.load(sound)):
        np.ones(2) @ np.ones(3)
    with pytest.raises(ValueError, match=r"^matmul"), model_file.blaming(None):
        np.ones(2) @ np.ones(3)


@pytest.mark.parametrize("content", [b"", b"time,load\n", pickle.dumps({"model": 1}), save({"x": np.ones(2)})])
def test_another_kind_of_file_is_refused(tmp_path, content):
    (path := tmp_path / "model").write_bytes(content)
    assert "not a wattcast model file" in refused(wattcast.forecast, utility(30, "D"), from_=path)
    assert "is not a file" in refused(wattcast.load, tmp_path)


if __name__ == "__main__":
    SAMPLES.mkdir(exist_ok=True)
    forecasts = {}
    for name in SAMPLED[model_file.FORMAT]:
        model, slots, options = CASES[name]
        saved = wattcast.train(simulated(name)[: 200 * slots], model=model, **options).model
        (SAMPLES / f"{model_file.FORMAT}-{name}.xz").write_bytes(lzma.compress(model_file.to_bytes(saved)))
        forecasts[name] = forecast_from(saved, name).round(4).tolist()
    (SAMPLES / f"{model_file.FORMAT}.json").write_text(json.dumps(forecasts) + "\n")
