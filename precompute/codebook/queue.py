"""Which answers to teach next: those that the coder is least sure of, and unlike each other."""

from collections.abc import Iterable

import numpy as np
from scipy.special import entr

from precompute.codebook.book import TAUGHT, Codebook
from precompute.codebook.features import Features

CANDIDATES = 300
MOST = 2000  # at a time, since every two candidates are compared


def next_answers(
    book: Codebook,
    features: Features,
    probabilities: np.ndarray,
    count: int,
    without: Iterable[int] = (),
    focus: int | None = None,
) -> np.ndarray:
    """The answers whose coding would teach most, best first.

    `without` are answers skipped or already on their way. `focus` is the column of one code to
    teach. Drawn answers are never offered, since their check must stay blind. Answers that were
    reworded after a decision come before all others.
    """
    without = np.r_[book.drawn, np.fromiter(without, int)]
    again = np.setdiff1d(np.flatnonzero(book.reworded), without)[:count]
    others = _most_telling(book, features, probabilities, count, np.r_[without, again], focus)
    return np.asarray(np.r_[again, others][:count])


def _most_telling(
    book: Codebook,
    features: Features,
    probabilities: np.ndarray,
    count: int,
    without: np.ndarray,
    focus: int | None,
) -> np.ndarray:
    wordings, unread = book.answers.wordings, book.source < TAUGHT
    doubt = (entr(probabilities) + entr(1 - probabilities)) * unread
    # Long answers have more codes to be unsure of, but take longer to read too.
    overall = doubt.sum(axis=1) / np.sqrt(0.5 + probabilities.sum(axis=1))
    value = overall if focus is None else doubt[:, focus]
    done = ~unread.any(axis=1) if book.codes else book.read
    closed = np.r_[np.flatnonzero(done), without]
    first = np.unique(wordings, return_index=True)[1]
    offered = first[~np.isin(wordings[first], wordings[closed])]
    value = value[offered] + 1e-3 * (1 + book.answers.lots[offered])
    count = min(count, MOST)
    best = np.argsort(-value, kind="stable")[: max(CANDIDATES, 2 * count)]
    offered, value = offered[best], value[best]
    if not len(offered):
        return offered
    alike = features[offered].similarities()
    lengths = np.sqrt(alike.diagonal()).clip(1e-6)
    alike = (alike / lengths / lengths[:, None]).clip(0, 1)
    value = value * np.sqrt((alike**2).sum(axis=1))  # an oddity teaches nothing about the rest
    chosen: list[int] = []
    for _ in range(min(count, len(offered))):
        chosen.append(pick := int(value.argmax()))
        value = value * (1 - alike[pick])
        value[chosen] = -1
    return np.asarray(offered[chosen])
