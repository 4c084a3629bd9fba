import numpy as np
import pandas as pd
import pytest

from wattcast.evaluation import scores

ISSUED = pd.Timestamp("2024-01-01")


def errors(actual, forecast, step="1h"):
    """Each decile is 5 above the one before."""
    forecast = np.array(forecast, float)
    deciles = {f"q{level}": forecast + (level - 50) / 2 for level in range(10, 100, 10)}
    times = pd.date_range(ISSUED, periods=len(actual), freq=step)
    rows = {"issued": ISSUED, "time": times, "model": "m", "forecast": forecast, **deciles, "actual": actual}
    return scores.errors_of(pd.DataFrame(rows))


def summary(actual, forecast):
    return scores.summarise(errors(actual, forecast), ["model"]).iloc[0]


def test_scores_worked_by_hand():
    found = summary([100, 200, np.nan, 300], [110, 170, 999, 300])
    # Pinball sums over the nine deciles: 10 too high gives 30, 30 too low 105, and no error 20.
    expected = {
        "count": 3,
        "mae": 40 / 3,
        "rmse": (1000 / 3) ** 0.5,
        "mape": (10 + 15) / 3,
        "r2": 1 - 1000 / 20_000,
        "bias": -20 / 3,
        "pinball": (30 + 105 + 20) / 27,
        "coverage": 200 / 3,
    }
    assert found.drop("model").to_dict() == pytest.approx(expected)


def test_mape_is_undefined_with_the_reason_where_an_actual_is_not_positive():
    found = summary([30, 0, -5], [33, 3, -2])
    assert found["mae"] == 3
    assert np.isnan(found["mape"])
    assert "2 of the actual values are zero or negative" in scores.why_no_mape(pd.Series([30, 0, -5]))
    assert scores.why_no_mape(pd.Series([30, np.nan])) is None


def test_a_constant_has_no_r2_and_no_yardstick():
    assert np.isnan(summary([42, 42], [41, 42])["r2"])
    assert np.isnan(scores.naive_error(np.full(9, 42.0), 2))


def test_the_yardstick_is_the_change_over_a_season_between_real_readings():
    assert scores.naive_error(np.array([1, 10, 3, np.nan, 9, 50]), 2) == 4


def test_peaks_are_compared_by_size_whatever_their_hour():
    peaks = scores.daily_peaks(errors([100, 200, 400, 50], [190, 100, 60, 440], "12h"))
    assert peaks["percent"].tolist() == [5, 10]
    assert scores.peak_errors(peaks).loc["m", "peak_error"] == 7.5


def test_the_top_peak_error_is_over_the_ten_highest_days():
    peaks = scores.daily_peaks(errors([100] * 10 + [200] * 10, [100] * 10 + [220] * 10, "D"))
    assert scores.peak_errors(peaks).loc["m"].tolist() == [5, 10]
