"""The coder and the correction, on answers whose true codes are known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from precompute import codebook
from precompute.codebook import logistic, sample
from precompute.codebook.answers import Answers
from precompute.codebook.book import Codebook
from precompute.codebook.coded import Coded
from precompute.codebook.coder import Coder
from precompute.codebook.coding import code_coding
from precompute.codebook.correction import Evidence, correct
from precompute.codebook.describer import Describer
from precompute.codebook.queue import next_answers
from precompute.codebook.steps import Code, Recoding, Step
from precompute.codebook.teaching import readings
from precompute.codebook.vocabulary import Vocabulary, Words
from precompute.coding import Category, Check, Coding
from precompute.coding.comparison import compare
from precompute.coding.estimator import estimate
from tests.codebooks import sheet_of
from tests.made_up import small_survey

SURVEY = small_survey(600, seed=4)
THEMES = pd.get_dummies(SURVEY["Theme"]).drop(columns="")
TRUTH, IDS = THEMES.to_numpy(), list(THEMES)
SIDES = SURVEY["side"].map({"for": "support", "against": "oppose", "unsure": "neither"})
ANSWERS = Answers(np.arange(600), SURVEY["why"].tolist(), SIDES.to_numpy(str), np.ones(600))


@pytest.fixture(scope="module")
def features():
    return Describer(ANSWERS.texts, None).features


def read(numbers, truth=TRUTH):
    return readings(ANSWERS, {number: np.array(IDS)[truth[number]].tolist() for number in numbers})


def taught(numbers, answers=ANSWERS):
    codes = [Code(id=id_, name=id_) for id_ in IDS]
    return Codebook(answers).after([Step(codes=codes, taught=read(numbers))])


def drawn(book, count, seed=0):
    return book.after([Step(draw=sample.draw(book, count, seed))])


def with_check(book, truth=TRUTH):
    return book.after([Step(checked=read(sample.waiting(book), truth), reader="a")])


def corrected_coding(book, guesses):
    values = np.where(book.decided, book.applies, guesses)
    result = correct(book, Evidence.of(book, guesses, values))
    check, codes = Check(result.outcomes, result.miss, result.checked), map(Category, IDS, IDS)
    arrays = np.arange(600), values, values > 0.5, book.answers.weights, np.ones(600, bool)
    return Coding("codes", "mentions", tuple(codes), *arrays, check=check)


def test_the_solver_finds_the_least_penalised_loss_and_ignores_answers_left_out(monkeypatch):
    monkeypatch.setattr(logistic, "ITERATIONS", 1500)
    rng = np.random.default_rng(0)
    x, prior, used = rng.normal(size=(60, 4)) / 2, rng.normal(size=60), np.arange(60) < 45
    y = rng.random(60) < expit(x[:, 0] * 3 + prior - 1)

    def logits(point):
        intercept, tilt, *slopes = point
        shift = tilt * (prior - prior[used].mean()) + (x - x[used].mean(axis=0)) @ slopes
        return prior + intercept + shift

    def loss(point):
        penalties = [logistic.INTERCEPT_PENALTY, logistic.SLOPE_PENALTY, *[logistic.PENALTY] * 4]
        return (
            np.logaddexp(0, logits(point)) - y * logits(point)
        ) @ used + penalties @ point**2 / 2

    solution = logistic.solve(x @ x.T, y[:, None], used[:, None], prior[:, None])
    own = solution.intercept + solution.slope * prior + x @ x.T @ solution.amounts[:, 0]
    assert own == pytest.approx(logits(minimize(loss, np.zeros(6)).x), abs=0.02)
    assert not solution.amounts[~used].any()


def test_a_check_teaches_others_but_never_its_own_guess(features):
    book = drawn(taught(range(40)), 60)
    answer, mistaken = sample.waiting(book)[0], TRUTH.copy()
    mistaken[answer] = ~TRUTH[answer]
    one, other = (Coder(with_check(book, t), features).probabilities for t in (TRUTH, mistaken))
    assert one[answer] == pytest.approx(other[answer], abs=1e-6)
    assert np.abs(one - other).max() > 0.05


def test_a_list_recoded_after_the_draw_never_sets_its_answers_own_guesses(features):
    book = with_check(drawn(taught(range(40)), 60))
    answer, listed = book.drawn[-1], list(np.flatnonzero(TRUTH[:, 0])[:30])

    def guesses(numbers):
        recoding = Recoding(answers=ANSWERS.keys_of(numbers), code=IDS[0], applies=True)
        later = book.after([Step(recoded=[recoding])])
        return Coded(later, Coder(later, features).probabilities).evidence.guesses[answer]

    assert guesses([*listed, answer]) == pytest.approx(guesses(set(listed) - {answer}), abs=0.03)


def test_the_check_corrects_a_careless_list():
    careless = Recoding(answers=ANSWERS.keys[:400], code=IDS[0], applies=True)
    book = with_check(drawn(taught([]).after([Step(recoded=[careless])]), 200))
    share = estimate(corrected_coding(book, np.full(TRUTH.shape, 0.1))).value[0, 0]
    assert share == pytest.approx(TRUTH[:, 0].mean(), abs=0.06)


def test_a_side_of_a_tenth_is_drawn_as_if_it_had_a_quarter():
    sides = np.where(np.arange(600) < 60, "support", "oppose")
    book = drawn(taught([], replace(ANSWERS, sides=sides)), 100)
    for stop in 20, 100:
        assert np.sum(sides[book.drawn[:stop]] == "support") == round(stop * 0.25 / (0.25 + 0.9))


def test_intervals_cover_under_weights_and_a_coder_biased_against_one_side():
    rng, sides = np.random.default_rng(0), SIDES.astype("category")
    weights = rng.lognormal(0, 0.5, 600) * (1 + TRUTH[:, 0])
    guesses = np.clip(0.1 + 0.6 * TRUTH + rng.normal(0, 0.15, TRUTH.shape), 0, 1)
    guesses[SIDES == "support"] *= 0.3
    book = taught(range(40), replace(ANSWERS, weights=weights))
    members = pd.get_dummies(sides).to_numpy().T * weights
    truth = members @ TRUTH / members.sum(axis=1, keepdims=True)
    errors, covered, clear = [], [], []
    for seed in range(60):
        coding = corrected_coding(with_check(drawn(book, 120, seed)), guesses)
        result = estimate(coding, sides)
        errors.append((result.value - truth)[1:])
        covered.append((result.low <= truth) & (truth <= result.high))
        chance = pd.Series(rng.choice(list("ab"), 600), dtype="category")
        clear.append(compare(coding, chance)["clear"].any())
    assert np.abs(members @ guesses / members.sum(axis=1, keepdims=True) - truth).max() > 0.15
    assert np.abs(np.mean(errors, axis=0)).max() < 0.02
    assert np.mean(covered) > 0.93 and np.mean(clear) < 0.1


def test_the_queue_offers_each_wording_once_and_nothing_read_or_drawn(features):
    book = drawn(taught(range(40)), 60)
    offered = next_answers(book, features, Coder(book, features).probabilities, 600, [77])
    wordings = ANSWERS.wordings[offered]
    assert len(set(wordings)) == len(offered) > 100
    assert not np.isin(wordings, ANSWERS.wordings[[*range(40), *book.drawn, 77]]).any()


def test_with_every_answer_read_the_percentages_are_the_readers(study, survey):
    codebook.teach(study, sheet_of(survey, range(len(survey))))
    coding = code_coding(study)
    assert coding.rests_on == "Every answer coded by a person."
    truth = [np.mean(survey["Theme"][study.answered] == code.name) for code in coding.categories]
    assert estimate(coding).value[0] == pytest.approx(truth)


def test_more_checks_narrow_the_margin_about_as_promised(checked, survey):
    promised = codebook.value_of_more_checks(checked).set_index("more")["margin"]
    codebook.read_check(checked, sheet_of(survey, codebook.draw_sample(checked, 50)))
    assert promised.is_monotonic_decreasing
    margin = codebook.value_of_more_checks(checked)["margin"][0]
    assert margin == pytest.approx(promised[50], rel=0.25) and margin < promised[0]


def test_new_answers_are_coded_like_the_studys_own(checked, survey):
    new = small_survey(100, seed=9)
    table = codebook.code_texts(checked, [*new["why"], " ", survey["why"][0].upper()])
    right = [theme in codes for theme, codes in zip(new["Theme"], table["codes"], strict=False)]
    assert np.mean(right) > 0.75
    assert table.iloc[100].isna().all() and table["codes"][101] == survey["Theme"][0]


def test_the_vocabulary_marks_known_words_and_pairs_of_neighbours():
    vocabulary = Vocabulary(Words.of(["Too DEAR, too", "", "不要 it’s"]))
    assert list(vocabulary.words) == ["'", ",", ".", "dear", "it", "s", "too", "不", "要"]
    words, pairs = vocabulary.present(Words.of(["too dear too", "", "too odd dear", "odd"]))
    assert [list(vocabulary.words[row > 0]) for row in words.toarray()] == [
        ["dear", "too"],
        [],
        ["dear", "too"],
        [],
    ]
    assert words.max() == 1
    assert list(pairs.sum(axis=1)) == [3, 1, 1, 0]  # of the first, all but "dear too"
