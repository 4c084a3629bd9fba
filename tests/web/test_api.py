import io
import json
from pathlib import Path

import pandas as pd
import pytest

import wattcast
from wattcast.web.jobs import JOBS


def test_a_run_gives_what_the_command_gives(server, load_csv, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("same.csv").write_bytes(load_csv)
    options = {"model": "vanilla,naive", "test": "14d", "country": "DE"}
    result = wattcast.backtest("same.csv", output="rows.csv", report="report.html", **options)

    source = server.upload(load_csv, "same.csv")
    run = server.wait(server.start("backtest", source=[source], **options | {"model": ["vanilla", "naive"]}))
    assert (run["status"], run["answer"]) == ("done", result.summary()[0].text)
    outputs = f"/api/runs/{run['id']}"
    assert server.get(f"{outputs}/result").json() == json.loads(json.dumps(result.to_dict()))
    assert server.get(f"{outputs}/rows.csv").content == Path("rows.csv").read_bytes()
    assert (report := server.get(f"{outputs}/report")).content == Path("report.html").read_bytes()
    assert "sandbox" in report.headers["content-security-policy"]
    rows = pd.read_parquet(io.BytesIO(server.get(f"{outputs}/rows.parquet").content))
    pd.testing.assert_frame_equal(rows, result.rows)

    used = server.get("/api").json()["used"]
    assert server.delete(f"/api/files/{source}").status_code == 204
    assert server.get(f"{outputs}/result").status_code == 200
    assert server.delete(outputs).status_code == 204
    assert server.get(f"{outputs}/result").status_code == 404
    assert server.get("/api").json()["used"] == used - len(load_csv) - run["size"]
    assert not (server.folder / "files" / str(source)).exists()
    assert not (server.folder / "runs" / str(run["id"])).exists()


def test_the_queue_is_limited_and_a_cancel_frees_the_worker(server, load_csv):
    source = server.upload(load_csv)
    endless = server.start_endless(source)
    first, second = (server.start("forecast", source=source, model="unheard-of") for _ in range(2))
    assert [server.get(f"/api/runs/{run}").json()["ahead"] for run in (first, second)] == [0, 1]
    assert server.post("/api/jobs/forecast", json={"source": source}).status_code == 429
    assert server.delete(f"/api/files/{source}").status_code == 409
    assert server.get(f"/api/runs/{endless}/rows.csv").status_code == 409

    broken = server.upload(b"no table here", "broken.csv")
    error = server.wait(server.start("inspect", source=broken))["error"]  # in a lane of its own
    assert error.startswith("broken.csv") and str(server.folder) not in error

    assert server.post(f"/api/runs/{first}/cancel").json()["status"] == "cancelled"
    assert server.post(f"/api/runs/{endless}/cancel").json()["status"] == "cancelled"
    assert server.wait(second)["error"].startswith("--model 'unheard-of' is not a model")
    assert server.post(f"/api/runs/{second}/cancel").json()["status"] == "failed"
    assert server.wait(first)["started"] is None


@pytest.mark.parametrize("option", ["output", "report", "log", "from", "config", "chronos", "cluster", "weather_url"])
def test_no_option_takes_a_path_or_an_address(server, tmp_path, option):
    for job in JOBS:
        answer = server.post(f"/api/jobs/{job}", json={**JOBS[job].sample, **_uploads(job), option: str(tmp_path)})
        assert answer.status_code == 422
        assert f"There is no option '{option}'" in answer.json()["error"]


def test_files_are_named_only_by_id(server, load_csv, tmp_path):
    (path := tmp_path / "load.csv").write_bytes(load_csv)
    for job in JOBS.values():
        for name in (name for name, option in job.options.items() if option.path):
            for value in (str(path), [server.address], "-", True):
                answer = server.post(f"/api/jobs/{job.name}", json={**job.sample, **_uploads(job.name), name: value})
                assert answer.json()["error"].startswith(f"--{name} takes the ids of uploaded files")


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        ('{"source": 1}', 422, "--years is needed"),
        ('{"source": [], "years": 1}', 422, "--source"),
        ('{"source": 1, "years": 1.5}', 422, "--years cannot be used"),
        ('{"source": 1, "years": 1, "tz": "a\\u0000"}', 422, "--tz cannot be used"),
        ('{"source": 1, "years": 1, "tz": "\\ud800"}', 422, "--tz cannot be used"),
        ('{"source": 1, "years": 1, "\\ud800": 1}', 422, ""),
        ('{"source": 99999, "years": 1}', 404, "There is no file 99999"),
        ("[1", 422, "one JSON object"),
        pytest.param(json.dumps({"tz": "x" * 70_000}), 413, "too large", id="huge"),
    ],
)
def test_a_wrong_request_is_explained(server, body, status, said):
    answer = server.post("/api/jobs/outlook", content=body, headers={"content-type": "application/json"})
    assert answer.status_code == status
    assert said in answer.json()["error"]


@pytest.mark.parametrize(
    ("given", "kept"),
    [("../../up.csv", "up.csv"), ("..", "upload"), ("-", "-"), ("Zürich; 50%.csv", "Zürich; 50%.csv")],
)
def test_a_name_is_only_a_label(server, given, kept):
    id = server.upload(b"a,b", given)
    assert server.get(f"/api/files/{id}").json()["name"] == kept
    download = server.get(f"/api/files/{id}/content")
    assert (download.content, download.headers["content-type"]) == (b"a,b", "application/octet-stream")
    assert download.headers["content-disposition"].count(";") == 1
    assert all(path.name.isdigit() for path in (server.folder / "files").iterdir())


def test_a_name_that_is_taken_gets_a_number(server):
    ids = [server.upload(b"a,b", "twice.csv") for _ in range(2)]
    assert [server.get(f"/api/files/{id}").json()["name"] for id in ids] == ["twice.csv", "twice (2).csv"]


def test_uploads_are_limited(server):
    server.upload(b"1" * 2_000_000)
    before = server.get("/api/files").json()
    assert server.post("/api/files", files={"file": ("empty.csv", b"")}).status_code == 422
    assert server.post("/api/files", files={"file": ("big.csv", b"1" * 2_000_001)}).status_code == 413

    # No length is stated and the form never ends, so only a count of what arrives can call it too large.
    opening = b'--x\r\nContent-Disposition: form-data; name="file"; filename="big.csv"\r\n\r\n'
    form = {"content-type": "multipart/form-data; boundary=x"}
    answer = server.post("/api/files", content=iter([opening, *[b"1" * 100_000] * 30]), headers=form)
    assert (answer.status_code, "limit of 2 MB" in answer.text) == (413, True)
    assert server.get("/api/files").json() == before


def test_the_schema_describes_every_job(server):
    document = server.get("/openapi.json").json()
    for name, job in JOBS.items():
        body = document["paths"][f"/api/jobs/{name}"]["post"]["requestBody"]["content"]["application/json"]["schema"]
        properties = document["components"]["schemas"][body["$ref"].rpartition("/")[2]]["properties"]
        assert list(properties) == list(job.options)
        assert all(each["description"] for each in properties.values())
    page = server.get("/docs").text
    assert all(path in page for path in document["paths"])


@pytest.mark.parametrize("path", ["/runs/99999", "/files/x", "/ask/serve", "/compare?run=1", "/static/..", "/nothing"])
def test_a_wrong_address_gets_a_page(server, path):
    answer = server.get(path.replace("..", "%2E%2E%2Fapp.py"))
    assert answer.status_code in (404, 422)
    assert "<h1>" in answer.text


def _uploads(job):
    return dict.fromkeys(JOBS[job].uploads(JOBS[job].sample), 1)
