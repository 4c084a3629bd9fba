"""As an analyst would, in Chromium on a narrow screen."""

import re

import pandas as pd
import pytest
from simulated import utility

from wattcast.data.reading.yearly import read_yearly
from wattcast.web.forms import texts
from wattcast.web.jobs import JOBS, KINDS
from wattcast.web.work.samples import SAMPLES

# Laid over each job's sample options, to make it quick; and a column that its rows must have.
QUICK = {
    "forecast": ({"model": "naive"}, "q95"),
    "backtest": ({"model": "fast", "test": "14d", "step": "1d"}, "actual"),
    "study": ({"lookbacks": "7", "inputs": "univariate", "epochs": 1, "split": 0.1}, "r2"),
    "outlook": ({}, "peak_q90"),
    "weather-price": ({}, "price"),
    "weather-index": ({}, "time"),
    "weather-hedge": ({}, "time"),
    "weather-fit": ({"model": "ou"}, "time"),
    "weather-backtest": ({"model": "ou", "test": "30d", "years": 2}, "actual"),
    "climate-project": ({}, "scenario"),
    "climate-warn": ({}, "p_high"),
    "direction": ({"test": "100"}, "signal"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_job_from_upload_to_download(server, page, kind):
    jobs = [job for job in JOBS.values() if job.kind == kind and job.name != "inspect"]
    page.goto(server.address)
    page.get_by_label("Choose a file").set_input_files(_sample(jobs[0].sample["source"]))
    _check_report(page)
    assert KINDS[kind].label.lower() in page.locator("summary").first.inner_text()
    forms = {job.name: page.get_by_role("link", name=re.compile(f"^{job.title}")).get_attribute("href") for job in jobs}

    for job in jobs:
        changes, column = QUICK[job.name]
        page.goto(server.address + forms[job.name])
        page.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
        for name, value in {**job.sample, **changes}.items():
            if not job.options[name].path:
                enter = page.select_option if page.locator(f"select#{name}").count() else page.fill
                enter(f"#{name}", ",".join(texts(value)))
            elif name != "source":
                page.locator(f"[data-files={name}] [type=file]").set_input_files(_sample(value))
                page.wait_for_selector(f"[name={name}]:checked")
        _check_fits(page)
        page.get_by_role("button", name="Run").click()
        _check_report(page)
        assert column in pd.read_csv(_download(page, "CSV"))
        if job.name == "study":  # its rows have whole numbers with gaps
            assert _download(page, "Excel").read_bytes().startswith(b"PK")


def test_a_misread_file_is_corrected_in_place_and_its_text_stays_text(server, page):
    hostile = "<img src=x onerror=alert(1)>"
    table = utility(30)[["time", "load"]].rename(columns={"load": hostile}).assign(other=range(720))
    page.goto(server.address)
    dropped = page.evaluate_handle(
        "([name, text]) => { const data = new DataTransfer(); data.items.add(new File([text], name)); return data }",
        [f"{hostile}.csv", table.to_csv(index=False)],
    )
    page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})

    error = page.locator("[data-error]:has(a)")
    assert re.match(f"{re.escape(hostile)}.csv.*Name it with Value column", error.inner_text())
    assert page.locator("main img").count() == 0
    for key in ("Tab", "Enter"):  # from the message, by its link, to the field that it means
        page.keyboard.press(key)
    assert page.locator(":focus").get_attribute("aria-invalid") == "true"
    page.keyboard.insert_text(hostile)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    _check_report(page)
    assert page.inner_text(".answer").startswith(f"720 readings of {hostile}")
    assert page.locator("main img").count() == page.frame_locator("iframe").locator("main img").count() == 0
    assert page.frames[1].evaluate("origin") == "null"
    page.get_by_role("link", name="Kind of series").click()  # from a note, into a folded part of a folded form
    assert page.locator("select:focus").get_attribute("name") == "kind"

    page.get_by_role("link", name=re.compile("^Long-term outlook")).click()
    assert page.input_value("#target") == hostile
    page.get_by_role("button", name="Run").click()
    assert error.inner_text().startswith("Years is needed")

    page.goto(f"{server.address}/files")
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        page.get_by_role("button", name=f"Delete {hostile}").click()
    assert hostile not in server.get("/api/files").text + server.get("/api/runs").text


def test_sample_runs_are_labelled_compared_and_deleted(server, page):
    page.goto(server.address)
    page.get_by_role("button", name="Emissions warning").click()
    page.get_by_role("button", name="Run").click()
    _check_report(page)
    assert page.inner_text("main > .caution").startswith("Simulated data")
    assert len(read_yearly(_download(page, "Excel")).frame) == 10
    page.get_by_role("link", name="Change and run again").click()
    page.get_by_label("Growth").fill("coal=-20%")
    page.keyboard.press("Enter")
    page.wait_for_url("**/runs/*")
    ids = [run["id"] for run in server.get("/api/runs?limit=2").json()]

    page.get_by_role("navigation").get_by_role("link", name="Runs").click()
    page.wait_for_selector(f"li:has([value='{ids[0]}']) [data-status=done]")
    for id in ids:
        page.get_by_label(f"Choose run {id}", exact=True).check()
    page.get_by_role("button", name="Compare").click()
    page.wait_for_selector("[data-chart] .trace")
    assert page.locator("mark").all_inner_texts() == ["default", "coal=-20%"]
    usual, less_coal = page.evaluate("document.querySelector('[data-chart]').data.map(line => line.y[0])")
    assert less_coal < usual
    _check_fits(page)

    page.goto(f"{server.address}/runs")
    for id in ids:
        page.get_by_label(f"Choose run {id}", exact=True).check()
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        page.get_by_role("button", name="Delete").click()
    assert {server.get(f"/api/runs/{id}").status_code for id in ids} == {404}


def test_a_run_is_watched_and_cancelled(server, page, load_csv):
    page.goto(f"{server.address}/runs/{server.start_endless(server.upload(load_csv))}")
    page.wait_for_selector("text=s so far")
    assert page.inner_text("[data-progress]").startswith("Training")
    page.get_by_role("button", name="Cancel").press("Enter")
    assert page.inner_text(".answer") == "This run was cancelled."


def test_a_file_that_is_too_large_is_explained(server, page, tmp_path):
    (big := tmp_path / "big.csv").write_bytes(b"1" * 20_000_000)
    page.goto(server.address)
    page.get_by_label("Choose a file").set_input_files(big)
    assert "over the limit of 2 MB" in page.locator("#notice:visible").inner_text()


def _sample(name):
    return {"name": f"{name}.csv", "mimeType": "text/csv", "buffer": SAMPLES[name]().to_csv(index=False).encode()}


def _check_report(page):
    page.wait_for_selector("iframe, .error:visible", timeout=150_000)
    assert page.locator(".error:visible").all_inner_texts() == []
    page.frame_locator("iframe").locator(".chart .trace").first.wait_for(state="attached")
    page.wait_for_selector("iframe[style]")  # as tall as its report
    _check_fits(page)


def _check_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def _download(page, label):
    with page.expect_download() as download:
        page.get_by_role("link", name=label, exact=True).press("Enter")
    return download.value.path()
