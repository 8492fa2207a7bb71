"""The random sample that is checked: stratified by side, and drawn one answer at a time.

Wherever the reader stops, what has been read so far is itself a stratified random sample.
"""

from math import ceil

import numpy as np

from precompute.codebook.book import CHECKED, TAUGHT, Codebook
from precompute.codebook.steps import Draw
from precompute.survey.respondents import SIDES

LEAST_PART = 0.25  # a side with less of the respondents is drawn as if it had this much
FEWEST = 20  # checks that may correct a count
MOST_SKIPPED = 0.05


def is_complete(book: Codebook) -> np.ndarray:
    """The answers that a person has read for every code."""
    return np.asarray((book.source >= TAUGHT).all(axis=1))


def waiting(book: Codebook) -> np.ndarray:
    """The drawn answers that have yet to be read for some code, in the order drawn."""
    return np.asarray(book.drawn[~is_complete(book)[book.drawn]])


def draw(book: Codebook, count: int, seed: int) -> Draw | None:
    """Draw until `count` answers are waiting. Those already read join the sample for nothing.

    Answers that were added since the last draw are first sampled at the same rate as the rest.
    """
    answers, stratum, fresh = book.answers, book.stratum.copy(), dict[str, list[str]]()
    for side in np.unique(answers.sides[stratum < 0]):
        members = np.flatnonzero((answers.sides == side) & (book.stratum < 0))
        stratum[members] = len(book.strata) + len(fresh)
        fresh[str(side)] = answers.keys_of(members)
    order = _random_order(book, stratum, [*book.strata, *fresh], seed)
    rate = len(book.drawn) / max(int(np.sum(book.stratum >= 0)), 1)
    owed = np.zeros(len(order), bool)
    for number, keys in enumerate(fresh.values(), len(book.strata)):
        owed[np.flatnonzero(stratum[order] == number)[: ceil(rate * len(keys))]] = True
    order, complete = np.r_[order[owed], order[~owed]], is_complete(book)
    waiting_before = len(waiting(book)) + np.cumsum(~complete[order]) - ~complete[order]
    chosen = order[: max(owed.sum(), np.sum(waiting_before < count))]
    if not len(chosen):
        return None
    read = answers.keys_of(chosen[complete[chosen]])
    return Draw(strata=fresh, answers=answers.keys_of(chosen), already_read=read)


def _random_order(book: Codebook, stratum: np.ndarray, sides: list[str], seed: int) -> np.ndarray:
    """The undrawn answers, each next one from the stratum that is furthest below its part."""
    weights = book.answers.weights
    part = np.bincount(stratum, weights, len(sides)) / weights.sum()
    for side in SIDES:
        own = np.array(sides) == side
        part[own] *= max(1, LEAST_PART / max(part[own].sum(), 1e-9))
    undrawn = np.setdiff1d(np.arange(len(stratum)), book.drawn)
    undrawn = np.random.default_rng([seed, len(book.drawn)]).permutation(undrawn)
    turn = np.empty(len(undrawn))
    for number, share in enumerate(part):
        own = stratum[undrawn] == number
        taken = (stratum[book.drawn] == number).sum()
        turn[own] = (taken + np.arange(own.sum()) + 0.5) / max(share, 1e-9)
    return np.asarray(undrawn[np.argsort(turn, kind="stable")])


def _read_so_far(book: Codebook) -> np.ndarray:
    """Whether each drawn answer was read, as far down as the readings are still a random sample.

    Reading only some of a draw would be the reader's choice and no longer chance. So the sample
    ends where more than a few answers have been skipped, and readings past that only teach.
    """
    source = book.source[book.drawn]
    read = (source == CHECKED).any(axis=1) | (source >= TAUGHT).all(axis=1)
    read |= book.already_read[book.drawn]
    ends = np.flatnonzero(read & (np.cumsum(~read) <= MOST_SKIPPED * np.arange(1, len(read) + 1)))
    return np.asarray(read[: ends[-1] + 1 if len(ends) else 0])


def covered(book: Codebook) -> np.ndarray:
    """The answers that the check speaks for. Added ones join once their own draw has been read."""
    return np.asarray(book.covered_after <= len(_read_so_far(book)))


def counted(book: Codebook) -> np.ndarray:
    """The drawn answers whose readings correct the counts."""
    answers = book.drawn[np.flatnonzero(_read_so_far(book))]
    return np.asarray(answers[covered(book)[answers]])


def unsampled(book: Codebook) -> int:
    """How many answers have been added since the last draw."""
    return int(np.sum(book.stratum < 0)) if book.strata else 0
