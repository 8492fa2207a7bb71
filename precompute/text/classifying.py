"""py3langid's `classify` for many texts at once, since it reads one byte at a time in Python.

Its model is naive Bayes on runs of bytes, which an automaton finds. Here all texts take each step
of that automaton together.
"""

from functools import lru_cache

import numpy as np
from py3langid.langid import LanguageIdentifier
from scipy.sparse import csr_array

TEXTS_AT_ONCE = 5_000


def classify(identifier: LanguageIdentifier, texts: list[bytes]) -> list[str]:
    """The likeliest language of each text, which is in UTF-8, NFC and lower case."""
    codes = []
    for first in range(0, len(texts), TEXTS_AT_ONCE):
        counts = _features(identifier, texts[first : first + TEXTS_AT_ONCE])
        used = np.flatnonzero(np.bincount(counts.indices))
        scores = counts.log1p()[:, used] @ identifier.nb_ptc[used].astype(np.float32)
        best = (scores + identifier.nb_pc).argmax(axis=1)
        codes += [identifier.nb_classes[one] for one in np.where(np.diff(counts.indptr), best, 0)]
    return codes


@lru_cache(8)
def _automaton(identifier: LanguageIdentifier) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows of the next state after each byte, and each state's row and its feature, or -1."""
    moves = np.asarray(identifier.tk_nextmove).reshape(-1, 256)
    return moves, np.asarray(identifier.tk_row), np.array(identifier.tk_output)


def _features(identifier: LanguageIdentifier, texts: list[bytes]) -> csr_array:
    """(texts, features): how often each run of bytes that the model knows occurs."""
    moves, row_of, feature_of = _automaton(identifier)
    content, sizes = np.frombuffer(b"".join(texts), np.uint8), np.array(list(map(len, texts)))
    starts, states = np.cumsum(sizes) - sizes, np.zeros(len(content), int)
    for step in range(sizes.max()):
        at = starts[sizes > step] + step
        states[at] = moves[row_of[states[at - 1] if step else 0], content[at]]
    features, text_of = feature_of[states], np.repeat(range(len(texts)), sizes)
    places = text_of[features >= 0], features[features >= 0]
    shape = len(texts), len(identifier.nb_ptc)
    return csr_array((np.ones(len(places[0]), np.float32), places), shape)
