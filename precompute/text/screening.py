"""Keeping back the answers that may identify someone. precompute/sharing.py applies this."""

from collections.abc import Callable, Iterable
from functools import cache

import regex

from precompute.text.masking import mask
from precompute.text.people import NameFinder
from precompute.text.sentences import sentences

WITHHELD = "[withheld: it may identify someone]"
LONGEST_ANSWER = 2_000  # characters; a longer text is a document, and is judged by the sentence


def screener(answers: Iterable[str]) -> Callable[[str], str]:
    """From one of a survey's answers to what other eyes may see of it, unless it is pinned."""
    names = NameFinder(answers)

    @cache
    def screened(answer: str) -> str:
        masked = mask(answer)
        if len(answer) <= LONGEST_ANSWER:
            return WITHHELD if masked != answer or names.names_someone(answer) else answer
        kept = "".join("[…] " if names.names_someone(one) else one for one in sentences(masked))
        return regex.sub(r"(?:\[…\] )+", "[…] ", kept).strip()

    return screened
