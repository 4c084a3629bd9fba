import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from weather.station_samples import altered_after, means, station

from wattcast import InputError, weather
from wattcast.evaluation.crps import crps

STATION = station(25, warming=0.6)


@pytest.fixture(scope="module")
def tested():
    return weather.backtest(STATION)


@given(st.lists(st.floats(-100, 100), min_size=1, max_size=20), st.floats(-100, 100))
def test_crps_equals_its_definition(values, outcome):
    sample = np.array(values)
    expected = np.abs(sample - outcome).mean() - np.abs(sample - sample[:, None]).mean() / 2
    assert crps(sample, outcome) == pytest.approx(expected, abs=1e-9)


def test_daily_errors_are_those_of_the_simulated_law(tested):
    scores = tested.scores.set_index("model")
    # Climatology also lags by 15 years of warming.
    assert list(scores["rmse"]) == pytest.approx([2.5, 2.5, 3.5 * np.sqrt(0.6), np.hypot(3.5, 0.9)], rel=0.05)
    assert scores["coverage"].between(76, 84).all()
    assert tested.tests.set_index("rival")["p_value"]["persistence"] < 0.001
    rows = tested.rows[tested.rows["model"] == "auto"]
    assert list(rows["actual"]) == pytest.approx(list(means(STATION).tail(1826)))


def test_indices_are_calibrated_and_beat_burn_analysis(tested):
    months = tested.index_scores[tested.index_scores["contract"] == "month"].set_index("model")
    assert months["count"].eq(180).all()
    assert 74 < months["coverage"]["auto"] < 90
    assert months["skill"]["auto"] > max(months["skill"]["ou"], 4)


def test_burn_is_scored_on_the_ten_years_before(tested):
    sums = means(STATION).resample("MS").sum()
    row = tested.indices.set_index(["model", "contract", "start"]).sort_index().loc["burn", "month", "2020-07-01"]
    julys = sums[sums.index.month == 7]["2010":"2019"].to_numpy()
    assert row["crps"] == pytest.approx(crps(julys, sums["2020-07-01"]))


def test_an_index_is_issued_without_its_own_year():
    options = {"index": "hdd", "base": "65F", "years": 1, "test": "30d"}
    own, poisoned = (
        weather.backtest(each, **options).indices for each in (STATION, altered_after(STATION, "2023-12-31"))
    )
    assert own[["mean", "q10", "q90"]].equals(poisoned[["mean", "q10", "q90"]])
    assert (own["actual"] > poisoned["actual"]).all()
    assert "2024-07-01" not in set(own["start"])


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"test": "900d"}, "shorter --test"),
        ({"test": "600d", "horizon": "200d"}, "less than a year to learn from"),
        ({"test": "500d", "refit": "1d"}, "more than 400 times"),
        ({"model": "lstm"}, "auto, ou, elman, persistence, climatology"),
        ({"index": "hdd"}, "needs --base"),
        ({"years": -1}, "negative"),
    ],
)
def test_unusable_options_are_refused(options, said):
    with pytest.raises(InputError, match=said):
        weather.backtest(station(3), **options)


def test_a_short_history_is_tested_on_days_alone():
    result = weather.backtest(station(2)).to_dict()
    assert (result["scores"][0]["count"], result["index_scores"]) == (243, [])
    assert "No index was tested" in result["notes"][-1]


def test_the_default_test_leaves_a_year_to_learn_from():
    assert len(weather.backtest(station(2).tail(450), model="ou").rows) == 450 - 365 - 7


def test_the_report_has_longer_leads_and_indices(opened, report):
    result = weather.backtest(station(8), horizon="10d", test="1y", refit="200d", years=2, report=report)
    errors = result.by_lead[result.by_lead["model"] == "auto"]["rmse"]
    assert [errors.iloc[0], errors.iloc[-1]] == pytest.approx([2.5, 3.5], rel=0.15)
    page = opened()
    assert page.locator("h2").all_inner_texts()[:2] == ["Daily forecasts", "Indices"]
    assert "up to 10 days ahead" in page.inner_text(".answer")
