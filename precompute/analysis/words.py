"""Word lists for topics, as R's labelTopics makes them, and for sides."""

import numpy as np
import scipy
from scipy.sparse import csr_array

from precompute.text.corpus import presence


def ranks(values: np.ndarray) -> np.ndarray:
    """Within each topic, from 1 / words for the smallest to 1 for the largest."""
    return np.asarray(scipy.stats.rankdata(values, axis=1) / values.shape[1])


def top(scores: np.ndarray, count: int) -> np.ndarray:
    return np.argsort(-scores, axis=1, kind="stable")[:, :count]


def word_scores(beta: np.ndarray, frequency: np.ndarray) -> dict[str, np.ndarray]:
    """Four ways to rank each topic's words, each (K, words)."""
    log_beta = np.log(np.maximum(beta, 1e-300))
    return {
        "probability": beta,
        "frex": 2 / (1 / ranks(beta) + 1 / ranks(_shrunk_exclusivity(beta, frequency))),
        "lift": beta / (np.maximum(frequency, 1) / frequency.sum()),
        "score": beta * (log_beta - log_beta.mean(axis=0)),
    }


def _shrunk_exclusivity(beta: np.ndarray, frequency: np.ndarray) -> np.ndarray:
    """Each topic's share of a word, pulled toward an even split where the word is rare."""
    share, even = beta / beta.sum(axis=0), 1 / len(beta)
    variance = (share * (1 - share)).sum(axis=0) / np.maximum(frequency - 1, 1)
    pull = (variance / np.maximum(((share - even) ** 2).sum(axis=0), 1e-300)).clip(0, 1)
    pull[frequency <= 1] = 1
    return np.asarray(pull * even + (1 - pull) * share)


def mean_tfidf(counts: csr_array, weights: np.ndarray) -> np.ndarray:
    """Each word's TF-IDF, as scikit-learn defines it, averaged over answers."""
    scaled = counts * (np.log((1 + counts.shape[0]) / (1 + presence(counts))) + 1)
    norms = np.sqrt((scaled * scaled).sum(axis=1))
    return np.asarray((weights / np.maximum(norms, 1e-300)) @ scaled / weights.sum())
