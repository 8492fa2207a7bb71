"""Finding campaigns: many answers that are copies, or light edits, of one letter.

MinHash puts answers that share most of their word pairs into the same buckets. Likely letters are
then tried in turn, each against the answers in its buckets. A bucket is opened at most twice, so
the time is about linear in the number of words.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count, pairwise

import numpy as np
import pandas as pd
from rapidfuzz.distance import LCSseq

from precompute.text.cleaning import plain, words_in
from precompute.text.pieces import split_by_piece

CAMPAIGN_COPY = "campaign copy"  # the status of every sender but the one that is counted

FEWEST_WORDS = 10  # fewer is a stock answer, which many people write unprompted
FEWEST_SENDERS = 5
# By a text's least length in words: the senders that it needs, and their part of all answers. The
# shorter the text and the more people answer, the more of them write it by chance.
NEEDED = (45, FEWEST_SENDERS, 0), (20, FEWEST_SENDERS, 0.006), (FEWEST_WORDS, 10, 0.02)
OF_LETTER, OF_COPY = 0.72, 0.5  # the parts of each that the words they share in order must make
CHARACTERS_COMPARED = 3_000  # from the start of a long text
BANDS, HASHES_PER_BAND = 24, 3
MOST_OPENINGS = 2


def find_campaigns(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each answer's campaign (1 for the largest, 0 for none), and whether it is the very letter.

    Blank texts are ignored.
    """
    return _campaigns(tuple(texts))


@lru_cache(1)  # the set-up page asks again after every change of a column
def _campaigns(texts: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    starts = [plain(text[:CHARACTERS_COMPARED]) for text in texts]
    _, words, text_of = split_by_piece(starts, words_in)
    numbers, ends = words.tolist(), np.searchsorted(text_of, np.arange(len(texts) + 1)).tolist()
    places = defaultdict[tuple[int, ...], int](count().__next__)  # of each version of the words
    version_of = np.array([places[tuple(numbers[a:b])] for a, b in pairwise(ends)], int)
    versions = list(places)
    long = np.flatnonzero([len(version) >= FEWEST_WORDS for version in versions])
    senders = np.bincount(version_of)[long]
    groups = _group([versions[one] for one in long], senders, sum(map(bool, texts)))
    groups.sort(key=lambda group: -senders[group].sum())
    campaign, is_letter = np.zeros(len(versions), np.int32), np.zeros(len(versions), bool)
    for number, group in enumerate(groups, 1):
        campaign[long[group]], is_letter[long[group[0]]] = number, True
    return campaign[version_of], is_letter[version_of]


def _group(versions: list[tuple[int, ...]], senders: np.ndarray, answers: int) -> list[list[int]]:
    """Groups of distinct texts that have enough senders, each with its letter first."""
    if not versions:
        return []
    buckets = _buckets(versions)
    in_bucket = np.bincount(buckets.ravel(), np.repeat(senders, BANDS))
    sizes = np.bincount(buckets.ravel())
    by_bucket = np.argsort(buckets.ravel(), kind="stable") // BANDS
    starts = np.r_[0, np.cumsum(sizes)]
    openings_left = np.where(sizes > 1, MOST_OPENINGS, 0).tolist()
    taken = [False] * len(versions)

    def neighbours(members: list[int]) -> set[int]:
        found = set[int]()
        for bucket in {at for one in members for at in buckets[one].tolist() if openings_left[at]}:
            openings_left[bucket] -= 1
            found.update(by_bucket[starts[bucket] : starts[bucket + 1]].tolist())
        return found

    # The unedited letter shares buckets with more of its copies than any edit of it does.
    company = in_bucket[buckets]
    likely = np.flatnonzero((company - senders[:, None]).sum(axis=1) + senders >= FEWEST_SENDERS)
    groups = []
    for first in likely[np.argsort(-company[likely].sum(axis=1), kind="stable")].tolist():
        if taken[first]:
            continue
        letter, group, joined, tried = versions[first], [first], [first], {first}
        while joined:
            candidates = sorted(neighbours(joined) - tried)
            tried.update(candidates)
            joined = [
                one for one in candidates if not taken[one] and _is_copy(versions[one], letter)
            ]
            group += joined
        if senders[group].sum() >= _fewest_senders(len(letter), answers):
            for one in group:
                taken[one] = True
            groups.append(group)
    return groups


def _fewest_senders(words: int, answers: int) -> float:
    return next(max(senders, part * answers) for least, senders, part in NEEDED if words >= least)


def _is_copy(text: tuple[int, ...], letter: tuple[int, ...]) -> bool:
    return LCSseq.similarity(text, letter) >= max(OF_LETTER * len(letter), OF_COPY * len(text))


def _buckets(versions: list[tuple[int, ...]]) -> np.ndarray:
    """(texts, BANDS) bucket numbers, from the MinHash of each text's pairs of words."""
    sizes = np.array(list(map(len, versions)))
    words = np.fromiter(chain.from_iterable(versions), np.uint64)
    ends = np.cumsum(sizes)
    pairs = np.delete((words[:-1] << np.uint64(32)) + words[1:], ends[:-1] - 1)
    pairs = (pairs ^ (pairs >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    pairs ^= pairs >> np.uint64(32)
    starts = ends - sizes - np.arange(len(sizes))
    rng = np.random.default_rng(0)  # the same campaigns, whatever the study's seed
    buckets, used = np.empty((len(versions), BANDS), np.int64), 0
    for band in range(BANDS):
        signature = np.zeros(len(versions), np.uint64)
        for factor in rng.integers(2**63, size=HASHES_PER_BAND, dtype=np.uint64) * 2 + 1:
            signature = signature * factor + np.minimum.reduceat(pairs * factor, starts)
        bucket, distinct = pd.factorize(signature)
        buckets[:, band], used = bucket + used, used + len(distinct)
    return buckets
