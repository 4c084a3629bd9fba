import re

import pytest
from serving import Server
from simulated import utility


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
