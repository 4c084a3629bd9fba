import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtri
from weather.station_samples import altered_after, means, station, steady

from wattcast import InputError, weather
from wattcast.cli.commands import app
from wattcast.weather.closed_forms import if_lognormal, if_normal
from wattcast.weather.contracts import Contract
from wattcast.weather.simulation import PRECISION, standard_error

STATION = station()
WINTER = {"index": "hdd", "base": "18C", "start": "2024-11-01", "end": "2025-03-31", "as_of": "2024-09-30"}
JANUARY = {"start": "2025-01-01", "end": "2025-01-31", "as_of": None}


def priced(frame=STATION, **options):
    return weather.price(frame, **{**WINTER, "payoff": "call", "strike": 2500, **options}).to_dict()


def future(frame=STATION, **options):
    return priced(frame, **{"payoff": "future", "strike": None, **options})


def test_the_worked_values():
    assert future(steady("2025-01-01", "2025-01-31", 55, 55), base="65F", **JANUARY)["price"] == 6200
    july = {"index": "cdd", "base": "65F", "start": "2024-07-01", "end": "2024-07-31", "as_of": None}
    for last in ("2024-07-31", "2024-07-15", "2023-12-31"):
        result = priced(steady("2015-01-01", last, 82, 68), **july, strike=250, tick=5000)
        assert (result["price"], result["burn_price"], result["standard_error"]) == (300_000, 300_000, 0)
    call = Contract.parse("call", 700, 10_000, None)
    prices = [np.exp(-0.03) * if_lognormal(call, mean, 0.07) for mean in (710, 697)]
    assert prices == pytest.approx([243_449, 175_058], abs=1)


@given(
    st.sampled_from(["call", "put", "swap", "collar"]),
    st.floats(80, 120),
    st.floats(0, 20),
    st.none() | st.floats(1, 300),
)
def test_closed_forms_equal_their_integrals(payoff, strike, width, cap):
    contract = Contract.parse(payoff, [strike, strike + width] if payoff == "collar" else strike, 10, cap)
    scores = ndtri((np.arange(20_000) + 0.5) / 20_000)
    assert if_normal(contract, 100, 10) == pytest.approx(contract(100 + 10 * scores).mean(), abs=0.01)
    assert if_lognormal(contract, 100, 0.1) == pytest.approx(
        contract(100 * np.exp(scores / 10 - 0.005)).mean(), abs=0.01
    )


def test_payoffs_and_caps():
    index = np.array([0, 90, 105, 120, 500])
    assert list(Contract.parse("collar", "100,110", 2, 50)(index)) == [-50, -20, 0, 20, 50]
    assert list(Contract.parse("put", 100, 2, 50)(index)) == [50, 20, 0, 0, 0]
    assert list(Contract.parse("swap", 100, 1, None)(index)) == [-100, -10, 5, 20, 400]


def test_put_call_parity_with_discounting():
    call, put, swap = (priced(payoff=payoff, rate=0.05) for payoff in ("call", "put", "swap"))
    discount = np.exp(-0.05 * 182 / 365)
    assert call["price"] - put["price"] == pytest.approx(swap["price"])
    assert swap["price"] == pytest.approx(discount * (future()["price"] - 20 * 2500))
    assert call["burn_price"] - put["burn_price"] == pytest.approx(swap["burn_price"])


@pytest.mark.parametrize(
    "options",
    [
        {"payoff": "future", "strike": None},
        {"payoff": "future", "strike": None, "base": "65F", "start": "2025-05-01", "end": "2025-05-31"},
        {"model": "ou", "index": "cat", "strike": 200},
        {"model": "ou", "payoff": "collar", "strike": "560,640", "cap": 900, **JANUARY},
    ],
)
def test_monte_carlo_is_within_three_standard_errors_of_the_closed_form(options):
    result = priced(**options)
    assert abs(result["price"] - result["closed_form_price"]) < 3 * result["standard_error"]
    assert result["standard_error"] < PRECISION * 20 * result["index_deviation"]


def test_an_approximation_is_not_called_a_closed_form():
    result = priced()
    assert result["closed_form_price"] is None
    assert result["methods"][1]["method"] == "normal approximation"
    assert result["methods"][1]["price"] == pytest.approx(result["price"], rel=0.03)


def test_the_standard_error_is_honest():
    result = weather.price(STATION, **{**WINTER, "start": "2025-05-01", "end": "2025-05-31"}, payoff="put", strike=90)
    unsettled, put = result.valuation.unsettled, result.valuation.contract
    samples = [put(replace(unsettled, seed=seed).sample_for(put)) for seed in range(80)]
    assert np.std([each.mean() for each in samples]) == pytest.approx(
        np.mean(list(map(standard_error, samples))), rel=0.2
    )


def test_a_known_law_is_priced_right():
    result = future(station(60), index="cat", start="2025-06-01", end="2025-06-30")
    lags = np.abs(np.subtract.outer(np.arange(30), np.arange(30)))
    assert result["index_deviation"] == pytest.approx(np.sqrt((3.5**2 * 0.7**lags).sum()), rel=0.1)
    assert result["index_mean"] == pytest.approx(
        (10 - 12 * np.cos(2 * np.pi * np.arange(137, 167) / 365.25)).sum(), abs=18
    )


def test_nothing_after_the_as_of_date_is_seen():
    options = {"as_of": "2023-12-10", "start": "2023-11-01", "end": "2024-03-31"}
    assert priced(altered_after(STATION, "2023-12-10"), **options) == priced(**options)
    assert priced(altered_after(STATION, "2023-12-09"), **options)["price"] < priced(**options)["price"]


def test_the_range_narrows_to_the_settlement():
    terms = {"start": "2023-11-01", "end": "2024-03-31"}
    settled = weather.index(STATION, index="hdd", base="18C", **terms).value
    marks = [future(**terms, as_of=day) for day in ("2023-10-31", "2024-01-31", "2024-03-30", "2024-03-31", None)]
    widths = [each["index_q90"] - each["index_q10"] for each in marks]
    assert widths[0] > widths[1] > 10 > widths[2] > widths[3] == widths[4] == 0
    assert [each["settled_days"] for each in marks] == [0, 92, 151, 152, 152]
    assert marks[2]["index_mean"] == pytest.approx(settled, abs=8)
    assert marks[4]["price"] == marks[4]["burn_price"] == pytest.approx(20 * settled)


def test_burn_analysis_replays_the_open_days_of_past_years():
    degrees = (18 - means(STATION)).clip(lower=0)
    rests = [degrees[f"{year}-12-11" : f"{year}-12-31"].sum() for year in range(2019, 2024)]
    payoffs = 20 * np.maximum(degrees["2024-12-01":"2024-12-10"].sum() + np.array(rests) - 560, 0)
    result = priced(start="2024-12-01", end="2024-12-31", as_of="2024-12-10", strike=560, burn_years=5)
    assert result["burn_price"] == pytest.approx(payoffs.mean())


def test_detrending_lowers_the_heating_of_a_warming_station():
    result = future(station(40, warming=0.8), burn_years=30)
    assert (result["burn_price"] - result["detrended_burn_price"]) / 20 == pytest.approx(151 * 0.08 * 15.5, rel=0.3)


def test_a_file_that_ends_long_before_the_period():
    near, far = (future(start=f"{year}-01-01", end=f"{year}-01-31", as_of=f"{year - 1}-12-31") for year in (2027, 2045))
    assert near["index_mean"] == pytest.approx(31 * 19.9, abs=35)
    assert 35 < near["index_deviation"] < far["index_deviation"]


def test_simulated_days_settle_on_half_degrees_fahrenheit():
    sample = weather.price(STATION, **{**WINTER, "base": "65F"}, payoff="future").valuation.sample
    assert set(np.unique(sample % 1)) == {0, 0.5}


def test_a_weather_forecast_moves_the_mean_and_narrows_the_range():
    plain = future(**JANUARY | {"end": "2025-01-05"})
    forecast = steady("2024-12-31", "2025-01-07", 23, 14)  # a mean of -7.5 °C
    result = future(**JANUARY | {"end": "2025-01-05"}, forecast=forecast)
    assert result["index_mean"] == pytest.approx(5 * 25.5, abs=0.1)
    assert 0.3 < result["index_deviation"] / plain["index_deviation"] < 0.6


def test_a_forecast_without_a_unit_has_the_stations_unless_the_other_fits_better():
    days = pd.DataFrame({"date": pd.date_range("2025-01-01", periods=5)})
    terms = JANUARY | {"end": "2025-01-05"}
    assert future(**terms, forecast=days.assign(tmax=1, tmin=-5))["index_mean"] == pytest.approx(5 * 20, abs=0.1)
    with pytest.raises(InputError, match="does not say its unit"):
        future(**terms, forecast=days.assign(tmax=15, tmin=5))  # as °C, 12 over the normal; as °F, 10 under


def test_sensitivities_and_risks_of_a_normal_index():
    result = priced(model="ou", index="cat", payoff="swap", strike=200, loading=0.5)
    deviation = 20 * result["index_deviation"]
    assert result["per_degree"] == pytest.approx(20 * 151)
    assert result["loaded_price"] == pytest.approx(result["price"] + deviation / 2)
    for side in ("buyer", "seller"):
        assert result[f"{side}_value_at_risk"] == pytest.approx(1.645 * deviation, rel=0.02)
        assert result[f"{side}_expected_shortfall"] == pytest.approx(2.063 * deviation, rel=0.02)
    call = priced(model="ou", index="cat", strike=result["index_mean"])
    assert call["per_tenth_of_volatility"] == pytest.approx(call["price"] / 10, rel=0.02)


def test_the_seed_alone_decides_the_result():
    assert priced(seed=4, jobs=1) == priced(seed=4, jobs=2) != priced(seed=5)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"strike": 4600}, "strike in °F"),
        ({"strike": 2500, "base": "65F"}, "strike in °C"),
        ({"strike": 620, "base": "65F", **JANUARY}, "strike in °C"),
        ({"strike": None}, "needs one"),
        ({"strike": "2,500"}, "no thousands mark"),
        ({"strike": "high"}, "not a number"),
        ({"payoff": "collar", "strike": "2600,2400"}, "the lower first"),
        ({"payoff": "future"}, "no --strike"),
        ({"payoff": "future", "strike": None, "rate": 0.03}, "not discounted"),
        ({"rate": 3}, "0.03 for 3%"),
        ({"tick": 0}, "above 0"),
        ({"model": "persistence"}, "Choose from auto, ou, elman"),
        ({"as_of": "2025-01-20"}, "no readings from 2025-01-01 to 2025-01-20"),
        ({"as_of": "1990-01-01"}, "no reading by"),
        ({"end": "2026-03-31"}, "longer than a year"),
        ({"start": "2124-11-01", "end": "2125-03-31"}, "over 50 years"),
        ({"forecast": steady("2020-01-01", "2020-01-09", 5, 1, "C")}, "none of the 16 open days"),
        ({"as_of": None, "forecast": steady("2025-01-01", "2025-01-09", 35, 25, "C")}, "from the normal"),
    ],
)
def test_unusable_terms_are_refused(options, said):
    with pytest.raises(InputError, match=said):
        priced(**options)


def test_gaps_among_the_settled_days_are_refused():
    with pytest.raises(InputError, match="for 9 days"):
        priced(STATION[~STATION["date"].between("2024-11-11", "2024-11-19")], as_of=None)


def test_early_gaps_have_the_allowance_of_the_whole_period():
    result = priced(STATION[~STATION["date"].between("2024-11-03", "2024-11-04")], as_of="2024-11-10")
    days = means(STATION)["2024-11-01":"2024-11-10"].copy()
    days.iloc[2:4] = np.nan
    assert result["settled_index"] == pytest.approx((18 - days.interpolate()).clip(lower=0).sum())


def test_the_command_prints_json_and_writes_rows_and_a_report(opened, report, tmp_path):
    STATION.to_csv(tmp_path / "station.csv", index=False)
    terms = "--index hdd --base 18C --start 2024-11-01 --end 2025-03-31 --payoff collar --strike 2400,2600 --cap 4000"
    files = [str(tmp_path / "station.csv"), "-o", str(tmp_path / "prices.csv"), "--report", str(report)]
    printed = json.loads(CliRunner().invoke(app, ["weather", "price", *terms.split(), *files, "--json"]).stdout)
    assert printed["index_q10"] < printed["index_mean"] < printed["index_q90"]
    assert pd.read_csv(tmp_path / "prices.csv")["price"][0] == pytest.approx(printed["price"])
    page = opened()
    assert f"is worth {printed['price']:,.0f}." in page.inner_text(".answer")
    assert "actuarial" in page.inner_text("main")
    assert page.locator(".chart").count() == 4
