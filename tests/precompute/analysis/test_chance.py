import numpy as np
import pytest

from benchmarks import calibration
from precompute.analysis import chance
from tests.made_up import planted_counts

EVERY_K = tuple(range(2, 25))


@pytest.mark.parametrize(
    ("ks", "best", "expected"),
    [
        (EVERY_K, 20, (16, 18, 20, 22, 24)),
        (EVERY_K, 23, (16, 18, 20, 22, 24)),
        (EVERY_K, 2, (2, 4, 6, 8, 10)),
        ((2, 3, 4), 3, (2, 3, 4)),
        ((5, 10, 15, 20, 30, 60), 30, (5, 10, 15, 20, 30)),
    ],
)
def test_which_ks_are_tested(ks, best, expected):
    assert chance.tested_ks(ks, best) == expected


def test_stance_is_shuffled_only_among_answers_of_like_length():
    opposes = np.r_[np.ones(20), np.arange(20) % 2].astype(bool)
    shuffled = chance.shuffle_stance(opposes, np.arange(40), np.random.default_rng(0))
    assert shuffled[:, :20].all()
    assert (shuffled[:, 20:].sum(axis=1) == 10).all()
    assert shuffled[:, 20:].mean(axis=0) == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize(
    ("answers_mean", "stance_mean", "agreeing", "expected"),
    [
        (0, 0, 9, chance.BEYOND),
        (0, 0, 8, chance.DEPENDS),
        (8, 0, 10, chance.UNCLEAR),
        (0, 8, 10, chance.UNCLEAR),
        (0, 16, 10, chance.UNCLEAR),
    ],
)
def test_a_verdict_needs_all_three_checks(answers_mean, stance_mean, agreeing, expected):
    rng, real = np.random.default_rng(0), np.zeros((1, 2, 5))
    real[0, 0, 0] = 8
    shuffles = [
        rng.normal(size=(count, 1, 2, 5)) + mean * (real > 0)
        for count, mean in ((99, answers_mean), (999, stance_mean))
    ]
    splits = np.where(np.arange(10) < agreeing, 1, -1)[:, None, None, None] * np.ones((1, 2, 5))
    table = chance.verdicts(chance.Differences((4,), real, *shuffles, splits))
    assert list(table["finding"]) == [expected] + [chance.UNCLEAR] * 9
    assert table["splits_agreeing"][0] == agreeing


def test_a_planted_difference_is_found_and_a_random_stance_is_not():
    planted = null = 0
    for seed in range(6):
        counts, design, _ = planted_counts(600, seed=seed)
        sides = design[:, 1] > 0, np.random.default_rng([9, seed]).random(600) < 0.5
        real, random = (
            calibration.verdicts_of(calibration.as_inputs(counts, design[:, :1], side, seed))
            for side in sides
        )
        planted += real.set_index("measure")["beyond_chance"]["specificity"]
        null += random["beyond_chance"].any()
    assert planted >= 4
    assert null <= 1


@pytest.mark.parametrize("number", range(7))
def test_the_seven_simulations_in_small(shared, number):
    kinds, simulate = calibration.simulations()
    found = calibration.count_verdicts(kinds[number], simulate, 6)
    if number < 4:
        assert max(found["answers", "verdict"], found["background", "verdict"]) <= 1
    else:
        assert found["answers", "both shuffles"] >= 5
        assert found["answers", "verdict"] >= 3
