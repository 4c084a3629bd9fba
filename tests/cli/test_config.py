"""A day's work from a TOML file: train, forecast, log."""

import json

import pytest
from click.testing import CliRunner
from simulated import emptied, utility

from wattcast.cli.commands import app

JOB = """
source = "load.csv"
tz = "Europe/Berlin"

[train]
output = "load.wattcast"
model = "vanilla"
gate = 10:00:00

[forecast]
from = "load.wattcast"
for = 2023-01-31
log = "issued.sqlite"
weather-error = "none"
json = true
"""


@pytest.fixture
def run(tmp_path):
    emptied(utility(30)).to_csv(tmp_path / "load.csv", index=False)

    def invoke(line, text=JOB):
        (tmp_path / "job.toml").write_text(text, "utf-8-sig")
        return CliRunner().invoke(app, [*line.split(), "--config", str(tmp_path / "job.toml")], catch_exceptions=False)

    return invoke


def test_each_command_takes_its_own_table_and_what_is_typed_wins(run, tmp_path):
    assert "issued at 10:00 the day before" in run("train").stdout
    answer = json.loads(run("forecast").stdout)
    assert (answer["model"], answer["forecast"][0]["issued"]) == ("vanilla", "2023-01-30T10:00:00+01:00")
    assert (tmp_path / "issued.sqlite").exists()
    assert "The model naive" in run("train --model naive").stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('source = "load.csv"\ntest = "9d"', "'test' is not an option of forecast"),
        ('source = "load.csv"\n[forcast]\nmodel = "fast"', "'forcast' is not an option"),
        ("tz = Europe/Berlin", "is not TOML"),
        ('source = "load.csv"\nlog = ["a", "b"]', "--log cannot be"),
        ('source = "load.csv"\nseed = "many"', "--seed"),
        ('model = "fast"', "Missing argument"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused(run, text, cause):
    result = run("forecast", text)
    assert result.exit_code == 2
    assert cause in result.stderr
