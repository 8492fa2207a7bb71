"""The answers that a family of models is fitted to."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from precompute.text.corpus import lengths, presence

COMBINED = "combined"


@dataclass(frozen=True)
class Sample:
    rows: np.ndarray  # positions in the file
    words: np.ndarray  # positions in the study's vocabulary
    counts: csr_array
    design: np.ndarray
    weights: np.ndarray
    opposes: np.ndarray

    def select(self, chosen: np.ndarray, fewest_answers: int) -> "Sample":
        """These answers, on the words that enough of them use, less any left empty."""
        counts = self.counts[chosen]
        words = np.flatnonzero(presence(counts) >= fewest_answers)
        counts = counts[:, words]
        filled = lengths(counts) > 0
        chosen = chosen[filled]
        return Sample(
            self.rows[chosen],
            self.words[words],
            csr_array(counts[filled]),
            self.design[chosen],
            self.weights[chosen],
            self.opposes[chosen],
        )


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
