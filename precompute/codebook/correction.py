"""Correcting the machine's count by its errors on a random sample.

This is survey sampling's regression estimator, also called prediction-powered inference. Each
answer gets an outcome whose expectation over draws is what a person would have said of it. Any
weighted mean or regression of the outcomes is then corrected, and their spread holds both the
sampling of respondents and the coder's error.
"""

from dataclasses import dataclass

import numpy as np

from precompute.codebook.book import CHECKED, TAUGHT, Codebook
from precompute.codebook.sample import FEWEST, counted, covered

SLOPE_PENALTY = 1.0  # keeps a rare code's slope near 1, where a few checks would swing it


@dataclass(frozen=True)
class Evidence:
    """What is known of some codes, or themes. Matrices are (answers, codes)."""

    guesses: np.ndarray  # what the check judges
    values: np.ndarray  # the machine's probabilities, but 0 or 1 where a person has decided
    read: np.ndarray  # decided by someone who read that very answer
    before_draw: np.ndarray

    @classmethod
    def of(cls, book: Codebook, probabilities: np.ndarray, values: np.ndarray) -> "Evidence":
        """A list that was recoded at once is a guess too, since nobody need have read it all."""
        listed = book.listed & ~book.is_presumed_since_draw
        guesses = np.where(listed, book.presumed, probabilities)
        return cls(guesses, values, book.source >= TAUGHT, book.before_draw)

    def any_of(self, groups: list[list[int]]) -> "Evidence":
        """For each group of codes, the evidence that an answer has at least one of them."""

        def either(chances: np.ndarray) -> np.ndarray:
            return np.stack([1 - (1 - chances[:, group]).prod(axis=1) for group in groups], axis=1)

        def every(known: np.ndarray) -> np.ndarray:
            return np.stack([known[:, group].all(axis=1) for group in groups], axis=1)

        known = map(every, (self.read, self.before_draw))
        return Evidence(either(self.guesses), either(self.values), *known)


@dataclass(frozen=True)
class Corrected:
    """Matrices are (answers, codes)."""

    outcomes: np.ndarray  # not confined to 0..1
    miss: np.ndarray  # (1 - chance) / chance**2: the variance that one more error would add
    checked: np.ndarray
    judged: np.ndarray  # checked, and guessed without having been taught
    exact: np.ndarray  # for each code: people read every answer for it
    left_out: int  # answers that came after the draw, and that no check speaks for yet


def correct(book: Codebook, evidence: Evidence) -> Corrected:
    sample, reached = counted(book), covered(book)
    outcomes, exact = evidence.values.copy(), np.asarray(evidence.read.all(axis=0))
    miss = np.zeros_like(outcomes)
    checked, judged = np.zeros((2, *outcomes.shape), bool)
    blind = (book.source[sample] == CHECKED).any(axis=1)
    for code in np.flatnonzero(evidence.read[sample].all(axis=0)):
        # What was read before the draw is known, and needs no estimate. Later decisions may
        # have been prompted by the sample itself, so they count only through the coder.
        unknown = ~evidence.before_draw[:, code]
        checks = sample[unknown[sample]]
        if len(checks) < FEWEST and not exact[code]:
            continue
        judged[checks, code] = checked[checks, code] = checked[sample[blind], code] = True
        if exact[code]:
            continue
        chance = _chances(book.stratum, unknown & reached, checks)
        guess, truth = evidence.guesses[:, code], evidence.values[checks, code]
        fitted = _calibrated(guess, checks, truth, book.answers.weights[checks] / chance[checks])
        outcomes[unknown, code] = fitted[unknown]
        outcomes[checks, code] += (truth - fitted[checks]) / chance[checks]
        miss[unknown, code] = ((1 - chance) / chance**2)[unknown]
    left_out = int(np.sum(~reached & ~evidence.read.all(axis=1)))
    return Corrected(outcomes, miss, checked, judged, exact, left_out)


def _chances(stratum: np.ndarray, sampled: np.ndarray, checks: np.ndarray) -> np.ndarray:
    """The chance of being checked of each answer that was `sampled` from, and the mean for others.

    A stratum with no checks is as unsure as with one.
    """
    sizes = np.bincount(stratum[sampled], minlength=stratum.max() + 1)
    chances = np.bincount(stratum[checks], minlength=len(sizes)).clip(1) / sizes.clip(1)
    return np.where(sampled, chances[stratum], len(checks) / sampled.sum())


def _calibrated(
    guess: np.ndarray, checks: np.ndarray, truth: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The line through the checks that best predicts a person's code from the machine's guess."""
    weights = weights / weights.mean()
    mean_guess, mean_truth = np.mean(weights * guess[checks]), np.mean(weights * truth)
    spread = guess[checks] - mean_guess
    slope = (weights @ (spread * truth) + SLOPE_PENALTY) / (weights @ spread**2 + SLOPE_PENALTY)
    return np.asarray(mean_truth + max(slope, 0) * (guess - mean_guess))
