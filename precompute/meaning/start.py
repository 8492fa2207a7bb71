"""Starting topics for every K from one Ward tree over the answers, so that the levels nest."""

from copy import copy
from functools import cached_property

import numpy as np
from scipy.cluster.hierarchy import ward
from scipy.sparse import csr_array

from precompute.meaning.points import membership, unit, unit_sparse

SINGULAR_VECTORS = 20
MOST_ANSWERS = 20_000  # that the start is made from
LEAVES = 3_000  # Ward's memory is quadratic, so other answers join the nearest of these
VARIED_LEAVES = 500
BACKGROUND = 0.3  # the part of each starting topic that is the whole survey's


class WardStart:
    def __init__(self, terms: csr_array, words: int) -> None:
        """`terms` has a row for each answer: `words` columns of words, and then its tokens."""
        rng = np.random.default_rng(0)
        self.background = terms.sum(axis=0) / terms.sum()
        self.terms = terms[np.sort(rng.permutation(terms.shape[0])[:MOST_ANSWERS])]
        self.points = _coordinates(self.terms[:, words:])
        self.leaves = rng.permutation(len(self.points))[:LEAVES]

    def varied(self, rng: np.random.Generator) -> "WardStart":
        """Another tree, grown from a random part of the answers."""
        other = copy(self)
        other.leaves = rng.permutation(len(self.points))[:VARIED_LEAVES]
        vars(other).pop("_tree", None)
        return other

    @cached_property
    def _tree(self) -> tuple[np.ndarray, np.ndarray]:
        """The pairs that were merged, in order, and each answer's leaf."""
        tips = self.points[self.leaves]
        chunks = np.array_split(self.points, len(self.points) // 2048 + 1)
        leaf = np.concatenate([(one @ tips.T).argmax(axis=1) for one in chunks])
        leaf[self.leaves] = np.arange(len(tips))
        return ward(tips.astype(float))[:, :2].astype(int), leaf

    def clusters(self, k: int) -> np.ndarray:
        """Each answer's cluster, once the last K - 1 merges are undone."""
        (merges, leaf), leaves = self._tree, len(self.leaves)
        root = np.arange(2 * leaves - 1)
        made = np.arange(leaves - k)
        root[merges[made]] = leaves + made[:, None]
        while not np.array_equal(root, higher := root[root]):
            root = higher
        return np.asarray(np.unique(root[:leaves], return_inverse=True)[1][leaf])

    def topics(self, k: int) -> np.ndarray:
        """The starting beta, (K, terms)."""
        counts = (membership(self.clusters(k), k) @ self.terms).toarray() + 1e-12
        own = counts / counts.sum(axis=1, keepdims=True)
        return np.asarray((1 - BACKGROUND) * own + BACKGROUND * self.background)


def _coordinates(tokens: csr_array) -> np.ndarray:
    """Unit vectors of the answers in the leading singular vectors of their tokens."""
    scaled = unit_sparse(tokens)
    axes = np.random.default_rng(0).normal(size=(tokens.shape[1], SINGULAR_VECTORS + 10))
    gram = (scaled.T @ scaled).toarray()
    for _ in range(6):
        axes = np.linalg.qr(gram @ axes)[0]
    leading = np.linalg.eigh(axes.T @ gram @ axes)[1][:, -SINGULAR_VECTORS:]
    return unit(scaled @ (axes @ leading))
