"""What the fits do with meaning tokens. The vectors here are made up, so no encoder is needed."""

import pickle
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from benchmarks.calibration import running, simulated_inputs
from precompute.meaning.reading import Meaning, Passages
from precompute.meaning.tokens import Quantiser
from precompute.run.first_step import fit_split, fit_topics, fit_varied, hold_out
from precompute.run.refits import Refits
from precompute.run.second_step import score_refit
from precompute.run.tasks import Inputs, TopicTask
from precompute.settings import Settings
from tests.made_up import planted_counts


def by_meaning(languages=None):
    """Inputs in which an answer's vector is a random projection of its words."""
    counts, design, _ = planted_counts(300)
    rng, answers = np.random.default_rng(0), np.arange(300)
    vectors = (4 * counts @ rng.normal(size=(60, 160))).astype(np.int8)
    passages = Passages(300, answers, answers, answers, vectors, np.ones(300, bool))
    meaning = Meaning(passages, Quantiser.learn(vectors, np.full(300, "en"), rng))
    sample = simulated_inputs(counts, design, design[:, 1] > 0, 0).samples["combined"]
    sample = replace(sample, tokens=meaning.tokens, languages=languages)
    return Inputs({"combined": sample}, Settings(k=(4,), splits=3), meaning=meaning)


def test_a_held_out_answer_shows_no_meaning_token_and_no_hidden_word():
    training = by_meaning().training("combined")
    split = hold_out(training, 0)
    fitted, shown = split.training.terms, split.shown.counts
    assert (fitted.shape[0], shown.shape) == (270, (30, training.words))
    words = fitted[:, : training.words].sum(axis=0) + (shown + split.hidden).sum(axis=0)
    assert words == pytest.approx(training.terms[:, : training.words].sum(axis=0))
    assert split.hidden.sum() > 0.4 * (shown + split.hidden).sum()


def test_every_kind_of_fit_by_meaning_balances_the_languages():
    """Two of the four planted topics are all in the second language."""
    training = by_meaning(np.repeat([1, 2], 30)).training("combined")
    fits = fit_topics(training, 1, 4, 0.01), fit_varied(training, 1, 4, 0)
    for fit in *fits, fit_split(training, 1, 0, 4):
        assert np.ptp(fit["beta"][:, 30:60].sum(axis=1)) < 1e-4
    unbalanced = fit_topics(by_meaning().training("combined"), 1, 4, 0.01)
    assert np.ptp(unbalanced["beta"][:, 30:60].sum(axis=1)) > 0.4


def test_each_refit_draws_its_own_tokens_and_is_scored_on_them():
    inputs = by_meaning()
    tokens = [one.samples["combined"].tokens for one in (inputs, *map(inputs.redrawn, (0, 1)))]
    assert all((one != other).nnz for one, other in combinations(tokens, 2))
    with running(inputs) as executor:
        refits = Refits.run(executor, "combined")
    fit, shares = refits.fits[4][1], refits.scored[4][1]["shares"]
    assert (fit["beta"] == fit_split(inputs.redrawn(1).training("combined"), 1, 1, 4)["beta"]).all()
    assert (shares == score_refit(inputs.redrawn(1), 1, "combined", fit)["shares"]).all()
    assert (shares != score_refit(inputs, 1, "combined", fit)["shares"]).any()


def test_the_tasks_of_a_study_by_meaning_give_the_same_on_another_computer():
    """A cluster's workers get the inputs as a pickle."""
    inputs = by_meaning()
    task = TopicTask(fit_split, (0, 4), 1.0, token_draw=0)
    travelled = pickle.loads(pickle.dumps(inputs))
    assert task.key(travelled) == task.key(inputs)
    assert (task(travelled, 1)["beta"] == task(inputs, 1)["beta"]).all()
