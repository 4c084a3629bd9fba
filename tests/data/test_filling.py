import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from wattcast.data.filling import fill_from_others, fill_from_past

GAP = np.nan
gappy = st.lists(st.floats(-1e6, 1e6) | st.just(GAP), min_size=2, max_size=60).map(np.array)


def test_the_longest_period_with_a_reading_is_repeated():
    assert fill_from_past(np.array([1, 9, 1, 5, 1, GAP]), (4, 2))[-1] == 9
    assert fill_from_past(np.array([1, GAP, 1, 5, 1, GAP]), (4, 2))[-1] == 5


def test_the_fill_meets_the_last_reading_and_fades_back():
    filled = fill_from_past(np.array([100, 0, 10, 20, 18, GAP, GAP]), (2,))
    assert_allclose(filled[-2:], [20 + 8 * 0.5**0.5, 18 + 8 * 0.5])


@given(gappy, st.integers(1, 59))
def test_a_fill_never_depends_on_what_came_later(values, cut):
    assert_array_equal(fill_from_past(values, (7, 2))[:cut], fill_from_past(values[:cut], (7, 2)))
    other = np.arange(len(values)) ** 2.0
    assert_array_equal(fill_from_others(values, [other], 2)[:cut], fill_from_others(values[:cut], [other[:cut]], 2))


@given(gappy)
def test_readings_stay_and_fills_lie_among_earlier_ones(values):
    filled, read = fill_from_past(values, (7, 2)), ~np.isnan(values)
    assert_array_equal(filled[read], values[read])
    begun = np.logical_or.accumulate(read)
    assert np.isnan(filled[~begun]).all()
    assert ((np.fmin.accumulate(values) <= filled) & (filled <= np.fmax.accumulate(values)))[begun].all()


def test_the_first_neighbour_with_a_reading_stands_in():
    neighbours = [np.array([0, 1, 2, GAP, GAP]), np.array([20, 21, 30, 23, GAP])]
    assert_array_equal(fill_from_others(np.array([GAP, 11, GAP, GAP, GAP]), neighbours, 1), [GAP, 11, 12, 13, GAP])
