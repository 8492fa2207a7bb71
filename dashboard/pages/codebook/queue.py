"""The server's half of the keyboard queue, for teaching and for the blind check."""

from typing import Any, BinaryIO

import numpy as np
from dash import Input, Output, set_props

from components.codebook import Queue
from components.markup import Content, as_children, embed, tag
from components.widgets import drop_zone
from dashboard.actions import Outcome, action
from dashboard.callbacks import callback, edit
from dashboard.library import received
from dashboard.pages.codebook.steps import strip
from dashboard.view import View
from precompute import codebook
from precompute.codebook import sample
from precompute.codebook.book import TAUGHT
from precompute.codebook.coding import code_coding
from precompute.codebook.progress import progress
from precompute.codebook.queue import next_answers
from precompute.codebook.workspace import Workspace, workspace
from precompute.errors import UserError
from precompute.explore.quotes import texts
from precompute.explore.sides import prevalence
from precompute.prose.sentences import percent

AHEAD = 12  # answers that the page holds, so that it goes on while the server is busy or away


def teaching(view: View) -> list[Content]:
    space = workspace(view.study)
    book = space.coded().book
    focus = view.one_of("focus", ["", *book.ids])
    row = view.number("row", 0, 0, len(view.study.rows))
    first = space.numbers([row - 1] if row else [])
    if len(np.intersect1d(first, sample.waiting(book))):  # its check must stay blind
        first = first[:0]
    title = "Which codes apply? The machine's guess is ticked."
    if focus:
        title = f"Answers that may be “{book.names[book.column(focus)]}”. Tick all that apply."
    task = {"blind": False, "focus": focus, "row": row, "title": title}
    sheet = tag(
        "details",
        tag("summary", "Already have codes in a spreadsheet?"),
        drop_zone(
            "taught_sheet",
            "Drop a sheet to teach",
            "Columns id (or row) and codes: names joined by ; or the word none",
        ),
    )
    return [_queue(view, task, first), embed(sheet)]


def checking(view: View) -> list[Content]:
    task = {"blind": True, "title": "Which codes apply? The machine's guess is hidden."}
    return [_queue(view, task, np.zeros(0, int))]


def _queue(view: View, task: dict[str, Any], first: np.ndarray) -> Content:
    study = view.study
    # `of` tells one question's queue from another's, so that the page starts afresh.
    task |= {"of": [view.params.get("study"), study.question_name], "question": study.asked}
    return Queue(id="queue", task=task, reply=_reply(view, task, [], first))


def _reply(view: View, task: dict[str, Any], held: list[str], first: np.ndarray) -> dict[str, Any]:
    """The codes, the next answers that are not among those `held`, and the progress so far."""
    space = workspace(view.study)
    book, without = space.book, np.r_[space.answers.numbers(held), first]
    state = progress(book)
    if task["blind"]:
        waiting = sample.waiting(book)
        numbers = waiting[~np.isin(waiting, without)][:AHEAD]
        ticked = (book.applies & (book.source >= TAUGHT))[numbers]
        total = int(np.sum(~book.already_read[book.drawn]))
        total = max(total, len(waiting))
        done = total - len(waiting)
    else:
        numbers, ticked = _to_teach(space, task["focus"], without, first)
        done, total = state.taught, state.to_teach
    shown, positions = texts(view.study, with_hidden=True), space.answers.positions
    cards = [
        {
            "key": space.answers.keys[number],
            "row": int(positions[number]) + 1,
            "text": shown.iat[positions[number]],
            "codes": [code for code, on in zip(book.ids, row, strict=True) if on],
            "reworded": bool(book.reworded[number]),
            # For an answer that was read before: the codes that it was not read for.
            "new": [book.ids[c] for c in np.flatnonzero(book.source[number] < TAUGHT)]
            if (book.source[number] >= TAUGHT).any()
            else None,
        }
        for number, row in zip(numbers, ticked, strict=True)
    ]
    codes = [code.model_dump() for code in book.codes]
    return {"codes": codes, "cards": cards, "done": done, "total": total, "saved": []}


def _to_teach(
    space: Workspace, focus: str, without: np.ndarray, first: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """From the coder as it last stood: waiting for it to learn would hold up the queue."""
    book, coded = space.book, space.latest
    if coded is None or coded.book.ids != book.ids:
        coded = space.coded()
    column = book.ids.index(focus) if focus in book.ids else None
    features = space.describer.features
    numbers = np.r_[first, next_answers(book, features, coded.values, AHEAD, without, column)]
    guesses = np.where(
        book.read[numbers, None], coded.values[numbers] >= 0.5, coded.members[numbers]
    )
    return numbers, np.where(book.decided[numbers], book.applies[numbers], guesses)


@edit(Input("queue", "work"))
def save_queue(view: View, work: dict[str, Any]) -> Outcome:
    """Each report repeats every decision not yet confirmed, and each is saved once by its token."""
    task, refusals = work["task"], []
    for item in work["items"]:
        try:
            _save(view, item, task["blind"])
        except UserError as error:
            refusals.append(str(error))
    reply = _reply(view, task, work["held"], np.zeros(0, int))
    set_props("queue", {"reply": reply | {"saved": [item["token"] for item in work["items"]]}})
    head = strip(view, "check" if task["blind"] else "teach", True)
    set_props("codebook-steps", {"children": as_children(head)})
    if refusals:
        return {"say": f"That was not saved. {refusals[0]}", "refused": True, "redraw": False}
    return {"redraw": task["blind"] and not len(sample.waiting(workspace(view.study).book))}


def _save(view: View, item: dict[str, Any], blind: bool) -> None:
    study, token, answers = view.study, item["token"], workspace(view.study).answers
    if "undo" in item:
        codebook.undo(study, only=item["undo"], token=token)
    elif "add" in item:
        codebook.add_code(study, item["add"], token=token)
    elif item["key"] not in answers.number_of:
        raise UserError("The study has been fitted again, to a file without that answer.")
    else:
        position = answers.positions[answers.number_of[item["key"]]]
        given = {"blind": blind, "offered": item["offered"], "token": token}
        codebook.code_answer(study, position, item["codes"], **given)


@callback(Output("queue", "counts"), Input("queue", "asked"), prevent_initial_call=True)
def count_codes(view: View, asked: int) -> dict[str, Any]:
    """This is when the coder learns. The page asks again only once it has been answered."""
    coding = code_coding(view.study)
    if coding is None:
        return {"asked": asked, "shares": {}, "basis": ""}
    table = prevalence(view.study, coding)
    shares = {
        code: [share, percent(share)] for code, share in table[["category", "share"]].to_numpy()
    }
    return {"asked": asked, "shares": shares, "basis": coding.rests_on}


@action
def upload_taught_sheet(view: View, name: str, content: BinaryIO) -> Outcome:
    with received(name, content) as path:
        return {"say": codebook.teach(view.study, path), "go": {"step": "edit"}}
