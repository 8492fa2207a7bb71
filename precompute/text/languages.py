"""Which language each answer is in, and each language's stemmer and function words."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, lru_cache

import Stemmer
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from precompute.errors import UserError, quoted
from precompute.text.word_lists import ALSO_DROPPED, KEPT, NEGATIONS

NAMES = {
    "en": "English",
    "fr": "French",
    "es": "Spanish",
    "de": "German",
    "it": "Italian",
    "pt": "Portuguese",
    "nl": "Dutch",
    "da": "Danish",
    "no": "Norwegian",
    "sv": "Swedish",
    "ru": "Russian",
    "tr": "Turkish",
}
FEWEST_CHARACTERS = 30
OTHER = "other"  # words are neither stemmed nor dropped


@dataclass(frozen=True)
class Language:
    function_words: frozenset[str]
    negations: dict[str, str]


@cache
def language(code: str) -> Language:
    if code == OTHER:
        return Language(frozenset(), {})
    from bm25s import stopwords  # slow to import, and not needed to open a study

    name = NAMES[code]
    listed = getattr(stopwords, f"STOPWORDS_{'EN_PLUS' if code == 'en' else name.upper()}")
    words = {word.lower() for word in (*listed, *ALSO_DROPPED.get(code, "").split())}
    sets = [group.split() for group in NEGATIONS[code].split(",")]
    negations = {word: group[0] for group in sets for word in group}
    return Language(frozenset(words - {*KEPT[code].split(), *negations}), negations)


def stemmer(code: str) -> Callable[[str], str]:
    """From a word to its stem. Each call makes a new one, since threads cannot share it."""
    if code not in NAMES:
        return lambda word: word
    stem: Callable[[str], str] = Stemmer.Stemmer(NAMES[code].lower(), 0).stemWord
    return stem


@cache
def negations() -> frozenset[str]:
    return frozenset(" ".join(NEGATIONS.values()).replace(",", " ").split())


@lru_cache(8)
def _identifier(among: tuple[str, ...]) -> LanguageIdentifier:
    """Of these languages or, without any, of all that it knows."""
    if not among:
        return LanguageIdentifier.from_model_file(MODEL_FILE)
    narrowed = copy(_identifier(()))
    narrowed.set_languages(among)
    return narrowed


def _classify(texts: Sequence[str], among: list[str] | None) -> list[str]:
    codes = tuple(among or ())
    return [_guess(text[:500], codes) for text in texts]


@lru_cache(2**17)  # the set-up page asks about the same answers after every change of a column
def _guess(text: str, among: tuple[str, ...]) -> str:
    return str(_identifier(among).classify(text.replace("İ", "i").lower())[0])


def parse_languages(setting: str) -> list[str]:
    by_name = {name.lower(): code for code, name in NAMES.items()}
    codes = [by_name.get(code, code) for code in setting.lower().replace(",", " ").split()]
    if unknown := [code for code in codes if code not in NAMES and code != OTHER]:
        raise UserError(
            f"--language {quoted(unknown)} is not known. Use {', '.join(NAMES)}, or {OTHER!r} "
            "to keep every word as it is."
        )
    return list(dict.fromkeys(codes))


def detect_languages(texts: Sequence[str]) -> list[str]:
    """The survey's languages, commonest first, judged from answers that are long enough to tell."""
    distinct = sorted({text[:500] for text in texts if text}, key=lambda text: (len(text), text))
    telling = distinct[len(distinct) // 2 :]
    sample = telling[:: max(1, len(telling) // 2000)]
    guesses = Counter(code if code in NAMES else OTHER for code in _classify(sample, None))
    if sum(map(len, sample)) < FEWEST_CHARACTERS:  # too little to rule out the known languages
        guesses = Counter(_classify(sample, list(NAMES)))
    ranked = guesses.most_common() or [("en", 0)]
    share = {OTHER: 0.2}  # stray guesses among a hundred languages add up
    return [ranked[0][0]] + [
        code for code, count in ranked[1:] if count >= max(3, share.get(code, 0.02) * len(sample))
    ]


def assign_languages(texts: Sequence[str], codes: list[str]) -> list[str]:
    """Each answer's language, one of `codes`."""
    if len(codes) == 1:
        return codes * len(texts)
    distinct, among = list(dict.fromkeys(texts)), None if OTHER in codes else codes
    guess = dict(zip(distinct, _classify(distinct, among), strict=True))
    return [guess[text] if guess[text] in codes else OTHER for text in texts]
