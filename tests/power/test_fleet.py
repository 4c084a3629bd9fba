"""Many series: failures, attention, the lean recipe and local workers."""

import json
import pickle
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from power.fleet_samples import meters, rows_of
from simulated import noted, refused, utility

import wattcast
from wattcast.data.reading import read
from wattcast.errors import InputError
from wattcast.models import left_out
from wattcast.models.compute import Compute
from wattcast.power.fleet import files, recipe
from wattcast.power.fleet.work import Fleet


def troubled():
    """m1 has two values for one time, m2 no readings, and m3 too few to train on."""
    fleet = meters(6)
    fleet.loc[rows_of(fleet, "m2"), "load"] = np.nan
    clash = fleet.loc[rows_of(fleet, "m1")[[50]]].assign(load=1.0)
    return pd.concat([fleet.drop(rows_of(fleet, "m3")[: -24 * 6]), clash])


@pytest.mark.parametrize("job", ["forecast", "backtest", "train"])
def test_series_that_fail_are_reported_and_spare_the_rest(job):
    run, fleet = getattr(wattcast, job), troubled()
    result = run(fleet, id="meter", model="lean")
    reasons = {failure["series"]: failure["reason"] for failure in result.to_dict()["failures"]}
    assert list(reasons) == ["m1", "m2", "m3"]
    assert "two values" in reasons["m1"] and "no readings" in reasons["m2"] and "needs 14 days" in reasons["m3"]
    assert "3 of 6 series failed and are left out: m1, m2 and m3." in repr(result)
    sound = run(fleet[fleet["meter"].isin(["m0", "m4", "m5"])], id="meter", model="lean")
    pd.testing.assert_frame_equal(result.rows, sound.rows)
    assert not sound.failures


def test_a_run_in_which_every_series_fails_is_refused():
    message = refused(wattcast.forecast, meters(3, days=6), id="meter", model="fast")
    assert "needs 14 days" in message and "'m0'. The other 2 failed too." in message


def test_an_empty_column_of_a_wide_file_spares_the_others():
    wide = utility(30).assign(north=lambda frame: frame["load"] * 2, south=np.nan)
    result = wattcast.forecast(wide, target=["load", "north", "south"], model="naive")
    assert [failure.series for failure in result.failures] == ["south"]
    assert list(result.rows["series"].unique()) == ["load", "north"]


def test_a_star_names_the_columns_of_a_wide_file():
    wide = utility(3).assign(meter_1=1.0, Meter_2=2.0)
    assert [part.history.series for part in wattcast.inspect(wide, target="meter*").series] == ["meter_1", "Meter_2"]
    assert [part.history.series for part in wattcast.inspect(wide, target="*").series] == ["load", "meter_1", "Meter_2"]
    assert "'zone*' is not a column" in refused(wattcast.inspect, wide, target="zone*")


@pytest.mark.parametrize("split", [lambda fleet: fleet["meter"] < "m3", lambda fleet: fleet["time"] < "2023-01-20"])
def test_large_files_give_the_same_results_however_the_fleet_is_split_among_them(split, monkeypatch, tmp_path):
    monkeypatch.setattr(files, "_LARGE_BYTES", 0)
    fleet, paths = troubled(), [tmp_path / "first.parquet", tmp_path / "second.parquet"]
    fleet[split(fleet)].to_parquet(paths[0], index=False)
    fleet[~split(fleet)].to_parquet(paths[1], index=False)
    whole, parted = (wattcast.forecast(source, model="naive") for source in (fleet, paths))
    pd.testing.assert_frame_equal(whole.rows, parted.rows)
    assert {each.series for each in whole.failures} == {each.series for each in parted.failures} >= {"m1", "m2"}


@given(st.lists(st.booleans(), min_size=1, max_size=12))
def test_every_series_is_either_done_in_order_or_failed(breaks):
    [history] = read(utility(3))
    fleet = Fleet([replace(history, series=str(number)) for number in range(len(breaks))])

    def task_for(history):
        return lambda compute: int(history.series) // (not breaks[int(history.series)])

    if all(breaks):
        with pytest.raises(InputError, match="ZeroDivisionError"):
            fleet.work(task_for, Compute(), None)
        return
    assert fleet.work(task_for, Compute(), None) == [number for number, bad in enumerate(breaks) if not bad]
    assert [int(failure.series) for failure in fleet.failures] == [number for number, bad in enumerate(breaks) if bad]


def ailing():
    fleet = meters(8, days=60)
    fleet.loc[rows_of(fleet, "m1")[-24 * 6 :], "load"] = np.nan
    fleet.loc[rows_of(fleet, "m2")[-24 * 12 : -24 * 9], "load"] = np.nan
    noisy = rows_of(fleet, "m4")
    fleet.loc[noisy, "load"] *= np.random.default_rng(0).uniform(0.6, 1.4, len(noisy))
    fleet.loc[rows_of(fleet, "m5"), "load"] = np.nan
    return fleet


@pytest.mark.parametrize(("job", "noisy"), [("forecast", "as wide as most"), ("backtest", "times that of most")])
def test_the_series_that_need_attention_are_ranked(job, noisy):
    result = getattr(wattcast, job)(ailing(), id="meter", model="lean", jobs=1)
    why = result.attention.set_index("series")["why"]
    assert why.index[0] == "m5" and why.index.get_loc("m1") < why.index.get_loc("m2")
    assert "5 days before" in why["m1"] and "11% of its recent readings are missing" in why["m2"] and noisy in why["m4"]
    assert set(why.index) == {"m1", "m2", "m4", "m5"}
    json.dumps(result.to_dict(), allow_nan=False)


def test_the_report_shows_them(opened, report):
    wattcast.forecast(ailing(), id="meter", model="naive", jobs=1, report=report)
    text = opened().inner_text("body")
    assert "1 of 8 series failed and is left out: m5." in text
    assert text.index("Needs attention") < text.index("5 days before") < text.index("Each series")


def test_a_large_fleet_gets_the_lean_recipe_in_every_job_and_says_so(monkeypatch, tmp_path):
    fleet = meters(3)
    assert not noted(wattcast.forecast(fleet, id="meter", model="fast"), "lean,")
    monkeypatch.setattr(recipe, "LARGE", 3)
    for job in (wattcast.backtest, wattcast.forecast):
        large, lean = (job(fleet, id="meter", model=model) for model in ("fast", "lean"))
        assert noted(large, "runs as the model lean")
        pd.testing.assert_frame_equal(large.rows.assign(model="lean"), lean.rows)
    wattcast.train(fleet, id="meter", model="fast", output=tmp_path / "fleet.wattcast")
    resumed = wattcast.forecast(fleet, from_=tmp_path / "fleet.wattcast")
    assert noted(resumed, "runs as the model lean")
    np.testing.assert_allclose(resumed.rows["forecast"], lean.rows["forecast"])


def test_lean_is_nearly_as_good_as_fast_and_its_ranges_hold():
    scores = wattcast.backtest(utility(330), model=["lean", "fast"], test="90d").scores.set_index("model")
    assert scores["mae"]["lean"] < min(1.25 * scores["mae"]["fast"], 0.3 * scores["mae"]["naive"])
    assert 72 < scores["coverage"]["lean"] < 88


def test_lean_learns_again_without_seeing_the_future():
    frame, test = utility(150), {"model": "lean", "test": "70d"}
    poisoned = frame.assign(load=frame["load"].mask(frame.index >= 24 * 120, frame["load"] * 1.3))
    clean, spoiled = (wattcast.backtest(each, **test).rows.drop(columns="actual") for each in (frame, poisoned))
    before = clean["issued"] <= frame["time"][24 * 120]
    pd.testing.assert_frame_equal(clean[before], spoiled[before])
    assert (clean["forecast"] != spoiled["forecast"])[~before].all()
    refitted = wattcast.backtest(frame, model="lean", test="42d").rows
    np.testing.assert_allclose(clean["forecast"][-len(refitted) :], refitted["forecast"])


def test_values_left_out_equal_those_of_a_regression_without_each_row():
    random = np.random.default_rng(0)
    columns, target, weights = random.normal(size=(30, 4)), random.normal(size=30), random.random(30)
    for row, value in enumerate(left_out._solve(columns, target, weights, np.eye(4))[1]):
        others = columns.T * weights * (np.arange(30) != row)
        assert value == pytest.approx(columns[row] @ np.linalg.solve(others @ columns + np.eye(4), others @ target))


def test_a_finished_series_keeps_little_more_than_its_history():
    part = wattcast.forecast(meters(2, days=200), id="meter", model="fast").series[0]
    assert len(part.drivers) == 24
    assert len(pickle.dumps(part)) < 1.2 * len(pickle.dumps(part.history))


def test_local_workers_give_the_same_results_and_are_gone_afterwards():
    fleet, before = troubled(), set(psutil.Process().children())
    fleet = pd.concat([fleet, meters(4).assign(meter=lambda frame: "other " + frame["meter"])])
    alone, shared = (wattcast.forecast(fleet, id="meter", model="fast", jobs=jobs) for jobs in (1, 2))
    assert alone.to_dict() == shared.to_dict()
    started = set(psutil.Process().children()) - before
    assert all("resource_tracker" in " ".join(each.cmdline()) for each in started)


def test_no_worker_outlives_a_command_that_is_killed(tmp_path):
    meters(60).to_parquet(tmp_path / "fleet.parquet")
    command = [
        sys.executable,
        "-m",
        "wattcast",
        "backtest",
        tmp_path / "fleet.parquet",
        "--model",
        "fast",
        "--jobs",
        "2",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as process:
        assert process.stderr.readline().startswith("Finished 6 of 60 series")
        workers = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGKILL)
        # They all share its standard error, which ends only when the last of them has.
        assert "Warning" not in process.communicate(timeout=60)[1]
    assert len(workers) >= 2
