"""What each segment is like: its size, its sides, its topics and its typical answers."""

import numpy as np
import pandas as pd

from precompute.explore.quotes import Quote, quotes_at
from precompute.study.reader import Study


def membership(study: Study, k: int) -> np.ndarray:
    """Each fitted answer's segment."""
    return study.table("segments")[f"k{k}"].to_numpy()


def segments(study: Study, k: int) -> pd.DataFrame:
    """A row for each segment: its size, its opponents' part and its two largest topics."""
    model, segment_of = study.model(k), membership(study, k)
    weights, names = study.weights[model.rows], study.topics(k).set_index("index")["name"]
    opposes, mixtures, records = study.opposes, model.fit.mixtures, []
    for number in np.unique(segment_of):
        own = segment_of == number
        mean = (weights * own) @ mixtures / weights[own].sum()
        records.append(
            {
                "k": k,
                "segment": int(number),
                "answers": int(own.sum()),
                "size": weights[own].sum() / weights.sum(),
                "oppose_share": np.average(opposes[own], weights=weights[own])
                if study.sided
                else np.nan,
                "topics": "; ".join(f"{names[i]} ({mean[i]:.0%})" for i in np.argsort(-mean)[:2]),
            }
        )
    return pd.DataFrame(records)


def typical(study: Study, k: int, segment: int, count: int) -> list[Quote]:
    """The answers nearest the segment's centre."""
    model, own = study.model(k), membership(study, k) == segment
    points = np.sqrt(model.shares[own])
    distances = ((points - points.mean(axis=0)) ** 2).sum(axis=1)
    return quotes_at(study, model.rows[own][np.argsort(distances, kind="stable")], count)
