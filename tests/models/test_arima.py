import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter
from statsmodels.tsa.statespace.sarimax import SARIMAX
from statsmodels.tsa.stattools import kpss

from wattcast.models.arima import Arima, Order, wanders

NOISE = np.random.default_rng(0).normal(size=1500)
SEASONAL = lfilter(np.convolve([1, 0.4], [1, 0, 0, 0, -0.6]), np.convolve([1, -0.7], [1, 0, 0, 0, -1]), NOISE)
ORDER = Order(1, 0, 1, 0, 1, 1, 4)


def test_fit_and_forecasts_agree_with_an_exact_likelihood():
    ours = Arima.fit(SEASONAL, ORDER)
    theirs = SARIMAX(SEASONAL, order=(1, 0, 1), seasonal_order=(0, 1, 1, 4)).fit(disp=False)
    np.testing.assert_allclose([-ours.ar[1], ours.ma[1], ours.ma[4], ours.variance], theirs.params, atol=0.01)
    np.testing.assert_allclose(ours.forecast(SEASONAL, 9)[0], theirs.forecast(9), atol=0.03)
    np.testing.assert_allclose(ours.deviations(9), theirs.get_forecast(9).se_mean, rtol=0.01)
    assert ours.aic == pytest.approx(theirs.aic, abs=5)


def test_the_search_does_as_well_as_the_true_order():
    chosen = Arima.chosen(SEASONAL, Order(3, 0, 3, 1, 1, 1, 4))
    assert chosen.aic <= Arima.fit(SEASONAL, ORDER).aic + 2
    assert chosen.variance == pytest.approx(NOISE.var(), rel=0.02)


def test_a_drift_carries_on():
    line = 5 + 2 * np.arange(30.0)
    np.testing.assert_allclose(Arima.chosen(line, Order(2, 1, 2), drift=True).forecast(line, 3), [[65, 67, 69]])


@given(st.lists(st.integers(10, 200), min_size=1, max_size=4))
def test_a_forecast_sees_only_what_was_known(known):
    model = Arima.fit(SEASONAL[:200], ORDER)
    alone = [model.forecast(SEASONAL[:count], 6)[0] for count in known]
    np.testing.assert_allclose(model.forecast(SEASONAL, 6, np.array(known)), alone)


@pytest.mark.filterwarnings("ignore")
@given(st.integers(0, 1000), st.sampled_from([0, 0.7, 0.9, 1]))
def test_wandering_is_judged_as_by_the_kpss_test(seed, memory):
    series = lfilter([1], [1, -memory], np.random.default_rng(seed).normal(size=100))
    assert wanders(series) == (kpss(series, nlags=4)[0] > 0.463)
