"""Keeping a language from becoming a topic.

French words occur together whatever they say, so EM would gather them. By meaning, the vocabulary
is split into groups, and every topic gives each group the same part of its probability. A topic
then says which French words a French answer uses, and nothing of whether an answer is French.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from precompute.meaning.points import membership


def word_languages(counts: csr_array, languages: pd.Series) -> np.ndarray | None:
    """For each word, the number (from 1) of the language whose answers use it most.

    It is None where the answers with words are all in one language.
    """
    numbers, codes = pd.factorize(languages, sort=True)
    uses = (membership(numbers, len(codes)) @ counts).toarray()
    if not uses.size or len(np.unique(commonest := uses.argmax(axis=0))) < 2:
        return None
    return np.asarray(commonest + 1)


def term_groups(languages: np.ndarray | None, tokens: int) -> np.ndarray | None:
    """The group of each word and then of each token: its language, or 0 for a token."""
    return None if languages is None else np.r_[languages, np.zeros(tokens, int)]
