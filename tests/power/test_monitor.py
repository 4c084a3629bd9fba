import json
import subprocess
import sys
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged import SPREAD, entry, log_of, meter, pattern
from scipy.signal import lfilter
from simulated import QUANTILES, emptied, noted, refused, utility

from wattcast import forecast, monitor
from wattcast.data.reading import read
from wattcast.evaluation import drift
from wattcast.store.log import ForecastLog

END, BERLIN = "2023-10-30", "Europe/Berlin"


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log.db"


@pytest.fixture(scope="module")
def healthy(tmp_path_factory):
    """The log of `meter(tz=BERLIN)`, which ends on `END`, the day after one of 25 hours."""
    path = tmp_path_factory.mktemp("healthy") / "log.db"
    log_of(path, meter(tz=BERLIN))
    return path


def faults(result):
    return {kind for check in result.to_dict()["checks"] for kind in check["alerts"]}


def changed(frame, days, shift=0, times=1):
    usual, last = pattern(pd.DatetimeIndex(frame["time"])), frame.index >= len(frame) - 24 * days
    return frame.assign(load=frame["load"].mask(last, usual + times * (frame["load"] - usual) + shift))


def without_zone(frame):
    return frame.assign(time=frame["time"].dt.tz_localize(None))


def test_a_healthy_log_is_scored_and_left_alone(healthy):
    frame, content = meter(tz=BERLIN), healthy.read_bytes()
    result = monitor(frame, log=healthy, as_of=END)
    assert (result.status, result.alerts) == ("ok", [])
    assert list(result.rows) == ["issued", "time", "model", "forecast", *QUANTILES, "actual", "logged", "degraded"]
    assert result.rows["time"].tolist() == frame["time"].tolist()
    assert result.rows["actual"].tolist() == frame["load"].tolist()
    misses = (result.rows["forecast"] - frame["load"]).abs()
    assert result.scores["mae"].tolist() == pytest.approx([misses[-169:].mean(), misses[:-169].mean()])
    assert result.scores[["period", "days"]].to_numpy().tolist() == [["recent", 7], ["earlier", 53]]
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["rows"] == len(frame)
    assert healthy.read_bytes() == content
    assert list(healthy.parent.iterdir()) == [healthy]


def test_a_real_forecast_is_scored_when_its_readings_arrive(log):
    frame = utility(40, start="2023-02-15", tz=BERLIN)
    made = forecast(emptied(frame, 23), model="naive", log=log)
    assert noted(forecast(emptied(frame, 23), model="naive", log=log), "already in the log")
    waiting = monitor(emptied(frame, 23), log=log, as_of="2023-03-26")
    assert (waiting.status, waiting.rows["actual"].count()) == ("too_little", 0)
    assert "Too little to judge" in repr(waiting)
    assert waiting.page().parts
    rows = monitor(frame, log=log, as_of=date(2023, 3, 26)).rows
    columns = ["issued", "time", "model", "forecast", *QUANTILES]
    pd.testing.assert_frame_equal(rows[columns], made.rows[columns], check_dtype=False)
    assert rows["actual"].tolist() == frame["load"][-23:].tolist()


def test_a_shift_and_a_larger_error_are_caught_within_a_week(healthy):
    shifted = monitor(changed(meter(tz=BERLIN), 7, shift=3 * SPREAD), log=healthy, as_of=END)
    assert faults(shifted) == {"error", "bias", "coverage"}
    assert any("too low" in alert for alert in shifted.alerts)
    assert "error" in faults(monitor(changed(meter(tz=BERLIN), 7, times=2.5), log=healthy, as_of=END))


def test_a_young_log_shows_a_bias_but_cannot_show_a_rise(log):
    log_of(log, meter(8), error=5 * SPREAD)
    assert faults(monitor(meter(8), log=log, as_of="2023-09-08")) == {"bias", "coverage"}
    assert monitor(meter(8), log=log, as_of="2023-09-06").status == "too_little"


def test_ranges_that_are_too_narrow_lose_coverage_without_any_drift(log):
    frame = changed(meter(), 60, times=4)
    log_of(log, frame)
    assert faults(monitor(frame, log=log, as_of=END)) == {"coverage"}


def test_perfect_forecasts_raise_nothing(log):
    frame = changed(meter(30), 30, times=0)
    log_of(log, frame, error=1e-9)
    assert monitor(frame, log=log, as_of="2023-09-30").status == "ok"


def simulated_days(errors):
    inside = 100 * (np.abs(errors) < 1.2816).mean(axis=1)
    ones = np.ones(len(errors))
    return drift.Days(np.abs(errors).mean(axis=1), errors.mean(axis=1), inside, ones, 24 * ones)


def test_rules_rarely_cry_wolf_and_mostly_catch_a_doubled_error():
    random, false, caught = np.random.default_rng(0), [], []
    for _ in range(400):
        shared = lfilter([np.sqrt(1 - 0.3**2)], [1, -0.3], random.normal(size=112))
        errors = np.sqrt(0.5) * (shared[:, None] + random.normal(size=(112, 24)))
        false.append(bool(drift.findings(simulated_days(errors))))
        errors[-7:] *= 2
        caught.append(bool(drift.findings(simulated_days(errors))))
    assert np.mean(false) < 0.025
    assert np.mean(caught) > 0.85


@given(st.integers(0, 999), st.integers(0, 112), st.floats(0, 3), st.sampled_from([2.0**-20, 2.0**20]))
def test_findings_do_not_depend_on_the_unit_or_the_sign(seed, count, shift, scale):
    errors = np.random.default_rng(seed).normal(size=(count, 24))
    errors[-10:] += shift
    days = simulated_days(errors)
    other = drift.Days(scale * days.mae, -scale * days.bias, days.coverage, scale * days.width, days.count)
    assert [(each.kind, each.days) for each in drift.findings(days)] == [
        (each.kind, each.days) for each in drift.findings(other)
    ]


def test_stale_data_is_measured_against_the_present(healthy, log):
    frame = meter(tz=BERLIN)
    both = {"stale_readings", "stale_forecasts"}
    assert faults(monitor(frame, log=healthy)) == both
    assert faults(monitor(frame, log=healthy, as_of="2023-11-03T00:00+01:00")) == set()
    assert faults(monitor(frame, log=healthy, as_of="2023-11-03T00:01")) == both
    assert faults(monitor(frame, log=healthy, as_of="2023-11-05", allowance="1w")) == set()
    assert faults(monitor(emptied(frame, 100), log=healthy, as_of=END)) == {"stale_readings"}
    log_of(log, frame, slice(24 * 40))
    assert faults(monitor(frame, log=log, as_of=END)) == {"stale_forecasts"}


def test_a_trickle_of_readings_is_stale_and_an_unfinished_day_is_not(healthy):
    frame = meter(tz=BERLIN)
    trickle = frame.assign(load=frame["load"].where((frame.index < 24 * 40) | (frame.index % 24 == 5)))
    [alert] = monitor(trickle, log=healthy, as_of=END).alerts
    assert "for 20 days, no day has had half" in alert
    assert monitor(frame, log=healthy, as_of="2023-10-30T09:00", allowance="1h").alerts == []


def test_a_job_that_is_running_now_is_not_stale(log):
    frame = meter(12, start=str(pd.Timestamp.now().normalize() - pd.Timedelta(days=10)))
    log_of(log, frame)
    assert monitor(emptied(frame, 48), log=log).alerts == []


def test_nothing_after_as_of_matters(healthy):
    frame = meter(tz=BERLIN)
    poisoned = monitor(changed(frame, 9, shift=80), log=healthy, as_of="2023-10-20")
    assert poisoned.to_dict() == monitor(frame, log=healthy, as_of="2023-10-20").to_dict()
    assert poisoned.rows.dropna()["time"].max() == pd.Timestamp("2023-10-20 23:00", tz=BERLIN)


def test_a_rerun_cannot_flatter_the_record(log):
    frame = meter(20)
    log_of(log, frame, error=5 * SPREAD, degraded=["The trees failed."])
    log_of(log, frame)
    log_of(log, frame, model="auto")
    result = monitor(frame, log=log, as_of="2023-09-20")
    assert "bias" in faults(result)
    assert set(result.rows["degraded"]) == {"The trees failed."}
    assert all(noted(result, words) for words in ("revisions (40)", "The trees failed.", "period had ended (20)"))
    assert monitor(frame, log=log, as_of="2023-09-20", model="auto").alerts == []


def test_missing_rejected_and_excluded_readings_are_not_scored(healthy):
    frame = meter(tz=BERLIN)
    frame.loc[[1400, 1410], "load"] = np.nan, 1e7
    result = monitor(frame, log=healthy, as_of=END, exclude="2023-10-25..2023-10-25")
    assert result.rows["actual"].isna().sum() == 26
    assert result.scores["count"].sum() == len(frame) - 26


def test_the_join_is_by_instant_whatever_clock_shows_it(healthy):
    frame = meter(tz=BERLIN)
    utc = frame.assign(time=frame["time"].dt.tz_convert("UTC"))
    for source, options in [(utc, {}), (utc, {"tz": "Asia/Tokyo"}), (without_zone(frame), {"tz": BERLIN})]:
        assert monitor(source, log=healthy, **options).rows["actual"].tolist() == frame["load"].tolist()


def test_a_file_read_otherwise_than_the_log_is_refused(healthy, log):
    frame = meter(tz=BERLIN)
    wall = without_zone(frame)[:1300]

    def refusal(source, **options):
        return refused(monitor, source, log=healthy, as_of="2023-10-20", **options)

    assert f"Give --tz {BERLIN}" in refusal(wall)
    assert "2h later" in refusal(wall, tz="UTC")
    assert "1h earlier" in refusal(frame, stamps="end")
    assert f"are in {BERLIN}" in refusal(wall.assign(load=wall["load"] + 1), tz="UTC")
    assert "do not start" in refusal(wall, tz="Asia/Kolkata")
    assert "--step 1h" in refusal(frame, step="2h")
    assert "no forecast of 'demand'" in refusal(frame.rename(columns={"load": "demand"}))
    log_of(log, wall)
    assert "have none" in refused(monitor, wall, log=log, tz=BERLIN)


@pytest.mark.parametrize(("step", "days", "tz"), [("D", 90, BERLIN), ("MS", 1096, None), ("W-MON", 400, None)])
def test_daily_and_longer_rows(log, step, days, tz):
    frame = meter(days, step, tz)
    log_of(log, frame)
    end = (frame["time"].iloc[-1] + pd.tseries.frequencies.to_offset(step)).date()
    result = monitor(frame, log=log, as_of=end)
    assert (result.status, result.rows["actual"].tolist()) == ("ok", frame["load"].tolist())
    assert faults(monitor(frame, log=log, as_of=end + pd.Timedelta(days=70))) == {"stale_readings", "stale_forecasts"}


def test_an_old_log_is_judged_by_its_newest_days_and_exported_whole(log):
    frame = meter(400, "D")
    log_of(log, frame)
    result = monitor(frame, log=log)
    assert result.scores["days"].tolist() == [7, 84]
    assert len(result.rows) == result.to_dict()["rows"] == 400
    assert result.to_dict()["start"] == "2023-09-01T00:00:00"


def fleet(broken):
    """One series shifts in its last week, in which the others are calm."""
    names = ["<b>north</b>", "a", "a/load"]
    frames = [changed(meter(30, seed=seed), 7, 50 * (name == broken), 0.5) for seed, name in enumerate(names)]
    return pd.concat([frame.assign(site=name) for frame, name in zip(frames, names, strict=True)], ignore_index=True)


def test_series_and_targets_share_a_log(log):
    frame = fleet("a").assign(price=lambda rows: rows["load"] + 1)
    log_of(log, frame, id="site", target="load")
    log_of(log, frame[frame["site"] == "a"], id="site", target="price")
    result = monitor(frame, log=log, id="site", target="load", as_of="2023-09-30")
    assert {alert.split(":")[0] for alert in result.alerts} == {"a"}
    assert result.rows["actual"].tolist() == frame["load"].tolist()
    assert noted(result, "as logged: 'price' for 'a'")
    both = monitor(frame[frame["site"] != "a/load"], log=log, id="site", target="load,price", as_of="2023-09-30")
    assert set(both.rows["series"]) == {"<b>north</b>/load", "a/load", "a/price"}
    assert noted(both, "no forecasts of them: 'price' for '<b>north</b>'")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"as_of": "yesterday"}, "is not a time"),
        ({"as_of": "2020-01-01"}, "no forecast within --as-of"),
        ({"allowance": "soon"}, "not a duration"),
        ({"allowance": "0h"}, "everything late"),
        ({"model": "gru"}, "no forecast within --model gru"),
    ],
)
def test_unusable_options(healthy, options, words):
    assert words in refused(monitor, meter(tz=BERLIN), log=healthy, **options)


def test_a_missing_log_is_refused_and_not_created(log):
    assert "no such file" in refused(monitor, meter(3), log=log)
    assert not log.exists()
    log.touch()
    assert "holds no forecasts" in refused(monitor, meter(3), log=log)


@pytest.mark.parametrize(("as_of", "code"), [(END, 0), ("2023-12-01", 1)])
def test_the_command_exits_1_on_an_alert(healthy, tmp_path, as_of, code):
    meter(tz=BERLIN).to_csv(file := tmp_path / "load.csv", index=False)
    options = ["--log", healthy, "--as-of", as_of, "--json", "-o", tmp_path / "rows.xlsx"]
    done = subprocess.run([sys.executable, "-m", "wattcast", "monitor", file, *options], capture_output=True)
    assert (done.returncode, bool(json.loads(done.stdout)["alerts"])) == (code, bool(code))
    assert (tmp_path / "rows.xlsx").exists()


def test_the_report(log, report, opened):
    frame = fleet("<b>north</b>")
    ForecastLog.checked(log).append([entry(history) for history in read(frame, id="site")])
    monitor(frame, log=log, id="site", as_of="2023-09-30", report=report)
    page = opened()
    assert "Alert in 1 of 3 series" in page.inner_text("main")
    assert "<b>north</b>: Forecasts are biased" in page.inner_text("main")
    assert page.locator(".chart").count() == 12


def test_a_solar_plants_nights_do_not_hide_ranges_that_miss_by_day(log):
    frame = meter().rename(columns={"load": "solar"})
    dark = ~frame["time"].dt.hour.between(8, 15)
    frame["solar"] = frame["solar"].mask(dark, 0)
    missing = entry(*read(frame), error=8 * SPREAD * (-1) ** (frame.index // 24))
    missing.rows.loc[dark, ["forecast", *QUANTILES]] = 0.0
    ForecastLog.checked(log).append([missing])
    result = monitor(frame, log=log, as_of=END)
    assert faults(result) == {"coverage"}
    assert (result.scores["coverage"] == 0).all()
