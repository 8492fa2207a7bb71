"""Counting words on a vocabulary that another tool made, by cleaning rules that we lack."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import regex
import Stemmer
from scipy.sparse import csr_array

from precompute.text.cleaning import split_words
from precompute.text.languages import language, stemmer

JOINER = regex.compile(r"[-_ ]")
EDGES = regex.compile(r"^\W+|\W+$")


def count_known_words(
    texts: Sequence[str], stems: np.ndarray, code: str, shown: np.ndarray | None = None
) -> csr_array:
    """Count each word as it stands or else by its stem, and compounds such as `carbon_tax` whole.

    `shown` gives the word that each stem is shown as, which keeps "us" from counting as "use".
    """
    vocabulary = _Vocabulary(stems, code, shown)
    places = [list(vocabulary.places(text)) for text in texts]
    ends = np.cumsum([0, *map(len, places)])
    columns = np.array([place for own in places for place in own], np.int64)
    counts = csr_array((np.ones(len(columns)), columns, ends), (len(texts), len(stems)))
    counts.sum_duplicates()
    return counts


class _Vocabulary:
    def __init__(self, stems: np.ndarray, code: str, shown: np.ndarray | None) -> None:
        self.code, self.shown = code, shown
        self.place = {stem: place for place, stem in enumerate(stems)}
        # Porter's is what most other tools stem English with.
        self.stemmers = [stemmer(code), *[Stemmer.Stemmer("porter").stemWord] * (code == "en")]
        self.forms, self.find = cache(self._forms), cache(self._find)
        self.compounds: dict[str, list[list[str]]] = {}
        self.compound_place: dict[tuple[str, ...], int] = {}
        for stem, place in self.place.items():
            if len(parts := JOINER.split(stem)) > 1 and all(parts):
                self.compounds.setdefault(parts[0], []).append(parts)
                self.compound_place[tuple(parts)] = place

    def _forms(self, word: str) -> list[str]:
        plain = dict.fromkeys([word, word.replace("'", "")])
        return [*plain, *(stem(form) for form in plain for stem in self.stemmers)]

    def _find(self, word: str) -> int | None:
        place = next((self.place[form] for form in self.forms(word) if form in self.place), None)
        if place is None or self.shown is None:
            return place
        function_words = language(self.code).function_words
        mistaken = word in function_words and self.shown[place] not in function_words
        return None if mistaken else place

    def places(self, text: str) -> Iterator[int]:
        words: list[str] = []
        for piece in text.split():
            bare = EDGES.sub("", piece.lower())
            whole = (form for form in (piece, bare, bare.replace("-", "")) if self._is_whole(form))
            words += [form] if (form := next(whole, None)) else split_words(piece, self.code)
        at = 0
        while at < len(words):
            parts = self._compound_at(words, at) if self.compounds else ()
            place = self.compound_place[parts] if parts else self.find(words[at])
            if place is not None:
                yield place
            at += len(parts) or 1

    def _is_whole(self, piece: str) -> bool:
        return piece in self.place if piece.isalpha() else self.find(piece) is not None

    def _compound_at(self, words: list[str], at: int) -> tuple[str, ...]:
        """The longest compound whose parts are the words from `at` on."""
        fitting = (
            tuple(parts)
            for form in self.forms(words[at])
            for parts in self.compounds.get(form, ())
            if len(parts) <= len(words) - at
            and all(part in self.forms(words[at + i]) for i, part in enumerate(parts))
        )
        return max(fitting, key=len, default=())
