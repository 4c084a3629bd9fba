import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged import entry, log_of, meter
from simulated import refused

import wattcast
from wattcast.data.reading import read
from wattcast.errors import InputError
from wattcast.store.log import Entry, ForecastLog
from wattcast.store.log_reading import series_in

HERE = Path(__file__).parent
[HISTORY] = read(meter(3))


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log #1?.db"


def query(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def writer(path, script):
    prelude = "import sys\nfrom logged import *\npath = sys.argv[1]\n"
    return subprocess.Popen(
        [sys.executable, "-c", prelude + script, path],
        cwd=HERE.parent,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def test_checking_creates_nothing(log):
    ForecastLog.checked(log)
    assert not list(log.parent.iterdir())


def test_a_repeat_adds_nothing_and_a_change_is_a_revision(log):
    before = int(time.time())
    assert "was added" in log_of(log, meter(3), slice(48, 72))
    content = log.read_bytes()
    assert "already in" in log_of(log, meter(3), slice(48, 72))
    assert log.read_bytes() == content
    assert "later revision" in log_of(log, meter(3), slice(48, 72), error=1)
    assert "already in" in log_of(log, meter(3), slice(48, 72))
    assert query(log, "SELECT revision, points FROM forecasts") == [(1, 24), (2, 24)]
    assert before <= query(log, "SELECT min(logged) FROM forecasts")[0][0] <= time.time()


@pytest.mark.parametrize("table", ["series", "forecasts", "points"])
@pytest.mark.parametrize(
    "statement", ["DELETE FROM {0}", "UPDATE {0} SET {1} = {1} + 1", "INSERT OR REPLACE INTO {0} SELECT * FROM {0}"]
)
def test_the_database_refuses_to_change_the_past(log, table, statement):
    log_of(log, meter(3), slice(48, 72))
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        query(log, statement.format(table, "forecast" if table == "points" else "id"))


def test_all_series_are_logged_or_none(log):
    broken = Entry(replace(HISTORY, series="b"), entry(HISTORY).rows.drop(columns="q95"))
    with pytest.raises(KeyError):
        ForecastLog.checked(log).append([entry(HISTORY), broken])
    assert series_in(log) == []
    assert "All 3 forecasts were added" in log_of(log, meter(3))


@given(st.lists(st.text(st.characters(codec="utf-8")) | st.sampled_from([None, "007", "7", "';--"]), unique=True))
def test_any_names_stay_apart(tmp_path_factory, names):
    path = tmp_path_factory.mktemp("names") / "log.db"
    for _ in range(2):
        ForecastLog.checked(path).append([entry(replace(HISTORY, series=name), slice(1)) for name in names])
    assert [each.name for each in series_in(path)] == names


def test_what_is_not_a_usable_log_is_refused_untouched(log, tmp_path):
    for content in (b"x", b"time,load\n" * 100):
        log.write_bytes(content)
        assert "not a wattcast log" in refused(ForecastLog.checked, log)
        assert log.read_bytes() == content
    log.unlink()
    query(log, "CREATE TABLE accounts (name)")
    assert "not a wattcast log" in refused(ForecastLog.checked, log)
    assert "not a file that may be replaced" in refused(ForecastLog.checked, tmp_path)
    assert "no folder" in refused(ForecastLog.checked, tmp_path / "absent" / "log.db")
    assert "cannot be written" in refused(ForecastLog.checked, tmp_path / ("long" * 100))
    with pytest.raises(InputError, match="would overwrite an input"):
        ForecastLog.checked(tmp_path / "load.csv", meter(1), ["other.csv", str(tmp_path / "load.csv")])


def test_a_newer_or_damaged_log_is_refused(log):
    log_of(log, meter(30))
    content = log.read_bytes()
    query(log, "PRAGMA user_version = 2")
    assert "Upgrade wattcast" in refused(ForecastLog.checked, log)
    assert "Upgrade wattcast" in refused(wattcast.monitor, meter(30), log=log)
    log.write_bytes(content[: len(content) // 2])
    assert "damaged" in refused(ForecastLog.checked, log)


def test_writers_that_start_together_lose_and_repeat_nothing(log):
    script = """
[history] = read(meter(10))
print(flush=True)
sys.stdin.readline()
for day in range(10):
    rows = slice(24 * day, 24 * day + 24)
    ForecastLog.checked(path).append([entry(history, rows), entry(history, rows, error={})])
"""
    writers = [writer(log, script.format(error)) for error in (1, 2, 3)]
    for each in writers:
        each.stdout.readline()
    for each in writers:
        each.stdin.close()
    assert [each.wait() for each in writers] == [0, 0, 0]
    assert query(log, "SELECT revision, count(*) FROM forecasts GROUP BY 1") == [(1, 10), (2, 10), (3, 10), (4, 10)]
    assert query(log, "SELECT count(*) FROM points") == [(40 * 24,)]


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_kill_in_the_middle_of_a_write_leaves_the_log_as_it_was(log):
    log_of(log, meter(10))
    content = log.read_bytes()
    script = """
from dataclasses import replace
[history] = read(meter(1500))
def entries():
    whole = entry(replace(history, series="killed"))
    yield replace(whole, rows=whole.rows.assign(issued=history.times[0]))
    print(flush=True)
    sys.stdin.readline()
ForecastLog.checked(path).append(entries())
"""
    killed = writer(log, script)
    killed.stdout.readline()
    killed.kill()
    assert killed.wait() == -signal.SIGKILL
    assert log.stat().st_size > len(content), "the write had reached the file"
    assert len(wattcast.monitor(meter(10), log=log).rows) == 240
    assert log.read_bytes() == content
    assert "1 of the 11 forecasts was added" in log_of(log, meter(11))


def test_format_version_1_still_opens_and_grows(log):
    """The file holds two days in Berlin, with a degraded revision of the second. It must never be written again."""
    log.write_bytes((HERE / "log-version-1.db").read_bytes())
    frame = meter(3, tz="Europe/Berlin", start="2023-10-28")
    rows = wattcast.monitor(frame, log=log).rows
    assert len(rows) == 24 + 25
    assert rows["time"].tolist() == frame["time"][:49].tolist()
    assert rows.loc[6, ["forecast", "q90"]].tolist() == pytest.approx([1100, 1112.8155])
    log_of(log, frame, slice(49, None))
    assert len(wattcast.monitor(frame, log=log).rows) == 73
