"""What the coder sees of an answer: its words, word pairs, parts of words, and meaning."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd, row_norms
from threadpoolctl import threadpool_limits

from precompute.codebook.features import Features
from precompute.codebook.vocabulary import Vocabulary, Words

# Each kind of feature has unit length, times the square root of its weight here.
WEIGHTS = {"words": 0.15, "pairs": 0.2, "letters": 1.0, "contexts": 0.5, "meaning": 1.3}
# A long answer is then scaled up a little, so that a reason in it is not drowned by the others.
LENGTH_POWER, LONGEST = 0.2, 60
CONTEXTS = 60  # singular vectors, which draw together the words that are used together
SAMPLE = 8000  # answers that those are learnt from


class Describer:
    """Learns a survey's vocabulary from its own answers, and then describes any answer by it."""

    @threadpool_limits.wrap(1)  # NumPy's and SciPy's threads would only wait for each other
    def __init__(self, texts: Sequence[str], vectors: np.ndarray | None) -> None:
        self.vocabulary = Vocabulary(written := Words.of(texts))
        words, pairs = self.vocabulary.present(written)
        self.word_weights, self.pair_weights = _rarity(words), _rarity(pairs)
        runs = CountVectorizer(analyzer="char_wb", ngram_range=(3, 5), dtype=np.float32)
        letters = sparse.csr_array(runs.fit_transform(self.vocabulary.words))
        self.letters = sparse.csr_array(letters * _rarity(letters, words.sum(axis=0), len(texts)))
        self.shared_pairs = np.flatnonzero(pairs.sum(axis=0) > 1)
        own = sparse.eye_array(words.shape[1] + len(self.shared_pairs), dtype=np.float32)
        self.expansion = sparse.csr_array(sparse.block_diag([own, self.letters]))
        sample = normalize(words[:: len(texts) // SAMPLE + 1] * self.word_weights)
        rank = max(min(CONTEXTS, min(sample.shape) - 1), 1)
        self.contexts = randomized_svd(sample, rank, n_iter=3, random_state=0)[2].T
        self.centre = None if vectors is None else vectors.mean(axis=0)
        self.usual_length = np.median(_lengths(words))
        self.features = self._features(words, pairs, vectors)

    def gists(self, numbers: np.ndarray) -> np.ndarray:
        """Unit vectors to group answers by: meaning if it is known, as words part languages."""
        first = 0 if self.centre is None else self.contexts.shape[1]
        vectors = self.features.dense[numbers, first:]
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9))

    def describe(self, texts: Sequence[str], vectors: np.ndarray | None) -> Features:
        return self._features(*self.vocabulary.present(Words.of(texts)), vectors)

    def _features(
        self, words: sparse.csr_array, pairs: sparse.csr_array, vectors: np.ndarray | None
    ) -> Features:
        scale = {kind: np.float32(weight**0.5) for kind, weight in WEIGHTS.items()}
        weighted = normalize(words * self.word_weights)
        lengths = np.concatenate(
            [
                row_norms(words[first : first + 5000] @ self.letters)
                for first in range(0, words.shape[0], 5000)
            ]
        )
        terms = [
            weighted * scale["words"],
            normalize(pairs * self.pair_weights)[:, self.shared_pairs] * scale["pairs"],
            words * (scale["letters"] / lengths.clip(1e-6))[:, None],
        ]
        dense = [normalize(weighted @ self.contexts) * scale["contexts"]]
        if self.centre is not None:  # an answer without a vector is given the average one
            centred = np.zeros((len(lengths), len(self.centre)), np.float32)
            dense.append(normalize(centred if vectors is None else vectors - self.centre))
            dense[-1] *= scale["meaning"]
        size = ((_lengths(words) / self.usual_length) ** LENGTH_POWER)[:, None]
        return Features(
            sparse.csr_array(sparse.hstack(terms) * size, dtype=np.float32),
            self.expansion,
            np.asarray(np.hstack(dense) * size, np.float32),
        )


def _lengths(words: sparse.csr_array) -> np.ndarray:
    return np.asarray((np.diff(words.indptr) + 2).clip(max=LONGEST), np.float32)


def _rarity(
    counts: sparse.csr_array, uses: np.ndarray | None = None, answers: int | None = None
) -> np.ndarray:
    """Inverse document frequency. `uses` says in how many of the `answers` each row occurs."""
    total = answers or counts.shape[0]
    frequency = (counts.sum(axis=0) if uses is None else uses @ counts).clip(max=total)
    return np.asarray(1 + np.log((1 + total) / (1 + frequency)), np.float32)
