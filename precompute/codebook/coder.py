"""The machine's guess at every answer's codes, learnt from the draft and from people's decisions.

It has two stages. The first imitates the draft, and lists that were recoded at once. The second
starts from the first and learns from the answers that a person read.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from precompute.codebook.book import LISTED, TAUGHT, Codebook
from precompute.codebook.features import Features
from precompute.codebook.logistic import solve

FOLDS = 5
DRAFT_SAMPLE, DRAFT_EXAMPLES = 1000, 25  # answers at random, and more for each small code
MOST_READ = 4000  # beyond this, more teaching costs more time than it gains
NO_DRAFT = -3.0  # the prior logit of a code that nothing was drafted for
DRAFT_TRUST = 0.7  # shrinks the first stage's logits, since a draft is only roughly right
LIKELY, BEST_GUESS = 0.25, 0.15


@dataclass(frozen=True)
class Stage:
    coefficients: tuple[np.ndarray, np.ndarray]
    intercept: np.ndarray
    slope: np.ndarray

    def logits(self, features: Features, prior: np.ndarray | float) -> np.ndarray:
        return np.asarray(self.intercept + self.slope * prior + features.times(self.coefficients))


def _fit(
    features: Features, outcomes: np.ndarray, weights: list[np.ndarray], prior: np.ndarray
) -> list[Stage]:
    """A stage for each set of weights."""
    copies = len(weights)
    solution = solve(
        features.similarities(),
        np.tile(outcomes, copies),
        np.hstack(weights),
        np.tile(prior, copies),
    )
    parts = solution.amounts, solution.intercept, solution.slope
    return [
        Stage(features.combined(amounts), intercept, slope)
        for amounts, intercept, slope in zip(*(np.hsplit(p, copies) for p in parts), strict=True)
    ]


def presumed(book: Codebook) -> np.ndarray:
    """What the first stage learns from."""
    return np.where(book.source == LISTED, book.applies, book.drafted)


class Draft:
    """The first stage. It changes only with `members`, so it is kept while the user teaches."""

    def __init__(self, features: Features, members: np.ndarray, lots: np.ndarray) -> None:
        self.members, self.used = members, members.any(axis=0)
        self.stage = self._learn(features, lots) if self.used.any() else None
        self.logits = self.apply(features)

    def _learn(self, features: Features, lots: np.ndarray) -> Stage:
        members = self.members[:, self.used]
        order = np.unique(lots, return_index=True)[1]  # one answer of each wording, shuffled
        examples = [order[column[order]][:DRAFT_EXAMPLES] for column in members.T]
        rows = np.unique(np.concatenate([order[:DRAFT_SAMPLE], *examples]))
        base = np.full(members[rows].shape, NO_DRAFT)
        return _fit(features[rows], members[rows], [np.ones(base.shape)], base)[0]

    def apply(self, features: Features) -> np.ndarray:
        logits = np.full((len(features), len(self.used)), NO_DRAFT, np.float32)
        if self.stage:
            learnt = self.stage.logits(features, NO_DRAFT)
            logits[:, self.used] = np.minimum(learnt, DRAFT_TRUST * learnt)
        return logits


class Coder:
    """Both stages, and each answer's probability of each code.

    Once a sample is drawn, the answers fall into folds by their wording, and nothing decided
    since about a fold's answers is used to guess them. So no check trains the guess it judges.
    """

    def __init__(self, book: Codebook, features: Features, draft: Draft | None = None) -> None:
        members, lots = presumed(book), book.answers.lots
        if draft is None or not np.array_equal(draft.members, members):
            draft = Draft(features, members, lots)
        self.draft, self.stages = draft, list[Stage]()
        fold = (lots * 1000).astype(int) % FOLDS
        read = book.source >= TAUGHT
        rows = np.flatnonzero(read.any(axis=1))
        rows = rows[np.argsort(lots[rows], kind="stable")[:MOST_READ]]
        logits = draft.logits.copy()
        if len(rows):
            weights = [read[rows]]
            later = read[rows] & ~book.before_draw[rows]
            if book.strata and later.any():
                weights = [read[rows] & ~(later & (fold[rows, None] == f)) for f in range(FOLDS)]
            self.stages = _fit(features[rows], book.applies[rows], weights, logits[rows])
        for number, stage in enumerate(self.stages):
            own = np.flatnonzero(fold % len(self.stages) == number)
            logits[own] = stage.logits(features[own], logits[own])
        self.probabilities: np.ndarray = expit(logits)

    def apply(self, features: Features) -> np.ndarray:
        """Probabilities for answers from outside the study."""
        prior = self.draft.apply(features)
        logits = [stage.logits(features, prior) for stage in self.stages] or [prior]
        return np.asarray(expit(np.mean(logits, axis=0)))


def likely(probabilities: np.ndarray) -> np.ndarray:
    """The codes that the machine gives: all that are likely, or else a fair best guess."""
    best = probabilities == probabilities.max(axis=1, keepdims=True, initial=0)
    return np.asarray((probabilities >= LIKELY) | (best & (probabilities >= BEST_GUESS)))
