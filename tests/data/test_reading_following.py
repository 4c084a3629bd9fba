"""A newer file that holds only the coming inputs, joined to an earlier history."""

import numpy as np
import pandas as pd
import pytest
from data.reading_samples import frame, one, refusal
from simulated import emptied, utility

import wattcast
from wattcast.data.joining import joined
from wattcast.data.reading.options import following
from wattcast.errors import InputError


def saved_and_coming(freq="h", rows=24):
    whole = frame(count=96 + rows, freq=freq, temperature=np.arange(96.0 + rows) / 10)
    saved = one(whole[:96])
    return saved, whole[96:], following({"target": "load", "kind": "load"}, saved.step)


@pytest.mark.parametrize(("freq", "rows"), [("h", 24), ("D", 1)])
@pytest.mark.parametrize("empty_column", [True, False])
def test_the_coming_weather_is_enough(save, freq, rows, empty_column):
    saved, coming, options = saved_and_coming(freq, rows)
    path = save(coming.assign(load=np.nan) if empty_column else coming.drop(columns="load"))
    history, _ = joined(saved, one(path, **options))
    np.testing.assert_array_equal(history.readings, [*saved.readings, *[np.nan] * rows])
    np.testing.assert_array_equal(history.inputs[0].values, np.arange(96.0 + rows) / 10)
    assert "load" in refusal(path, target="load")


def test_readings_under_a_new_name_are_not_passed_over():
    _, coming, options = saved_and_coming()
    assert "'demand'" in refusal(coming.rename(columns={"load": "demand"}), **options)


@pytest.mark.parametrize(
    ("days", "cause"), [(-2, "do not follow on"), (5, "do not follow on"), (40_000, "over 10 years after")]
)
def test_rows_of_another_time_are_refused(days, cause):
    saved, coming, options = saved_and_coming()
    newer = one(coming.assign(time=coming.time + pd.Timedelta(days=days), load=np.nan), **options)
    with pytest.raises(InputError, match=cause):
        joined(saved, newer)


def test_no_user_can_say_that_rows_follow_on():
    assert "There is no option --follows" in refusal(frame(), follows="1h")


def test_a_saved_model_forecasts_from_the_coming_weather_alone():
    whole = utility(40, "D")
    model = wattcast.train(whole[:-1], model="vanilla").model
    wanted = wattcast.forecast(emptied(whole, 1)[-3:], from_=model).rows
    pd.testing.assert_frame_equal(wattcast.forecast(whole[-1:].drop(columns="load"), from_=model).rows, wanted)
