"""How topics line up with the user's own labels."""

import numpy as np
import pandas as pd

from precompute.study.reader import Study


def label_words(study: Study, k: int) -> pd.DataFrame:
    """Each label's expected words from each topic, and their `part` of all its words.

    `correlation`, between having the label and the topic's share, is high where the two match,
    whatever their sizes.
    """
    model, labels = study.model(k), study.table("labels")
    amounts = (
        labels.fillna(0).to_numpy()[model.rows].T * (study.weights * study.lengths)[model.rows]
    )
    words = amounts @ model.shares
    index = pd.MultiIndex.from_product([labels.columns, range(k)], names=["label", "index"])
    part = words / np.maximum(words.sum(axis=1, keepdims=True), 1e-300)
    marks = labels.to_numpy(float)[model.rows]
    labelled = ~np.isnan(marks[:, 0])
    correlation = _correlation(
        marks[labelled], model.shares[labelled], study.weights[model.rows][labelled]
    )
    columns = {"words": words.ravel(), "part": part.ravel(), "correlation": correlation.ravel()}
    return study.named(pd.DataFrame(columns, index).reset_index().assign(k=k))


def _correlation(left: np.ndarray, right: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Between each column of one and each of the other. It is 0 where either is constant."""

    def standardised(values: np.ndarray) -> np.ndarray:
        centred = (values - parts @ values) * np.sqrt(parts)[:, None]
        return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-9))

    parts = weights / max(weights.sum(), 1e-300)
    return np.asarray(standardised(left).T @ standardised(right))
