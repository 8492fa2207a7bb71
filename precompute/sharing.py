"""What other eyes may see of a study. docs/sharing.md states the rules.

Slides, the report, the exports and the read-only server all draw from `shared(study)`. Its tables
have already lost whatever is private, so the code that draws them needs no rule of its own.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from precompute.study.notes import quote_key
from precompute.study.reader import Study, remembered
from precompute.text.masking import mask
from precompute.text.screening import WITHHELD as WITHHELD
from precompute.text.screening import screen

HIDDEN = "[hidden]"
FEWEST_PEOPLE = 10  # in a group whose figures are shown
GROUP_SIZES = "base", "answers", "people"  # the columns that tables keep a group's size in


class SharedStudy(Study):
    """A study as `shared` returns it."""

    def __init__(self, original: Study, rows: pd.DataFrame) -> None:
        super().__init__(original.folder)
        self.manifest, self.original, self._shared_rows = original.manifest, original, rows

    def table(self, name: str, /, **equal: Any) -> pd.DataFrame:
        if name != "rows":
            return self.original.table(name, **equal)
        rows = self._shared_rows
        for column, value in equal.items():
            rows = rows[rows[column] == value]
        return rows


def shared(study: Study) -> Study:
    """The study as other eyes may see it, under its present pins and hidden answers.

    - A hidden answer reads `HIDDEN`.
    - An answer with contact details or a person's name reads `WITHHELD`, unless it is pinned.
    - Contact details are masked, in pinned answers too.
    - Each id is replaced by its row's number.
    - A group of fewer than `FEWEST_PEOPLE` has no figures (see `without_small_groups`).
    """
    study = unshared(study)
    if study.is_scaling:  # it stores no answers, and its names are its results
        return study
    return _shared(study, study.notes.hidden, study.notes.pinned)


def is_shared(study: Study) -> bool:
    return isinstance(study, SharedStudy)


def unshared(study: Study) -> Study:
    """The analyst's own study, for computing with. Its text is not for showing."""
    return study.original if isinstance(study, SharedStudy) else study


@remembered(1)
def _shared(study: Study, hidden: tuple[str, ...], pinned: tuple[str, ...]) -> Study:
    rows, (masked, unpinned) = study.rows, _screened(study)
    text = unpinned.mask(marked(study, pinned), masked).mask(marked(study, hidden), HIDDEN)
    stated = rows["stance_value"]
    safe = rows.drop(columns="unrepaired", errors="ignore").assign(
        id=rows["row"].astype(str),
        text=text,
        cut=rows["cut"] & ~text.isin([HIDDEN, WITHHELD]),
        stance_value=stated.map({value: mask(value) for value in stated.unique()}),
    )
    return SharedStudy(study, safe)


@remembered(1)
def _screened(study: Study) -> tuple[pd.Series, pd.Series]:
    return screen(study.rows["text"])


def quote_keys(study: Study, positions: Iterable[int] | None = None) -> pd.Series:
    """What the answers at these positions, or all, are known by in the notes.

    Sharing does not change a key. Nor does repair: an answer that was pinned or hidden while its
    text was still garbled keeps the key of that text.
    """
    study, notes = unshared(study), study.notes
    keys = _all_keys(study) if positions is None else _keys_of(study.rows.iloc[list(positions)])
    was_marked = keys["unrepaired"].isin([*notes.pinned, *notes.hidden])
    return keys["text"].mask(was_marked, keys["unrepaired"])


@remembered(1)
def _all_keys(study: Study) -> pd.DataFrame:
    return _keys_of(study.rows)


def _keys_of(rows: pd.DataFrame) -> pd.DataFrame:
    texts = rows.reindex(columns=["text", "unrepaired"], fill_value="")
    keys = {name: [text and quote_key(text) for text in texts[name].tolist()] for name in texts}
    return pd.DataFrame(keys, rows.index, dtype=str)


def marked(study: Study, keys: tuple[str, ...]) -> np.ndarray:
    """Which rows hold one of these pinned or hidden answers."""
    if not keys:
        return np.zeros(len(study.rows), bool)
    return _all_keys(unshared(study)).isin(keys).any(axis=1).to_numpy()


def shared_passage(study: Study, position: int, passage: str) -> str | None:
    """A part of the answer at this position as other eyes may see it, or None if they may not."""
    whole, part = shared(study).rows["text"].iat[position], mask(passage)
    if whole in (HIDDEN, WITHHELD):
        return None
    return part if " ".join(part.split()) in " ".join(whole.split()) else None


def without_small_groups(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    """For a shared study, blank the figures of each row that describes too few people.

    The table has a row for each group, with its number of people in one of `GROUP_SIZES`. The
    group's name and size stay. The analyst's own study gets its table back as it is.
    """
    if not is_shared(study):
        return table
    size = next(name for name in GROUP_SIZES if name in table)
    small = table[size] < FEWEST_PEOPLE
    figures = table.select_dtypes("float").columns.drop(size, errors="ignore")
    return table.assign(**{name: table[name].mask(small) for name in figures})
