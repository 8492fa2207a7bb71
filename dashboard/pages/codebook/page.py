"""The codebook's page, which shows one of its steps."""

from components.markup import Content, embed
from dashboard.page import Page, Section
from dashboard.pages.codebook import check, draft, editor, queue, results
from dashboard.pages.codebook.steps import strip, undo_button
from dashboard.view import View
from precompute.codebook.workspace import has_codebook, workspace
from precompute.sharing import is_shared
from precompute.study.reader import Study

STEPS = {"edit": editor.content, "teach": queue.teaching, "check": check.content}
STEPS |= {"use": results.content, "draft": draft.content}


def render(view: View) -> list[Content]:
    if not view.editable:
        return results.content(view)
    book = workspace(view.study).book
    if not book.codes:
        return [*draft.content(view), embed(undo_button(view))]
    step = view.one_of("step", STEPS)
    in_queue = step == "teach" or (step == "check" and check.is_reading(view))
    return [embed(strip(view, step, in_queue), id="codebook-steps"), *STEPS[step](view)]


def applies(study: Study) -> bool:
    return has_codebook(study) if is_shared(study) else bool(study.answered.any())


PAGE = Page("codebook", "Codebook", render, Section.CODE, 20, applies, has_k=False)
