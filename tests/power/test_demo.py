import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import wattcast
from wattcast.cli.commands import app


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return wattcast.demo(folder=tmp_path_factory.mktemp("demo") / "my demo", model="fast")


def test_everything_says_that_it_is_simulated(demo):
    assert repr(demo).startswith("Simulated data")
    assert "Simulated data" in demo.report.read_text("utf-8")
    assert demo.to_dict()["simulated"]
    assert set(demo.rows["series"]) == {"simulated utility"}
    assert demo.example.name == "simulated-utility.csv"


def test_the_planted_faults_are_found_and_nothing_else(demo):
    assert demo.repairs[["column", "kind", "count"]].to_numpy().tolist() == [
        ["load_mw", "spike", 1],
        ["load_mw", "dead meter", 22],
        ["temperature", "sentinel", 3],
        ["load_mw", "gap", 5],
        ["temperature", "gap", 5],
    ]


def test_the_forecast_is_believably_good(demo):
    mape = demo.track_record.scores.set_index("model")["mape"]
    assert 0.8 < mape["fast"] < 2 < mape["vanilla"] < mape["naive"]


def test_the_printed_command_repeats_the_forecast(demo):
    printed = CliRunner().invoke(app, [*shlex.split(demo.commands[-1])[1:], "--json"], catch_exceptions=False)
    assert [row["forecast"] for row in json.loads(printed.stdout)["forecast"]] == list(demo.rows["forecast"])


def test_it_replaces_its_own_files_until_they_are_edited(tmp_path):
    wattcast.demo(folder=tmp_path, model="naive")
    example = wattcast.demo(folder=tmp_path, model="naive").example
    example.write_text("mine")
    with pytest.raises(wattcast.InputError, match="has been changed since"):
        wattcast.demo(folder=tmp_path, model="naive")
    assert example.read_text() == "mine"


def test_it_leaves_the_files_of_others_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("report.html").write_text("mine")
    for folder in (".", "report.html"):
        with pytest.raises(wattcast.InputError, match=r"report\.html"):
            wattcast.demo(folder=folder)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"report.html": "mine"}
