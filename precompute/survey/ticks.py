"""Answers to "tick all that apply", which survey tools join in one cell."""

import re
from itertools import pairwise

# A comma inside brackets belongs to its option. Qualtrics puts no space after one that separates.
SEPARATORS = [
    re.compile(rf"(?:{mark})(?![^()]{{0,200}}\))") for mark in (";", r"\|", ",(?! )", ",")
]


def split_ticks(texts: list[str], certain: bool = False) -> dict[str, list[str]] | None:
    """The options in each of a column's distinct texts, or None if it does not hold ticks.

    It does where most of the options that are joined in some cells stand alone in others, or
    where the user is `certain`.
    """
    for separator in SEPARATORS:
        parts = {text: list(filter(None, map(str.strip, separator.split(text)))) for text in texts}
        joined = [options for options in parts.values() if len(options) > 1]
        if not joined:
            continue
        alone = {options[0] for options in parts.values() if len(options) == 1}
        options = {option for own in joined for option in own}
        combined = any(len(alone.intersection(own)) > 1 for own in joined)
        recurring = combined and len(options & alone) >= len(options) / 2
        if certain or (recurring and not _are_decimals(joined, texts)):
            return parts
    return {text: [text] for text in texts} if certain else None


def _are_decimals(joined: list[list[str]], texts: list[str]) -> bool:
    """Ticked codes rise within a cell, as in 1,3. Decimals need not, or all end alike, as 1,5."""
    if not all(re.fullmatch(r"\d+(,\d+)?", text) for text in texts):
        return False
    rising = all(0 < int(a) < int(b) for own in joined for a, b in pairwise(own))
    return not rising or {own[1] for own in joined} == {"5"}
