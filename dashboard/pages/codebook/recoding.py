"""Recoding a whole list of answers at once, on whichever page shows it."""

import numpy as np

from components.controls import act, action_id, select, text_field
from components.markup import Content, tag
from components.text import shorten
from dashboard.actions import Outcome, action
from dashboard.view import View
from precompute import codebook
from precompute.codebook.teaching import counted_answers
from precompute.codebook.workspace import has_codebook, workspace


def recode_bar(view: View, count: int) -> Content:
    """The controls for the `count` answers that the address lists."""
    if not (view.editable and count and has_codebook(view.study)):
        return None
    book = workspace(view.study).book
    names = {code.id: shorten(code.name, 70) for code in book.codes}
    steps = len(book.steps)  # gives each control a new id after a change, so that it starts empty
    menus = (
        select(label, names, "", id=action_id("recode_list", way=way, steps=steps))
        for way, label in (("add", "Give them the code"), ("remove", "Take away the code"))
    )
    return tag(
        "details",
        tag("summary", f"Recode all {count:,}" if count > 1 else "Recode it"),
        menus,
        text_field("Make them a new code", "", id=action_id("code_from_list", steps=steps)),
        act(f"Undo {book.steps[-1].summary}", "undo_codebook", class_="link small"),
        class_="recode control",
    )


def _listed(view: View) -> np.ndarray:
    from dashboard.pages.answer_list import listed_positions  # which draws this module's bar

    return listed_positions(view)


@action
def recode_list(view: View, way: str, steps: int, value: str | None) -> Outcome | None:
    return {"say": codebook.recode(view.study, _listed(view), **{way: [value]})} if value else None


@action
def code_from_list(view: View, steps: int, value: str) -> Outcome | None:
    if not value.strip():
        return None
    positions = _listed(view)
    codebook.add_code(view.study, value, positions=positions)
    given = counted_answers(len(workspace(view.study).numbers(positions)))
    return {"say": f"Added “{value.strip()}” and gave it to {given}. The machine finds more."}
