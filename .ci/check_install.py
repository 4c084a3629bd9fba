"""Run with the Python of an installation: tries the demo, a report and the web app, away from the checkout."""

import contextlib
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

import wattcast

CHECKOUT = Path(__file__).resolve().parents[1] / "src" / "wattcast"
INSTALLED = Path(wattcast.__file__).resolve().parent
WATTCAST = Path(sys.executable).with_name("wattcast")


def check_files() -> None:
    assert INSTALLED != CHECKOUT, "This is the checkout, not an installation."
    files = [path.relative_to(CHECKOUT) for path in CHECKOUT.rglob("[!.]*.*") if path.suffix != ".pyc"]
    missing = [str(file) for file in files if not (INSTALLED / file).exists()]
    assert not missing, f"Not installed: {missing}"


def check_demo() -> None:
    subprocess.run([WATTCAST, "demo", "--model", "fast"], check=True, stdout=subprocess.DEVNULL)
    check_report(Path("wattcast-demo/report.html").read_text("utf-8"), "is forecast at")


def check_report(page: str, answer: str) -> None:
    assert answer in page and "Plotly.react" in page and "plotly.js v" in page


def check_web_app(address: str) -> None:
    raising = {"response": [httpx.Response.raise_for_status]}
    with httpx.Client(base_url=address, timeout=60, trust_env=False, event_hooks=raising) as client:
        options = client.post("/api/samples/inspect").json()
        run = client.post("/api/jobs/inspect", json=options).json()
        while not run["finished"]:
            time.sleep(0.2)
            run = client.get(f"/api/runs/{run['id']}").json()
        assert run["status"] == "done", run
        check_report(client.get(f"/runs/{run['id']}/frame").text, "readings of load_mw")
        pages = "".join(client.get(page).text for page in ("/", "/files/1", "/ask/forecast", "/runs", "/docs"))
        for asset in {"/static/plotly.js", *re.findall(r'"(/static/.+?)"', pages)}:
            assert client.get(asset).content


def main() -> None:
    check_files()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        check_demo()
        command = [WATTCAST, "serve", "--port", "0", "--folder", "served", "--workers", "1"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                said = server.stderr.readline() + server.stderr.readline()
                assert "http://" in said, said + server.stderr.read()
                check_web_app(re.search(r"http://\S+", said)[0])
            finally:
                server.terminate()
                sys.stderr.write(server.stderr.read())
    print(f"wattcast {wattcast.__version__} works from {INSTALLED}")


if __name__ == "__main__":
    main()
