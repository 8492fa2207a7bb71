"""The answers that a family of models is fitted to."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from precompute.text.corpus import lengths, presence

COMBINED = "combined"  # the family of both sides; the others are named after their side
SEPARATE = "separate"  # in tables of measures: each side's value comes from its own family


@dataclass(frozen=True)
class Sample:
    rows: np.ndarray  # positions in the file
    words: np.ndarray  # positions in the study's vocabulary
    counts: csr_array  # (rows, words)
    design: np.ndarray
    weights: np.ndarray
    opposes: np.ndarray
    tokens: csr_array | None = None  # (rows, meaning tokens), where answers are read by meaning
    pull: np.ndarray | None = None  # under 1 for an answer so long that it would sway a fit
    languages: np.ndarray | None = None  # of the study's words, where no topic may favour one

    @cached_property
    def terms(self) -> csr_array:
        """What a model reads: the words, and then any meaning tokens."""
        return with_tokens(self.counts, self.tokens)

    def take(self, chosen: np.ndarray) -> "Sample":
        """These answers, on the same vocabulary."""
        return Sample(
            self.rows[chosen],
            self.words,
            csr_array(self.counts[chosen]),
            self.design[chosen],
            self.weights[chosen],
            self.opposes[chosen],
            None if self.tokens is None else csr_array(self.tokens[chosen]),
            None if self.pull is None else self.pull[chosen],
            self.languages,
        )

    def select(self, chosen: np.ndarray, fewest_answers: int) -> "Sample":
        """These answers, on the words that enough of them use, less any left empty."""
        taken = self.take(chosen)
        used = np.flatnonzero(presence(taken.counts) >= fewest_answers)
        trimmed = replace(taken, words=self.words[used], counts=csr_array(taken.counts[:, used]))
        return trimmed.take(np.flatnonzero(lengths(trimmed.terms) > 0))


def with_tokens(counts: csr_array, tokens: csr_array | None) -> csr_array:
    return counts if tokens is None else csr_array(hstack([counts, tokens], format="csr"))


def separate_samples(combined: Sample, rng: np.random.Generator) -> dict[str, Sample]:
    """One sample for each side, of equal size, since the measures depend on it."""
    sides = {
        side: combined.select(np.flatnonzero(combined.opposes == opposes), 2)
        for side, opposes in (("support", False), ("oppose", True))
    }
    size = min(len(sample.rows) for sample in sides.values())
    return {
        side: sample.select(np.sort(rng.permutation(len(sample.rows))[:size]), 1)
        for side, sample in sides.items()
    }


def effective_size(weights: np.ndarray) -> float:
    """Kish's: the number of equally weighted answers that would be as precise."""
    return float(weights.sum() ** 2 / (weights**2).sum()) if len(weights) else 0.0
