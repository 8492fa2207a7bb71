"""Held-out likelihood by document completion: hide half the words of a tenth of the answers."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array


@dataclass(frozen=True)
class Split:
    training: csr_array
    hidden: csr_array


def hide_words(counts: csr_array, rng: np.random.Generator) -> Split:
    """Only answers of two or more words are drawn, so that each keeps some."""
    long_enough = np.flatnonzero(counts.sum(axis=1) >= 2)
    drawn = rng.permutation(long_enough)[: max(1, counts.shape[0] // 10)]
    taken = np.zeros(counts.nnz)
    for document in drawn:
        span = slice(counts.indptr[document], counts.indptr[document + 1])
        words = counts.data[span].astype(int)
        taken[span] = rng.multivariate_hypergeometric(words, words.sum() // 2)
    hidden = csr_array((taken, counts.indices.copy(), counts.indptr.copy()), counts.shape)
    training = counts - hidden
    hidden.data[training.sum(axis=0)[hidden.indices] == 0] = 0  # no model could predict these
    hidden.eliminate_zeros()
    return Split(training, hidden)


def heldout_score(mixtures: np.ndarray, beta: np.ndarray, hidden: csr_array) -> float:
    """The mean over answers of the mean log probability of their hidden words."""
    if not hidden.nnz:
        return float("nan")
    cells = hidden.tocoo()
    probability = np.einsum("ik,ki->i", mixtures[cells.row], beta[:, cells.col])
    words = np.bincount(cells.row, cells.data)
    sums = np.bincount(cells.row, cells.data * np.log(probability))
    return float(np.mean(sums[words > 0] / words[words > 0]))
