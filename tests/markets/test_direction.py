"""The whole job, with its real members on short histories."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from markets.market_samples import market, prices

import wattcast
from wattcast.cli.commands import app
from wattcast.markets import members
from wattcast.markets.moves import Moves
from wattcast.models.compute import Compute

DOWNLOADS = Path(__file__).parents[3] / "shared" / "data" / "downloads" / "markets"
MODELS = ["vote", "boost-fk", "lstm", "cnn-lstm", "arima", "always-buy", "repeat", "majority"]
CALLS = ["time", "model", "signal", "p_up"]


@pytest.fixture(scope="module")
def frame():
    return market(prices(400))


@pytest.fixture(scope="module")
def result(frame):
    return wattcast.direction(frame, jobs=1)


def up_to(table, time):
    return table[table["time"] <= time].reset_index(drop=True)


def test_the_command_gives_mondays_call_and_rows_that_bear_out_its_scores(tmp_path, frame, result):
    frame[::-1].to_csv(tmp_path / "closes.csv", index=False)
    line = ["direction", str(tmp_path / "closes.csv"), "--json", "--jobs", "2", "-o", str(tmp_path / "rows.csv")]
    answer = json.loads(CliRunner().invoke(app, line).stdout, parse_constant=pytest.fail)
    assert (frame["date"].iloc[-1].day_name(), answer["time"]) == ("Friday", "2022-07-18T00:00:00")
    assert (answer["signal"], answer["p_up"], answer["skill"]) == (result.signal, result.p_up, False)

    rows = pd.read_csv(tmp_path / "rows.csv", parse_dates=["time"])
    assert list(rows) == [*CALLS, "actual"]
    assert rows["p_up"].tolist() == result.rows["p_up"].tolist()
    assert ((rows["p_up"] >= 0.5) == (rows["signal"] == "buy")).all()
    assert rows.loc[rows["actual"].isna(), "model"].tolist() == MODELS
    scored = rows.dropna()
    rose = frame.set_index("date")["close"].diff() > 0
    assert (scored["actual"] == "buy").tolist() == rose[scored["time"]].tolist()
    rates = 100 * (scored["signal"] == scored["actual"]).groupby(scored["model"]).mean()
    assert {score["model"]: score["hit_rate"] for score in answer["scores"]} == pytest.approx(rates.to_dict())


def test_the_summary_leads_with_the_call_and_the_verdict(result):
    call, verdict, *_ = repr(result).splitlines()
    assert call.startswith(f"The call is {result.signal}: the close on Monday 18 July 2022 has a {result.p_up:.1%} ")
    assert verdict.startswith("No evidence of skill")


def test_the_breakdowns_add_up_and_buy_and_hold_earns_the_rise_less_one_trade(frame, result):
    scores = result.scores.set_index("model")
    for group in ("regime", "year"):
        table = result.by(group).query("model == 'vote'")
        assert np.average(table["hit_rate"], weights=table["count"]) == pytest.approx(scores["hit_rate"]["vote"])
    before, last = frame["close"].iloc[[-len(result.days), -1]]
    assert scores["return"]["always-buy"] == pytest.approx(100 * (last / before - 1) - 0.02)


@pytest.mark.parametrize("day", [249, 250, 251])
def test_poisoning_the_future_changes_no_call_trend_or_weight(frame, result, day):
    """Around a refit. The call for the first poisoned day is among those compared."""
    poisoned = frame.copy()
    poisoned.loc[day:, "close"] = np.random.default_rng(1).normal(0, 1e5, len(frame) - day)
    other, time = wattcast.direction(poisoned), frame["date"][day]
    for table in (lambda r: r.rows[CALLS], lambda r: r.days[["time", "regime"]], lambda r: r.weights):
        pd.testing.assert_frame_equal(up_to(table(other), time), up_to(table(result), time), check_exact=True)
    assert other.p_up != result.p_up


def test_a_live_call_is_the_one_that_the_test_scores(frame, result):
    live = wattcast.direction(frame, until=frame["date"][299], test="2w")
    assert len(live.days) == 11
    tested = result.rows[result.rows["time"] == live.time]
    assert live.rows.loc[live.rows["time"] == live.time, "p_up"].tolist() == pytest.approx(
        tested["p_up"].tolist(), abs=1e-5
    )


def test_members_start_early_enough_and_call_alike_wherever_they_start():
    moves = Moves.of(prices(300))
    early, late = members.call(moves, 119, Compute()), members.call(moves, 250, Compute())
    assert np.isfinite(early[119:]).all()
    assert late[250:].tolist() == early[250:].tolist()


@pytest.mark.parametrize(("autocorrelation", "habit"), [(0.3, "tend to repeat"), (-0.3, "tend to reverse")])
def test_a_planted_signal_is_found_in_ten_years(autocorrelation, habit):
    found = wattcast.direction(market(prices(2520, autocorrelation=autocorrelation), "2010-01-04"))
    assert found.skill is True
    assert found.days["time"][0].year == found.time.year - 5
    assert found.scores["brier"][0] < 0.245
    assert habit in repr(found)
    assert "without being tradable" in repr(found)
    assert ("did not clearly beat repeating the last move" in repr(found)) == (autocorrelation > 0)


def test_unchanged_closes_are_not_scored_and_change_nothing(frame, result):
    sticky = wattcast.direction(market(np.repeat(frame["close"], 1 + 30 * (frame.index % 50 == 0))), test=320)
    assert sticky.p_up == result.p_up
    assert sticky.days["actual"].isna().sum() == 1 + 4 * 30
    assert sticky.scores["count"][0] == 320 - 4 * 30
    assert any(note.startswith("Unchanged closes (120 ") for note in sticky.notes)


def test_a_coarsely_rounded_random_walk_shows_no_skill():
    rounded = wattcast.direction(market((prices(1500) / 3).round()))
    assert rounded.scores["hit_rate"][0] > 60
    assert (rounded.skill, rounded.to_dict()["finding"]) == (False, "rounding")


def test_negative_prices_give_the_same_calls_and_no_percentage(frame, result):
    below = wattcast.direction(frame.assign(close=frame["close"] - frame["close"].max()), cost_bps=0)
    assert below.rows["p_up"].to_numpy() == pytest.approx(result.rows["p_up"], abs=1e-4)
    held = next(score for score in below.to_dict()["scores"] if score["model"] == "always-buy")
    assert (held["return"], held["profit"]) == (None, pytest.approx(frame["close"].diff()[133:].sum()))


def test_a_split_earns_nothing_and_it_and_a_gap_are_told(frame, result):
    split = frame.assign(close=frame["close"] * np.where(frame.index < 300, 4, 1)).drop(range(340, 360))
    found = wattcast.direction(split, test=len(result.days) - 21)
    assert found.scores["return"][5] == pytest.approx(result.scores["return"][5])
    assert "jumps on 28 February 2022" in repr(found)
    assert "spans 31 days" in repr(found)


def test_a_price_that_only_rises_is_bought_without_a_claim_of_skill():
    rising = wattcast.direction(market(np.arange(1.0, 200)))
    assert (rising.signal, rising.skill, rising.scores["hit_rate"][0]) == ("buy", False, 100)


@pytest.mark.parametrize(
    ("closes", "options", "message"),
    [
        (prices(130), {}, "changes 129 times in 130 closes, and learning and testing need 130"),
        (np.full(500, 42), {}, "changes 0 times in 500 closes"),
        (np.pad(prices(200), (0, 50), "edge"), {"test": "1mo"}, "holds no change"),
        (prices(200), {"test": 100}, "The longest test is --test 99,"),
        (prices(200), {"test": "soon"}, "not a duration"),
        (prices(200), {"until": "2020-01-01"}, "Give a later --until"),
        (prices(200), {"until": "1/2/21"}, "not a date"),
        (prices(200), {"cost_bps": -1}, "--cost-bps -1 is out of range"),
        (prices(200), {"tz": "UTC"}, "no option --tz"),
    ],
)
def test_refusals_name_the_cause(closes, options, message):
    with pytest.raises(wattcast.InputError, match=message):
        wattcast.direction(market(closes), **options)


@pytest.mark.skipif(not DOWNLOADS.is_dir(), reason="the public data is not here")
@pytest.mark.parametrize(("name", "coming"), [("yahoo_old.csv", "2020-05-01"), ("fred_new_DHHNGSP.csv", "2025-02-01")])
def test_the_shortest_downloads_need_no_option(name, coming):
    assert wattcast.direction(DOWNLOADS / name).time == pd.Timestamp(coming)


def test_the_report_shades_trends_and_shows_the_ranking_and_weights(opened, report, frame):
    shown = wattcast.direction(frame, report=report)
    page = opened()
    assert page.locator(".answer").first.inner_text().startswith(f"The call is {shown.signal}")
    assert f"{shown.regime} (now)" in page.inner_text("main")
    shapes = page.evaluate("document.querySelector('.chart').layout.shapes")
    days = shown.days[:-1]
    shaded = sum(days["time"].between(shape["x0"], shape["x1"], "left") for shape in shapes)
    assert shaded.tolist() == (days["regime"] != "horizontal").tolist()
    weights = page.locator("figure", has_text="Weights for when the trend is up").locator(".chart")
    drawn = weights.evaluate("chart => Object.fromEntries(chart.data.map(trace => [trace.name, trace.y.at(-1)]))")
    latest = shown.ranking.query("regime == 'up'").set_index("model")["weight"]
    assert drawn == pytest.approx(latest.to_dict(), abs=1e-5)
