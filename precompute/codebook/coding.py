"""The codebook as a `Coding`, from which findings, effects, trends, quotes and slides are drawn."""

from dataclasses import replace

import numpy as np

from precompute.codebook.coded import Coded
from precompute.codebook.correction import Corrected, correct
from precompute.codebook.teaching import counted_answers
from precompute.codebook.workspace import has_codebook, workspace
from precompute.coding import Category, Check, Coding
from precompute.coding.types import Kind, themes_of
from precompute.sharing import unshared
from precompute.study.reader import Study, remembered

NOT_CHECKED = "machine estimate, not checked"
BY_PEOPLE = "every answer coded by a person"
OTHER = "other"  # stands for a code's id, and means the answers that have none


def code_coding(study: Study) -> Coding | None:
    """The codes, if the study has any: the same object until the codebook changes."""
    return _codes(unshared(study), workspace(study).coded()) if has_codebook(study) else None


def theme_coding(study: Study) -> Coding | None:
    """The codes' themes, if they have any. An answer has a theme if it has any of its codes."""
    if not has_codebook(study) or not any(code.theme for code in workspace(study).book.codes):
        return None
    return _themes(unshared(study), workspace(study).coded())


def other_coding(study: Study) -> Coding | None:
    """The answers that have none of the codes, as a single category, corrected like the rest."""
    return _other(unshared(study), workspace(study).coded()) if has_codebook(study) else None


def bases(corrected: Corrected) -> list[str]:
    """What each percentage rests on."""
    newer = f", but not on {corrected.left_out:,} added since" if corrected.left_out else ""
    checked = (
        f"checked on {counted_answers(count)}{newer}" if count else NOT_CHECKED
        for count in corrected.checked.sum(axis=0)
    )
    return [
        BY_PEOPLE if exact else basis for exact, basis in zip(corrected.exact, checked, strict=True)
    ]


@remembered(1)
def _codes(study: Study, coded: Coded) -> Coding:
    categories = [
        Category(code.id, code.name, theme=code.theme, definition=code.definition, basis=basis)
        for code, basis in zip(coded.book.codes, bases(coded.corrected), strict=True)
    ]
    return _coding(study, "codes", categories, coded.values, coded.members, coded.corrected)


@remembered(1)
def _themes(study: Study, coded: Coded) -> Coding:
    themes, holds = themes_of(_codes(study, coded).categories)
    evidence = coded.evidence.any_of([np.flatnonzero(own).tolist() for own in holds.T])
    corrected, members = correct(coded.book, evidence), coded.members @ holds
    categories = [
        replace(theme, basis=basis) for theme, basis in zip(themes, bases(corrected), strict=True)
    ]
    return _coding(study, "themes", categories, evidence.values, members, corrected)


@remembered(1)
def _other(study: Study, coded: Coded) -> Coding:
    coded_at_all = coded.evidence.any_of([list(range(len(coded.book.codes)))])
    evidence = replace(
        coded_at_all, guesses=1 - coded_at_all.guesses, values=1 - coded_at_all.values
    )
    corrected = correct(coded.book, evidence)
    other = Category(OTHER, "Other", basis=bases(corrected)[0], rest=True)
    return _coding(study, "codes", [other], evidence.values, coded.uncovered[:, None], corrected)


def file_rows(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """The position of every row with an answer, and the number of the answer that stands for it."""
    positions = workspace(study).answers.positions
    rows = np.flatnonzero(study.answered & np.isin(study.originals, positions))
    return rows, np.searchsorted(positions, study.originals[rows])


def _coding(
    study: Study,
    kind: Kind,
    categories: list[Category],
    values: np.ndarray,
    members: np.ndarray,
    corrected: Corrected,
) -> Coding:
    rows, answer = file_rows(study)
    check = Check(corrected.outcomes[answer], corrected.miss[answer], corrected.checked[answer])
    return Coding(
        kind=kind,
        measure="mentions",
        categories=tuple(categories),
        rows=rows,
        values=values[answer],
        members=members[answer],
        weights=study.weights[rows],
        counted=~study.copies[rows],
        check=check if corrected.checked.any() else None,
    )
