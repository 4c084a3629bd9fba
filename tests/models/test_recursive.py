import numpy as np
import pytest
from numpy.testing import assert_allclose

from wattcast.models import recursive
from wattcast.models.recursive import BLOCK, Moments, Rows, learn_at_once, run

COUNT, KEEP = 3 * BLOCK - 20, 0.99
RIDGE = np.array([0.01, 1, 5, 0.3])


def rows_of(first=0, lag=0, noise=0.1):
    random = np.random.default_rng(0)
    columns = random.normal(size=(COUNT, len(RIDGE)))
    target = columns @ [1, -2, 0.5, 0] + noise * random.normal(size=COUNT)
    settled = np.maximum(np.arange(COUNT) - lag, 0)
    return Rows(first, columns, target, random.random(COUNT) > 0.1, settled, [random.normal(size=(30, len(RIDGE)))])


def row_by_row(rows, queries):
    """A weighted ridge solve for each row. Weights are 1 at the start of the block that is being learned."""
    for query, settled in zip(queries, rows.settled[-len(queries) :], strict=True):
        block_start = (rows.first + settled) // BLOCK * BLOCK - rows.first
        weights = rows.learnable[:settled] * KEEP ** (block_start - 1 - np.arange(settled))
        weighted = rows.columns[:settled].T * weights
        inverse = np.linalg.inv(weighted @ rows.columns[:settled] + np.diag(RIDGE))
        yield query @ inverse @ weighted @ rows.target[:settled], query @ inverse @ query


@pytest.mark.parametrize(("first", "lag"), [(0, 0), (1000, 0), (1000, 3), (95, 120)])
def test_blocks_give_what_a_solve_for_each_row_gives(first, lag, monkeypatch):
    monkeypatch.setattr(recursive, "_HUBER", 1e9)
    rows = rows_of(first, lag)
    _, predictions, leverages = run(Moments.empty(len(RIDGE)), rows, RIDGE, KEEP, 0)
    for index, queries in enumerate([rows.columns, *rows.variants]):
        found = np.column_stack([predictions[index], leverages[index]])[-len(queries) :]
        assert_allclose(found, list(row_by_row(rows, queries)), atol=1e-9)


def test_it_resumes_from_the_moments_kept():
    rows = rows_of()
    kept, whole, _ = run(Moments.empty(len(RIDGE)), rows, RIDGE, KEEP, BLOCK)
    rest = Rows(BLOCK, rows.columns[BLOCK:], rows.target[BLOCK:], rows.learnable[BLOCK:], rows.settled[:-BLOCK], [])
    assert_allclose(run(kept, rest, RIDGE, KEEP, BLOCK)[1][0], whole[0, BLOCK:], atol=1e-12)


def test_a_spike_hardly_bends_it():
    clean, spiked = rows_of(), rows_of()
    spiked.target[150] += 100
    before, after = (run(Moments.empty(len(RIDGE)), rows, RIDGE, KEEP, 0)[1][0] for rows in (clean, spiked))
    plain = np.array(list(row_by_row(spiked, spiked.columns)))[:, 0]
    assert np.abs(after - before).max() < 0.05 * np.abs(plain - before).max()


@pytest.mark.parametrize("spike", [0, 100])
def test_learning_old_rows_at_once_leads_to_nearly_the_same_forecasts(spike):
    rows, old = rows_of(), 2 * BLOCK
    expected = run(Moments.empty(len(RIDGE)), rows, RIDGE, KEEP, 0)[1][0, old:]
    rows.target[old - 9] += spike
    rows.learnable[old - 9] = True
    moments = learn_at_once(rows.columns[:old], rows.target[:old], rows.learnable[:old], RIDGE, KEEP)
    rest = Rows(old, rows.columns[old:], rows.target[old:], rows.learnable[old:], rows.settled[:-old], [])
    # The noise is 0.1. Without Huber weights the spike would move forecasts by about 2.
    assert np.abs(run(moments, rest, RIDGE, KEEP, old)[1][0] - expected).mean() < (0.2 if spike else 0.01)
