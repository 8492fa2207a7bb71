"""Likely misspellings, offered to the user and never applied without them."""

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne
from spellchecker import SpellChecker

from precompute.text.corpus import Corpus, presence
from precompute.text.languages import stemmer

TIMES_COMMONER = 3
FEWEST_LETTERS = 5


def misspellings(corpus: Corpus, languages: list[str], most: int = 40) -> pd.DataFrame:
    """Words in no dictionary that are one slip away from a commoner word of this survey.

    The correction comes from the survey, since a dictionary turns "polution" into "solution".
    Nothing is offered unless each of the survey's languages has a dictionary.
    """
    found = []
    if set(languages) <= set(SpellChecker.languages()):
        answers = presence(corpus.counts)
        order = np.argsort(-answers, kind="stable")
        words, answers = corpus.words[order], answers[order]
        spelt = np.any([_in_dictionary(words, code) for code in languages], axis=0)
        targets, uses = list(words[spelt][:3000]), answers[spelt][:3000]
        for word, count in zip(words[~spelt][:5000], answers[~spelt], strict=False):
            commoner = targets[: int((uses >= TIMES_COMMONER * count).sum())]
            match = extractOne(word, commoner, scorer=OSA.distance, score_cutoff=1)
            if match and len(word) >= FEWEST_LETTERS and word.isalpha():
                found.append((word, match[0], count))
    return pd.DataFrame(found[:most], columns=["word", "correction", "answers"])


def _in_dictionary(words: np.ndarray, code: str) -> np.ndarray:
    """Most dictionaries lack inflected forms, so a word also passes by a listed word's stem."""
    dictionary, stem = SpellChecker(language=code), stemmer(code)
    beginnings = {word[:4] for word in words if word not in dictionary}
    stems = {stem(entry) for entry in dictionary if entry[:4] in beginnings and code != "en"}
    return np.array([word in dictionary or stem(word) in stems for word in words], bool)
