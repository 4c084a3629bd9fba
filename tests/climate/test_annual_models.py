from itertools import product

import numpy as np
import pytest
from climate.planet import climate, energy, forcing, temperatures
from hypothesis import given
from hypothesis import strategies as st

from wattcast.evaluation.unit_roots import dickey_fuller
from wattcast.models.annual.energy_balance import EnergyBalance, response
from wattcast.models.annual.extrapolation import Extrapolation
from wattcast.models.annual.fuel_growth import fading
from wattcast.models.annual.fuel_mix import FUELS, FuelMix
from wattcast.models.annual.growth_rates import GrowthBiLstm, GrowthSarima, growth_of
from wattcast.models.annual.lines import Drift, Trend
from wattcast.models.annual.tier_classifier import TierClassifier
from wattcast.models.annual.tiers import Tiers
from wattcast.models.compute import Compute

DRIVER = response(forcing()["total"].to_numpy())


@pytest.mark.parametrize("model", [Extrapolation(), Drift(), Trend()])
@given(scale=st.floats(0.1, 10), offset=st.floats(-300, 300), missing=st.sets(st.integers(0, 39), max_size=10))
def test_a_projection_follows_any_change_of_unit(model, scale, offset, missing):
    series = temperatures(1981)["temperature"].to_numpy(copy=True)
    series[list(missing)] = np.nan
    plain, changed = (model.project(each, 5, Compute()) for each in (series, scale * series + offset))
    assert (plain.q05 < plain.forecast).all() and (plain.forecast < plain.q95).all()
    for name, values in plain.columns.items():
        assert (changed.columns[name] - offset) / scale == pytest.approx(values)


def test_a_quickening_trend_goes_on_between_its_last_pace_and_its_mean_pace():
    warming = np.exp(0.015 * np.arange(150))
    series = warming + np.random.default_rng(0).normal(0, 0.05, len(warming))
    pace = np.diff(Extrapolation().project(series, 30, Compute()).forecast).mean()
    assert pace == pytest.approx(2 / 3 * 0.015 * warming[-1] + np.diff(warming).mean() / 3, rel=0.05)


def test_the_data_move_the_sensitivity_away_from_its_prior():
    series = temperatures(noise=0.04, amplification=0.7)["temperature"].to_numpy()
    assert EnergyBalance(DRIVER).fit(series).multiple[0] == pytest.approx(0.7, abs=0.07)


@pytest.mark.parametrize("noise", [0.1, 0.7])
def test_intervals_hold_nine_years_in_ten_on_calm_and_noisy_planets(noise):
    inside = []
    for seed, amplification in enumerate(np.random.default_rng(0).normal(1.2, 0.2, 20)):
        series = temperatures(1850, 2050, noise, seed, amplification)["temperature"].to_numpy()
        found = EnergyBalance(DRIVER).project(series[:-30], 30, Compute())
        inside.append((found.q05 < series[-30:]) & (series[-30:] < found.q95))
    assert 0.86 < np.mean(inside) < 0.98


def test_the_response_to_forcing_lags_it():
    after_a_step = response(np.r_[0, np.ones(100)])
    assert (np.diff(after_a_step) > 0).all()
    assert after_a_step[1] < after_a_step[20] / 3
    assert climate().loc[1991] < climate().loc[1990]


@pytest.mark.parametrize("model", [GrowthBiLstm(), GrowthSarima()])
def test_the_published_models_carry_on_a_cycle_in_anomalies_that_cross_zero(model):
    steps = np.arange(60)
    series = (steps - 25) / 50 + np.sin(2 * np.pi * steps / 5) / 2 + np.random.default_rng(0).normal(0, 0.01, 60)
    found = model.project(series[:51], 9, Compute())
    assert found.forecast == pytest.approx(series[51:], abs=0.2)
    assert (found.q05 < found.forecast).all() and (found.forecast < found.q95).all()


@given(st.lists(st.integers(-50, 50), min_size=3, max_size=7, unique=True))
def test_no_grouping_is_tighter_than_the_tiers(numbers):
    values = np.array(numbers, float)

    def spread(groups):
        return sum(values[groups == each].var() * (groups == each).sum() for each in set(groups))

    best = min(spread(np.array((0, *groups))) for groups in product(range(3), repeat=len(values) - 1))
    assert spread(Tiers.fit(values).of(values)) == pytest.approx(best)


@pytest.fixture(scope="module")
def classifier():
    """Taught by a history in which electricity and biofuels both happened to point the wrong way."""
    fossil, noise = np.random.default_rng(0).normal(0, 0.03, (2, 40))
    growth = fossil + noise / 2
    return TierClassifier.fit(np.column_stack([fossil, -growth, growth]), Tiers.fit(growth).of(growth), 0)


@given(start=st.tuples(*[st.floats(-0.1, 0.1)] * 3), feature=st.integers(0, 2), rise=st.floats(0, 2))
def test_the_classifier_never_goes_against_the_physics(classifier, start, feature, rise):
    before, after = classifier.probabilities(np.array([start, start + rise * np.diag([1, 1, -1])[feature]]))
    assert after[0] <= before[0] + 1e-12 and after[2] >= before[2] - 1e-12
    assert after.min() >= 0 and after.sum() == pytest.approx(1)


def test_emission_factors_are_fitted_where_fuels_have_different_units():
    table = energy()
    use, emissions = table[list(FUELS)].to_numpy(), table["co2"].to_numpy()
    mixed = use * [1000, 1, 0.03, 1, 1]
    standard, fitted = FuelMix.fit(use, emissions), FuelMix.fit(mixed, emissions)
    assert not fitted.standard
    assert fitted.shares(mixed) == pytest.approx(standard.shares(use))
    assert fitted.weighted_growth(mixed) == pytest.approx(growth_of(emissions))


def test_fuels_are_simulated_together_and_a_new_one_does_not_explode():
    use = energy(50)[list(FUELS)].to_numpy(copy=True)
    use[:40, 2], use[40, 2] = 0, 1e-6
    paths = fading(use, 10, Compute())
    assert np.corrcoef(paths[:, 0, 0], paths[:, 0, 1])[0, 1] > 0.5
    assert paths[..., 2].max() < 4


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_dickey_fuller_agrees_with_statsmodels_and_skips_a_constant():
    from statsmodels.tsa.stattools import adfuller

    levels = 100 + np.random.default_rng(0).normal(size=80).cumsum()
    tests = dickey_fuller({"walk": levels, "constant": np.full(80, 5.0)})
    expected = [adfuller(each, lag, autolag=None)[:2] for each in (levels, growth_of(levels)) for lag in (0, 1)]
    assert tests[["statistic", "p_value"]].to_numpy() == pytest.approx(np.array(expected))
