"""Who in a new file is who in the old one."""

from collections.abc import Iterator
from difflib import get_close_matches

import numpy as np
import pandas as pd

from precompute.updating.records import Records

NOBODY = -1
SAME_ANSWER = 0.8  # the least likeness of an answer and its corrected text
MOST_COMPARISONS = 20_000  # of two texts; each takes up to a millisecond
TELLING_LENGTH = 20  # characters; two people may well both write something shorter


def match_rows(old: Records, new: Records) -> np.ndarray:
    """For each new row, the position of the same person's old row, or NOBODY.

    The surest evidence is used first, and each later kind only for the rows that are still free.
    """
    earlier = np.full(len(new), NOBODY)
    for before, after in zip(_evidence(old), _evidence(new), strict=True):
        if (earlier != NOBODY).sum() == min(len(old), len(new)):  # nobody is left to match
            return earlier
        free = after[earlier[after.index] == NOBODY], before[~before.index.isin(earlier)]
        pairs = pd.merge(*map(_numbered, free), on=["key", "repeat"], suffixes=("", "_before"))
        earlier[pairs["position"]] = pairs["position_before"]
    for position, before in _lightly_edited(old, new, earlier):
        earlier[position] = before
    return earlier


def nearly_the_same(text: str, others: list[str]) -> str | None:
    """The one of `others` that could be this text after a correction, if any."""
    return next(iter(get_close_matches(text, others, 1, SAME_ANSWER)), None)


def _lightly_edited(old: Records, new: Records, earlier: np.ndarray) -> list[tuple[int, int]]:
    """Pairs of free rows with no id, the same background, and answers that are nearly the same."""
    free = ~old.ids.index.isin(earlier), earlier == NOBODY
    before, after = (_by_background(*side) for side in zip((old, new), free, strict=True))
    shared = [(before[key], after[key]) for key in before if key in after]
    pairs, budget = [], MOST_COMPARISONS
    for was, now in sorted(shared, key=lambda group: len(group[0]) * len(group[1])):
        if (budget := budget - len(was) * len(now)) < 0:
            break
        for text, position in was.items():
            if edited := nearly_the_same(text, list(now)):
                pairs.append((now.pop(edited), position))
    return pairs


def _by_background(records: Records, free: np.ndarray) -> dict[int, dict[str, int]]:
    """For each background, the free rows' positions under all that they wrote."""
    rows = np.flatnonzero(free & (records.ids == "").to_numpy()).tolist()
    backgrounds, answers = _keys(records.ids, records.background), records.answers.to_numpy()
    groups: dict[int, dict[str, int]] = {}
    for row, background in zip(rows, backgrounds[rows], strict=True):
        if len(text := " ".join(answers[row])) >= TELLING_LENGTH:
            groups.setdefault(background, {})[text] = row
    return groups


def _evidence(records: Records) -> Iterator[pd.Series]:
    """Each kind of evidence, as a key for each row that has it."""
    has_id, ids = records.ids != "", _keys(records.ids)  # texts are slow to hash, so only once
    answers, background = (
        pd.DataFrame({name: _keys(texts[name]) for name in texts}, ids.index)
        for texts in (records.answers, records.background)
    )
    yield _keys(ids, answers, background)
    yield _keys(ids, answers)[has_id]
    telling = pd.DataFrame(
        {name: _is_telling(records.answers[name]) for name in answers}, ids.index
    )
    # Before the id alone, because some tools number the rows afresh in every export.
    yield _keys(answers, background)[telling.any(axis=1)]
    yield ids[has_id]
    for question in answers:
        yield answers[question][telling[question] & ~has_id]
    # Lastly, rows that differ in one cell of their background. Hashes add up, so that is quick.
    cells = [_keys(background[name] + place) for place, name in enumerate(background)]
    whole = sum(cells, _keys(ids, answers))
    for one in cells:
        yield (whole - one)[~has_id]


def _is_telling(answers: pd.Series) -> pd.Series:
    """Whether an answer is enough to know its writer by."""
    return (answers.str.len() >= TELLING_LENGTH) & ~answers.duplicated(keep=False)


def _keys(*columns: pd.Series | pd.DataFrame) -> pd.Series:
    return pd.util.hash_pandas_object(pd.concat(columns, axis=1), index=False)


def _numbered(keys: pd.Series) -> pd.DataFrame:
    """Rows with equal keys are paired in the order of the files."""
    repeat = keys.groupby(keys).cumcount()
    return pd.DataFrame({"key": keys, "repeat": repeat, "position": keys.index})
