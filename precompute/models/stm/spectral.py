"""The spectral start: anchor words, then every word as a mixture of the anchors.

A word's profile is its row of the word-by-word co-occurrence matrix, scaled to sum to one. That
matrix is never formed: all that is needed is each row's length and its product with a vector.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from precompute.models.stm.blocks import aligned, round_up
from precompute.models.stm.compiling import kernel
from precompute.models.stm.lanes import LANES, as_rows, exp, fill, larger, skip

# A soft start leaves EM free to move words between topics, and ends at a higher bound. One
# that is much softer (a background of 0.9) can stall where all topics are alike.
RECOVERY_STEPS = 20
BACKGROUND = 0.5  # the part of each starting topic that is the corpus's own word frequencies
FULL_FLOOR_UP_TO = 6  # topics; finer ones need rarer anchors, so past it the floor falls as 1 / K
FEWEST_DOCUMENTS = 8  # it falls no further: rarer anchors cost small surveys held-out likelihood
VARIED_FLOORS = 0.002, 0.02


@dataclass(frozen=True)
class Start:
    """Which words may be anchors."""

    floor: float  # the least share of documents that an anchor must occur in
    seed: int | None = None  # keeps a random half of the candidates; None keeps them all

    @classmethod
    def varied(cls, rng: np.random.Generator) -> "Start":
        floor = np.exp(rng.uniform(*np.log(VARIED_FLOORS)))
        return cls(float(floor), int(rng.integers(2**32)))

    def candidates(self, presence: np.ndarray, documents: int, k: int) -> np.ndarray:
        """Where fewer than 2K words pass the floor, the commonest 2K stand in."""
        least = self.floor * documents
        if self.seed is None:
            least = min(least, max(least * FULL_FLOOR_UP_TO / k, FEWEST_DOCUMENTS))
        count = max(int((presence >= least).sum()), 2 * k)
        chosen = np.argsort(-presence, kind="stable")[: min(count, np.count_nonzero(presence))]
        if self.seed is not None:
            chosen = np.random.default_rng(self.seed).permutation(chosen)
            chosen = chosen[: max(len(chosen) // 2, k)]
        return np.sort(chosen)


class Profiles:
    def __init__(self, counts: csr_array) -> None:
        length = counts.sum(axis=1)
        weight = np.divide(1, length * (length - 1), out=np.zeros(len(length)), where=length > 1)
        self.counts = counts
        self.by_word = csr_array((diags_array(weight) @ counts).T)
        self.diagonal = self.by_word.sum(axis=1)  # a word does not occur with itself
        self.sums = np.maximum(self.by_word @ length - self.diagonal, 1e-12)
        self.frequency = counts.sum(axis=0)
        self.presence = np.bincount(counts.indices, minlength=counts.shape[1])
        self._squares = np.full(len(self.sums), np.nan)

    def squares(self, words: np.ndarray, threads: int) -> np.ndarray:
        """The squared length of these words' profiles, each worked out once."""

        def work_out(some: np.ndarray) -> None:
            squares = _row_squares(some, *_parts(self.by_word), *_parts(self.counts), self.diagonal)
            self._squares[some] = squares / self.sums[some] ** 2

        if len(new := words[np.isnan(self._squares[words])]):
            with ThreadPoolExecutor(threads) as pool:
                list(pool.map(work_out, (new[i::threads].copy() for i in range(threads))))
        return np.asarray(self._squares[words])

    def row(self, word: int) -> np.ndarray:
        one = np.zeros(len(self.sums))
        one[word] = 1
        return np.asarray(self._together(one) / self.sums[word])

    def _together(self, vector: np.ndarray) -> np.ndarray:
        return np.asarray(self.by_word @ (self.counts @ vector) - self.diagonal * vector)

    def anchors(self, k: int, start: Start, threads: int = 1) -> tuple[list[int], np.ndarray]:
        """Greedily, the candidates furthest from the span of those before.

        Also returns every profile's coordinates in that span, (K, words).
        """
        candidates = start.candidates(self.presence, self.counts.shape[0], k)
        rest = np.full(len(self.sums), -np.inf)
        rest[candidates] = self.squares(candidates, threads)
        basis, coordinates = np.zeros((2, k, len(rest)))
        anchors: list[int] = []
        for topic in range(k):
            anchors.append(word := int(rest.argmax()))
            direction = self.row(word) - coordinates[:topic, word] @ basis[:topic]
            if (length := np.linalg.norm(direction)) > 1e-9:
                basis[topic] = direction / length
            coordinates[topic] = self._together(basis[topic]) / self.sums
            rest -= coordinates[topic] ** 2
            rest[word] = -np.inf
        return anchors, coordinates

    def topics(self, k: int, start: Start, threads: int = 1) -> np.ndarray:
        """The starting beta, (K, words)."""
        anchors, coordinates = self.anchors(k, start, threads)
        words, basis = coordinates.shape[1], coordinates[:, anchors].T
        gram, targets = basis @ basis.T, np.zeros((k, round_up(words)))
        targets[:, :words] = basis @ coordinates
        rate = min(100, 10 / max(gram.diagonal().max(), 1e-12))
        packed, mix = aligned(2, round_up(words) // LANES, k, LANES)
        packed[:] = rate * targets.reshape(k, -1, LANES).transpose(1, 0, 2)
        _recover((rate * gram).astype(np.float32), packed, mix, aligned(k, LANES), RECOVERY_STEPS)
        beta = mix.transpose(1, 0, 2).reshape(k, -1)[:, :words].astype(float)
        beta[:, anchors] = np.eye(k)
        beta = beta * self.frequency + 1e-12
        beta /= beta.sum(axis=1, keepdims=True)
        return np.asarray(
            (1 - BACKGROUND) * beta + BACKGROUND * self.frequency / self.frequency.sum()
        )


def _parts(matrix: csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data


@kernel
def _row_squares(
    wanted: np.ndarray,
    word_starts: np.ndarray,
    documents: np.ndarray,
    weights: np.ndarray,
    document_starts: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    diagonal: np.ndarray,
) -> np.ndarray:
    """The sum of squares of rows of the co-occurrence matrix, one row in memory at a time."""
    squares, row = np.zeros(len(wanted)), np.zeros(len(diagonal))
    for place, word in enumerate(wanted):
        row[word] = -diagonal[word]
        for use in range(word_starts[word], word_starts[word + 1]):
            document, weight = documents[use], weights[use]
            for other in range(document_starts[document], document_starts[document + 1]):
                row[words[other]] += weight * counts[other]
        square = 0.0
        for other in range(len(row)):
            square += row[other] * row[other]
            row[other] = 0.0
        squares[place] = square
    return squares


@kernel
def _recover(
    gram: np.ndarray, targets: np.ndarray, mixes: np.ndarray, scratch: np.ndarray, steps: int
) -> None:
    """Least squares on the simplex by exponentiated gradient, a word in each lane."""
    k = len(gram)
    logit = as_rows(scratch)
    for block in range(len(targets)):
        target, mix = skip(as_rows(targets), block * k), skip(as_rows(mixes), block * k)
        for i in range(k):
            mix[i], logit[i] = fill(1 / k), fill(0.0)
        for _ in range(steps):
            top = fill(-np.inf)
            for i in range(k):
                gradient = target[i]
                for j in range(k):
                    gradient -= gram[i, j] * mix[j]
                logit[i] += gradient
                top = larger(top, logit[i])
            norm = fill(0.0)
            for i in range(k):
                logit[i] -= top
                mix[i] = exp(logit[i])
                norm += mix[i]
            for i in range(k):
                mix[i] /= norm
