"""What other eyes may see of a study. docs/sharing.md states the rules.

Slides, the report, the exports and the read-only server all draw from `shared(study)`. Its tables
and answers lack whatever is private, so the code that draws them needs no rule of its own.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from precompute.analysis.sample import COMBINED
from precompute.study.model import Model
from precompute.study.notes import quote_key
from precompute.study.reader import Study, remembered
from precompute.text.masking import mask
from precompute.text.screening import WITHHELD, screener

HIDDEN = "[hidden]"
FEWEST_PEOPLE = 10  # in a group whose figures are shown
GROUP_SIZES = "base", "answers", "people"  # the columns that tables keep a group's size in


class SharedStudy(Study):
    """A study as `shared` returns it.

    Its `rows` have no `text`. `answer` screens each one when it is first read, since a report
    quotes few of them.
    """

    def __init__(self, original: Study, hidden: tuple[str, ...], pinned: tuple[str, ...]) -> None:
        super().__init__(original.folder)
        self.manifest, self.original = original.manifest, original
        self._hidden, self._pinned = marked(original, hidden), marked(original, pinned)
        rows, stated = original.rows, original.rows["stance_value"]
        self._tables["rows"] = rows.drop(columns=["text", "unrepaired"]).assign(
            id=rows["row"].astype(str),
            stance_value=stated.replace({value: mask(value) for value in stated.unique()}),
        )

    def table(self, name: str, /, **equal: Any) -> pd.DataFrame:
        if name == "rows":
            return super().table(name, **equal)
        return self.original.table(name, **equal)

    def model(self, k: int, family: str = COMBINED) -> Model:
        return self.original.model(k, family)

    def answer(self, position: int) -> str:
        if self._hidden[position]:
            return HIDDEN
        text = self.original.answer(position)
        return mask(text) if self._pinned[position] else _screener(self.original)(text)

    @cached_property
    def answers(self) -> pd.Series:
        return self.answers_at(range(len(self.rows)))

    @cached_property
    def answered(self) -> np.ndarray:
        return self.original.answered


class SharedScaling(Study):
    """A scaling study as `shared` returns it. Its names are its results, so they stay."""

    def table(self, name: str, /, **equal: Any) -> pd.DataFrame:
        table = super().table(name, **equal)
        return table.assign(text=table["text"].map(self._screened)) if name == "texts" else table

    @cached_property
    def _screened(self) -> Callable[[str], str]:
        return screener(super().table("texts")["text"].tolist())


def shared(study: Study) -> Study:
    """The study as other eyes may see it, under its present pins and hidden answers.

    - A hidden answer reads `HIDDEN`.
    - An answer with contact details or a person's name reads `WITHHELD`, unless it is pinned.
    - Contact details are masked, in pinned answers too.
    - Each id is replaced by its row's number.
    - A group of fewer than `FEWEST_PEOPLE` has no figures (see `without_small_groups`).
    """
    study = unshared(study)
    return _shared(study, study.notes.hidden, study.notes.pinned)


def is_shared(study: Study) -> bool:
    return isinstance(study, SharedStudy)


def unshared(study: Study) -> Study:
    """The analyst's own study, for computing with. Its text is not for showing."""
    return study.original if isinstance(study, SharedStudy) else study


@remembered(1)
def _shared(study: Study, hidden: tuple[str, ...], pinned: tuple[str, ...]) -> Study:
    return SharedScaling(study.folder) if study.is_scaling else SharedStudy(study, hidden, pinned)


@remembered(1)
def _screener(study: Study) -> Callable[[str], str]:
    return screener(study.answers.tolist())


def quote_keys(study: Study, positions: Iterable[int] | None = None) -> pd.Series:
    """What the answers at these positions, or all, are known by in the notes.

    Sharing does not change a key. Nor does repair: an answer that was pinned or hidden while its
    text was still garbled keeps the key of that text.
    """
    study, notes = unshared(study), study.notes
    if positions is None:
        chosen: Sequence[int] = range(len(study.rows))
        keys = _all_keys(study)
    else:
        keys = _keys_of(study, chosen := list(positions))
    marks = {*notes.pinned, *notes.hidden}
    return pd.Series([old if old in marks else key for key, old in keys], chosen, str)


@remembered(1)
def _all_keys(study: Study) -> list[tuple[str, str]]:
    return _keys_of(study, range(len(study.rows)))


def _keys_of(study: Study, positions: Sequence[int]) -> list[tuple[str, str]]:
    """The key of each answer's text, and of its text before repair if that was another."""
    columns = (study.rows[name].array[positions].tolist() for name in ("text", "unrepaired"))
    texts = zip(*columns, strict=True)
    return [(text and quote_key(text), old and quote_key(old)) for text, old in texts]


def marked(study: Study, keys: tuple[str, ...]) -> np.ndarray:
    """Which rows hold one of these pinned or hidden answers."""
    return _marked(unshared(study), keys) if keys else np.zeros(len(study.rows), bool)


@remembered(8)
def _marked(study: Study, keys: tuple[str, ...]) -> np.ndarray:
    wanted = set(keys)
    return np.array([key in wanted or old in wanted for key, old in _all_keys(study)], bool)


def shared_passage(study: Study, position: int, passage: str) -> str | None:
    """A part of the answer at this position as other eyes may see it, or None if they may not."""
    whole, part = shared(study).answer(position), mask(passage)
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
    if not small.any():
        return table
    figures = table.select_dtypes("float").columns.drop(size, errors="ignore")
    return table.assign(**{name: table[name].mask(small) for name in figures})
