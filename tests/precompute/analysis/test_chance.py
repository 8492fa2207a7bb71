import numpy as np
import pytest

from precompute.analysis import chance
from precompute.analysis.steadiness import match_topics

EVERY_K = tuple(range(2, 25))


@pytest.mark.parametrize(
    ("ks", "near_best", "expected"),
    [
        (EVERY_K, [5, 6, 21], tuple(range(11, 25))),
        (EVERY_K, [2], (2, 3, 4)),
        ((5, 10, 15, 20, 30, 60, 61), [30], (15, 20, 30, 60)),
        ((7,), [], (7,)),
    ],
)
def test_which_ks_are_tested(ks, near_best, expected):
    assert chance.tested_ks(ks, near_best) == expected


def test_stance_is_shuffled_only_among_answers_of_like_length():
    opposes = np.r_[np.ones(20), np.arange(20) % 2].astype(bool)
    shuffled = chance.shuffle_stance(opposes, np.arange(40), np.random.default_rng(0))
    assert shuffled[:, :20].all()
    assert (shuffled[:, 20:].sum(axis=1) == 10).all()
    assert shuffled[:, 20:].mean(axis=0) == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("shuffles", [19, 50, 999])
def test_max_t_keeps_its_level_and_agrees_with_its_own_range(shuffles):
    rng, passed = np.random.default_rng(0), []
    for _ in range(600):
        real, *shuffled = rng.normal(size=(shuffles + 1, 5)) * [1, 2, 3, 4, 5]
        test = chance.max_t(real, np.array(shuffled))
        assert ((test.p <= 0.05) == ((real < test.low) | (real > test.high))).all()
        passed.append((test.p <= 0.05).any())
    assert 0.02 < np.mean(passed) < 0.075


def test_a_measure_that_no_shuffle_moves_is_no_finding():
    assert (chance.max_t(np.full(5, 1e-7), np.zeros((999, 5))).p == 1).all()


@pytest.mark.parametrize(
    ("difference", "scatter", "stance_mean", "answers_mean", "expected"),
    [
        (8, 1, 0, None, chance.BEYOND),
        (8, 1, 0, 0, chance.BEYOND),
        (1, 1, 0, None, chance.UNCLEAR),
        (8, 1, 8, None, chance.UNCLEAR),  # the answers' lengths give as much
        (8, 1, 0, 8, chance.UNCLEAR),  # so do shuffled answers
        (8, 1, 0, 16, chance.UNCLEAR),  # the two tests point opposite ways
        (3, 3, 0, None, chance.TOO_CLOSE),  # just outside the range
        (2.2, 3, 0, None, chance.TOO_CLOSE),  # just inside it
        (10, 24, 0, None, chance.TOO_CLOSE),  # well outside it, but by under three errors
    ],
)
def test_the_rule_for_a_verdict(difference, scatter, stance_mean, answers_mean, expected):
    """By chance, each measure's mean over 46 fits has an sd of 1. Only the first one differs."""
    rng, first = np.random.default_rng(0), np.eye(5)[0]
    real = (difference + scatter * np.tile([-1, 1], 23)[:, None]) * first
    stance = np.tile(rng.normal(size=(999, 5)) + stance_mean * first, (46, 1, 1))
    answers = None if answers_mean is None else rng.normal(size=(99, 5)) + answers_mean * first
    table = chance.verdicts(real, np.arange(46), stance, answers)
    assert list(table["finding"]) == [expected] + [chance.UNCLEAR] * 4
    outside = ~table["difference"].between(table["chance_low"], table["chance_high"])
    assert (outside == (table["p"] <= 0.05)).all()
    assert table["splits_agreeing"][0] == (46 if difference > scatter else 23)


def test_the_standard_error_allows_for_luck_that_fits_share():
    rng, clusters = np.random.default_rng(0), np.arange(180) % 30
    studies = rng.normal(size=(180, 500)) + rng.normal(size=(30, 500))[clusters]
    studies[::7] = np.nan  # as at K=2
    spread = np.nanmean(studies, axis=0).std()
    assert chance.standard_error(studies, clusters).mean() == pytest.approx(spread, rel=0.1)
    assert chance.standard_error(studies, np.arange(180)).mean() < 0.7 * spread


def test_topics_are_matched_one_to_one_by_their_answers():
    main, refit = [0, 0, 0, 0, 1, 1, 2, 2], [2, 2, 2, 1, 2, 0, 1, 1]
    partners, overlap = match_topics(np.eye(3)[main], np.eye(3)[refit])
    assert list(partners) == [2, 0, 1]
    assert overlap == pytest.approx([3 / 5, 1 / 2, 2 / 3])
