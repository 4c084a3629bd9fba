"""The Gaussian process for prices: its arithmetic, its window, and a market that changes."""

import numpy as np
import pytest
from simulated import plant

from wattcast.data.reading import read
from wattcast.evaluation.plan import plan_test
from wattcast.models import similar_days
from wattcast.models.compute import Compute
from wattcast.models.similar_days import SimilarDays


def forecasts(frame, days, **plan):
    origins = plan_test(read(frame)[0], **plan).origins
    fitted = SimilarDays(days).fit(origins[:1].since(), Compute())
    return origins, fitted, fitted.predict(origins).values


def error(frame, days, test):
    values = forecasts(frame, days, test=test)[2].ravel()
    return np.abs(values - frame["price"][-len(values) :]).mean()


def test_one_factor_gives_what_a_solve_for_each_day_would():
    random, known = np.random.default_rng(0), np.array([0, 7, 20])
    days = similar_days._Days(np.arange(23), *random.normal(0, 0.5, (2, 23, 4)))
    examples, asked, targets = days[np.arange(20)], days[np.arange(20, 23)], random.normal(size=(20, 2))
    covariance = examples.covariance(examples) + np.diag(similar_days._noise(targets))
    expected = [
        row[:count] @ np.linalg.solve(covariance[:count, :count], targets[:count])
        for row, count in zip(asked.covariance(examples), known, strict=True)
    ]
    np.testing.assert_allclose(similar_days._predict(examples, targets, [asked], known)[0], expected, atol=1e-10)


@pytest.mark.parametrize("plan", [{}, {"horizon": "30h", "every": "12h", "delay": "14h"}])
def test_a_window_moves_on_at_the_same_dates_in_a_batch_as_alone(plan):
    origins, fitted, batch = forecasts(plant("price", 70), 15, test="12d", **plan)
    for index in range(len(origins)):
        np.testing.assert_allclose(fitted.predict(origins[index : index + 1]).values[0], batch[index], atol=1e-8)


def test_a_short_window_forgets_a_market_that_has_changed():
    frame = plant("price", 300)
    changed = frame.assign(price=frame["price"].mask(frame.index >= 200 * 12, 30 - frame["price"]))
    assert error(frame, 1092, "20d") < error(frame, 56, "20d") < 0.25 * frame["price"].diff(12).abs().mean()
    assert error(changed, 56, "20d") < 0.7 * error(changed, 1092, "20d")


def test_a_spike_or_an_hour_never_read_does_little_harm():
    frame = plant("price", 120)
    clean = error(frame, 1092, "20d")
    assert error(frame.assign(price=frame["price"].mask(frame.index == 92 * 12 + 9, 5000)), 1092, "20d") < 1.2 * clean
    assert error(frame.assign(price=frame["price"].mask(frame.index % 12 == 4)), 1092, "20d") < 1.2 * clean
