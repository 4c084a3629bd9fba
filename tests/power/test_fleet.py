"""Many series: failures, attention, the lean recipe and local workers."""

import json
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
from power.fleet_samples import meters, rows_of, troubled
from simulated import noted, refused, utility

import wattcast
from wattcast.data.reading import read
from wattcast.errors import InputError
from wattcast.models.compute import Compute
from wattcast.power.fleet import recipe
from wattcast.power.fleet.shelf import Shelved
from wattcast.power.fleet.work import Fleet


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


@given(st.lists(st.booleans(), min_size=1, max_size=12))
def test_every_series_is_either_done_in_order_or_failed(breaks):
    [history] = read(utility(3))
    fleet = Fleet(Shelved(replace(history, series=str(number)) for number in range(len(breaks))))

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
    assert "covers 7 series, 6 of them on Thursday 2 March 2023" in text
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


@pytest.mark.parametrize("target", [None, ["load", "other"]])
def test_training_again_keeps_the_older_model_of_a_series_that_fails(tmp_path, target):
    fleet, path = meters(2).assign(other=lambda frame: frame["load"] / 2), tmp_path / "fleet.wattcast"
    options = {"id": "meter", "target": target, "ignore": None if target else "other", "model": "lean", "output": path}
    wattcast.train(fleet, **options)
    before = wattcast.forecast(fleet, from_=path, ignore=options["ignore"]).rows
    spoiled = fleet.assign(other=np.nan) if target else fleet.assign(load=fleet["load"].mask(fleet["meter"] == "m1"))
    result = wattcast.train(spoiled, **options)
    assert result.to_dict()["carried_over"] == (["m0/other", "m1/other"] if target else ["m1"])
    assert "keeps its older model" in repr(result)
    pd.testing.assert_frame_equal(wattcast.forecast(fleet, from_=path, ignore=options["ignore"]).rows, before)


def test_a_model_file_is_not_replaced_if_a_failed_series_cannot_be_carried_over(tmp_path):
    fleet, path = meters(2), tmp_path / "fleet.wattcast"
    spoiled = fleet.assign(load=fleet["load"].mask(fleet["meter"] == "m1"))
    wattcast.train(fleet, model="naive", output=path)
    content = path.read_bytes()
    for other in ({"model": "vanilla"}, {"model": "naive", "gate": "10:00"}):
        message = refused(wattcast.train, spoiled, output=path, **other)
        assert "holds 'm1' with other settings" in message and "no readings" in message
    assert path.read_bytes() == content
    path.write_bytes(content[:-9])
    assert "cannot be opened" in refused(wattcast.train, spoiled, model="naive", output=path)
    assert not wattcast.train(fleet, model="vanilla", output=path).carried_over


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
