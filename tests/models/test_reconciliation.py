"""Minimum trace, against its textbook form."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wattcast.models.reconciliation import _minimum_trace, reconcile, shrinkage

SUMS = {3: [0, 1], 4: [3, 2]}
SUMMING = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]])
GAPS = np.array([[-1, -1, 0, 1, 0], [0, 0, -1, -1, 1]]).T
WIDE = np.full((6, 5), -1e6), np.full((6, 5), 1e6)


def errors_and_forecasts(seed, samples=1):
    random = np.random.default_rng(seed)
    errors = random.normal(size=(60, samples, 3)) * [1, 5, 20] @ SUMMING.T + random.normal(size=(60, samples, 5))
    return errors, 100 * SUMMING.sum(axis=1) + random.normal(0, 5, (6, 5))


@given(st.integers(0, 10_000))
def test_it_equals_the_published_formula(seed):
    errors, forecasts = errors_and_forecasts(seed)
    table, count = errors[:, 0], len(errors)
    sample, apart = table.T @ table / count, ~np.eye(5, dtype=bool)
    standard = table / np.sqrt(sample.diagonal())
    products = standard[:, :, None] * standard[:, None]
    share = (products.var(axis=0, ddof=1) / count)[apart].sum() / (products.mean(axis=0) ** 2)[apart].sum()
    inverse = np.linalg.inv(np.where(apart, (1 - share) * sample, sample))
    expected = SUMMING @ np.linalg.solve(SUMMING.T @ inverse @ SUMMING, SUMMING.T @ inverse @ forecasts.T)
    np.testing.assert_allclose(forecasts - forecasts @ GAPS @ _minimum_trace(GAPS, errors, np.ones(5)), expected.T)


def test_a_move_that_lowers_squared_errors_and_not_absolute_ones_is_not_made():
    random = np.random.default_rng(0)
    errors = random.normal(size=(200, 4, 3)) @ SUMMING.T
    errors[..., 3:] += random.normal(0, 3, (200, 4, 2))
    errors[:2, :, 0] += 60  # two outages of the first zone, which its totals' forecasts happened to catch
    forecasts = errors_and_forecasts(0)[1]
    assert np.abs(forecasts @ GAPS @ _minimum_trace(GAPS, errors, np.ones(5)))[:, 0].min() > 0.5
    np.testing.assert_array_equal(reconcile(forecasts, WIDE, SUMS, errors)[:, 0], forecasts[:, 0])


def test_a_good_forecast_of_the_total_is_kept_though_no_one_meter_gains_clearly():
    random = np.random.default_rng(0)
    errors, forecasts = random.normal(size=(40, 4, 201)), np.append(np.zeros(200), 10)[None]
    found = reconcile(forecasts, (forecasts - 50, forecasts + 50), {200: range(200)}, errors)
    assert found[0, -1] == pytest.approx(10, abs=0.5)


def test_repeating_a_days_error_is_no_more_evidence():
    errors = errors_and_forecasts(0)[0]
    once, repeated = (each / np.sqrt((each**2).sum(axis=(0, 1))) for each in (errors, errors.repeat(24, axis=1)))
    assert shrinkage(repeated) == pytest.approx(shrinkage(once))


@given(st.integers(0, 10_000), st.sampled_from(["twins", "exact", "unknown", "all exact", "gaps"]))
def test_odd_errors_still_add_up_within_the_bounds(seed, oddity):
    errors, forecasts = errors_and_forecasts(seed, samples=4)
    match oddity:
        case "twins":
            errors[..., 1] = errors[..., 0]
        case "exact" | "unknown":
            errors[..., 0] = 0 if oddity == "exact" else np.nan
        case "all exact":
            errors[:] = 0
        case "gaps":
            errors[np.random.default_rng(seed).random(errors.shape) < 0.7] = np.nan
    found = reconcile(forecasts, (forecasts - 2, forecasts + 2), SUMS, errors)
    np.testing.assert_allclose(found, found[:, :3] @ SUMMING.T)
    assert np.abs(found - forecasts)[:, :3].max() <= 2 + 1e-9
    assert oddity != "exact" or (found[:, 0] == forecasts[:, 0]).all()
