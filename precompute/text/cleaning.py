"""Splitting an answer into words, and each word into the stem that is counted."""

import unicodedata
from collections.abc import Callable

import regex

from precompute.errors import UserError
from precompute.settings import Cleaning
from precompute.text.languages import OTHER, language, stemmer
from precompute.text.word_lists import ACRONYMS, IN_FAVOUR

APOSTROPHES = "’‘`´ʼ′＇"
APOSTROPHE = regex.compile(f"['{APOSTROPHES}]")
_LETTERS = r"\p{L}[\p{L}\p{M}]*(?:'\p{L}[\p{L}\p{M}]*)*"
WORD = regex.compile(_LETTERS)
WORD_OR_NUMBER = regex.compile(
    r"\p{L}++(?![\d\p{M}'])"  # the usual case, first for speed
    r"|(?:\p{L}{1,4}\d{1,4}\p{L}{0,2}\d?|\d{1,4}\p{L}{1,3}\d?)(?![\p{L}\d])"  # G7, H1B, 401k
    rf"|{_LETTERS}|\d+(?:[.,/]\d+)*"
)
NUMBER = regex.compile(r"(?!\d\d?/\d\d?$)[\d.,/]+")  # but 9/11 and 24/7 are names
DIGIT = regex.compile(r"\d")
SPLIT_NAME = regex.compile(r"[-(](?:(?<=\b\p{L}-)(?=\d)|(?<=\d\()(?=\p{L}\)))")  # H-1B, 401(k)
NOT_WORDS = regex.compile(
    r"https?://\S+|\bwww\.\S+|(?<![\w.+-])[\w.+-]++@[\w-]+\.[\w.-]+|</?[a-z][a-z0-9]*+"
    r"(?: [^<>=]{1,40}+=[^<>]{0,300}+)?/?>"
)
ELISION = regex.compile(r"^(?:\w|qu|jusqu|lorsqu|puisqu|quelqu|un|\w{1,2}ll|all|quest)'")
CONTRACTION = regex.compile(r"'(s|re|ve|ll|d|m)$")
UNSPACED = {
    "Chinese or Japanese": regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{7}"),
    "Thai, Lao, Khmer or Burmese": regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{20}"),
}
MAY_BE_UNSPACED = "[\u0e00-\U0010ffff]{7}"  # Arrow can look for this in a whole column
IDEOGRAPH = regex.compile(r"[\p{Han}\p{Hangul}]")


def split_words(text: str, code: str = OTHER) -> list[str]:
    """Lower-case words of any script, and numbers. Addresses and HTML tags are not words."""
    return words_in(plain(text, code))


def plain(text: str, code: str = OTHER) -> str:
    """The first half of `split_words`, and the only one that looks across spaces."""
    if code == "tr":  # whose I is the capital of a dotless i
        text = text.replace("I", "ı")
    text = _lower(text)
    if "@" in text or "://" in text or "www." in text or "<" in text:
        text = NOT_WORDS.sub(" ", text)
    return text


def words_in(text: str) -> list[str]:
    """Those of a `plain` text."""
    if DIGIT.search(text):
        return WORD_OR_NUMBER.findall(SPLIT_NAME.sub("", text))
    return WORD.findall(text)


def _lower(text: str) -> str:
    """In lower case, with one form of each letter and of the apostrophe."""
    if text.isascii():
        return text.lower().replace("`", "'")
    text = unicodedata.normalize("NFKC", APOSTROPHE.sub("'", text)).lower()
    return text.replace("i\u0307", "i")  # the Turkish İ, which has kept its dot


def unspaced_script(text: str) -> str | None:
    if text.isascii():
        return None
    return next((name for name, run in UNSPACED.items() if run.search(text)), None)


def _content_uses(code: str) -> regex.Pattern[str] | None:
    """Finds function words that are used as something else: "the US", "I am for it"."""
    names = "|".join(name for name in ACRONYMS if name.lower() in language(code).function_words)
    # Capitals mean nothing among other capitals.
    uses = [rf"(?:{names})(?<!\b\p{{Lu}}{{2,}} \w+)(?! \p{{Lu}}{{2}})"] if names else []
    if code == "en":
        uses.append(r"[Uu]\.[Ss](?!\.?\p{L})|[Uu]s(?<=\b[Tt]he ..)")
    if code in IN_FAVOUR:
        word, after = IN_FAVOUR[code]
        after = after.replace("'", f"['{APOSTROPHES}]")
        uses.append(rf"{word}(?<=\b(?i:{after}) {word})")
    return regex.compile(rf"\b({'|'.join(uses)})\b(?!['{APOSTROPHES}]\p{{Lu}})") if uses else None


class Cleaner:
    """Cleans answers of one language, or splits precleaned ones, with the user's edits."""

    def __init__(self, code: str, cleaning: Cleaning, precleaned: bool = False) -> None:
        self.code, self.language, self.precleaned = code, language(code), precleaned
        self.stemmer = stemmer(code)
        self.words_in: Callable[[str], list[str]] = str.split if precleaned else words_in
        self.content_uses = _content_uses(code)
        pairs = [merge.lower().replace(" ", "").split("=") for merge in cleaning.merge_word]
        self.merges = {form: new for old, new in pairs for form in (old, self.stem(old))}
        self.dropped = {
            form for word in _listed(cleaning.drop_word) for form in (word, self.stem(word))
        }
        self.put_back = set(_listed(cleaning.keep_word))
        self.phrases: list[list[str]] = []  # the longest first
        for phrase in sorted(cleaning.phrase, key=len, reverse=True):
            if len(parts := split_words(phrase, code)) < 2:
                raise UserError(f"--phrase {phrase!r} needs at least two words.")
            self.phrases.append(parts)

    def stem(self, word: str) -> str:
        return " ".join(map(self.stemmer, word.split(" ")))

    def words(self, text: str) -> list[str]:
        """An answer's words in lower case, but for function words used as content: "US"."""
        return self.words_in(self.plain(text))

    def plain(self, text: str) -> str:
        """The answer, ready for `words_in`."""
        if self.precleaned:
            return text
        first, *rest = self.content_uses.split(text) if self.content_uses else [text]
        parts = [plain(first, self.code)]
        for word, following in zip(rest[::2], rest[1::2], strict=True):
            parts += [word.replace(".", "").upper(), plain(following, self.code)]
        return " ".join(parts)

    def in_phrase(self, word: str) -> str:
        """The form in which one of `words` is compared with the stems of a phrase."""
        return word if self.precleaned else self.stem(self._spelling(word.lower()))

    def _spelling(self, word: str) -> str:
        """The word without an article or a verb that is written onto it, after any merge."""
        if word in self.language.negations:
            word = self.language.negations[word]
        elif self.code in ("fr", "it"):
            word = ELISION.sub("", word)
        elif self.code == "en":
            word = CONTRACTION.sub("", word)
        return self.merges.get(word) or self.merges.get(self.stem(word), word)

    def term(self, word: str) -> tuple[str, str] | None:
        """The stem that one of `words` counts toward and the form to show, or None if dropped."""
        if self.precleaned:
            merged = self.merges.get(word)
            stem = self.stem(merged or word) if merged or " " in word else word
            return None if stem in self.dropped else (stem, merged or word)
        if word.isupper():
            lower = word.lower()
            if lower in self.dropped:
                return None
            if lower not in self.merges:
                return (word, word) if word in ACRONYMS else (lower, lower)
            word = lower
        word = self._spelling(word)
        stem = word if word in self.language.negations else self.stem(word)
        return None if self.why_dropped(word) or stem in self.dropped else (stem, word)

    def why_dropped(self, word: str) -> str | None:
        """What a lower-case word is, if that keeps it from being counted."""
        if word in self.dropped:
            return "a word that you dropped"
        if word in self.put_back or word in self.language.negations:
            return None
        if word in self.language.function_words:
            return "a function word"
        if NUMBER.fullmatch(word):
            return "a number"
        too_short = len(word) < 2 and self.code != OTHER and not IDEOGRAPH.match(word)
        return "a single letter" if too_short else None


def _listed(texts: tuple[str, ...]) -> list[str]:
    """The words of a repeated option, each of which may hold several between commas."""
    return [word.strip() for text in texts for word in _lower(text).split(",")]
