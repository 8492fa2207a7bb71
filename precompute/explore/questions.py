"""Results across the questions of one survey."""

import numpy as np
import pandas as pd

from precompute.codebook.coding import code_coding
from precompute.codebook.workspace import has_codebook, workspace
from precompute.coding import Coding
from precompute.explore.sides import prevalence, sides
from precompute.sharing import is_shared, shared
from precompute.study.questions import question_folders
from precompute.study.reader import Study, open_study
from precompute.survey.values import key

MENTION_LEVELS = pd.Index(["Mention it", "Do not"])


def fitted_questions(study: Study) -> dict[str, Study]:
    """Each question that has results, this one among them. They are shared if this one is."""
    studies = {}
    for name, folder in question_folders(study.folder).items():
        if name == study.question_name:
            studies[name] = study
        elif (other := open_study(folder)).ks:
            studies[name] = shared(other) if is_shared(study) else other
    return studies


def _coded_questions(study: Study) -> dict[str, Study]:
    """The other questions that have a codebook, and whose rows are this one's."""
    return {
        name: other
        for name, other in fitted_questions(study).items()
        if other is not study and other.manifest.checksum == study.manifest.checksum
        if has_codebook(other)
    }


def _variable(question: str, code_id: str) -> str:
    return f"({question}: {code_id})"


def code_variables(study: Study) -> dict[str, str]:
    """Each code of the other questions as something to compare by, with a caption."""
    return {
        _variable(name, code.id): f"“{code.name}” in {other.question_caption}"
        for name, other in _coded_questions(study).items()
        for code in workspace(other).book.codes
    }


def code_groups(study: Study, variable: str) -> pd.Series | None:
    """Whether each row's answer to another question has a code. Blank where it has no answer."""
    for name, other in _coded_questions(study).items():
        if variable.startswith(f"({name}: ") and (codes := code_coding(other)):
            for column, code in enumerate(codes.categories):
                if _variable(name, code.id) == variable:
                    levels = np.full(len(study.rows), -1)
                    levels[codes.rows] = ~codes.members[:, column]
                    return pd.Series(pd.Categorical.from_codes(levels, MENTION_LEVELS))
    return None


def with_same_codes(study: Study, codes: Coding) -> dict[str, Study]:
    """The questions whose codebooks have a code of the same name, if any other than this has."""
    names = {key(code.name) for code in codes.categories}
    sharing = {
        name: other
        for name, other in fitted_questions(study).items()
        if has_codebook(other) and names & {key(code.name) for code in workspace(other).book.codes}
    }
    return sharing if len(sharing) > 1 else {}


def by_question(study: Study, codes: Coding, among: str = "") -> pd.DataFrame:
    """A row for each of these codes in each question that has it. `level` is the question.

    `among` keeps to one side, by each question's own stance. The same people answer every
    question, so the percentages are not independent, and are not tested against one another.
    """
    own = codes.table.assign(spelling=codes.table["name"].map(key))
    tables = []
    for name, other in with_same_codes(study, codes).items():
        if (theirs := code_coding(other)) and (other.sided or not among):
            table = sides(other, theirs) if among else prevalence(other, theirs)
            table = table[table["side"] == among] if among else table
            table = table.assign(
                spelling=table["name"].map(key),
                question=name,
                level=other.question_caption,
                basis=table["category"].map({one.id: one.basis for one in theirs.categories}),
            )
            tables.append(own.merge(table.drop(columns=list(codes.table))))
    figures = ["share", "low", "high", "base", "small_base", "checked", "basis"]
    return pd.concat(tables, ignore_index=True)[[*codes.table, "question", "level", *figures]]
