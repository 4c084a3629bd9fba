"""Moves, trends, the votes and the verdict, on simulated members."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markets.market_samples import prices

from wattcast.markets.moves import REGIMES, Moves, is_coarse
from wattcast.markets.verdict import Verdict
from wattcast.markets.vote import WARM_UP, Ballot, baselines

CLOSES = st.lists(st.integers(-50, 50), min_size=2, max_size=120).map(lambda values: np.array(values, float))


def ballot_of(moves, odds, confidence=0.1, seed=0):
    """Members that are right with these odds."""
    right = np.random.default_rng([seed, 1]).random((len(moves) + 1, 3)) < odds
    chances = np.where(right == np.append(moves.rose, True)[:, None], 0.5 + confidence, 0.5 - confidence)
    return Ballot(chances, moves.regimes, moves.rose)


def verdict_on(calls, rose, others=4, **options):
    rules = {name: chances[:-1] >= 0.5 for name, chances in baselines(rose).items()}
    return Verdict.of({"vote": calls, **{f"other {n}": calls for n in range(others)}, **rules}, rose, **options)


@given(CLOSES, st.sampled_from([2.0**-20, 1, 2.0**20]), st.integers(-1000, 1000), st.integers(1, 3))
def test_moves_ignore_the_unit_the_level_and_unchanged_closes(closes, unit, level, copies):
    plain, other = Moves.of(closes), Moves.of(np.repeat((closes + level) * unit, copies))
    assert other.sizes.tolist() == plain.sizes.tolist()
    assert plain.rose.tolist() == [change > 0 for change in np.diff(closes) if change]


@given(CLOSES, CLOSES)
def test_later_closes_change_no_move_or_trend(closes, later):
    early, whole = Moves.of(closes), Moves.of(np.r_[closes, 1000 * later])
    assert whole.sizes[: len(early)].tolist() == early.sizes.tolist()
    assert whole.regimes[: len(early) + 1].tolist() == early.regimes.tolist()


def test_trends_are_named_for_what_the_price_did():
    steps = np.r_[np.tile([1, 1, 1, -1], 25), np.tile([1, -1], 50), np.tile([1, -1, -1, -1], 25)]
    regimes = Moves.of(np.cumsum(steps, dtype=float)).regimes
    named = [{REGIMES[each] for each in regimes[end - 50 : end]} for end in (100, 200, 300)]
    assert named == [{"up"}, {"horizontal"}, {"down"}]


def test_moves_recover_from_a_redenomination():
    closes = prices(300)
    rescaled = Moves.of(closes * np.where(np.arange(300) < 100, 1e6, 1))
    assert rescaled.sizes[142:] == pytest.approx(Moves.of(closes).sizes[142:])


@pytest.mark.parametrize("confidence", [0.1, 0.5])
def test_the_vote_follows_each_trends_specialist_and_the_published_rule_cannot(confidence):
    moves = Moves.of(prices(4000))
    ballot = ballot_of(moves, np.where(moves.regimes[:, None] == np.arange(3), 0.65, 0.48), confidence)
    tested = np.arange(1000, len(moves))
    vote, published, rose = ballot.vote(tested), ballot.boost_fk()[tested], moves.rose[tested]
    assert np.mean((vote >= 0.5) == rose) > 0.61
    assert np.mean((published >= 0.5) == rose) == pytest.approx(0.555, abs=0.02)
    assert np.maximum(vote, 1 - vote).mean() == pytest.approx(np.mean((vote >= 0.5) == rose), abs=0.04)
    assert ballot.weights[-1].argmax(axis=1).tolist() == ballot.ranks[-1].argmin(axis=1).tolist() == [0, 1, 2]


def test_the_published_vote_weighs_by_rank_and_sides_with_the_majority():
    ballot = ballot_of(Moves.of(prices(2000)), np.array([0.3, 0.9, 0.6]))
    buying = ballot.chances >= 0.5
    assert ballot.boost_fk()[1000:] == pytest.approx(buying[1000:] @ [0.9, 1.1, 1.0] / 3)
    assert ((ballot.boost_fk() >= 0.5) == (buying.sum(axis=1) >= 2)).all()


@pytest.mark.parametrize("odds", [0.5, 0.3])
def test_members_that_are_sure_but_useless_or_wrong_get_no_say(odds):
    ballot = ballot_of(Moves.of(prices(1500)), odds, confidence=0.45)
    assert np.abs(ballot.vote(np.arange(800, 1500)) - 0.5).mean() < 0.03


def test_a_vote_depends_only_on_the_warm_up_before_it():
    moves, day = Moves.of(prices(2000)), 1800
    ballot = ballot_of(moves, 0.6)
    chances, rose = ballot.chances.copy(), moves.rose.copy()
    chances[: day - WARM_UP], chances[day + 1 :], rose[day:] = np.nan, 1, ~rose[day:]
    votes = [each.vote(np.array([day, day + 1])) for each in (ballot, Ballot(chances, moves.regimes, rose))]
    assert (votes[0] == votes[1]).tolist() == [True, False]


def test_the_baselines_by_hand():
    rules = baselines(np.array([False, False, True]))
    assert rules["repeat"].tolist() == [1, 0, 0, 1]
    assert rules["majority"] == pytest.approx([1 / 2, 1 / 3, 1 / 4, 2 / 5])


def test_skill_is_seldom_claimed_on_random_walks():
    claims = 0
    for seed in range(40):
        moves = Moves.of(prices(700, seed, drift=0.003 * (seed % 2)))
        chances = np.random.default_rng([seed, 1]).uniform(0.4, 0.6, (len(moves) + 1, 3))
        tested = np.arange(400, len(moves))
        votes = Ballot(chances, moves.regimes, moves.rose).vote(tested)
        claims += verdict_on(votes >= 0.5, moves.rose[tested]).skill
    assert claims <= 1


def test_following_a_drift_that_shifts_is_no_skill():
    random, late = np.random.default_rng(0), np.arange(1200) > 400
    verdict = verdict_on(late | (random.random(1200) < 0.5), random.random(1200) < np.where(late, 0.8, 0.5))
    assert verdict.tests["adjusted_p"]["vote"] < 0.001
    assert (verdict.finding, verdict.skill) == ("drift", False)


def test_more_models_tried_need_a_better_record():
    rose = np.random.default_rng(3).permutation(1000) < 500
    calls = rose == (np.random.default_rng(4).permutation(1000) < 533)
    assert verdict_on(calls, rose, others=0).finding != "chance"
    assert verdict_on(calls, rose, others=4).finding == "chance"


def test_skill_may_tie_with_repeating_the_last_move_but_not_trail_it():
    rose = Moves.of(prices(1500, autocorrelation=0.7)).rose
    repeated = np.append(True, rose[:-1])
    near, far = (verdict_on(repeated ^ (np.arange(len(rose)) % every == 0), rose) for every in (40, 5))
    assert (near.finding, near.habit, far.finding) == ("skill", "repeat", "behind")


def test_a_few_perfect_calls_prove_nothing():
    rose = np.arange(20) % 3 == 0
    assert verdict_on(rose, rose).finding == "too few"


def test_only_quotes_that_hop_by_one_step_are_coarse():
    closes = prices(500)
    filled = np.repeat(closes, 2)
    assert [is_coarse(each) for each in (closes.round(-1), closes.round(2), filled)] == [True, False, False]
