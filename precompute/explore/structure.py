"""How topics relate to one another, to words, to documents and to existing labels."""

import numpy as np
import pandas as pd

from precompute.explore.quotes import Quote, quotes_at
from precompute.explore.responses import using_word
from precompute.study.reader import Study

SAMPLE_DOCUMENTS = 8


def correlations(study: Study, k: int) -> pd.DataFrame:
    """Between the topics' mixtures, as R's topicCorr: for `all` answers and for each side."""
    model, topics = study.model(k), study.topics(k)
    mixtures, weights = model.fit.mixtures[:, topics["index"]], study.weights[model.rows]
    members = {"all": np.ones(len(weights), bool)}
    members |= {
        side: study.stances[model.rows] == side for side in study.settings.side_names if study.sided
    }
    pairs = pd.MultiIndex.from_product([topics["topic"]] * 2, names=["topic", "other"]).to_frame(
        index=False
    )
    tables = []
    for side, chosen in members.items():
        if chosen.sum() > 2:
            covariance = np.cov(mixtures[chosen], rowvar=False, aweights=weights[chosen])
            sd = np.sqrt(covariance.diagonal()).clip(1e-12)
            tables.append(
                pairs.assign(k=k, side=side, correlation=(covariance / np.outer(sd, sd)).ravel())
            )
    return pd.concat(tables)[["k", "side", "topic", "other", "correlation"]]


def word_senses(study: Study, k: int, words: np.ndarray) -> pd.DataFrame:
    """Each topic's part of these words' uses, where it passes 5%."""
    model = study.model(k)
    uses = model.fit.beta[:, words] * (study.lengths[model.rows].clip(1) @ model.shares)[:, None]
    part = uses / np.maximum(uses.sum(axis=0), 1e-300)
    index, word = np.nonzero(part > 0.05)
    table = pd.DataFrame(
        {"k": k, "index": index, "word": study.corpus.words[words[word]], "part": part[index, word]}
    )
    return study.named(table).sort_values(["word", "part"], ascending=[True, False])


def sense_examples(study: Study, k: int, word: int, index: int, count: int) -> list[Quote]:
    """Answers in which the word most probably comes from this topic."""
    model, positions = study.model(k), using_word(study, word)
    shares = model.shares[np.searchsorted(model.rows, positions)]
    joint = shares * model.fit.beta[:, word]
    chance = joint[:, index] / np.maximum(joint.sum(axis=1), 1e-300)
    order = np.argsort(-chance * shares[:, index], kind="stable")
    return quotes_at(
        study, positions[order[chance[order] > 0.3]], count, {study.corpus.stems[word]: 1}
    )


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
