"""Splitting an answer into words, and each word into the stem that is counted."""

import unicodedata

import regex

from precompute.errors import UserError
from precompute.settings import Cleaning
from precompute.text.languages import OTHER, language, stemmer

WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:'\p{L}[\p{L}\p{M}]*|(?<=co)2)*")
ADDRESS = regex.compile(r"https?://\S+|\bwww\.\S+|(?<![\w.+-])[\w.+-]++@[\w-]+\.[\w.-]+")
ELISION = regex.compile(r"^(?:\w|qu|jusqu|lorsqu|puisqu|quelqu|un|\w{1,2}ll|all|quest)'")
UNSPACED = {
    "Chinese or Japanese": regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{7}"),
    "Thai, Lao, Khmer or Burmese": regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{20}"),
}
IDEOGRAPH = regex.compile(r"[\p{Han}\p{Hangul}]")


def split_words(text: str) -> list[str]:
    """Lower-case words of any script. Web and e-mail addresses are not words."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("´", "'")).replace("’", "'")
    text = text.lower()
    if "@" in text or "://" in text or "www." in text:
        text = ADDRESS.sub(" ", text)
    return WORD.findall(text)


def unspaced_script(text: str) -> str | None:
    if text.isascii():
        return None
    return next((name for name, run in UNSPACED.items() if run.search(text)), None)


class Cleaner:
    """Cleans answers of one language, or splits precleaned ones, with the user's edits."""

    def __init__(self, code: str, cleaning: Cleaning, precleaned: bool = False) -> None:
        self.code, self.language, self.precleaned = code, language(code), precleaned
        self.stemmer = stemmer(code)
        pairs = [merge.lower().replace(" ", "").split("=") for merge in cleaning.merge_word]
        self.merges = {form: new for old, new in pairs for form in (old, self.stem(old))}
        drops = [word for text in cleaning.drop_word for word in text.lower().split(",")]
        self.dropped = {form for word in drops for form in (word.strip(), self.stem(word.strip()))}
        self.phrases: dict[str, list[tuple[list[str], str]]] = {}
        for phrase in sorted(cleaning.phrase, key=len, reverse=True):
            if len(parts := split_words(phrase)) < 2:
                raise UserError(f"--phrase {phrase!r} needs at least two words.")
            stems = [self.stem(part) for part in parts]
            self.phrases.setdefault(stems[0], []).append((stems, " ".join(parts)))
        self._stems: dict[str, str] = {}

    def stem(self, word: str) -> str:
        return " ".join(map(self.stemmer, word.split(" ")))

    def words(self, text: str) -> list[str]:
        words = text.split() if self.precleaned else split_words(text)
        return self._join_phrases(words) if self.phrases else words

    def _join_phrases(self, words: list[str]) -> list[str]:
        stems = words if self.precleaned else [self._part(word) for word in words]
        joined, i = [], 0
        while i < len(words):
            options = self.phrases.get(stems[i], ())
            parts, word = next(
                (option for option in options if stems[i : i + len(option[0])] == option[0]),
                ([stems[i]], words[i]),
            )
            joined.append(word)
            i += len(parts)
        return joined

    def _part(self, word: str) -> str:
        if word not in self._stems:
            self._stems[word] = self.stem(self._spelling(word))
        return self._stems[word]

    def _spelling(self, word: str) -> str:
        """The word without an article or a verb that is written onto it, after any merge."""
        if word in self.language.negations:
            word = self.language.negations[word]
        elif self.code in ("fr", "it"):
            word = ELISION.sub("", word)
        elif self.code == "en":
            word = regex.sub(r"'(s|re|ve|ll|d|m)$", "", word)
        return self.merges.get(word) or self.merges.get(self.stem(word), word)

    def term(self, word: str) -> tuple[str, str] | None:
        """The stem that a word counts toward and the form to show, or None if it is dropped."""
        if self.precleaned:
            merged = self.merges.get(word)
            stem = self.stem(merged or word) if merged or " " in word else word
            return None if stem in self.dropped else (stem, merged or word)
        word = self._spelling(word)
        negation = word in self.language.negations
        stem = word if negation else self.stem(word)
        too_short = len(word) < 2 and self.code != OTHER and not IDEOGRAPH.match(word)
        meaningless = too_short or (word in self.language.function_words and not negation)
        return None if meaningless or {word, stem} & self.dropped else (stem, word)
