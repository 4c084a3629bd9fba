import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wattcast.data.step import Step, localize
from wattcast.errors import InputError


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("5min", Step(300)),
        (" 36 Hours ", Step(129_600)),
        ("2w", Step(1_209_600)),
        ("3mo", Step(months=3)),
        ("1y", Step(months=12)),
    ],
)
def test_durations_as_people_type_them(text, step):
    assert Step.parse(text, "--test") == step


@pytest.mark.parametrize("text", ["", "1", "1.5h", "-1d", "3m", "1d12h", "201y", "9" * 30 + "d"])
def test_anything_else_is_refused_naming_the_option(text):
    with pytest.raises(InputError, match=r"--test .*Give"):
        Step.parse(text, "--test")


@given(st.builds(Step, seconds=st.integers(1, 10**8)) | st.builds(Step, months=st.integers(1, 2400)))
def test_a_step_reads_back_as_it_is_written(step):
    assert Step.parse(str(step), "--step") == step


def test_hours_count_in_true_time_and_days_on_the_clock():
    start, end = (pd.Timestamp(day, tz="Europe/Berlin") for day in ("2024-10-26", "2024-10-28"))
    assert len(Step(3600).range(start, end)) == 24 + 25 + 1
    assert Step(86_400).range(start, end).hour.tolist() == [0, 0, 0]


def test_a_repeated_time_is_its_first_and_a_skipped_one_the_changeover():
    times = localize(pd.DatetimeIndex(["2024-10-27 02:30", "2024-03-31 02:30"]), "Europe/Berlin")
    assert [time.isoformat() for time in times] == ["2024-10-27T02:30:00+02:00", "2024-03-31T03:00:00+02:00"]
