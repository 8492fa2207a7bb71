"""The strip above every step of the codebook: how far each has got, and what to do next."""

from dataclasses import replace

from components.codebook import step_strip
from components.controls import act
from components.markup import Content, tag
from components.widgets import go, toolbar
from dashboard.actions import Outcome, action
from dashboard.view import View
from precompute import codebook
from precompute.codebook.progress import progress
from precompute.codebook.workspace import has_codebook, workspace

NEXT = {"teach": "Start teaching", "check": "Go to the check", "use": "See the results"}


def strip(view: View, step: str, in_queue: bool) -> Content:
    state = progress(workspace(view.study).book)
    checked = f"{state.checked:,} checked" if state.checked else "not checked"
    steps = {
        "edit": ("Edit the codes", f"{len(workspace(view.study).book.codes)} so far"),
        "teach": ("Teach", f"{state.taught:,} taught"),
        "check": ("Check", f"{state.waiting:,} to read" if state.waiting else checked),
        "use": ("Results", "tree and files"),
    }
    following = "teach" if state.stage == "edit" else state.stage
    label = "Go on teaching" if following == "teach" and state.taught else NEXT[following]
    if in_queue and state.stage == "edit":
        state = replace(state, advice="Correct the ticks with the keys shown, and press Enter.")
    advice = tag(
        "div",
        tag("p", state.advice, role="status"),
        following != step and go(label, "button primary", page="codebook", step=following),
        not in_queue and undo_button(view),  # the queue has its own way back
        class_="next-step",
    )
    return tag("div", step_strip(steps, step), advice, class_="codebook-head")


def invitation(view: View) -> Content:
    """For other pages: the next step towards checked percentages, while there is one."""
    if not (view.editable and view.study.answered.any()):
        return None
    if not has_codebook(view.study):
        text = "For percentages that you can sign, make these topics your own codes and check them."
        onward = go("Make a codebook", "button", page="codebook", k=view.k)
    elif (state := progress(workspace(view.study).book)).stage == "use":
        return None
    else:
        text = state.advice
        onward = go("Go on with the codebook", "button", page="codebook", step=state.stage)
    return toolbar(onward, tag("span", text, class_="small"))


def undo_button(view: View) -> Content:
    steps = workspace(view.study).book.steps
    return steps and act("Undo", "undo_codebook", title=f"Undo {steps[-1].summary}")


@action
def undo_codebook(view: View) -> Outcome:
    return {"say": f"Undid {codebook.undo(view.study)}."}
