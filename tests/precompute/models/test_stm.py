from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from numba import njit
from scipy.optimize import minimize
from scipy.sparse import csr_array, vstack
from scipy.special import softmax

from precompute.models.documents import Documents
from precompute.models.fit import Fit
from precompute.models.heldout import heldout_score, hide_words
from precompute.models.shares import shares, without_covariates
from precompute.models.stm import blocks, engine
from precompute.models.stm.em import first_guess, run_em
from precompute.models.stm.lanes import LANES, as_rows, exp, log, transpose
from precompute.models.stm.spectral import Start
from precompute.settings import Settings
from tests.made_up import planted_counts


def fitted(counts, design, k, threads=1, **settings):
    return engine.fit(Documents(counts), design, k, Start(0.01), Settings(**settings), threads)


def test_lanes_agree_with_numpy():
    @njit
    def apply(values, out):
        for i in range(LANES):
            as_rows(out)[LANES + i] = exp(as_rows(values)[i])
            as_rows(out)[2 * LANES + i] = log(as_rows(out)[LANES + i])
        transpose(as_rows(values), as_rows(out))

    values, out = blocks.aligned(LANES, LANES), blocks.aligned(3, LANES, LANES)
    values[:] = np.linspace(-55, 55, LANES**2).reshape(LANES, LANES)
    apply(values, out)
    assert (out[0] == values.T).all()
    assert out[1] == pytest.approx(np.exp(values.astype(float)), rel=1e-6, abs=0)
    assert out[2] == pytest.approx(values, abs=1e-5)


@pytest.mark.parametrize(("k", "length"), [(2, 5), (4, 12), (5, 12), (17, 8), (33, 300)])
def test_a_step_equals_a_plain_slow_one(k, length):
    counts, design, _ = planted_counts(21, words=80, length=length)
    rng, n = np.random.default_rng(k), k - 1
    sigma = 0.3 * np.eye(n) + 0.1
    start = Fit(
        rng.dirichlet(np.ones(80), k), 0.3 * rng.normal(size=(2, n)), sigma, np.zeros((21, n))
    )
    precision, bound, word_sums, etas, nus = np.linalg.inv(sigma), 0, np.zeros((k, 80)), [], []
    for words, mu in zip(counts.toarray(), design @ start.gamma, strict=True):

        def loss(eta, words=words, mu=mu):
            return (eta - mu) @ precision @ (eta - mu) / 2 - words @ np.log(
                softmax(np.r_[eta, 0]) @ start.beta
            )

        best = minimize(loss, mu, jac="3-point", options={"gtol": 1e-7})
        theta = softmax(np.r_[best.x, 0])
        origin = theta[:, None] * start.beta / (theta @ start.beta)
        hessian = (
            (origin * words) @ origin.T
            - np.diag(origin @ words)
            + words.sum() * (np.diag(theta) - np.outer(theta, theta))
        )
        nus.append(np.linalg.inv(hessian[:n, :n] + precision))
        bound += np.linalg.slogdet(nus[-1] @ precision)[1] / 2 - best.fun
        word_sums += origin * words
        etas.append(best.x)
    fit = run_em(
        Documents(counts).blocks, design, start, max_steps=1, tolerance=0, sigma_prior=0, exact=True
    )
    residual = np.array(etas) - design @ fit.gamma
    assert fit.eta == pytest.approx(np.array(etas), abs=2e-3)
    assert fit.bound == pytest.approx(bound, rel=1e-4)
    assert fit.beta == pytest.approx(word_sums / word_sums.sum(axis=1, keepdims=True), abs=1e-3)
    assert fit.sigma == pytest.approx((residual.T @ residual + sum(nus)) / 21, abs=2e-3)


def test_planted_topics_and_their_covariate_are_recovered():
    counts, design, beta = planted_counts(1000)
    fit = fitted(counts, design, 4)
    distance = abs(beta[:, None] - fit.beta).sum(axis=2) / 2
    assert fit.converged
    assert distance.min(axis=1).max() < 0.1
    effect = np.r_[fit.gamma[1], 0]
    favoured = distance[0].argmin()
    assert effect[favoured] - np.delete(effect, favoured).mean() == pytest.approx(2, abs=0.5)


@pytest.mark.parametrize("length", [8, 200])
def test_quick_steps_end_where_exact_ones_do_and_sooner(length):
    counts, design, _ = planted_counts(600, length=length)
    documents = Documents(counts)
    start = first_guess(documents.profiles.topics(4, Start(0.01)), design)
    rule = {"max_steps": 2000, "tolerance": 2e-7, "sigma_prior": 0.6}
    quick, exact = (run_em(documents.blocks, design, start, exact=e, **rule) for e in (False, True))
    assert quick.beta == pytest.approx(exact.beta, abs=3e-3)
    assert quick.sigma == pytest.approx(exact.sigma, abs=0.05)
    assert quick.bound == pytest.approx(exact.bound, rel=2e-4)
    assert quick.steps < 0.75 * exact.steps


def test_quick_steps_stop_sooner_than_exact_ones_and_nearer_to_rest():
    counts, design, _ = planted_counts(600, words=200, length=8)
    documents = Documents(counts)
    start = first_guess(documents.profiles.topics(8, Start(0.01)), design)
    run = partial(run_em, documents.blocks, design, tolerance=1e-5, sigma_prior=0.6)
    quick, exact = (run(start, max_steps=500, exact=one) for one in (False, True))

    def next_move(fit):
        return abs(run(fit, max_steps=1, exact=True).beta - fit.beta).sum()

    assert quick.steps < 0.65 * exact.steps
    assert next_move(quick) < next_move(exact)


def test_the_second_step_keeps_the_topics_and_finds_the_covariates_effect():
    counts, design, beta = planted_counts(1000)
    first = fitted(counts, design[:, :1], 4)
    second = engine.fit_covariates(Documents(counts), design, first, Settings())
    assert (second.beta == first.beta).all()
    assert second.bound > first.bound
    effect, favoured = np.r_[second.gamma[1], 0], abs(beta[0] - first.beta).sum(axis=1).argmin()
    assert effect[favoured] - np.delete(effect, favoured).mean() == pytest.approx(2, abs=0.5)


def test_every_topic_gives_a_group_of_words_its_part_of_the_corpus():
    counts, design, _ = planted_counts()
    groups = (np.arange(counts.shape[1]) < counts.shape[1] // 3).astype(int)
    free, balanced = (
        engine.fit(Documents(counts, given), design, 4, Start(0.01), Settings()).beta @ groups
        for given in (None, groups)
    )
    assert np.ptp(free) > 0.2
    assert balanced == pytest.approx((counts @ groups).sum() / counts.sum(), abs=1e-4)


def test_on_a_small_survey_our_start_predicts_hidden_words_better_than_rs():
    counts, design, _ = planted_counts(documents=150, words=200, length=8)
    gaps = []
    for seed in range(10):
        split = hide_words(counts, np.random.default_rng(seed))
        documents = Documents(split.training)
        ours = first_guess(documents.profiles.topics(15, Start(0.01)), design)
        fits = (
            run_em(documents.blocks, design, start, max_steps=50, tolerance=0, sigma_prior=0.6)
            for start in (ours, replace(ours, sigma=20 * np.eye(14)))
        )
        own, rs = (heldout_score(fit.mixtures, fit.beta, split.hidden) for fit in fits)
        gaps.append(own - rs)
    assert np.mean(gaps) > 0.02


def test_threads_inside_a_fit_change_nothing(monkeypatch):
    monkeypatch.setattr(blocks, "WORK_TO_SHARE", 40)
    counts, design, _ = planted_counts()
    assert len(Documents(counts).blocks.chunks(4)) > 3
    one, three = (fitted(counts, design, 5, threads, max_steps=15) for threads in (1, 3))
    assert one.bound == three.bound
    assert (one.beta == three.beta).all()
    assert (one.eta == three.eta).all()


@pytest.mark.parametrize("case", ["one word each", "all the same", "one very long", "collinear"])
def test_degenerate_input_gives_finite_numbers(case):
    counts, design, _ = planted_counts(60)
    if case == "one word each":
        counts = csr_array(np.eye(12)[np.arange(60) % 12])
    elif case == "all the same":
        counts = csr_array(np.ones((60, 12)))
    elif case == "one very long":
        counts = csr_array(vstack([counts[1:], 5000 * counts[[0]]]))
    else:
        design = np.c_[design, 1 - design[:, 1], np.zeros(60)]
    fit = fitted(counts, design, 9, sigma_prior=0)
    assert all(np.isfinite(values).all() for values in (fit.beta, fit.eta, fit.gamma, fit.sigma))
    assert fit.beta.sum(axis=1) == pytest.approx(1)


def test_an_answers_shares_do_not_depend_on_the_others():
    counts, design, _ = planted_counts()
    common = without_covariates(fitted(counts, design, 4), design, np.ones(400))
    together, alone = shares(common, Documents(counts)), shares(common, Documents(counts[[7]]))
    assert together.sum(axis=1) == pytest.approx(1, abs=1e-6)
    assert alone[0] == pytest.approx(together[7], abs=1e-4)


def test_a_split_hides_half_the_words_of_a_tenth_of_the_answers():
    counts, *_ = planted_counts()
    split = hide_words(counts, np.random.default_rng(0))
    hidden = split.hidden.sum(axis=1)
    assert (split.training + split.hidden != counts).nnz == 0
    assert np.count_nonzero(hidden) == 40
    assert (hidden[hidden > 0] == counts.sum(axis=1)[hidden > 0] // 2).all()


def test_the_heldout_score_is_a_mean_of_means():
    beta = np.array([[0.5, 0.25, 0.25]] * 2)
    hidden = csr_array(np.array([[3.0, 0, 0], [0, 0, 0], [0, 1, 0]]))
    assert heldout_score(np.full((3, 2), 0.5), beta, hidden) == pytest.approx(
        np.log([0.5, 0.25]).mean()
    )
