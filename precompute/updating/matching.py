"""Who in a new file is who in the old one."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from precompute.updating.records import Records

NOBODY = -1


def match_rows(old: Records, new: Records) -> np.ndarray:
    """For each new row, the position of the same person's old row, or NOBODY.

    The surest evidence is used first, and each later kind only for the rows that are still free.
    """
    earlier = np.full(len(new), NOBODY)
    for (before, unique), (after, _) in zip(_evidence(old), _evidence(new), strict=True):
        free_before = before[~before.index.isin(earlier)]
        free_after = after[earlier[after.index] == NOBODY]
        if unique:
            free_before, free_after = (
                one.drop_duplicates(keep=False) for one in (free_before, free_after)
            )
        pairs = _numbered(free_after).merge(_numbered(free_before), on=["key", "repeat"])
        earlier[pairs["position_x"]] = pairs["position_y"]
    return earlier


def _evidence(records: Records) -> Iterator[tuple[pd.Series, bool]]:
    """Keys for the rows that have one, and whether a key counts only where no other row has it."""
    ids, answers = records.ids, records.answers
    has_id, answered = ids != "", (answers != "").any(axis=1)
    yield _keys(ids, answers, records.background), False
    yield _keys(ids, answers)[has_id | answered], False
    # Before the id alone, because some tools number the rows afresh in every export.
    yield _keys(answers, records.background)[answered & ~answers.duplicated(keep=False)], True
    yield _keys(ids)[has_id], False
    for question in answers:
        yield _keys(answers[question])[~has_id & (answers[question] != "")], True


def _keys(*columns: pd.Series | pd.DataFrame) -> pd.Series:
    return pd.util.hash_pandas_object(pd.concat(columns, axis=1), index=False)


def _numbered(keys: pd.Series) -> pd.DataFrame:
    """Rows with equal keys are paired in the order of the files."""
    repeat = keys.groupby(keys).cumcount()
    return pd.DataFrame({"key": keys, "repeat": repeat, "position": keys.index})
