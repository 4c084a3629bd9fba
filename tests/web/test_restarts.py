import io
import os
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from starlette.exceptions import HTTPException

import wattcast
from wattcast.web.records import Limits
from wattcast.web.store import Store

LIMITS = Limits(upload=10, storage=10, queue=1, workers=1)


def test_a_killed_server_keeps_everything_and_marks_the_job(start_server, load_csv):
    server = start_server()
    source = server.upload(load_csv)
    finished = server.start("forecast", source=source, model="naive")
    assert server.wait(finished)["status"] == "done"
    kept = ["/api/files", f"/api/files/{source}/content", f"/api/runs/{finished}"]
    kept += [f"/api/runs/{finished}/{output}" for output in ("result", "rows.csv", "rows.parquet", "report")]
    before = [server.get(path).raise_for_status().content for path in kept]
    running = server.start_endless(source)
    waiting = server.start("backtest", source=source, model="naive", test="7d")

    with pytest.raises(wattcast.InputError, match="Another server is using"):
        wattcast.serve(port=0, folder=server.folder)
    assert server.get(f"/api/runs/{running}").json()["status"] == "running"

    server.stop("kill")
    (half_uploaded := server.folder / "files" / "0123456789abcdef.part").write_text("time,lo")
    server = start_server()
    assert [server.get(path).content for path in kept] == before
    assert server.get(f"/api/runs/{running}").json()["status"] == "interrupted"
    assert "The server stopped before" in server.get(f"/runs/{running}").text
    assert not half_uploaded.exists() and not (server.folder / "runs" / str(running)).exists()
    assert server.wait(waiting)["status"] == "done"


@pytest.mark.skipif(sys.platform != "linux", reason="finds the server's workers in /proc")
def test_a_killed_worker_fails_only_its_run(server, load_csv):
    source = server.upload(load_csv)
    run = server.start_endless(source)
    for children in Path(f"/proc/{server.process.pid}/task").glob("*/children"):
        for worker in children.read_text().split():
            os.kill(int(worker), signal.SIGKILL)
    assert "ended without a result" in server.wait(run)["error"]
    after = server.wait(server.start("inspect", source=source, holds="market", tz="UTC"))
    assert after["error"].startswith("--tz cannot apply to a file read as market")


def test_storage_is_limited(tmp_path):
    with closing(Store(tmp_path, LIMITS)) as store:
        first = store.add_file("a", io.BytesIO(b"1" * 10))
        for add in (lambda: store.add_file("b", io.BytesIO(b"1")), lambda: store.add_run("forecast", {}, [first.id])):
            with pytest.raises(HTTPException, match=r"507: There is no room"):
                add()
        store.delete_file(first.id)
        second = store.add_file("b", io.BytesIO(b"1"))
        assert second.id != first.id
        assert list((tmp_path / "files").iterdir()) == [store.file_path(second.id)]


def test_a_folder_that_is_not_the_servers_is_left_alone(tmp_path):
    (tmp_path / "runs" / "1").mkdir(parents=True)
    with pytest.raises(wattcast.InputError, match="not the server's"):
        Store(tmp_path, LIMITS)
    assert [path.name for path in tmp_path.rglob("*")] == ["runs", "1"]


def test_a_newer_or_damaged_database_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "wattcast.db")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(wattcast.InputError, match="newer wattcast"):
        Store(tmp_path, LIMITS)
    (tmp_path / "wattcast.db").write_bytes(b"?" * 4096)
    with pytest.raises(wattcast.InputError, match="not a database"):
        Store(tmp_path, LIMITS)


def test_a_port_in_use_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(wattcast.InputError, match="another --port"):
        wattcast.serve(port=taken.getsockname()[1], folder=tmp_path)


def test_the_server_loads_no_numerical_library():
    loaded = "import sys, wattcast.web.app; print({'numpy', 'pandas', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", loaded], text=True).strip() == "set()"
