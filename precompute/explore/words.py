"""One word: the answers that use it, and the topics that it belongs to."""

import numpy as np
import pandas as pd

from precompute.explore.quotes import Quote, quotes_at
from precompute.study.reader import Study
from precompute.text.languages import stemmer


def find_word(study: Study, typed: str) -> int | None:
    """A word's place in the vocabulary, in whatever form it is typed."""
    typed, corpus = typed.strip().lower(), study.corpus
    stems = [typed, *(stemmer(code)(typed) for code in study.manifest.languages)]
    places = [*np.flatnonzero(corpus.words == typed), *np.flatnonzero(np.isin(corpus.stems, stems))]
    return int(places[0]) if places else None


def using_word(study: Study, word: int) -> np.ndarray:
    """The fitted answers that use a word, those that it makes up most of first."""
    uses = study.corpus.counts[:, [word]].toarray().ravel()[study.kept]
    positions = study.kept[uses > 0]
    return positions[np.argsort(-uses[uses > 0] / (study.lengths[positions] + 2), kind="stable")]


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
