"""A study's topics at one K, and their themes, as codings."""

import hashlib

import numpy as np
import pandas as pd

from precompute.coding.records import records
from precompute.coding.types import Category, Coding, Refits, largest
from precompute.study.reader import Naming, Study, remembered

WITH_REFITS = "topic model estimate; intervals allow for sampling and for refitting the model"
WITHOUT_REFITS = "topic model estimate; intervals are for sampling alone"


def topic_coding(study: Study, k: int) -> Coding:
    """The topics in tree order, under their present names."""
    return _topics(study, study.check_k(k), study.naming)


def theme_coding(study: Study, k: int) -> Coding | None:
    """The themes that the user gave to the topics at K, if any."""
    topics = topic_coding(study, k)
    return _themes(study, topics) if any(one.theme for one in topics.categories) else None


@remembered(4)
def _themes(study: Study, topics: Coding) -> Coding:
    return topics.by_theme()


@remembered(12)
def _topics(study: Study, k: int, naming: Naming) -> Coding:
    model, topics = study.model(k), study.topics(k)
    order = topics["index"].to_numpy()
    shares = np.full((len(study.rows), k), np.nan, model.shares.dtype)
    shares[model.rows], shares[model.others] = model.shares, model.other_shares
    shares = shares.take(study.originals, axis=0)
    coded = ~np.isnan(shares[:, 0])
    rows = np.flatnonzero(study.answered | coded)
    counted = (coded & ~study.copies)[rows]
    refits = _refits(study, k, order, rows, counted)
    categories = _categories(topics, WITH_REFITS if refits else WITHOUT_REFITS)
    shares = shares.take(rows, axis=0)  # `take` keeps each answer's numbers together in memory
    values, members = shares.take(order, axis=1), largest(shares).take(order, axis=1)
    weights = study.weights[rows]
    return Coding("topics", "share", categories, rows, values, members, weights, counted, k, refits)


def _categories(topics: pd.DataFrame, basis: str) -> tuple[Category, ...]:
    """A topic's id comes from its top words, so a refit that finds it again gives it the same."""
    rows = records(topics)
    words = [topic["top_words"] for topic in rows]
    repeats = (words[:place].count(own) for place, own in enumerate(words))
    return tuple(
        Category(
            id="topic-" + hashlib.sha256(f"{topic['top_words']}{repeat}".encode()).hexdigest()[:10],
            name=topic["name"],
            topic=topic["topic"],
            theme=topic["theme"],
            definition=topic["top_words"],
            basis=basis,
            named=topic["named"],
            steadiness=topic["steadiness"],
        )
        for topic, repeat in zip(rows, repeats, strict=True)
    )


def _refits(
    study: Study, k: int, order: np.ndarray, rows: np.ndarray, counted: np.ndarray
) -> Refits | None:
    if not study.has("steadiness") or study.table("steadiness", k=k).empty:
        return None
    stored = study.arrays(f"refits-{k}")
    usable = np.isin(stored["rows"], rows[counted])
    shares, answers = stored["shares"][:, usable], np.searchsorted(rows, stored["rows"][usable])
    return Refits(answers, shares[:, :, order] / np.float32(255), largest(shares)[:, :, order])
