"""Meaning tokens: the cells that a passage's vector falls in, under many coarse partitions.

One partition would be a hard clustering. Many, of different sizes, overlap, so that two passages
share more tokens the closer their meanings are.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from precompute.meaning.axes import learn_axes
from precompute.meaning.points import membership, unit

PARTITIONS = 16
FEWEST_CELLS, MOST_CELLS = 8, 64
PASSAGES_PER_CELL = 6  # at least, on average
PASSAGE_WEIGHT = 3.0  # how many words a passage's tokens count for, together
STEPS = 10  # of k-means
MOST_LEARNT_FROM = 20_000  # passages
CHUNK = 4096


@dataclass(frozen=True)
class Quantiser:
    centre: np.ndarray  # (width,)
    components: np.ndarray  # (width, components)
    cells: np.ndarray  # (tokens, components): every partition's cells, one after another
    sizes: np.ndarray  # each partition's number of cells

    @classmethod
    def learn(
        cls, vectors: np.ndarray, languages: np.ndarray, rng: np.random.Generator
    ) -> "Quantiser":
        """From the vectors of a survey's distinct passages, and the language of each."""
        chosen = rng.permutation(len(vectors))[:MOST_LEARNT_FROM]
        some = unit(vectors[chosen])
        centre = some.mean(axis=0)
        centred = unit(some - centre)
        sizes = _partition_sizes(len(some))
        with threadpool_limits(1):  # so that no sum depends on the number of cores
            components = learn_axes(centred, languages[chosen])
            points = unit(centred @ components)
            cells = np.vstack([_k_means(points, size, rng) for size in sizes])
        return cls(centre, components, cells, sizes)

    def with_other_cells(self, vectors: np.ndarray, rng: np.random.Generator) -> "Quantiser":
        """The same axes, partitioned again from other random points."""
        with threadpool_limits(1):
            points = self.project(vectors[rng.permutation(len(vectors))[:MOST_LEARNT_FROM]])
            cells = np.vstack([_k_means(points, size, rng) for size in self.sizes])
        return replace(self, cells=cells)

    def project(self, vectors: np.ndarray) -> np.ndarray:
        """Unit vectors of what sets each passage apart within this survey."""
        chunks = np.array_split(vectors, len(vectors) // CHUNK + 1)
        return np.vstack([unit((unit(chunk) - self.centre) @ self.components) for chunk in chunks])

    def tokens(self, vectors: np.ndarray) -> csr_array:
        """(passages, tokens): one token from each partition."""
        firsts = np.cumsum(self.sizes) - self.sizes
        nearest = np.zeros((len(vectors), len(firsts)), np.int32)
        with threadpool_limits(1):
            for start in range(0, len(vectors), CHUNK):
                rows = slice(start, start + CHUNK)
                closeness = np.split(self.project(vectors[rows]) @ self.cells.T, firsts[1:], axis=1)
                nearest[rows] = firsts + np.transpose([one.argmax(axis=1) for one in closeness])
        weights = np.full(nearest.size, PASSAGE_WEIGHT / len(firsts))
        starts = np.arange(len(vectors) + 1, dtype=np.int32) * len(firsts)
        return csr_array((weights, nearest.ravel(), starts), (len(vectors), len(self.cells)))


def _partition_sizes(passages: int) -> np.ndarray:
    """A tiny survey gets coarser ones too, or no cell would join two wordings of a reason."""
    most = max(passages // PASSAGES_PER_CELL, min(passages, FEWEST_CELLS))
    ends = np.clip(most // 4, 2, FEWEST_CELLS), min(2 * most, MOST_CELLS)
    return np.geomspace(*ends, PARTITIONS).round().astype(int).clip(1, most)


def _k_means(points: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """On the sphere, from random points. Rough partitions serve best, since they differ more."""
    cells = points[rng.choice(len(points), size, replace=False)]
    for _ in range(STEPS):
        sums = membership((points @ cells.T).argmax(axis=1), size) @ points
        cells = np.where(sums.any(axis=1, keepdims=True), unit(sums), cells)
    return np.asarray(cells)
