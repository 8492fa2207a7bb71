"""The machine's guess at every answer's codes, learnt from the draft and from people's decisions.

It has two stages. The first imitates the draft, and lists that were recoded at once. The second
starts from the first and learns from the answers that a person read.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from precompute.codebook.book import TAUGHT, Codebook
from precompute.codebook.features import Features
from precompute.codebook.logistic import solve

VERSION = 1  # raise it with any change to the features or the learning: results are cached
FOLDS = 5
DRAFT_SAMPLE, DRAFT_EXAMPLES = 1000, 25  # answers at random, and more for each small code
MOST_READ = 4000  # beyond this, more teaching costs more time than it gains
NO_DRAFT = -3.0  # the prior logit of a code that nothing was drafted for
DRAFT_TRUST = 0.7  # shrinks the first stage's logits, since a draft is only roughly right
# As people read more answers for a code, its draft counts for less: down to this part, and half of
# the way there after this many.
LEAST_TRUST, HALF_WAY = 0.4, 15
LIKELY, BEST_GUESS = 0.3, 0.15


@dataclass(frozen=True)
class Stage:
    terms: np.ndarray  # the coefficients, in the two parts that `Features.times` takes
    dense: np.ndarray
    intercept: np.ndarray
    slope: np.ndarray

    def logits(self, features: Features, prior: np.ndarray) -> np.ndarray:
        learnt = features.times((self.terms, self.dense))
        return np.asarray(self.intercept + self.slope * prior + learnt)


def _folds(lots: np.ndarray) -> np.ndarray:
    return np.asarray((lots * 1000).astype(int) % FOLDS)


class CrossFit:
    """A stage learnt from some answers. Matrices are (answers, codes).

    If any of the `known` outcomes came `later` than the random draw, there is a stage for each
    fold, which has seen none of that fold's later outcomes.
    """

    def __init__(
        self,
        features: Features,
        lots: np.ndarray,
        outcomes: np.ndarray,
        known: np.ndarray,
        later: np.ndarray,
        prior: np.ndarray,
    ) -> None:
        folds = range(FOLDS if later.any() else 1)
        weights = [known & ~(later & (_folds(lots)[:, None] == fold)) for fold in folds]
        outcomes, prior = np.tile(outcomes, len(folds)), np.tile(prior, len(folds))
        solution = solve(features.similarities(), outcomes, np.hstack(weights), prior)
        terms, dense = features.combined(solution.amounts)
        parts = (
            np.hsplit(p, len(folds)) for p in (terms, dense, solution.intercept, solution.slope)
        )
        self.stages = [Stage(*one) for one in zip(*parts, strict=True)]

    def logits(self, features: Features, prior: np.ndarray, lots: np.ndarray | None) -> np.ndarray:
        """Each answer by its own fold's stage, or by their mean if it has no `lots`."""
        if lots is None or len(self.stages) == 1:
            return np.asarray(np.mean([s.logits(features, prior) for s in self.stages], axis=0))
        logits = np.empty_like(prior)
        for fold, stage in enumerate(self.stages):
            own = np.flatnonzero(_folds(lots) == fold)
            logits[own] = stage.logits(features[own], prior[own])
        return logits


class Draft:
    """The first stage. Teaching does not change it, so it is kept while the user teaches."""

    def __init__(self, book: Codebook, features: Features) -> None:
        self.presumed, self.later = book.presumed, book.is_presumed_since_draw
        self.used, lots = np.asarray(self.presumed.any(axis=0)), book.answers.lots
        self.fit = self._learn(features, lots) if self.used.any() else None
        self.logits = self.apply(features, lots)
        self.usual = logit(expit(self.logits).mean(axis=0))

    def suits(self, book: Codebook) -> bool:
        same_folds = np.array_equal(self.later, book.is_presumed_since_draw)
        return same_folds and np.array_equal(self.presumed, book.presumed)

    @threadpool_limits.wrap(1)  # the sample is too small to gain from threads
    def _learn(self, features: Features, lots: np.ndarray) -> CrossFit:
        members = self.presumed[:, self.used]
        order = np.unique(lots, return_index=True)[1]  # one answer of each wording, shuffled
        examples = [order[column[order]][:DRAFT_EXAMPLES] for column in members.T]
        rows = np.unique(np.concatenate([order[:DRAFT_SAMPLE], *examples]))
        known = np.ones(members[rows].shape, bool)
        later = known & self.later[self.used]
        return CrossFit(features[rows], lots[rows], members[rows], known, later, NO_DRAFT * known)

    def apply(self, features: Features, lots: np.ndarray | None = None) -> np.ndarray:
        logits = np.full((len(features), len(self.used)), NO_DRAFT, np.float32)
        if self.fit:
            learnt = self.fit.logits(features, logits[:, self.used], lots)
            logits[:, self.used] = np.minimum(learnt, DRAFT_TRUST * learnt)
        return logits


class Coder:
    """Both stages, and each answer's probability of each code.

    Once a sample is drawn, the answers fall into folds by their wording, and nothing decided
    since about a fold's answers is used to guess them. So no check trains the guess it judges.
    """

    def __init__(self, book: Codebook, features: Features, draft: Draft | None = None) -> None:
        self.draft = draft if draft and draft.suits(book) else Draft(book, features)
        self.lesson, self.fit = book.lesson, None
        lots, read = book.answers.lots, book.source >= TAUGHT
        self.trust = np.float32(LEAST_TRUST + (1 - LEAST_TRUST) / (1 + read.sum(axis=0) / HALF_WAY))
        logits = self._prior(self.draft.logits)
        rows = np.flatnonzero(read.any(axis=1))
        rows = rows[np.argsort(lots[rows], kind="stable")[:MOST_READ]]
        if len(rows):
            later = read[rows] & ~book.before_draw[rows] & bool(book.strata)
            self.fit = CrossFit(
                features[rows], lots[rows], book.applies[rows], read[rows], later, logits[rows]
            )
            logits = self.fit.logits(features, logits, lots)
        self.probabilities: np.ndarray = expit(logits)

    def _prior(self, drafted: np.ndarray) -> np.ndarray:
        return np.asarray(self.draft.usual + self.trust * (drafted - self.draft.usual))

    def apply(self, features: Features) -> np.ndarray:
        """Probabilities for answers from outside the study."""
        prior = self._prior(self.draft.apply(features))
        return np.asarray(expit(self.fit.logits(features, prior, None) if self.fit else prior))


def likely(probabilities: np.ndarray) -> np.ndarray:
    """The codes that the machine gives: all that are likely, or else a fair best guess."""
    best = probabilities == probabilities.max(axis=1, keepdims=True, initial=0)
    return np.asarray((probabilities >= LIKELY) | (best & (probabilities >= BEST_GUESS)))
