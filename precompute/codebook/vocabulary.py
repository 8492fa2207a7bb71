"""Which of a survey's words, and which of its pairs of neighbouring words, each answer has.

Nothing is stemmed or dropped here, and a punctuation mark counts as a word.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex
from scipy.sparse import csr_array

from precompute.text.pieces import split_by_piece

WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\p{L}\p{M}\p{N}]+|[^\s\w]")


class Words(NamedTuple):
    """The words of some texts."""

    distinct: list[str]
    in_turn: np.ndarray  # every word of every text, as its place in `distinct`
    sizes: np.ndarray  # each text's number of words

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Words":
        distinct, in_turn, text_of = split_by_piece(texts, _words_in)
        return cls(distinct, in_turn, np.bincount(text_of, minlength=len(texts)))


def _words_in(piece: str) -> list[str]:
    return WORD.findall(piece.casefold().replace("’", "'"))


class Vocabulary:
    """A text's first and last words each make a pair with its edge."""

    def __init__(self, survey: Words) -> None:
        self.words = pd.Index(sorted({".", *survey.distinct}))  # never empty
        self.pairs = pd.Index(pd.unique(self._pairs(self._numbered(survey), survey.sizes)))

    def present(self, texts: Words) -> tuple[csr_array, csr_array]:
        """(texts, words) and (texts, pairs), with a 1 where a text has one."""
        words = self._numbered(texts)
        pairs = self.pairs.get_indexer(pd.Index(self._pairs(words, texts.sizes)))
        return (
            _ones_at(words, texts.sizes, len(self.words)),
            _ones_at(pairs, texts.sizes + 1, len(self.pairs)),
        )

    def _numbered(self, texts: Words) -> np.ndarray:
        """Each word's place in the vocabulary, or -1."""
        return np.asarray(self.words.get_indexer(pd.Index(texts.distinct))[texts.in_turn])

    def _pairs(self, words: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """A number for each two neighbours, which no known pair has if either word is -1."""
        edge = len(self.words)
        marked = np.insert(words, np.r_[0, np.cumsum(sizes)], edge)
        return np.asarray(marked[:-1] * (edge + 2) + marked[1:])


def _ones_at(columns: np.ndarray, sizes: np.ndarray, width: int) -> csr_array:
    """Each row takes the next `sizes` of the columns, other than any that is -1."""
    known = columns >= 0
    rows = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[known]
    places = rows, columns[known].astype(np.int32)
    return csr_array((np.ones(len(rows), bool), places), (len(sizes), width)).astype(np.float32)
