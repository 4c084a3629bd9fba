"""The manual's examples, run as they are written: a page's, in order, in a folder of simulated files.

Blocks marked `sh` and `python` are run, and one marked like `toml job.toml` is saved under that name. A command is left
out only where its readers can see why: its comment begins `# needs`, or it takes `DATA`, the folder of public data.
The options of such a `wattcast` command are still parsed.
"""

import logging
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import pytest
from click.testing import CliRunner
from serving import Server

from wattcast.cli.commands import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# An example that is not marked must still install nothing, and reach nothing beyond the test's own folder and server.
HARMLESS_PROGRAMS = ("cat", "cp", "curl", "python")
REACHING_OUT = re.compile(r"\b(location|cluster|host|chronos|pip)\b|://")


def blocks_of(text):
    """Each as language, file name and content."""
    return re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands_of(block):
    """Each as its text and its words. One goes on over a backslash or an open quote."""
    command = ""
    for line in block.replace("\\\n", "").splitlines(keepends=True):
        command += line
        with suppress(ValueError):
            if words := shlex.split(command, comments=True):
                yield command, words
            command = ""
    assert not command, f"A quote is left open: {command}"


def run_wattcast(arguments):
    """In this process, which spares its imports."""
    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    alerted = arguments[0] == "monitor" and done.exit_code == 1  # the simulated readings are not today's
    assert done.exit_code == 0 or alerted, f"wattcast {shlex.join(arguments)}\n{done.stderr}"


def run_in_shell(command):
    done = subprocess.run(["sh", "-ec", command], capture_output=True, text=True)
    assert done.returncode == 0, command + done.stdout + done.stderr


def run_command(command, words, servers):
    program, *arguments = words
    ours = program == "wattcast" or (program == "./run" and arguments[0] not in ("test", "lint"))
    if "# needs " in command or "DATA" in arguments:
        if ours:
            with patch("wattcast.cli.commands.call", return_value=None):
                run_wattcast(arguments)
        return
    harmless = (ours or program in HARMLESS_PROGRAMS) and not REACHING_OUT.search(shlex.join(arguments))
    assert harmless, f"Say what this needs: {command}"
    if ours and arguments[0] == "serve":
        servers.append(Server(Path(f"server-{len(servers)}"), *arguments[1:]))
    elif ours:
        run_wattcast(arguments)
    elif program == "curl":
        if not shutil.which(program):
            pytest.skip("curl is not on the PATH")
        run_in_shell(command.replace("localhost:8000", servers[-1].address))  # ours is on a free port
    else:
        run_in_shell(command)


@pytest.fixture
def follow(supply, brief_training, monkeypatch, caplog):
    """Does what a page says."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("no_proxy", "*")
    caplog.set_level(logging.WARNING, "wattcast")  # and so put back, whatever an example sets
    servers = []

    def follow_page(name, text):
        blocks, variables = blocks_of(text), {}
        supply(name, "".join(content for *_, content in blocks))
        for language, file, content in blocks:
            if file:
                Path(file).write_text(content, "utf-8")
            elif language == "python":
                assert not REACHING_OUT.search(content), f"Show this as a command that says what it needs:\n{content}"
                exec(compile(content, name, "exec"), variables)
            elif language == "sh":
                for command, words in commands_of(content):
                    run_command(command, words, servers)
            else:
                assert not re.search(r"^(\$ )?(wattcast|python|pip) ", content, re.MULTILINE), f"Mark as sh:\n{content}"

    yield follow_page
    assert [server.stop() for server in servers] == [""] * len(servers)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, follow):
    follow(page.name, page.read_text("utf-8"))


@pytest.mark.parametrize(
    ("language", "example", "complaint"),
    [
        ("sh", "wattcast inspect load.csv --zone UTC", "No such option"),
        ("sh", "wattcast inspect load.csv \\\n  --target demand", "demand"),
        ("sh", "wattcast inspect load.csv --place 52,13  # needs the internet", "No such option"),
        ("sh", 'python -c "\nimport gone"', "No module named 'gone'"),
        ("python", "import wattcast\nwattcast.inspect('load.csv').table", "no attribute 'table'"),
        ("sh", "echo unmarked", "Say what this needs"),
        ("", "wattcast inspect load.csv", "Mark as sh"),
    ],
)
def test_a_rotten_example_fails(language, example, complaint, follow):
    with pytest.raises((AssertionError, AttributeError), match=complaint):
        follow("page.md", f"Some words.\n\n```{language}\n{example}\n```\n")
