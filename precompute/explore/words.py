"""One word: the answers that use it, and the topics that it belongs to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from precompute.explore.quotes import Quote, quotes_at
from precompute.explore.responses import search_rows
from precompute.study.reader import Study, remembered
from precompute.text.cleaning import Cleaner
from precompute.text.search import fold


@dataclass(frozen=True)
class Lookup:
    """What was typed into a search for a word."""

    text: str  # as it is shown
    word: int | None  # its place in the vocabulary, if the model counts it
    positions: np.ndarray  # the answers that use it; a campaign's letter is there once
    note: str  # what was looked for, or why the model does not count it


def look_up(study: Study, typed: str) -> Lookup:
    """A counted word's answers, or else those that hold the typed word or phrase as it is."""
    text = " ".join(typed.strip('"“” ').split())
    if (word := find_word(study, text)) is not None:
        note = "In any of its forms."
        return Lookup(study.corpus.words[word], word, using_word(study, word), note)
    positions = np.flatnonzero(search_rows(study, f'"{text}"') & study.answered & ~study.copies)
    reasons = (cleaner.why_dropped(text.lower()) for cleaner in _cleaners(study))
    if not len(positions):
        note = "Nobody wrote this."
    elif " " in text:
        note = "These answers hold the whole phrase. The model counts its words one by one."
    elif reason := next(filter(None, reasons), None):
        note = f"The model does not count it, since it is {reason}."
    else:
        note = "It is not among the words that the model counts."
    return Lookup(text, None, positions, note)


def _cleaners(study: Study) -> list[Cleaner]:
    codes = ["en"] if study.settings.translate else study.manifest.languages
    return [Cleaner(code, study.settings) for code in codes]


def find_word(study: Study, typed: str) -> int | None:
    """A word's place in the vocabulary, in whatever form it is typed."""
    corpus, stems = study.corpus, []
    for cleaner in _cleaners(study):
        words = cleaner.words(typed)
        if len(words) == 1 and (term := cleaner.term(words[0])):  # so "us" is not the stem of "use"
            stems += [term[0], words[0]]
    for forms, wanted in (
        (corpus.words, [typed, typed.lower()]),
        (corpus.stems, stems),
        (_folded_words(study), [fold(typed)]),
    ):
        for form in wanted:
            if len(places := np.flatnonzero(forms == form)):
                return int(places[0])
    return None


@remembered(1)
def _folded_words(study: Study) -> np.ndarray:
    """Without accents. A name in capitals, such as US, is found only in them."""
    return np.array(["" if word.isupper() else fold(word) for word in study.corpus.words], object)


def using_word(study: Study, word: int) -> np.ndarray:
    """The answers that use a word, those that it makes up most of first."""
    uses = study.corpus.counts[:, [word]].toarray().ravel()
    positions = np.flatnonzero((uses > 0) & study.respondents & ~study.copies)
    return positions[np.argsort(-uses[positions] / (study.lengths[positions] + 2), kind="stable")]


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
    positions = positions[np.isin(positions, model.rows)]
    shares = model.shares[np.searchsorted(model.rows, positions)]
    joint = shares * model.fit.beta[:, word]
    chance = joint[:, index] / np.maximum(joint.sum(axis=1), 1e-300)
    order = np.argsort(-chance * shares[:, index], kind="stable")
    return quotes_at(
        study, positions[order[chance[order] > 0.3]], count, {study.corpus.stems[word]: 1}
    )
