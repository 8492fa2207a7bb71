"""Keeping back the answers that may identify someone. precompute/sharing.py applies this."""

import pandas as pd
import regex

from precompute.text.masking import mask
from precompute.text.people import NameFinder
from precompute.text.sentences import sentences

WITHHELD = "[withheld: it may identify someone]"
LONGEST_ANSWER = 2_000  # characters; a longer text is a document, and is judged by the sentence


def screen(text: pd.Series) -> tuple[pd.Series, pd.Series]:
    """A survey's answers as other eyes may see them: when they are pinned, and when not."""
    masked = {answer: mask(answer) for answer in text.unique().tolist()}
    names = NameFinder(masked)

    def screened(answer: str) -> str:
        if len(answer) <= LONGEST_ANSWER:
            return WITHHELD if masked[answer] != answer or names.names_someone(answer) else answer
        parts = sentences(masked[answer])
        kept = "".join("[…] " if names.names_someone(one) else one for one in parts)
        return regex.sub(r"(?:\[…\] )+", "[…] ", kept).strip()

    return text.map(masked), text.map({answer: screened(answer) for answer in masked})
