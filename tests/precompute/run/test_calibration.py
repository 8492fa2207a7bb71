"""The benchmarks of false findings and of repeatability, in small."""

import numpy as np
import pandas as pd
import pytest

from benchmarks import calibration, repeatability
from precompute.analysis.measures import ANSWERS
from tests.made_up import QUICK, planted_counts, small_survey


def test_a_planted_difference_is_found_at_every_seed_and_a_random_stance_at_none():
    counts, design, _ = planted_counts(400)
    sides = design[:, 1] > 0, np.random.default_rng(9).random(400) < 0.5
    for seed in range(2):
        cache = calibration.TopicsInMemory()
        planted, random = (
            calibration.verdicts_of(
                calibration.simulated_inputs(counts, design[:, :1], side, seed), cache
            )
            for side in sides
        )
        assert planted.set_index("measure")["beyond_chance"]["specificity"]
        assert not random["beyond_chance"].any()


@pytest.mark.parametrize("number", range(7))
def test_one_of_each_of_the_seven_simulations(shared, number):
    kind = calibration.simulations()[0][number]
    counts = calibration.count_verdicts(calibration.simulated_surveys(kind, 1))
    assert (counts[ANSWERS], counts["background"]) == (number >= 4, number == 6)


def test_a_random_covariate_seldom_has_a_clear_effect():
    inputs = calibration.survey_inputs(small_survey(400), **QUICK, covariate="area")
    assert calibration.count_clear_effects(inputs, 7, 40) <= 4


def test_with_the_refits_a_percentage_stays_in_its_interval():
    """Four themes cut into seven topics, so that where the cuts fall is luck."""
    counts = planted_counts(1500, length=6)[0].toarray().astype(int)
    words = np.array([a + b + "x" for a in "bcdfgh" for b in "aeiouylmnr"])
    survey = pd.DataFrame({"why": [" ".join(np.repeat(words, answer)) for answer in counts]})
    options = {"text": "why", "clean_text": "why", "k": 7}
    table = repeatability.coverage(survey, options, drops=4)
    assert table["inside"].min() >= 0.88 > table["inside, sampling alone"].max()
