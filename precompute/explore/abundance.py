"""Rank-abundance: how many words carry a topic, and how many topics an answer."""

import numpy as np
import pandas as pd

from precompute.study.reader import Study

SAMPLE_DOCUMENTS = 8


def topic_abundance(study: Study, k: int) -> pd.DataFrame:
    """Each topic's word probabilities by rank, at ranks spread on a log scale."""
    beta = -np.sort(-study.model(k).fit.beta, axis=1)
    ranks = np.unique(np.geomspace(1, beta.shape[1], 40).round().astype(int))
    table = {
        "index": np.repeat(range(k), len(ranks)),
        "rank": np.tile(ranks, k),
        "probability": beta[:, ranks - 1].ravel(),
    }
    return study.named(pd.DataFrame(table).assign(k=k))


def document_abundance(study: Study, k: int) -> pd.DataFrame:
    """Shares by rank within an answer: their mean, and a few answers drawn at random."""
    model = study.model(k)
    ranked = -np.sort(-model.shares, axis=1)
    drawn = np.random.default_rng(study.settings.seed).permutation(len(ranked))[:SAMPLE_DOCUMENTS]
    lines = {"mean": np.average(ranked, axis=0, weights=study.weights[model.rows])}
    lines |= {f"row {model.rows[i] + 1}": ranked[i] for i in drawn}
    table = pd.DataFrame(lines).assign(k=k, rank=range(1, k + 1))
    return table.melt(["k", "rank"], var_name="answer", value_name="share")
