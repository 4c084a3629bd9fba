import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from wattcast.data.smoothing import blur, discounted_mean, discounted_sum, mean_of_present

randoms = st.integers(0, 1000).map(np.random.default_rng)


@given(randoms, st.floats(0, 1))
def test_the_discounted_sum_is_its_recursion(random, keep):
    values = random.normal(size=(9, 2, 3))
    totals = discounted_sum(values, keep)
    assert_array_equal(totals[0], values[0])
    assert_allclose(totals[1:], keep * totals[:-1] + values[1:], atol=1e-12)


def test_the_discounted_mean_skips_gaps_as_pandas_does():
    values = np.array([np.nan, 4, 8, np.nan, np.nan, 1, 3])
    assert_allclose(discounted_mean(values, 0.7), pd.Series(values).ewm(alpha=0.3).mean())


def test_the_mean_of_nothing_is_missing_without_a_warning():
    assert_array_equal(mean_of_present(np.array([[1, np.nan, 5], [np.nan] * 3]), axis=1), [3, np.nan])


@given(randoms, st.integers(1, 12))
def test_blur_is_the_mean_under_exponential_weights(random, count):
    places, values = np.cumsum(random.uniform(0.01, 3, count)), random.normal(size=(4, count, 2))
    weights = np.exp(-np.abs(places[:, None] - places))
    assert_allclose(blur(values, places), weights / weights.sum(axis=1, keepdims=True) @ values, atol=1e-9)
