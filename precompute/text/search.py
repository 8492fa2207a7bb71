"""Searching texts for whole words and phrases, whatever their case, accents and apostrophes."""

import unicodedata

import numpy as np
import pandas as pd
import regex

from precompute.text.cleaning import APOSTROPHES

MOST_TERMS = 20
TERM = regex.compile(r"""["“”„«»]([^"“”„«»]*)["“”„«»]?|([^\s"“”„«»]+)""")
# Marks are accents only on these scripts' letters. Elsewhere they are vowels.
_ACCENT = r"\p{Mn}(?<=[\p{Latin}\p{Greek}е]\p{Mn}+)"
_APOSTROPHE = f"['{APOSTROPHES}]"
# "don't" is also typed "dont", but "Trudeau's" and "l'impôt" hold a word of their own.
IGNORED = regex.compile(rf"{_ACCENT}|{_APOSTROPHE}(?<=n.)(?=t\b)")
SEPARATOR = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
PLAIN_LETTERS = {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"}
OWN_LETTER = regex.compile(f"[{''.join(PLAIN_LETTERS)}]")


def fold(text: str) -> str:
    """The text's words in the form that is compared, each with a space on both sides."""
    text = text.casefold()
    if not text.isascii():
        text = regex.sub(_APOSTROPHE, "'", text)
        text = OWN_LETTER.sub(lambda letter: PLAIN_LETTERS[letter[0]], text)
        text = UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFKD", text))
    return f" {SEPARATOR.sub(' ', IGNORED.sub('', text)).strip()} "


def folded(texts: pd.Series) -> pd.Series:
    """`fold` for a column. Keep the result to search it again."""
    return texts.map({text: fold(text) for text in texts.unique().tolist()}).astype(str)


def matches(folded_texts: pd.Series, query: str) -> np.ndarray:
    """Which of the `folded` texts hold every word and every "quoted phrase" of the query.

    A word that ends in * stands for any that begins so. A blank query matches everything.
    """
    matching = np.ones(len(folded_texts), bool)
    for phrase, word in TERM.findall(query)[:MOST_TERMS]:
        term = (phrase or word).strip()
        wanted = fold(term).rstrip() if term.endswith("*") else fold(term)
        if wanted.strip():
            matching &= folded_texts.str.contains(wanted, regex=False).to_numpy(bool)
    return matching if fold(query).strip() or not query.strip(' "') else ~matching
