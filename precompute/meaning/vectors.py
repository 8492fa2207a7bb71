"""Passages' vectors, each encoded once and then kept in the user's cache.

A vector is kept as bytes, scaled so that its largest entry is 127. The cache, a study and new
answers all hold the same bytes, so they all give the same tokens.
"""

import hashlib
from collections.abc import Sequence
from contextlib import closing

import numpy as np
import pandas as pd
from loky import cpu_count

from precompute.cache import ByteStore
from precompute.meaning import Report, encoder, model, quietly

SIZE_LIMIT = 1024**3  # over a million passages
CHUNK = 512  # passages between two saves and two reports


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
    with closing(ByteStore("vectors", SIZE_LIMIT)) as cache:
        for place, text in enumerate(distinct):
            if known and text in known:
                vectors[place] = known[text]
            elif (kept := cache.read(_key(text))) and len(kept) == encoder.WIDTH:
                vectors[place] = np.frombuffer(kept, np.int8)
        # In order of length, so that a chunk makes few batches, and full ones.
        new = sorted(np.flatnonzero(~vectors.any(axis=1)), key=lambda i: len(distinct[i]))
        work = np.cumsum([len(distinct[i]) + 10 for i in new])
        for first in range(0, len(new), CHUNK):
            report("Reading the answers", work[first] / work[-1])
            chunk = new[first : first + CHUNK]
            encoded = encoder.load().encode(distinct[chunk].tolist(), threads or cpu_count())
            vectors[chunk] = as_bytes(encoded)
            cache.write((_key(distinct[i]), vectors[i].tobytes()) for i in chunk)
    return vectors[which]


def _key(text: str) -> bytes:
    return hashlib.sha256(f"{model.VERSION} {text}".encode()).digest()[:16]
