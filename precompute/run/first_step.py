"""The tasks that fit topics: for the tree, for a held-out split, or from a varied start."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from precompute.analysis.sample import Sample
from precompute.files import Arrays
from precompute.models.documents import Documents
from precompute.models.fit import Fit
from precompute.models.heldout import heldout_score, hide_words
from precompute.models.shares import new_mixtures
from precompute.run.training import StartAtK, Training
from precompute.study.model import without_tokens
from precompute.text.corpus import lengths

MOST_ETA_KEPT = 100_000  # numbers in one varied fit, of which a verdict holds some 150 in memory


def fit_cost(sample: Sample, k: int) -> float:
    """About proportional to the time of one fit. Every task's cost is in these units."""
    answers, cells = len(sample.rows), sample.terms.nnz
    return float(1e6 + answers * k * (12 + k) + cells * k * (1 + k / 12))


def fit_topics(training: Training, threads: int, k: int, anchor_floor: float) -> Arrays:
    """The topics that people read."""
    return _for_the_tree(training, training.fit(k, training.standard_start(anchor_floor), threads))


def continue_topics(training: Training, threads: int, start: np.ndarray) -> Arrays:
    """As `fit_topics`, but from these (K, terms) topics."""
    return _for_the_tree(training, training.fit(len(start), lambda _: start, threads))


def _for_the_tree(training: Training, fit: Fit) -> Arrays:
    """Eta is kept where it is another engine's, or a joint fit's."""
    can_be_inferred = training.settings.engine == "native" and len(fit.gamma) == 1
    return (replace(fit, eta=fit.eta[:0]) if can_be_inferred else fit).arrays()


def varied_start(training: Training, k: int, number: int) -> StartAtK:
    return training.varied_start(training.rng("varied start", k, number))


def fit_varied(training: Training, threads: int, k: int, number: int) -> Arrays:
    """One of the many fits behind a verdict. Where its eta is too large to keep, it is inferred."""
    fit = training.fit(k, varied_start(training, k, number), threads)
    return _parameters(fit) | ({"eta": fit.eta} if fit.eta.size <= MOST_ETA_KEPT else {})


@dataclass(frozen=True)
class Split:
    """Nine answers in ten are fitted. Each of the rest shows half its words and hides half."""

    training: Training
    start: StartAtK
    shown: Documents
    hidden: csr_array
    design: np.ndarray  # of the answers left out


def hold_out(training: Training, number: int) -> Split:
    """The split with this number. It is the same at every K."""
    rng = training.rng("split", number)
    counts = csr_array(training.terms[:, : training.words])
    halves = hide_words(counts, rng)
    halved = lengths(halves.training) < lengths(counts)
    order = np.lexsort((rng.random(len(halved)), ~halved))
    left_out, fitted = map(np.sort, np.split(order, [max(1, len(order) // 10)]))
    # The language model has read the hidden words, so the answers left out show no tokens.
    shown, hidden = csr_array(halves.training[left_out]), csr_array(halves.hidden[left_out])
    unknown = counts[fitted].sum(axis=0) == 0  # no model could predict these
    for part in shown, hidden:
        part.data[unknown[part.indices]] = 0
        part.eliminate_zeros()
    rest = training.of_rows(fitted)
    return Split(rest, rest.varied_start(rng), Documents(shown), hidden, training.design[left_out])


def fit_split(training: Training, threads: int, number: int, k: int) -> Arrays:
    """A refit without a tenth of the answers, and how well it predicts their hidden words."""
    split = training.shared(hold_out, number)
    fit = split.training.fit(k, split.start, threads)
    of_words = _model_of_words(fit, training.words)
    mixtures = new_mixtures(of_words, split.shown, split.design)
    score = heldout_score(mixtures, of_words.beta, split.hidden)
    return _parameters(fit) | {"heldout": np.array(score)}


def _model_of_words(fit: Fit, words: int) -> Fit:
    """What a model of words and tokens says of the words alone.

    Among words, a topic weighs more the more of its own probability lies on words.
    """
    on_words, fit = fit.beta[:, :words].sum(axis=1), without_tokens(fit, words)
    if fit.is_lda:
        return replace(fit, words_per_topic=fit.words_per_topic * on_words)
    gamma = fit.gamma.copy()
    gamma[0] += np.log(on_words[:-1] / on_words[-1])
    return replace(fit, gamma=gamma)


def _parameters(fit: Fit) -> Arrays:
    """A fit without its eta, which is large, and quick to infer again."""
    return replace(fit, beta=fit.beta.astype(np.float32), eta=fit.eta[:0]).arrays()
