"""The blind check: drawing a sample, reading it here or in a sheet, and what it showed."""

from typing import BinaryIO

import pandas as pd

from components.codebook import agreement_table, outlook_table, readers_table
from components.controls import act, address_id, select
from components.markup import Content, tag
from components.widgets import drop_zone, go, panel, toolbar
from dashboard.actions import Outcome, action
from dashboard.callbacks import download
from dashboard.library import received
from dashboard.pages.codebook import queue
from dashboard.pages.codebook.results import own_study
from dashboard.pages.shared import grid
from dashboard.view import View
from precompute import codebook
from precompute.codebook import blank_sheets, sample
from precompute.codebook.progress import TO_CHECK, Progress, progress
from precompute.codebook.teaching import counted_answers
from precompute.codebook.workspace import workspace
from precompute.errors import UserError
from precompute.explore.effects import groups_of, variables

GOOD_F1 = 0.8
SIZES = 50, 100, 150, 300, 400
PURPOSE = (
    "You code answers drawn at random, without seeing the machine's guess. Its errors on them "
    "then correct every percentage and widen every interval."
)


def is_reading(view: View) -> bool:
    return view.params.get("way") == "page" and len(sample.waiting(workspace(view.study).book)) > 0


def content(view: View) -> list[Content]:
    if is_reading(view):
        return queue.checking(view)
    state = progress(workspace(view.study).book)
    work = [_sample(view, state), _sheet(view, state)]
    if not (shown := _agreement(view)):
        return [grid("narrow stack", *work)]
    main = tag("div", shown, _readers(view), class_="stack")
    return [grid("checked", main, tag("div", work, _outlook(view), class_="stack"))]


def _sample(view: View, state: Progress) -> Content:
    book = workspace(view.study).book
    if sample.is_complete(book).all():
        return panel("Nothing is left to check", "A person has read every answer.")
    if state.waiting or sample.unsampled(book):
        title = f"{counted_answers(state.waiting)} of the sample to read"
        ways = toolbar(
            act("Read them here", "draw_for_page", {"count": 0}, class_="button primary"),
            act("Use a spreadsheet", "draw_for_sheet", {"count": 0}),
        )
        return panel(title if state.waiting else "Check some of the new answers", PURPOSE, ways)
    usual = SIZES[0] if state.checked else TO_CHECK
    size = view.one_of("size", map(str, [usual, *SIZES]))
    ways = toolbar(
        select("Answers", {str(n): str(n) for n in SIZES}, size, id=address_id("size")),
        act(
            "Check here",
            "draw_for_page",
            {"count": int(size)},
            class_="button" if state.checked else "button primary",
        ),
        act("Use a spreadsheet", "draw_for_sheet", {"count": int(size)}),
        len(book.drawn) > 0 and act("Second reader", "draw_for_sheet", {"count": 0}),
    )
    if state.checked:
        return panel("Check more answers", "More checks narrow the intervals.", ways)
    note = "Settle the codes first: one that is added or split later needs the sample read again."
    return panel("Check a random sample", PURPOSE, ways, tag("p", note, class_="small"))


def _sheet(view: View, state: Progress) -> Content:
    book = workspace(view.study).book
    if book.on_sheet is None or not (state.waiting or view.params.get("way") == "sheet"):
        return None
    links = (
        tag("a", label, href=view.link(f"download/{name}"), download=True, class_="button")
        for name, label in (("check.xlsx", "Download for Excel"), ("check.csv", "As CSV"))
    )
    return panel(
        f"A sheet of {len(blank_sheets.to_read(book)):,} answers",
        " ".join(blank_sheets.INSTRUCTIONS),
        toolbar(links),
        drop_zone(
            "checked_sheet",
            "Drop the filled-in sheet",
            "Drop a second person's too, under another file name, to see how well they agree",
        ),
    )


def _agreement(view: View) -> Content:
    agreement = codebook.machine_agreement(view.study)
    if not agreement["checked"].any():
        return None

    def verdict(row: pd.Series) -> Content:
        if not row["checked"]:
            return tag("span", "Not checked yet", class_="badge")
        if row["needs_teaching"]:
            return go("Teach it more", page="codebook", step="teach", focus=row["code"])
        if row["too_few"]:
            return tag("span", "Too few to say", class_="small")
        return "Good" if row["f1"] >= GOOD_F1 else "Fair"

    return panel(
        "How well does the machine agree with you?",
        "The percentages are already corrected for its errors. More teaching makes them narrower, "
        "and the lists of answers truer. “Found” is its recall, and “right” its precision.",
        agreement_table(agreement, [verdict(row) for _, row in agreement.iterrows()]),
    )


def _outlook(view: View) -> Content:
    offered = variables(view.study)
    tables, menu = [codebook.value_of_more_checks(view.study)], None
    if offered:
        by = view.one_of("by", offered)
        tables.append(codebook.value_of_more_checks(view.study, groups_of(view.study, by)))
        menu = len(offered) > 1 and toolbar(select("By", offered, by, id=address_id("by")))
    return panel(
        "What would more checks buy?",
        "The margin of a group's leading codes, in points, after so many more checks in the "
        "whole sample. What is left with all answers read comes from the survey's own size.",
        menu,
        outlook_table(pd.concat(tables)),
    )


def _readers(view: View) -> Content:
    readers = codebook.reader_agreement(view.study)
    return len(readers) > 0 and [
        panel(
            f"How well do {first} and {second} agree?",
            f"On {pair['answers'].max():,} answers. A kappa of 1 is full agreement, and 0 is "
            "chance; under 0.6, the definition needs work. Where they differ, the reading that "
            "came in last stands.",
            readers_table(pair),
        )
        for (first, second), pair in readers.groupby(["first", "second"], sort=False)
    ]


@action
def draw_for_page(view: View, count: int) -> Outcome:
    if not len(codebook.draw_sample(view.study, count)):
        raise UserError("A person has read every answer, so there is nothing left to check.")
    return {"go": {"way": "page"}}


@action
def draw_for_sheet(view: View, count: int) -> Outcome:
    blank_sheets.issue_sheet(view.study, count)
    return {"go": {"way": "sheet"}}


@action
def upload_checked_sheet(view: View, name: str, content: BinaryIO) -> Outcome:
    with received(name, content) as path:
        return {"say": codebook.read_check(view.study, path), "go": {"way": "sheet"}}


@download("check.xlsx")
def check_xlsx(view: View) -> bytes:
    return blank_sheets.check_bytes(own_study(view), excel=True)


@download("check.csv")
def check_csv(view: View) -> bytes:
    return blank_sheets.check_bytes(own_study(view))
