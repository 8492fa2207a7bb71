"""Passages that give no reason, such as "I don't know enough about it", in any language."""

from collections.abc import Sequence

import numpy as np

from precompute.meaning.points import unit
from precompute.meaning.vectors import encode
from precompute.text.non_answers import is_stock_phrase

EXAMPLES = (
    "i don't know",
    "i don't know enough about it",
    "i'm not sure",
    "i have no opinion",
    "no particular reason",
    "no comment",
    "i need more information",
    "i am not informed enough to have an opinion",
    "i know nothing about it",
    "i haven't thought about it",
    "i don't understand the question",
    "i can't answer that",
)
CLOSE = 0.7  # the least cosine with an example
LONGEST = 90  # characters; a longer passage has room for a reason as well


def give_no_reason(passages: Sequence[str], vectors: np.ndarray) -> np.ndarray:
    short = np.flatnonzero([len(passage) <= LONGEST for passage in passages])
    closeness = (unit(vectors[short]) @ unit(encode(EXAMPLES)).T).max(axis=1)
    flagged = np.array([is_stock_phrase(passage) for passage in passages], bool)
    flagged[short[closeness >= CLOSE]] = True
    return flagged
