import os
import re
import subprocess
import sys
import time

import httpx
import pytest
from simulated import utility

PATIENCE = 150


class Server(httpx.Client):
    """`wattcast serve` in a process of its own, and a client of it."""

    def __init__(self, folder, *options, token=None):
        command = [sys.executable, "-m", "wattcast", "serve", "--port", "0", "--folder", folder, "--workers", "1"]
        environment = {name: value for name, value in os.environ.items() if name != "WATTCAST_TOKEN"}
        environment |= {"WATTCAST_TOKEN": token} if token else {}
        self.folder = folder
        self.process = subprocess.Popen([*command, *options], stderr=subprocess.PIPE, text=True, env=environment)
        said = self.process.stderr.readline() + self.process.stderr.readline()
        assert "http://" in said, said
        self.address = re.search(r"http://\S+", said)[0]
        super().__init__(base_url=self.address, timeout=PATIENCE, trust_env=False)

    def stop(self, how="terminate"):
        """Returns the log. Workers hold its pipe too, so this also shows that none outlived the server."""
        self.close()
        getattr(self.process, how)()
        return self.process.communicate(timeout=30)[1]

    def upload(self, content, name="load.csv"):
        return self.post("/api/files", files={"file": (name, content)}).raise_for_status().json()["id"]

    def start(self, job, **options):
        return self.post(f"/api/jobs/{job}", json=options).raise_for_status().json()["id"]

    def start_endless(self, source):
        run = self.start("backtest", source=source, model="fast", test="300d", every="1h", refit="1h")
        assert self.wait(run, lambda run: run["progress"])["status"] == "running"
        return run

    def wait(self, run, until=lambda run: False):
        deadline = time.monotonic() + PATIENCE
        while not ((record := self.get(f"/api/runs/{run}").json())["finished"] or until(record)):
            assert time.monotonic() < deadline, record
            time.sleep(0.2)
        return record


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("server"), "--max-upload", "2", "--max-queue", "2")
    yield running
    assert running.stop() == ""


@pytest.fixture
def start_server(tmp_path):
    """Each on the same folder."""
    started = []

    def start(*options, **token):
        started.append(Server(tmp_path / "data", *options, **token))
        return started[-1]

    yield start
    for each in started:
        if not each.is_closed:
            assert each.stop() == ""


@pytest.fixture(scope="session")
def load_csv():
    return utility(400).to_csv(index=False).encode()


@pytest.fixture
def page(browser):
    """A phone's screen. Fails on any script error, broken policy, or request beyond this machine."""
    page, faults = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("pageerror", faults.append)
    page.on("console", lambda said: faults.append(said.text) if re.search("Policy|status of 5", said.text) else None)
    page.on("request", lambda sent: None if "http://127.0.0.1:" in sent.url else faults.append(sent.url))
    yield page
    page.close()
    assert faults == []
