"""How topics line up with the user's own labels."""

import numpy as np
import pandas as pd

from precompute.study.reader import Study


def label_words(study: Study, k: int) -> pd.DataFrame:
    """Each label's expected words from each topic, and their `part` of all its words."""
    model, labels = study.model(k), study.table("labels")
    amounts = (
        labels.fillna(0).to_numpy()[model.rows].T * (study.weights * study.lengths)[model.rows]
    )
    words = amounts @ model.shares
    index = pd.MultiIndex.from_product([labels.columns, range(k)], names=["label", "index"])
    part = words / np.maximum(words.sum(axis=1, keepdims=True), 1e-300)
    return study.named(
        pd.DataFrame({"words": words.ravel(), "part": part.ravel()}, index)
        .reset_index()
        .assign(k=k)
    )
