"""The other questions that share a codebook, and where a new code starts from in each of them."""

from collections.abc import Sequence

import numpy as np

from precompute.codebook.features import Features
from precompute.codebook.suggestions import likeness, standing_out
from precompute.codebook.workspace import Workspace, journal_name, workspace
from precompute.study.questions import question_folders
from precompute.study.reader import open_study


def partners(space: Workspace) -> list[Workspace]:
    names = space.journal.partners()
    folders = question_folders(space.study.folder).values() if names else []
    studies = (open_study(folder) for folder in folders if journal_name(folder) in names)
    return [workspace(study) for study in studies if study.ks]


def described_by(other: Workspace, space: Workspace, numbers: np.ndarray) -> Features:
    """Some of one question's answers, in the features of the `other` question."""
    texts, vectors = [space.answers.texts[number] for number in numbers], space.vectors
    return other.describer.describe(texts, None if vectors is None else vectors[numbers])


def drafts_elsewhere(
    space: Workspace, drafts: Sequence[np.ndarray], split: str | None = None
) -> dict[str, list[list[str]]]:
    """For each partner, the keys of its answers that are like each of these lists of answers.

    If the lists are the parts of a `split` code, each answer that has it goes to the nearest.
    """
    keys = {}
    for other in partners(space):
        alike = [
            likeness(other, described_by(other, space, numbers))
            if len(numbers)
            else np.zeros(len(other.answers))
            for numbers in drafts
        ]
        if split is None:
            chosen = [standing_out(other, column) for column in alike]
        else:
            members, nearest = (
                other.coded().members[:, other.book.column(split)],
                np.argmax(alike, 0),
            )
            chosen = [np.flatnonzero(members & (nearest == part)) for part in range(len(drafts))]
        keys[other.journal.question] = list(map(other.answers.keys_of, chosen))
    return keys
