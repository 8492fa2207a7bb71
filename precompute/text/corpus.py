"""Counting words."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
import Stemmer
from scipy.sparse import csr_array

from precompute.settings import Cleaning
from precompute.text.cleaning import Cleaner, split_words
from precompute.text.pieces import split_by_piece

LONGEST_PULL = 3  # times the length that nine answers in ten stay within

Form = tuple[str, str]  # a language, and a word as it is written


@dataclass(frozen=True)
class Tokens:
    """Texts that are split into words, and can be counted under any cleaning."""

    forms: list[Form]  # the distinct ones
    form_of: np.ndarray  # for every word; those of one text follow each other
    text_of: np.ndarray  # likewise
    size: int  # the number of texts
    precleaned: bool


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
    return count_tokens(tokenize(texts, languages, precleaned), cleaning)


def count_tokens(split: Tokens, cleaning: Cleaning, chosen: np.ndarray | None = None) -> Corpus:
    """Clean each distinct word once. With `chosen`, the other texts are counted as blank."""
    forms, tokens, answers = split.forms, split.form_of, split.text_of
    codes = sorted({code for code, _ in forms})
    cleaners = {code: Cleaner(code, cleaning, split.precleaned) for code in codes}
    if chosen is not None:
        wanted = chosen[answers]
        tokens, answers = tokens[wanted], answers[wanted]
    if cleaning.phrase:
        forms, tokens, answers = _join_phrases(forms, tokens, answers, cleaners)
    uses = np.bincount(tokens, minlength=len(forms)).tolist()
    spellings: dict[str, dict[str, int]] = defaultdict(dict)
    stem_of: list[str | None] = [None] * len(forms)
    for number, (code, word) in enumerate(forms):
        if uses[number] and (term := cleaners[code].term(word)):
            stem_of[number], shown = term
            own = spellings[term[0]]
            own[shown] = own.get(shown, 0) + uses[number]
    stems = np.array(sorted(spellings), object)
    columns = pd.Index(stems).get_indexer(pd.Index(stem_of)).astype(np.int32)[tokens]
    places = answers[columns >= 0], columns[columns >= 0]
    counts = csr_array((np.ones(len(places[0])), places), (split.size, len(stems)))
    return Corpus(counts, stems, np.array([_commonest(spellings[s]) for s in stems], object))


def tokenize(texts: Sequence[str], languages: Sequence[str], precleaned: bool) -> Tokens:
    forms, tokens, answers = list[Form](), [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
    codes = np.array(languages, object)
    for code in dict.fromkeys(languages):
        cleaner, own = Cleaner(code, Cleaning(), precleaned), np.flatnonzero(codes == code)
        plain = [cleaner.plain(texts[place]) for place in own.tolist()]
        words, word_of, text_of = split_by_piece(plain, cleaner.words_in)
        tokens.append(word_of + len(forms))
        answers.append(own.astype(np.int32)[text_of])
        forms += [(code, word) for word in words]
    return Tokens(forms, np.concatenate(tokens), np.concatenate(answers), len(texts), precleaned)


def _join_phrases(
    forms: list[Form], tokens: np.ndarray, answers: np.ndarray, cleaners: dict[str, Cleaner]
) -> tuple[list[Form], np.ndarray, np.ndarray]:
    """Each run of words that makes one of the user's phrases becomes one token of a new form."""
    compared = np.array(
        [f"{code} {cleaners[code].in_phrase(word)}" for code, word in forms], object
    )
    forms, tokens, free = list(forms), tokens.copy(), np.ones(len(tokens), bool)
    written, joined = tokens.copy(), np.zeros(len(tokens), bool)
    for code, cleaner in cleaners.items():
        for phrase in cleaner.phrases:
            fits = [compared == f"{code} {cleaner.stem(word)}" for word in phrase]
            starts = np.flatnonzero(fits[0][written[: max(len(tokens) - len(phrase) + 1, 0)]])
            for step, fit in enumerate(fits):
                at = starts + step
                starts = starts[fit[written[at]] & free[at] & (answers[at] == answers[starts])]
            starts = starts[np.diff(starts, prepend=-len(phrase)) >= len(phrase)]  # no overlaps
            rest = (starts[:, None] + np.arange(1, len(phrase))).ravel()
            free[starts], free[rest], joined[rest] = False, False, True
            tokens[starts] = len(forms)
            forms.append((code, " ".join(phrase)))
    return forms, tokens[~joined], answers[~joined]


def _commonest(spellings: Mapping[str, int]) -> str:
    return min(spellings, key=lambda word: (-spellings[word], len(word), word))


def as_written(corpus: Corpus, texts: Sequence[str], code: str) -> Corpus:
    """Show precleaned stems as the commonest word that stems to them, or else begins with them.

    Of two stems that would show as one word, the rarer takes another form where there is one.
    """
    uses = _word_uses(tuple(texts), code)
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


@lru_cache(1)
def _word_uses(texts: tuple[str, ...], code: str) -> Counter[str]:
    return Counter(word for text in texts for word in split_words(text, code))
