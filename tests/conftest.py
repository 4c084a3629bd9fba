import shutil

import pytest
from hypothesis import settings

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)

settings.register_profile("seeded", max_examples=30, derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def quick_networks(monkeypatch):
    monkeypatch.setattr("wattcast.models.window_networks.MOST_STEPS", 10)


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def report(tmp_path):
    return tmp_path / "report.html"


@pytest.fixture
def opened(browser, report):
    """Opens the report on a phone's screen, and checks that it draws every chart without complaint or request."""
    page, faults = browser.new_page(offline=True, viewport={"width": 390, "height": 800}), []
    page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda request: faults.append(request.url) if request.url != report.as_uri() else None)

    def open_report():
        page.goto(report.as_uri())
        for summary in page.locator("summary").all():
            summary.click()
        page.wait_for_function("() => [...document.querySelectorAll('.chart')].every(c => c.querySelector('.trace'))")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert not {"nan", "NaN", "None", "nan%"} & set(page.inner_text("main").split())
        return page

    yield open_report
    page.close()
    assert faults == []
