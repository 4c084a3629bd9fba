import os
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

WATTCAST = [sys.executable, "-m", "wattcast"]

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and pipes")


def imported_by(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *WATTCAST[1:], *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}


def test_version():
    assert subprocess.check_output([*WATTCAST, "--version"], text=True) == f"wattcast {version('wattcast')}\n"


def test_help_imports_no_numerical_library():
    assert not imported_by("forecast", "--help") & {"numpy", "pandas", "pyarrow", "torch"}


def test_a_fast_forecast_imports_nothing_for_reports_or_networks(load):
    assert not imported_by("forecast", "load.csv", "--model", "fast") & {"plotly", "jinja2", "xlsxwriter", "torch"}


def test_a_file_on_standard_input_is_not_overwritten(load):
    with Path("load.csv").open("rb") as stream:
        done = subprocess.run([*WATTCAST, "inspect", "-", "-o", "load.csv"], stdin=stream, capture_output=True)
    assert done.returncode == 2
    assert b"would overwrite an input file" in done.stderr


def test_a_terminal_without_unicode_gets_a_summary(load):
    load.rename(columns={"load": "負荷"}).to_csv("load.csv", index=False)
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    assert b"960 readings" in subprocess.check_output([*WATTCAST, "inspect", "load.csv"], env=environment)


@posix_only
def test_an_interrupt_ends_the_command_and_leaves_nothing(load):
    command = [*WATTCAST, "backtest", "load.csv", "--model", "fast", "--refit", "1d", "-o", "out.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("Training")
        process.send_signal(signal.SIGINT)
        printed, messages = process.communicate(timeout=5)
    assert (process.returncode, printed) == (130, "")
    assert "Traceback" not in messages
    assert [path.name for path in Path().iterdir()] == ["load.csv"]


@posix_only
@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_closed_pipe_is_quiet(load, form):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*WATTCAST, "inspect", "load.csv", *form], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""
