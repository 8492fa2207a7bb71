"""Finding a model's topics again in its refits."""

import numpy as np
import scipy

MOST_STORED_ANSWERS = 5_000  # enough to see a refit move a percentage by a fraction of a point
SHARE_STEPS = 255  # a refit's shares are stored in one byte each


def match_topics(shares: np.ndarray, refit_shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pair the topics of two fits one to one, by the answers whose main topic they are.

    Both arguments are (answers, K). Returns each topic's partner in the refit, and the overlap
    (Jaccard) of their answers.
    """
    k = shares.shape[1]
    pairs = shares.argmax(axis=1) * k + refit_shares.argmax(axis=1)
    both = np.bincount(pairs, minlength=k * k).reshape(k, k)
    either = both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both
    overlap = both / np.maximum(either, 1)
    topics, partners = scipy.optimize.linear_sum_assignment(overlap, maximize=True)
    return partners, overlap[topics, partners]
