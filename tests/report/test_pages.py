"""The reports, in a real browser with no network."""

import pytest
from simulated import utility

import wattcast
from wattcast.data.open_meteo import NOTES
from wattcast.report.page import rendered
from wattcast.report.parts import Bullets, Page

MARKUP = "</script><img src=x onerror=alert(1)><b>b</b>&amp;"
TESTED = ["Against the alternatives", "Forecast against actual", "Where the errors fall", "The worst days"]
BASIS = "What was assumed and repaired"


def with_empty_end(frame, rows):
    return frame.assign(load=frame["load"][:-rows])


def test_a_forecast_has_the_answer_first_and_then_its_evidence(opened, report):
    frame = with_empty_end(utility(60), 24).drop(index=[100, 101])
    result = wattcast.forecast(frame, model="fast", shift="temperature=+3", report=report)
    page = opened()
    assert f"is forecast at {result.peaks['peak'][0]:,.0f}," in page.locator(".answer").first.inner_text()
    sections = ["The peak", "What moves it", "What if", "Track record", *TESTED, BASIS]
    assert page.locator("h2, h3").all_inner_texts() == sections
    drawn = page.evaluate("document.querySelector('.chart').data.at(-1).y")
    assert drawn == pytest.approx(list(result.rows["forecast"]), rel=1e-5)
    assert "load\tgap\t2\t2023-01-06 04:00" in page.inner_text("main")
    assert "Observed weather stood in" in page.inner_text(".caution >> nth=-1")


def test_a_history_too_short_for_a_track_record_says_so(opened, report):
    result = wattcast.forecast(utility(16), model="fast", report=report)
    assert result.track_record is None
    assert "too short to test the model on" in opened().inner_text("main")


@pytest.mark.parametrize(("days", "step", "horizon"), [(200, "D", 7), (2200, "MS", 1)])
def test_longer_steps_have_no_peak(opened, report, days, step, horizon):
    wattcast.forecast(utility(days, step)[["time", "load"]], model="fast", horizon=horizon, report=report)
    assert opened().locator("h2").all_inner_texts() == ["What moves it", "Track record", BASIS]


def test_a_backtest_shows_its_scores_and_fits_the_paper(opened, report):
    frame = utility(50)[["time", "load"]]
    result = wattcast.backtest(frame.assign(load=frame["load"] - 1100), model="fast", horizon="3d", report=report)
    page = opened()
    assert page.locator("h2").all_inner_texts() == [*TESTED, BASIS]
    model, mae, *_ = page.locator("tbody tr").first.locator("td").all_inner_texts()
    assert (model, float(mae)) == ("fast", pytest.approx(result.scores["mae"][0], abs=0.01))
    assert "MAPE is undefined" in page.inner_text("main")
    assert "MAPE is undefined" in page.inner_text("section >> nth=0")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate("document.querySelector('.chart').layout.width") == 680


def test_names_stay_text_in_tables_headings_and_charts(opened, report):
    frame = utility(40).rename(columns={"load": "a"})
    frame = frame.assign(**{MARKUP: frame["a"] + 1, f"{MARKUP} theirs": frame["a"] + 9})
    wattcast.backtest(frame, model="naive", target=["a", MARKUP], benchmark=f"{MARKUP} theirs", report=report)
    page = opened()
    assert page.locator("summary").all_inner_texts() == ["a", MARKUP]
    assert f"{MARKUP} theirs" in page.locator(".legendtext").all_text_contents()
    assert page.locator("main img, main b, main a").count() == 0


def test_an_inspection_plots_repairs_seasons_and_correlations(opened, report):
    frame = utility(60)
    frame.loc[900, "load"] *= 10
    wattcast.inspect(frame.assign(echo=-frame["load"]), report=report)
    page = opened()
    sections = ["Repairs, close up", "Seasonality", "The inputs against the target", BASIS]
    assert page.locator("h2").all_inner_texts() == sections
    captions = page.locator("figcaption").all_inner_texts()
    assert {"load: spike, 1 row from 2023-02-08 12:00", "load against echo: correlation -1.00"} <= set(captions)


def test_only_the_weather_credit_is_a_link(opened, report):
    report.write_bytes(rendered(Page("", "", [Bullets("Assumed", [*NOTES, "The target is https://a.example/ ."])])))
    links = [link.get_attribute("href") for link in opened().locator("a").all()]
    assert links == [
        "https://Open-Meteo.com",
        "https://open-meteo.com/",
        "https://creativecommons.org/licenses/by/4.0/",
    ]
