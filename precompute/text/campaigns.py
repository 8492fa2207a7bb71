"""Finding campaigns: many answers that are copies, or light edits, of one letter.

MinHash puts answers that share most of their word pairs into the same buckets. Likely letters are
then tried in turn, each against the answers in its buckets. A bucket is opened at most twice, so
the time is about linear in the number of words.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from rapidfuzz.distance import LCSseq

from precompute.text.cleaning import split_words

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
    numbers = defaultdict[str, int](count().__next__)
    worded = {
        text: tuple(map(numbers.__getitem__, split_words(text[:CHARACTERS_COMPARED])))
        for text in dict.fromkeys(texts)
    }
    senders = Counter(worded[text] for text in texts if len(worded[text]) >= FEWEST_WORDS)
    versions = list(senders)
    groups = _group(versions, np.array(list(senders.values())), sum(map(bool, texts)))
    groups.sort(key=lambda group: -sum(senders[versions[member]] for member in group))
    campaign = {versions[one]: number for number, group in enumerate(groups, 1) for one in group}
    letters = {versions[group[0]] for group in groups}
    return (
        np.array([campaign.get(worded[text], 0) for text in texts], np.int32),
        np.array([worded[text] in letters for text in texts], bool),
    )


def _group(versions: list[tuple[int, ...]], senders: np.ndarray, answers: int) -> list[list[int]]:
    """Groups of distinct texts that have enough senders, each with its letter first."""
    if not versions:
        return []
    buckets = _buckets(versions)
    in_bucket = np.bincount(buckets.ravel(), np.repeat(senders, BANDS))
    by_bucket = np.argsort(buckets.ravel(), kind="stable") // BANDS
    starts = np.r_[0, np.cumsum(np.bincount(buckets.ravel()))]
    openings = np.zeros(len(in_bucket), np.int8)
    taken = np.zeros(len(versions), bool)

    def neighbours(members: list[int]) -> set[int]:
        own = np.unique(buckets[members])
        own = own[(openings[own] < MOST_OPENINGS) & (starts[own + 1] - starts[own] > 1)]
        openings[own] += 1
        return {one for at in own for one in by_bucket[starts[at] : starts[at + 1]].tolist()}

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
            taken[group] = True
            groups.append(group)
    return groups


def _fewest_senders(words: int, answers: int) -> float:
    return next(max(senders, part * answers) for least, senders, part in NEEDED if words >= least)


def _is_copy(text: tuple[int, ...], letter: tuple[int, ...]) -> bool:
    return LCSseq.similarity(text, letter) >= max(OF_LETTER * len(letter), OF_COPY * len(text))


def _buckets(versions: list[tuple[int, ...]]) -> np.ndarray:
    """(texts, BANDS) bucket numbers, from the MinHash of each text's pairs of words."""
    sizes = np.array(list(map(len, versions)))
    words = np.fromiter((word for version in versions for word in version), np.uint64)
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
        distinct, bucket = np.unique(signature, return_inverse=True)
        buckets[:, band], used = bucket + used, used + len(distinct)
    return buckets
