"""Who in a new file is who in the old one."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from precompute.updating.records import Records

NOBODY = -1
TELLING_LENGTH = 20  # characters; two people may well both write something shorter


def match_rows(old: Records, new: Records) -> np.ndarray:
    """For each new row, the position of the same person's old row, or NOBODY.

    The surest evidence is used first, and each later kind only for the rows that are still free.
    """
    earlier = np.full(len(new), NOBODY)
    for before, after in zip(_evidence(old), _evidence(new), strict=True):
        free = after[earlier[after.index] == NOBODY], before[~before.index.isin(earlier)]
        pairs = pd.merge(*map(_numbered, free), on=["key", "repeat"], suffixes=("", "_before"))
        earlier[pairs["position"]] = pairs["position_before"]
    return earlier


def _evidence(records: Records) -> Iterator[pd.Series]:
    """Each kind of evidence, as a key for each row that has it."""
    ids, answers = records.ids, records.answers
    has_id = ids != ""
    telling = pd.DataFrame({name: _is_telling(answers[name]) for name in answers}, ids.index)
    yield _keys(ids, answers, records.background)
    yield _keys(ids, answers)[has_id]
    # Before the id alone, because some tools number the rows afresh in every export.
    yield _keys(answers, records.background)[telling.any(axis=1)]
    yield _keys(ids)[has_id]
    for question in answers:
        yield _keys(answers[question])[telling[question] & ~has_id]
    # Lastly, rows that differ in one cell of their background. Hashes add up, so that is quick.
    background = [_keys(f"{name}=" + column) for name, column in records.background.items()]
    whole = sum(background, _keys(ids, answers))
    for one in background:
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
