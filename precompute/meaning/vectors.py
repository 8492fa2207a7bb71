"""Passages' vectors, each encoded once and then kept in the user's cache.

A vector is kept as bytes, scaled so that its largest entry is 127. The cache, a study and new
answers all hold the same bytes, so they all give the same tokens.
"""

import hashlib
import logging
from collections.abc import Sequence
from contextlib import closing

import diskcache
import numpy as np
import pandas as pd
from loky import cpu_count

from precompute.cache import UNUSABLE, cache_folder
from precompute.meaning import Report, encoder, model, quietly

SIZE_LIMIT = 1024**3  # over a million passages
CHUNK = 512  # passages between two saves and two reports

log = logging.getLogger(__name__)


def as_bytes(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)), np.int8)


def encode(
    texts: Sequence[str],
    report: Report = quietly,
    threads: int | None = None,
    known: dict[str, np.ndarray] | None = None,
) -> np.ndarray:
    """(texts, 384) as bytes; `points.unit` makes them comparable. `known` are not encoded."""
    which, distinct = pd.factorize(np.array(texts, object))
    vectors = np.zeros((len(distinct), encoder.WIDTH), np.int8)
    with closing(VectorCache()) as cache:
        cache.fill(distinct, vectors)
        for place, text in enumerate(distinct):
            if known and text in known:
                vectors[place] = known[text]
        # In order of length, so that a chunk makes few batches, and full ones.
        new = sorted(np.flatnonzero(~vectors.any(axis=1)), key=lambda i: len(distinct[i]))
        work = np.cumsum([len(distinct[i]) + 10 for i in new])
        for first in range(0, len(new), CHUNK):
            report("Reading the answers", work[first] / work[-1])
            chunk = new[first : first + CHUNK]
            encoded = encoder.load().encode(distinct[chunk].tolist(), threads or cpu_count())
            vectors[chunk] = as_bytes(encoded)
            cache.save(distinct[chunk], vectors[chunk])
    return vectors[which]


class VectorCache:
    """A cache that fails is reported once and then done without: it only ever saves time."""

    def __init__(self) -> None:
        self.folder = cache_folder() / "vectors"
        self.store: diskcache.Cache | None = None
        try:
            self.store = diskcache.Cache(self.folder, timeout=10, size_limit=SIZE_LIMIT)
        except UNUSABLE as error:
            self._give_up(error)

    def fill(self, texts: np.ndarray, vectors: np.ndarray) -> None:
        """Set the rows of the texts that are here."""
        if self.store is None:
            return
        try:
            for text, vector in zip(texts, vectors, strict=True):
                kept = self.store.get(_key(text))
                if isinstance(kept, bytes) and len(kept) == len(vector):
                    vector[:] = np.frombuffer(kept, np.int8)
        except UNUSABLE as error:
            self._give_up(error)

    def save(self, texts: np.ndarray, vectors: np.ndarray) -> None:
        if self.store is None:
            return
        try:
            with self.store.transact():
                for text, vector in zip(texts, vectors, strict=True):
                    self.store.set(_key(text), vector.tobytes())
        except UNUSABLE as error:
            self._give_up(error)

    def close(self) -> None:
        if self.store is not None:
            self.store.close()

    def _give_up(self, error: Exception) -> None:
        self.close()
        self.store = None
        log.warning(
            "Going on without the cache in %s (%s). Delete that folder, or set STANCETREE_CACHE.",
            self.folder,
            error,
        )


def _key(text: str) -> bytes:
    return hashlib.sha256(f"{model.VERSION} {text}".encode()).digest()[:16]
