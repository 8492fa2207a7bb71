"""Topic quality, and the comparison of K by held-out likelihood."""

import numpy as np
import pandas as pd
from scipy.sparse import csc_array

from precompute.analysis.words import ranks, top

TOP_WORDS = 10


def exclusivity(beta: np.ndarray) -> np.ndarray:
    frex = 1 / (0.7 / ranks(beta / beta.sum(axis=0)) + 0.3 / ranks(beta))
    return np.asarray(np.take_along_axis(frex, top(beta, TOP_WORDS), axis=1).sum(axis=1))


def coherence(beta: np.ndarray, used: csc_array) -> np.ndarray:
    """`used` is 1 where an answer has a word."""
    scores = []
    for words in top(beta, TOP_WORDS):
        together = (used[:, words].T @ used[:, words]).toarray() + 0.01
        scores.append(np.tril(np.log(together / together.diagonal()), -1).sum())
    return np.array(scores)


def quality_scores(topics: pd.DataFrame) -> pd.DataFrame:
    """For each family and K, how far its mean topic lies above the families' common trade-off."""
    means = topics.groupby(["family", "k"], as_index=False)[["exclusivity", "coherence"]].mean()
    points = means[["exclusivity", "coherence"]].fillna(0).to_numpy()
    points = (points - points.mean(axis=0)) / np.maximum(points.std(axis=0), 1e-12)
    across = np.linalg.eigh(points.T @ points)[1][:, 0]
    # Where the two rise together there is no trade-off, and no side of it is the better one.
    traded = len(points) > 2 and across[0] * across[1] > 0
    return means.assign(score=points @ np.abs(across) if traded else np.nan)


def heldout_curve(scores: np.ndarray, ks: tuple[int, ...]) -> pd.DataFrame:
    """From (splits, Ks). `near_best` is within two paired standard errors of the best K."""
    frame = pd.DataFrame(scores, columns=list(ks)).dropna()
    if frame.empty:
        return pd.DataFrame(columns=["k", "mean", "sd", "best", "near_best"])
    best = frame.mean().idxmax()
    gaps = frame.rsub(frame[best], axis=0)
    near = gaps.mean() <= 2 * gaps.sem().fillna(0)
    curve = {
        "mean": frame.mean(),
        "sd": frame.std(),
        "best": frame.columns == best,
        "near_best": near,
    }
    return pd.DataFrame(curve).rename_axis("k").reset_index()
