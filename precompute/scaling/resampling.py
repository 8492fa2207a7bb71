"""Standard errors from resampled answers or sentences.

The classical errors of Wordscores and Wordfish treat every word as a new draw. Words come in
clumps, so here whole answers or sentences are drawn again, within each text.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

DRAWS = 100


@dataclass(frozen=True)
class Units:
    """The answers or sentences that texts are made of."""

    counts: csr_array  # (units, words)
    text_of: np.ndarray  # each unit's text
    noun: str  # "answers" or "sentences"


def resampled_se(
    text_of: np.ndarray, estimate: Callable[[np.ndarray], np.ndarray], classical: np.ndarray
) -> np.ndarray:
    """The spread of `estimate`, a function of how often each unit is drawn.

    It is never less than the `classical` error, since a text of one sentence cannot vary.
    """
    rng, order = np.random.default_rng(0), np.argsort(text_of, kind="stable")
    _, first, own, sizes = np.unique(
        text_of[order], return_index=True, return_inverse=True, return_counts=True
    )
    drawn = (order[first[own] + rng.integers(sizes[own])] for _ in range(DRAWS))
    draws = [estimate(np.bincount(units, minlength=len(order)).astype(float)) for units in drawn]
    spread = pd.DataFrame(np.reshape(draws, (DRAWS, -1))).std().to_numpy()  # skips the unscored
    return np.where(
        np.isnan(classical), np.nan, np.fmax(spread.reshape(classical.shape), classical)
    )
