"""The one table of tests that every registered model must pass."""

import random
import subprocess
import sys
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import torch
from simulated import QUANTILES, emptied, refused, utility, weather_runs
from threadpoolctl import threadpool_info

import wattcast
from wattcast.data.grid import Grid
from wattcast.data.origins import Origins
from wattcast.data.reading import read
from wattcast.evaluation import timing
from wattcast.evaluation.rolling import fit_before
from wattcast.models.compute import Compute
from wattcast.models.contract import Forecast, Static
from wattcast.models.folds import last_year
from wattcast.models.networks.tuning import Tuning
from wattcast.models.registry import MODELS, model_named
from wattcast.store.model_file import to_bytes
from wattcast.store.saved_model import SavedModel, SavedSeries

pytestmark = pytest.mark.usefixtures("quick_networks")
every_model = pytest.mark.parametrize("name", list(MODELS))
TUNED = {
    "cnn-bilstm with a lookback": {"lookback": 9},
    "lstm as published": {"preset": "yaprakdal-hourly", "epochs": 1},
}
every_design = pytest.mark.parametrize("name", [*MODELS, *TUNED])

ORIGINS = 9


@dataclass(frozen=True)
class Case:
    """Nine origins from the 193rd day, late enough for every member of an ensemble. The clock changes among them."""

    step: str
    horizon: str
    every: str = "1d"
    gate: str | None = None
    delay: str | None = None
    runs: bool = False

    @cache  # noqa: B019
    def files(self):
        frame = utility(212, self.step, "2023-04-17", "Europe/Berlin")
        frame["price"] = frame["load"] / 20 + np.random.default_rng(2).normal(0, 3, len(frame))
        frame.loc[frame.index[len(frame) // 2 :: 53], "load"] = np.nan
        return frame, weather_runs(frame, hours=(5, 6, 17, 18)) if self.runs else None

    def origins(self, frame, weather):
        [history] = read(frame, weather=weather)
        grid = Grid(history)
        start, every = 192 * grid.slots, timing.steps_in(self.every, grid, "--every")
        notice, delay = timing.notice_of(self.gate, grid), timing.delay_of(self.delay, grid)
        schedule = timing.schedule_through(start, grid, timing.horizon_steps(self.horizon, grid), every, notice, delay)
        return Origins.starting(grid, schedule, start + every * np.arange(ORIGINS))

    def poisoned(self, index):
        """The files, with everything changed that this origin could not know. It is mild enough to pass as real."""
        frame, weather = self.files()
        origin = self.origins(frame, weather)[index : index + 1]
        issued, times = origin.issued[0], frame["time"]
        unread = times.shift(-1) > issued - pd.Timedelta(self.delay or "0h")
        start = pd.Timestamp("2023-10-26") + index * pd.Timedelta(self.every.replace("d", "D"))
        beyond = times.dt.tz_localize(None) >= start + pd.Timedelta(self.horizon.replace("d", "D"))
        frame = frame.assign(
            load=frame["load"] * (1 + 0.2 * unread),
            price=frame["price"] + 30 * unread,
            temperature=frame["temperature"] + 25 * (times >= issued if self.runs else beyond),
        )
        if self.runs:
            weather = weather.assign(temperature=weather["temperature"] - 25 * (weather["issued"] > issued))
        return frame, weather


CASES = {
    "fine steps": Case("10min", "9h"),
    "gate, delay and overlap": Case("3h", "3d", gate="10:00", delay="20h"),
    "several a day": Case("3h", "9h", every="12h", delay="3h"),
    "weather runs": Case("3h", "2d", gate="10:00", runs=True),
    "weather runs several a day": Case("6h", "1d", every="12h", runs=True),
    "daily": Case("D", "8d", delay="24h"),
}
every_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)


def fit(name, origins, **compute):
    model = model_named(name.split()[0], "all", Tuning.of(TUNED[name])) if name in TUNED else model_named(name, "all")
    return fit_before(name, model, origins, Compute(**compute))


def numbers(forecast):
    return np.concatenate([forecast.values[..., None], forecast.quantiles], axis=-1)


@cache
def clean_run(name, case):
    origins = case.origins(*case.files())
    fitted = fit(name, origins)
    return origins, fitted, numbers(fitted.predict(origins))


def check_blind_to_poison(name, case, index):
    origins, clean = case.origins(*case.poisoned(index)), clean_run(name, case)[2]
    poisoned = numbers(fit(name, origins).predict(origins))
    np.testing.assert_allclose(poisoned[: index + 1], clean[: index + 1], rtol=1e-9, err_msg="the future leaked")
    assert not np.allclose(poisoned[-1], clean[-1]), "the poison never took effect"


@every_design
@every_case
@pytest.mark.parametrize("index", [0, 4])
def test_nothing_after_an_origin_changes_it_or_those_before(name, case, index):
    check_blind_to_poison(name, case, index)


@dataclass(frozen=True)
class Leaky:
    """The last reading, moved a little by something that it should not see."""

    peek: object
    name = "leaky"
    needs = 14

    def fit(self, origins, compute):
        return FittedLeaky(Forecast.blank(origins), self.peek).advance([last_year(origins)])[0]


@dataclass(frozen=True)
class FittedLeaky(Static):
    peek: object

    def forecast(self, origins):
        return np.nan_to_num(origins.target.latest(1) + 0.01 * self.peek(origins)) + 0 * origins.cells


PEEKS = {
    "one more reading": ("gate, delay and overlap", lambda o: o._grid.filled[o.known, None]),
    "one more price": ("several a day", lambda o: o._grid.inputs["price"][o.known, None]),
    "weather past the horizon": ("fine steps", lambda o: o._grid.inputs["temperature"][o.cells + 1]),
    "observed weather": ("weather runs", lambda o: o.observed().input("temperature").at(o.cells)),
    "a scale from all rows": ("daily", lambda o: np.nanmean(o._grid.readings)),
}


@pytest.mark.parametrize("leak", PEEKS)
def test_a_model_that_peeks_is_caught(leak, monkeypatch):
    case, peek = PEEKS[leak]
    monkeypatch.setitem(MODELS, leak, Leaky(peek))
    with pytest.raises(AssertionError, match="the future leaked"):
        check_blind_to_poison(leak, CASES[case], 4)


@every_design
@every_case
def test_a_batch_equals_its_origins_one_by_one(name, case):
    origins, fitted, batch = clean_run(name, case)
    assert np.isfinite(batch).all()
    assert (np.diff(batch[..., 1:]) >= 0).all()
    assert not fitted.left_out
    # Networks compute in single precision, whose rounding depends on the size of the batch.
    np.testing.assert_allclose(numbers(fitted.predict(origins[5:6])), batch[5:6], rtol=1e-5)
    for index in (0, 1, 2, 6):
        fitted = fitted.update(origins[index : index + 1])
        np.testing.assert_allclose(numbers(fitted.predict(origins[index + 1 : index + 2]))[0], batch[index + 1], 1e-5)


_IN_A_NEW_PROCESS = """
import sys, numpy as np, wattcast
from wattcast.data.grid import Grid
from wattcast.data.origins import Origins
for path in sys.argv[2:]:
    [saved] = wattcast.load(path).series
    numbers = saved.fitted.record.numbers[-1] + np.arange(int(sys.argv[1]))
    forecast = saved.fitted.predict(Origins(Grid(saved.history), saved.schedule, numbers))
    np.savez(path, values=forecast.values, quantiles=forecast.quantiles)
"""


def test_every_model_saved_and_loaded_in_a_new_process_gives_the_same_numbers(tmp_path):
    runs = {}
    for name, case in product([*MODELS, *TUNED], ["weather runs", "daily"]):
        origins, fitted, runs[tmp_path / f"{name} {case}"] = clean_run(name, CASES[case])
        saved = SavedSeries(replace(origins._grid.history, repairs=()), origins.schedule, fitted)
        (tmp_path / f"{name} {case}").write_bytes(to_bytes(SavedModel(name, {}, (saved,))))
    subprocess.run([sys.executable, "-c", _IN_A_NEW_PROCESS, str(ORIGINS), *runs], check=True)
    for path, batch in runs.items():
        np.testing.assert_allclose(numbers(SimpleNamespace(**np.load(f"{path}.npz"))), batch, 1e-7, err_msg=path.name)


@every_model
def test_a_model_does_not_go_back_in_time(name):
    origins, fitted, _ = clean_run(name, CASES["daily"])
    with pytest.raises(ValueError, match="earlier"):
        fitted.update(origins[:4]).predict(origins[:1])


PLAIN = utility(230, "6h")
LONGER = utility(750, "6h")
ROW = np.arange(len(PLAIN))
AWKWARD = {
    "constant": (PLAIN.assign(load=42), 42),
    "zero": (PLAIN.assign(load=0), 0),
    "zeros with one spike": (PLAIN.assign(load=500 * (ROW == 700)), None),
    "negative": (PLAIN.assign(load=-PLAIN["load"]), None),
    "through zero": (PLAIN.assign(load=PLAIN["load"] - 1100), None),
    "gappy": (PLAIN.assign(load=PLAIN["load"].mask((ROW % 11 == 3) | (ROW // 60 == 9) | (ROW // 5 == 182))), None),
    "one slot never read": (LONGER.assign(load=LONGER["load"].mask(LONGER.index % 4 == 2)), None),
    "most slots never read": (LONGER.assign(load=LONGER["load"].where(LONGER.index % 4 == 3)), None),
    "every other day": (LONGER.assign(load=LONGER["load"].where(LONGER.index // 4 % 2 == 1)), None),
    "weather for the last days only": (PLAIN.assign(temperature=PLAIN["temperature"].mask(ROW < 905)), None),
    "tiny": (PLAIN.assign(load=PLAIN["load"] * 1e-9), None),
    "huge": (PLAIN.assign(load=PLAIN["load"] * 1e9), None),
}


@every_model
@pytest.mark.parametrize("series", AWKWARD)
def test_awkward_series_give_finite_ordered_quantiles(name, series):
    frame, answer = AWKWARD[series]
    result = wattcast.forecast(emptied(frame, 4), model=name, jobs=1)
    values = result.rows[["forecast", *QUANTILES]].to_numpy()
    assert np.isfinite(values).all()
    assert np.isfinite(result.peaks["peak"]).all()
    assert (np.diff(values[:, 1:]) >= 0).all()
    assert np.abs(values).max() <= 2 * frame["load"].abs().max()
    if answer is not None:
        assert (values == answer).all()


@every_model
@pytest.mark.parametrize(("step", "rows_a_day"), [("3h", 8), ("D", 1)])
def test_one_row_too_few_is_refused_with_the_length_needed(name, step, rows_a_day):
    needs = MODELS[name].needs
    enough = emptied(utility(needs + 1, step), rows_a_day)
    assert np.isfinite(wattcast.forecast(enough, model=name, jobs=1).rows[QUANTILES]).all(axis=None)
    assert f"{name} needs {needs} days" in refused(wattcast.forecast, enough[1:], model=name)


def surroundings():
    generators = random.getstate(), repr(np.random.get_state()), torch.get_rng_state().tolist()  # noqa: NPY002
    return generators, torch.get_num_threads(), {pool["filepath"]: pool["num_threads"] for pool in threadpool_info()}


@every_model
def test_a_seed_fixes_the_result_whatever_the_jobs_and_the_caller_is_left_alone(name):
    def run(**compute):
        result = wattcast.forecast(emptied(PLAIN, 4), model=name, device="cpu", **compute)
        return result.rows.join(result.peak_hours["probability"])

    first = run(seed=7, jobs=1)
    random.random(), np.random.rand(), torch.rand(1)  # noqa: NPY002
    before = surroundings()
    pd.testing.assert_frame_equal(run(seed=7, jobs=2), first, check_exact=True)
    assert surroundings() == before


@pytest.mark.parametrize("name", ["trees", "bilstm"])
def test_another_seed_trains_another_model(name):
    origins, _, batch = clean_run(name, CASES["several a day"])
    assert not np.allclose(numbers(fit(name, origins, seed=1).predict(origins)), batch, rtol=1e-6)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_network_learns_the_same_on_a_gpu():
    origins = CASES["several a day"].origins(*CASES["several a day"].files())
    before = torch.cuda.get_rng_state()
    torch.cuda.reset_peak_memory_stats()
    on_gpu, on_cpu = (numbers(fit("bilstm", origins, device=device).predict(origins)) for device in ("cuda", "cpu"))
    np.testing.assert_allclose(on_gpu, on_cpu, rtol=0.01)
    assert torch.cuda.max_memory_allocated() > 0
    assert torch.equal(torch.cuda.get_rng_state(), before)
