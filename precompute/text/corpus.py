"""Counting words."""

from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd
import Stemmer
from scipy.sparse import csr_array

from precompute.settings import Cleaning
from precompute.text.cleaning import Cleaner, split_words
from precompute.text.known_words import count_known_words as count_known_words

LONGEST_PULL = 3  # times the length that nine answers in ten stay within


@dataclass(frozen=True)
class Corpus:
    counts: csr_array  # (answers, words)
    stems: np.ndarray  # sorted
    words: np.ndarray  # each stem as people wrote it

    def with_words(self, chosen: np.ndarray) -> "Corpus":
        return Corpus(csr_array(self.counts[:, chosen]), self.stems[chosen], self.words[chosen])

    def on_vocabulary(self, stems: np.ndarray) -> csr_array:
        """The counts of another corpus's words."""
        return csr_array(
            self.counts @ _mapping(pd.Index(stems).get_indexer(self.stems), len(stems))
        )


def presence(counts: csr_array) -> np.ndarray:
    """The number of answers that use each word."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def lengths(counts: csr_array) -> np.ndarray:
    return np.asarray(counts.sum(axis=1))


def length_cap(words: np.ndarray) -> float:
    """The most words that one of the answers with these lengths may weigh as.

    It follows the corpus, so a rambling answer among short ones is capped and a speech among
    speeches is not.
    """
    usual = np.quantile(words, 0.9, method="lower") if len(words) else 0
    return LONGEST_PULL * max(float(usual), 5)


def _mapping(targets: np.ndarray, size: int) -> csr_array:
    sources = np.flatnonzero(targets >= 0)
    return csr_array((np.ones(len(sources)), (sources, targets[sources])), (len(targets), size))


def count_words(
    texts: Sequence[str], languages: Sequence[str], cleaning: Cleaning, precleaned: bool = False
) -> Corpus:
    """Count words as written, then clean each distinct one once."""
    cleaners = {code: Cleaner(code, cleaning, precleaned) for code in sorted(set(languages))}
    fresh = count()
    numbers = {code: defaultdict[str, int](fresh.__next__) for code in cleaners}
    tokens, ends = array("i"), array("q", [0])
    for text, code in zip(texts, languages, strict=True):
        tokens.extend(map(numbers[code].__getitem__, cleaners[code].words(text)))
        ends.append(len(tokens))
    forms = next(fresh)
    written = csr_array(
        (np.ones(len(tokens), np.float32), np.array(tokens), np.array(ends)), (len(texts), forms)
    )
    written.sum_duplicates()
    uses = written.sum(axis=0)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    stem_of: list[str | None] = [None] * forms
    for code, cleaner in cleaners.items():
        for word, number in numbers[code].items():
            if term := cleaner.term(word):
                stem_of[number] = term[0]
                spellings[term[0]][term[1]] += uses[number]
    stems = np.array(sorted(spellings), object)
    counts = csr_array(
        written @ _mapping(pd.Index(stems).get_indexer(pd.Index(stem_of)), len(stems))
    )
    counts.sort_indices()
    return Corpus(counts, stems, np.array([_commonest(spellings[s]) for s in stems], object))


def _commonest(spellings: Counter[str]) -> str:
    return min(spellings, key=lambda word: (-spellings[word], len(word), word))


def as_written(corpus: Corpus, texts: Sequence[str], code: str) -> Corpus:
    """Show precleaned stems as the commonest word that stems to them, or else begins with them.

    Of two stems that would show as one word, the rarer takes another form where there is one.
    """
    uses = Counter(word for text in texts for word in split_words(text, code))
    cleaner, written = Cleaner(code, Cleaning()), sorted(uses)
    by_stem: dict[str, Counter[str]] = defaultdict(Counter)
    porter = Stemmer.Stemmer("porter")  # what most other tools stem English with
    for word in written:
        by_stem[cleaner.stem(word)][word] = uses[word]
        if code == "en":
            by_stem[porter.stemWord(word)][word] = uses[word]

    words, taken = corpus.words.copy(), set[str]()
    for place in np.argsort(-presence(corpus.counts), kind="stable"):
        stem = corpus.stems[place]
        begin = written[bisect_left(written, stem) : bisect_left(written, stem + "\U0010ffff")]
        if options := by_stem.get(stem) or Counter({word: uses[word] for word in begin}):
            free = Counter({word: count for word, count in options.items() if word not in taken})
            words[place] = _commonest(free or options)
        taken.add(words[place])
    return Corpus(corpus.counts, corpus.stems, words)
