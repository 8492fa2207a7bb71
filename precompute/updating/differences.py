"""How a file differs from the one that a survey was fitted to."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from precompute.errors import UserError, listed, quoted
from precompute.study.reader import Study
from precompute.survey.respondents import rows_with_stance
from precompute.survey.table import Table
from precompute.survey.values import key, keys
from precompute.updating.matching import NOBODY, match_rows
from precompute.updating.records import Records, paired_records

LEAST_IN_COMMON = 0.5  # of the different answers in the smaller of the two files
SAME_WEIGHT = 1e-6


@dataclass(frozen=True, repr=False)
class Differences:
    """How a file differs from a study's. Printing it gives `sentences`.

    Attributes
    ----------
    added, removed, changed : int
        Numbers of rows. Only the columns that the study uses can change a row.
    changed_in : dict
        How many rows changed in each column.
    new_columns, lost_columns : list of str
    earlier_rows : ndarray
        For each row of the file, the position of the same person in the study, or -1.
    """

    file: str
    earlier_file: str
    earlier_rows: np.ndarray
    removed: int
    changed: int
    changed_in: dict[str, int]
    by_id: bool
    new_columns: list[str]
    lost_columns: list[str]
    new_stances: dict[str, list[str]] = field(default_factory=dict)  # values, by their column

    @property
    def added(self) -> int:
        return int((self.earlier_rows == NOBODY).sum())

    @property
    def reordered(self) -> bool:
        return bool((np.diff(self.earlier_rows[self.earlier_rows != NOBODY]) < 0).any())

    @property
    def same_rows(self) -> bool:
        return not (self.added or self.removed or self.changed or self.reordered)

    @property
    def sentences(self) -> list[str]:
        rows = len(self.earlier_rows)
        told = [
            f"{self.file} has {rows:,} rows. Against the study's {self.earlier_file}: "
            f"{self.added:,} added, {self.removed:,} removed, {self.changed:,} changed and "
            f"{rows - self.added - self.changed:,} the same"
            f"{', in another order' if self.reordered else ''}."
        ]
        if self.changed:
            counts = (f"{quoted([name])} ({n:,})" for name, n in self.changed_in.items())
            told.append(f"The changes are in {listed(counts)}.")
        if self.by_id:
            told.append("People were matched by their id.")
        elif self.added and self.removed:
            told.append(
                "Without an id, people were matched by their answers, so someone whose answers "
                "were rewritten counts as removed and added."
            )
        if self.new_columns:
            told.append(f"New columns: {quoted(self.new_columns)}.")
        if self.lost_columns:
            told.append(f"Columns that are gone: {quoted(self.lost_columns)}.")
        return told + [
            f"New values of {column!r}, which count as neither side: {quoted(values)}."
            for column, values in self.new_stances.items()
        ]

    def __repr__(self) -> str:
        return "\n".join(self.sentences)


class NoSharedAnswers(UserError):
    """The file asks the study's questions, but of other people: a new wave, or another survey."""


def compare(questions: list[Study], table: Table) -> Differences:
    """Refuses a file that is no version of the one behind these questions of one survey."""
    old, new = paired_records(questions, table)
    manifest = questions[0].manifest
    if table.checksum != manifest.checksum:
        _check_related(old, new, manifest.source, table.name)
    earlier = match_rows(old, new)
    changes = _changes(old, new, earlier)
    columns = manifest.columns or list(table.cells)  # format 1 did not record them
    return Differences(
        file=table.name,
        earlier_file=manifest.source,
        earlier_rows=earlier,
        removed=len(old) - len(changes),
        changed=int(changes.any(axis=1).sum()),
        changed_in={str(name): int(count) for name, count in changes.sum().items() if count},
        by_id=bool((new.ids != "").any()),
        new_columns=[name for name in table.cells if name not in columns],
        lost_columns=[name for name in columns if name not in table.cells],
        new_stances=_new_stances(questions, table),
    )


def _check_related(old: Records, new: Records, earlier_file: str, file: str) -> None:
    """By the answers, since the ids of two unrelated surveys may well both run from 1."""
    common = possible = 0
    for question in old.answers:
        both = keys(pd.concat([old.answers[question], new.answers[question]]))
        before, after = (set(part.tolist()) - {""} for part in (both[: len(old)], both[len(old) :]))
        common += len(before & after)
        possible += min(len(before), len(after))
    if not possible:
        raise UserError(
            f"The study is of other data ({earlier_file!r}): {file} has no answers to its "
            "questions. If a column was renamed, give it its old name. If this is another survey, "
            "start a new study for it."
        )
    if common < LEAST_IN_COMMON * possible:
        raise NoSharedAnswers(
            f"The study is of other data ({earlier_file!r}): {common:,} of its answers are in "
            f"{file}. If that holds just a further wave, give the earlier file together with it. "
            "If it is another survey, start a new study for it."
        )


def _changes(old: Records, new: Records, earlier: np.ndarray) -> pd.DataFrame:
    """For each person in both files, whether each column differs."""
    now = np.flatnonzero(earlier != NOBODY)
    before = earlier[now]
    changes = {"(id)": _differs(old.ids, before, new.ids, now)}
    for was, is_now in (old.answers, new.answers), (old.background, new.background):
        changes |= {name: _differs(was[name], before, is_now[name], now) for name in was}
    for name in old.weights:
        was_weight = np.nan_to_num(old.weights[name].to_numpy()[before])
        weight = np.nan_to_num(new.weights[name].to_numpy()[now])
        both = (was_weight > 0) & (weight > 0)
        scale = np.median(weight[both] / was_weight[both]) if both.any() else 1
        changes[name] = ~np.isclose(scale * was_weight, weight, rtol=SAME_WEIGHT, atol=0)
    return pd.DataFrame(changes)


def _differs(old: pd.Series, before: np.ndarray, new: pd.Series, now: np.ndarray) -> np.ndarray:
    return np.asarray(old.array[before] != new.array[now])


def _new_stances(questions: list[Study], table: Table) -> dict[str, list[str]]:
    new = {}
    for study in questions:
        settings = study.settings
        if (column := settings.stance) and table.has(column):
            cells, known = table[column], {"", *keys(study.rows["stance_value"]).unique()}
            for value in *settings.support, *settings.oppose:
                cells = cells.mask(
                    rows_with_stance(table, table.column(column), value, settings), ""
                )
            if values := [value for value in cells.unique() if key(value) not in known]:
                new[column] = values
    return new
