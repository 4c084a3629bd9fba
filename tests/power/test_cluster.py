"""A real Dask scheduler and two worker processes, started here on loopback."""

import json
import logging
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pandas as pd
import pytest
from power.fleet_samples import meters
from simulated import refused

import wattcast

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture(scope="module")
def address(start, tmp_path_factory):
    file = tmp_path_factory.mktemp("scheduler") / "address.json"
    scheduler = start("scheduler", "--port", "0", "--scheduler-file", file)
    while not (file.exists() and file.read_text().endswith("}")):
        assert scheduler.poll() is None
        time.sleep(0.1)
    return json.loads(file.read_text())["address"]


def test_a_cluster_gives_the_local_results_even_when_a_worker_is_killed(start, address, tmp_path, caplog, monkeypatch):
    fleet, options = meters(24), {"id": "meter", "model": "fast"}
    few = fleet[fleet["meter"].isin(["m0", "m1"])]
    assert "has no workers" in refused(wattcast.forecast, few, cluster=address, **options)

    own = ["--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
    workers = [start("worker", address, *own) for _ in range(2)]
    with distributed.Client(address) as client:
        client.wait_for_workers(2, timeout=120)
    with monkeypatch.context() as patch:
        patch.setattr("wattcast.power.fleet.workers.version", lambda name: f"0.{os.getpid()}")
        assert f"Install wattcast 0.{os.getpid()} there" in refused(wattcast.forecast, few, cluster=address, **options)
    here, there = (wattcast.backtest(few, cluster=cluster, **options) for cluster in (None, address))
    assert here.to_dict() == there.to_dict()
    models = [wattcast.train(few, cluster=cluster, **options).model for cluster in (None, address)]
    here, there = wattcast.forecast(few, from_=models[0]), wattcast.forecast(few, from_=models[1], cluster=address)
    pd.testing.assert_frame_equal(here.rows, there.rows, check_exact=True)

    def kill_part_way(record):
        if record.getMessage().startswith("Finished 8 of"):
            workers[0].kill()
        return True

    caplog.set_level(logging.INFO, "wattcast")
    caplog.handler.addFilter(kill_part_way)
    survived = wattcast.forecast(fleet, cluster=address, **options)
    assert workers[0].wait(10) < 0 and workers[1].poll() is None
    assert not survived.failures
    assert survived.to_dict() == wattcast.forecast(fleet, jobs=1, **options).to_dict()


def test_an_address_where_nothing_listens_is_refused():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert "no Dask scheduler answers" in refused(wattcast.forecast, meters(2), model="naive", cluster=address)


@pytest.mark.parametrize("text", ["", "8786", "127.0.0.1", "127.0.0.1:99999"])
def test_what_is_no_address_is_refused_before_the_file_is_read(text):
    assert "is not an address" in refused(wattcast.backtest, "absent.csv", cluster=text)
