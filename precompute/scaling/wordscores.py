"""Wordscores (Laver, Benoit and Garry 2003), with their rescaling and Martin and Vanberg's."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from precompute.errors import UserError

ERRORS = {"position": "se", "lbg": "lbg_se", "mv": "mv_se"}  # the column of each scale's


def word_scores(references: csr_array | np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Each word's mean reference position, by its relative frequency there; NaN if none uses it."""
    lengths = references.sum(axis=1)
    if len(np.unique(positions[lengths > 0])) < 2:
        raise UserError(
            "Wordscores needs at least two reference texts with words and distinct scores. Add one."
        )
    per_word = np.divide(1, lengths, out=np.zeros(len(lengths)), where=lengths > 0)
    with np.errstate(invalid="ignore"):
        return np.asarray((positions * per_word) @ references / (per_word @ references))


def text_scores(counts: csr_array | np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    """A text with no scored word is blank. `coverage` is the share of its words that are scored.

    `scores` has one for each word, or for dense counts a row of them for each text.
    """

    def total(values: np.ndarray) -> np.ndarray:
        return np.asarray(counts @ values if values.ndim == 1 else (counts * values).sum(axis=1))

    scored, filled = total(np.isfinite(scores).astype(float)), np.nan_to_num(scores)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = total(filled) / scored
        variance = (total(filled**2) / scored - mean**2).clip(0)
        coverage = np.nan_to_num(scored / counts.sum(axis=1))
        return pd.DataFrame(
            {"position": mean, "se": np.sqrt(variance / scored), "coverage": coverage}
        )


def with_rescalings(raw: pd.DataFrame, reference: np.ndarray) -> pd.DataFrame:
    """`lbg` gives all scored texts the references' spread; `mv` puts the two extreme ones back."""
    known, score = pd.Series(reference).where(raw["position"].notna()).dropna(), raw["position"]
    low, high = (score[known.index[known == end]].mean() for end in (known.min(), known.max()))
    if not high - low > 1e-12:
        raise UserError(
            "The reference texts use their words alike, so they span no scale. Choose others."
        )
    lbg, mv = known.std() / score.std(), (known.max() - known.min()) / (high - low)
    return raw.assign(
        lbg=(score - score.mean()) * lbg + score.mean(),
        lbg_se=raw["se"] * lbg,
        mv=(score - low) * mv + known.min(),
        mv_se=raw["se"] * mv,
        reference=reference,
    )
