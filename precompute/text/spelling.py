"""Likely misspellings, offered to the user and never applied without them."""

from functools import lru_cache

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne
from spellchecker import SpellChecker

from precompute.text.corpus import Corpus, presence

# The Spanish and Russian dictionaries lack everyday verb forms, which would all seem misspelt.
FULL_DICTIONARY = {"en", "fr", "de", "it", "pt", "nl"}
TIMES_COMMONER = 3
FEWEST_LETTERS = 5
MOST_OFFERED = 40


def misspellings(corpus: Corpus, languages: list[str]) -> pd.DataFrame:
    """Words in no dictionary that are one slip away from a commoner word of this survey.

    The correction comes from the survey, since a dictionary turns "polution" into "solution".
    Nothing is offered unless each of the survey's languages has a full dictionary.
    """
    slips = []
    if set(languages) <= FULL_DICTIONARY:
        known = dictionary(tuple(languages))
        answers = presence(corpus.counts)
        order = np.argsort(-answers, kind="stable")
        words, answers = corpus.words[order], answers[order]
        spelt = np.array([word in known for word in words], bool)
        targets, uses = list(words[spelt][:3000]), answers[spelt][:3000]
        for word, count in zip(words[~spelt][:5000], answers[~spelt], strict=False):
            commoner = targets[: int((uses >= TIMES_COMMONER * count).sum())]
            match = extractOne(word, commoner, scorer=OSA.distance, score_cutoff=1)
            if match and len(word) >= FEWEST_LETTERS and word.isalpha():
                slips.append((word, match[0], count))
            if len(slips) == MOST_OFFERED:
                break
    return pd.DataFrame(slips, columns=["word", "correction", "answers"])


@lru_cache(2)
def dictionary(languages: tuple[str, ...]) -> SpellChecker:
    return SpellChecker(language=languages)
