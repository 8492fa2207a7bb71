"""Taking a question out of a survey."""

from precompute.codebook.workspace import workspace
from precompute.errors import UserError, listed
from precompute.study.reader import Study, StudyOrPath
from precompute.study.writer import discard, holding


def remove_question(study: StudyOrPath, question: str) -> None:
    """Delete a question's answers and results from a survey's study.

    So that no work is lost, one that holds any is refused. So is the survey's first question.

    Parameters
    ----------
    study : Study or path
    question : str
        Its column.
    """
    survey = Study.of(study).survey
    with holding(survey):
        one = Study(survey, question)
        if one.folder == survey:
            raise UserError(
                f"{one.question_name!r} is the survey's first question, which cannot be removed. "
                "For a study without it, fit the others into a new folder."
            )
        if work := _work_in(one):
            raise UserError(
                f"The question {one.question_name!r} was not removed, since it holds your "
                f"{listed(work)}. To leave it out of the deck, remove its slides under Present."
            )
        discard(one.folder)


def _work_in(study: Study) -> list[str]:
    """Its slides are not among it: they are the survey's, and return if the question does."""
    notes = study.notes
    kinds = {
        "codebook": study.ks and workspace(study).book.steps,
        "names of topics": any(topic.name or topic.theme for topic in notes.topics),
        "names of the sides": any(notes.sides.values()),
        "choices of quotes": notes.pinned or notes.hidden or notes.quote_edits,
    }
    return [kind for kind, present in kinds.items() if present]
