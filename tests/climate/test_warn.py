import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from climate.planet import energy

from wattcast import InputError
from wattcast.cli.commands import app
from wattcast.climate import warn
from wattcast.climate.countries import rows_of
from wattcast.data.reading.yearly import read_yearly
from wattcast.models.networks.settings import Network, Training

CHANCES = ["p_low", "p_medium", "p_high"]
# Too short for the forward test, which takes most of the time.
SHORT = energy(21)


@pytest.fixture(scope="module")
def tested():
    return warn(energy(53))


@pytest.fixture(scope="module")
def usual():
    return warn(SHORT)


def test_each_year_gets_its_most_likely_level(tested):
    rows = tested.rows
    assert list(rows.columns) == ["year", "level", *CHANCES] and rows["year"].tolist() == list(range(2021, 2031))
    assert rows[CHANCES].sum(axis=1).to_numpy() == pytest.approx(1)
    assert ("p_" + rows["level"]).tolist() == rows[CHANCES].idxmax(axis=1).tolist()


def test_tiers_of_three_plain_groups_are_found():
    rates = np.tile([-0.02, 0.01, 0.01, 0.05], 5) + np.linspace(-1e-4, 1e-4, 20)
    levels = np.cumprod(np.r_[1, 1 + rates])
    result = warn(pd.DataFrame({"year": range(2000, 2021), "co2": 7 * levels, "oil": levels}))
    assert result.tiers["years"].tolist() == [5, 10, 5]
    assert result.tiers["oil"].tolist() == pytest.approx([-0.02, 0.01, 0.05], abs=1e-4)
    assert result.thresholds == pytest.approx([-0.005, 0.03], abs=1e-4)
    assert result.silhouette > 0.99


def test_the_classifier_beats_the_majority_forward_in_time(tested):
    accuracy, confusion = tested.test.accuracy, tested.test.confusion.to_numpy()
    assert accuracy["weighted_sum"] == 100 and accuracy["classifier"] > 80 and accuracy["majority"] < 60
    assert confusion.sum() == 32 and 100 * confusion.trace() / 32 == pytest.approx(accuracy["classifier"])


def test_a_poisoned_future_changes_no_earlier_test_or_warning():
    clean, poisoned = energy(25), energy(25)
    poisoned.iloc[-2:, 1:] *= 1000
    before, after = (warn(each).test.years.query("year <= 2018") for each in (clean, poisoned))
    assert len(before) == 2
    pd.testing.assert_frame_equal(before, after)
    pd.testing.assert_frame_equal(warn(poisoned, until=2016).rows, warn(clean.query("year <= 2016")).rows)


@pytest.mark.parametrize("fuel", ["coal", "gas"])
def test_a_what_if_moves_every_year_the_right_way_however_far(usual, fuel):
    results = [warn(SHORT, growth={fuel: f"{rate}%"}) for rate in (-100, -3, 8, 500)]
    chances = np.array([result.rows[CHANCES] for result in (*results[:2], usual, *results[2:])])
    assert (np.diff(chances[..., 0], axis=0) < 0).all() and (np.diff(chances[..., 2], axis=0) > 0).all()
    assert chances[0, :, 0].min() > 0.99 and chances[-1, :, 2].min() > 0.99
    pd.testing.assert_frame_equal(results[1].without_what_if, usual.rows)


def test_fuels_may_be_missing_late_or_zero():
    table = energy(24).drop(columns="electricity").assign(coal=0.0)
    table.loc[:11, "gas"], table.loc[:17, "biofuels"] = 0, np.nan
    result = warn(table.eval("co2 = 73.3 * oil + 56.1 * gas"))
    assert result.fuels["fuel"].tolist() == ["oil", "gas", "biofuels"]
    assert result.test.accuracy["weighted_sum"] == 100
    assert "coal and electricity" in repr(result) and "gas in 2009" in repr(result)
    json.dumps(result.to_dict(), allow_nan=False)


def test_an_outlier_that_takes_a_tier_is_named_and_can_be_left_out():
    table = SHORT.copy()
    table.iloc[0, 1:] /= 10
    assert "high tier holds only 2001" in repr(warn(table))
    pd.testing.assert_frame_equal(warn(table, since=2001).rows, warn(SHORT.tail(20)).rows)


def test_columns_are_known_by_their_names_or_named(usual):
    names = {"co2": "CO₂ emissions (Mt)", "gas": "Natural Gas", "coal": "coal_consumption", "oil": "crude"}
    table = SHORT.rename(columns=names).assign(coal_co2=1.0, coal_production=2.0, co2_per_capita=3.0)
    pd.testing.assert_frame_equal(warn(table, fuel="oil=crude").rows, usual.rows)


def test_a_country_is_found_by_name_or_code_and_never_taken_for_another():
    countries = ["Ukraine", "United Kingdom", "US", "Nigeria", "South Sudan", "Russian Federation", "USSR"]
    table = read_yearly(pd.concat([SHORT.assign(country=name) for name in countries]))
    meant = {"UK": "United Kingdom", "ua": "Ukraine", "United States": "US", "Russia": "Russian Federation"}
    assert {typed: rows_of(table, typed)[1] for typed in meant} == meant
    for typed, closest in {"Niger": "Nigeria", "Sudan": "South Sudan", "Ukrane": "Ukraine"}.items():
        with pytest.raises(InputError, match=f"one of '{closest}'"):
            rows_of(table, typed)


def test_the_command_picks_a_country_or_else_the_world(usual, tmp_path):
    panel = pd.concat([SHORT.assign(country="Ruritania"), energy(18, seed=1).assign(country="World")])
    panel.to_csv(file := tmp_path / "panel.csv", index=False)
    done = CliRunner().invoke(app, ["climate", "warn", str(file), "--country", "ruritania", "--json"])
    pd.testing.assert_frame_equal(pd.DataFrame(json.loads(done.stdout)["warning"]), usual.rows, atol=1e-3)
    assert warn(file).energy.country == "World"


def test_the_bilstm_warns_the_same_whatever_the_jobs(usual, monkeypatch):
    fit = Network.fit
    monkeypatch.setattr(Network, "fit", lambda self, *given: fit(Network(self.layers, Training(steps=2)), *given))
    one, two = (warn(SHORT, years=2, model="bilstm", jobs=jobs).rows for jobs in (1, 2))
    pd.testing.assert_frame_equal(one, two)
    assert 0 < np.abs(one[CHANCES] - usual.rows[CHANCES].head(2)).max(axis=None) < 0.3


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (SHORT, {"years": 500}, "from 1 to 30"),
        (SHORT, {"model": "sarima"}, "auto, bilstm"),
        (SHORT, {"growth": "coal=-3"}, "with its % sign"),
        (SHORT, {"growth": "peat=1%"}, "one of coal, oil"),
        (SHORT, {"growth": "coal=1%,coal=2%"}, "twice"),
        (SHORT, {"country": "India"}, "no column of countries"),
        (SHORT.assign(coal=0), {"growth": "coal=1%"}, "no use of coal"),
        (SHORT.tail(15), {}, "needs 16 years"),
        (SHORT.assign(co2=5), {}, "growth that varies"),
        (SHORT.assign(oil=-1), {}, "'oil': -1 in 2000 is negative"),
        (SHORT.drop(columns="co2"), {}, "--target"),
        (SHORT[["year", "co2", "electricity"]], {}, "no use of coal, oil or gas"),
        (SHORT.rename(columns={"gas": "gas_a"}).assign(gas_b=1), {}, "--fuel gas=COLUMN"),
        (pd.concat([SHORT.assign(country=name) for name in "AB"]), {}, "--country"),
    ],
)
def test_what_cannot_be_used_is_refused_with_its_fix(table, options, message):
    with pytest.raises(InputError, match=message):
        warn(table, **options)


def test_the_report_draws_the_strips_the_tiers_and_the_confusion(report, opened):
    warn(energy(), growth="coal=-3%", report=report)
    page = opened()
    assert page.locator(".chart").count() == 3
    assert "confusion matrix" in page.inner_text("main")
