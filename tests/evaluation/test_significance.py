import numpy as np
import pandas as pd
import pytest

from wattcast.evaluation.significance import compare, diebold_mariano


def test_a_worked_value():
    # Eight values allow two cosines. These have a mean of 1, and a sum of squares of 4 in the second cosine.
    statistic, p_value = diebold_mariano(1 + np.cos(2 * np.pi * (np.arange(8) + 0.5) / 8))
    assert statistic == pytest.approx(1 / (4 / 2 / 8) ** 0.5)
    assert p_value == pytest.approx(1 - 2 / 6**0.5)  # Student's t with two degrees of freedom, at 2


@pytest.mark.parametrize(("count", "overlap"), [(30, 0), (365, 0), (365, 6), (365, 13), (90, 6)])
def test_equal_forecasts_are_told_apart_about_one_time_in_twenty(count, overlap):
    noise = np.random.default_rng(0).normal(size=(1000, count + overlap))
    shared = np.lib.stride_tricks.sliding_window_view(noise, overlap + 1, axis=1).sum(axis=2)
    assert 0.03 < np.mean([diebold_mariano(each, overlap)[1] < 0.05 for each in shared]) < 0.072


def test_too_few_identical_and_always_better():
    assert np.isnan(diebold_mariano(np.arange(7.0))).all()
    assert diebold_mariano(np.zeros(20)) == (0, 1)
    assert diebold_mariano(np.full(20, -1.0)) == (-np.inf, 0)


def test_rivals_are_compared_on_the_rows_that_both_have():
    days = pd.date_range("2024-01-01", periods=60)
    ours = pd.DataFrame({"issued": days, "time": days, "model": "ours", "absolute": [50.0] * 20 + [1.0] * 40})
    theirs = ours[20:].assign(model="theirs", absolute=np.tile([1.0, 2, 4, 5], 10))
    [found] = compare(pd.concat([ours, theirs]), "ours", 0).itertuples()
    assert (found.rival, found.mae, found.rival_mae) == ("theirs", 1, 3)
    assert found.statistic < 0
    assert found.p_value < 0.001
