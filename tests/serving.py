"""A real server for the tests to use."""

import os
import re
import subprocess
import sys
import time

import httpx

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
