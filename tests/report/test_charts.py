import numpy as np
import pandas as pd

from wattcast.report import charts


def test_a_million_points_are_thinned_without_losing_an_extreme_or_a_gap():
    times, values = pd.date_range("2020-01-01", periods=1_000_001, freq="min"), np.ones(1_000_001)
    values[[123_457, -1]], values[500_000:510_000] = (9, -9), np.nan
    line = charts.line("load", times, values)
    assert len(line["x"]) <= 2400
    assert set(line["y"]) == {1, 9, -9, None}
    assert line["x"][line["y"].index(9)] == f"{times[123_457]:%Y-%m-%d %H:%M}"


def test_times_are_shown_in_their_own_clock():
    noon = pd.DatetimeIndex(["2024-07-01 12:00"], tz="Asia/Tokyo")
    assert charts.bars("load", noon, [1])["x"] == ["2024-07-01 12:00"]
