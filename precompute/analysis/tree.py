"""How the topics at one K descend from those at the next smaller one."""

from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from precompute.models.fit import Fit

CELLS_AT_ONCE = 5_000  # few enough to stay in the processor's cache


@dataclass(frozen=True)
class Level:
    """Arrays are indexed by the fit's own topic numbers."""

    places: np.ndarray  # each topic's position in its level
    parents: np.ndarray  # -1 at the first level
    closeness: np.ndarray  # inverse distance to the parent


def code(k: int, place: int) -> str:
    """7f for the sixth of seven topics. After z comes aa."""
    first, last = divmod(place, 26)
    return f"{k}{ascii_lowercase[first - 1] if first else ''}{ascii_lowercase[last]}"


def first_level(order_by: np.ndarray) -> Level:
    k = len(order_by)
    return Level(
        np.argsort(np.argsort(order_by, kind="stable")), np.full(k, -1), np.full(k, np.nan)
    )


def next_level(beta: np.ndarray, above: np.ndarray, level: Level, order_by: np.ndarray) -> Level:
    """Topics follow their parents' order, so that links do not cross, and then `order_by`."""
    distances = cdist(beta, above)
    parents = distances.argmin(axis=1)
    order = np.lexsort((order_by, level.places[parents]))
    return Level(np.argsort(order), parents, 1 / np.maximum(distances.min(axis=1), 1e-6))


def word_flows(counts: csr_array, weights: np.ndarray, fit: Fit, above: Fit) -> np.ndarray:
    """(K, K above): the part of each topic's expected words that each topic above held."""
    cells = counts.tocoo()
    amounts = (cells.data * weights[cells.row]).astype(np.float32)
    spans = [slice(i, i + CELLS_AT_ONCE) for i in range(0, cells.nnz, CELLS_AT_ONCE)]

    def origins(model: Fit) -> Iterator[np.ndarray]:
        mixtures = model.mixtures.astype(np.float32)
        beta = np.ascontiguousarray(model.beta.T, np.float32)
        for span in spans:
            joint = mixtures.take(cells.row[span], 0) * beta.take(cells.col[span], 0)
            yield joint / (joint @ np.ones((model.k, 1), np.float32) + 1e-30)

    flows = np.zeros((fit.k, above.k))
    for span, here, before in zip(spans, origins(fit), origins(above), strict=True):
        flows += (here * amounts[span, None]).T @ before
    return np.asarray(flows / np.maximum(flows.sum(axis=1, keepdims=True), 1e-300))
