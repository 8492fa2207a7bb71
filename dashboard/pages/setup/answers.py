"""The step that says where the answers are, the step for their writers, and the file's preview."""

from itertools import islice

from components.controls import action_id, checkbox, select
from components.markup import Content, tag
from components.text import shorten
from components.widgets import panel, table, toolbar
from dashboard import drafts
from dashboard.actions import action
from dashboard.pages.setup.form import Form
from dashboard.readiness import LABELS
from dashboard.view import View

PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 200


@action
def turn_to_sheet(view: View, value: str) -> None:
    drafts.turn_to_sheet(view.entry, value)


@action
def choose_answers(view: View, value: str) -> None:
    drafts.choose_answers(view.entry, value)


@action
def tick_question(view: View, question: str, value: bool) -> None:
    drafts.tick_question(view.entry, question, value)


def answers_step(form: Form) -> Content:
    chosen, sheets = form.options["text"], form.table.sheets
    open_ended = [column for column in form.columns if column.words]
    distinct = (text for name in chosen for text in form.table[name].unique())
    samples = islice((text for text in distinct if len(text) > 20), 3)
    return panel(
        "1. Which column holds the answers?",
        "The open-ended question, in which people gave their reasons.",
        len(sheets) > 1
        and select(
            "Sheet", {s: s for s in sorted(sheets)}, sheets[0], id=action_id("turn_to_sheet")
        ),
        select(
            "Answers",
            form.menu(open_ended, "Choose a column"),
            chosen[0] if chosen else "",
            id=action_id("choose_answers"),
        ),
        (tag("p", form.table.questions.get(name, ""), class_="small") for name in chosen),
        tag(
            "div", (tag("blockquote", tag("p", shorten(t, 180))) for t in samples), class_="quotes"
        ),
        tag("div", (form.chip(name, "text", name) for name in chosen[1:]), class_="chips"),
        len(chosen) == 1 and not form.model and _other_questions(form),
        len(form.questions) == 1
        and not form.model
        and select(
            "If each side was asked in its own column, add",
            form.menu(open_ended, "No other column", without=chosen),
            "",
            id=form.adding("text"),
        ),
        class_="wide-menus",
    )


def _other_questions(form: Form) -> Content:
    ticks = [
        checkbox(
            [
                shorten(column.name, 110),
                column.label != column.name
                and tag("span", " ", shorten(column.question, 90), class_="small"),
            ],
            column.name in form.questions,
            id=action_id("tick_question", question=column.name),
        )
        for column in form.columns
        if column.name not in form.options["text"]
        and (column.words or column.name in form.questions)
    ]
    return ticks and tag(
        "fieldset",
        tag("legend", f"{LABELS['question']}: tick any that should get topics of its own"),
        ticks,
        class_="ticks",
    )


def writers_step(form: Form) -> Content:
    menu = form.menu([], "None")
    if form.model == "wordscores":
        own = form.select("reference", menu)
        note = "Known positions for some texts, and blank for those to score."
    else:
        own = toolbar(form.text(end, placeholder="a name") for end in ("left", "right"))
        note = "The data cannot tell which end is which; either name fixes it."
    return panel(
        "2. Who wrote each text?",
        "Each row is placed, unless you add rows up by speaker or party.",
        (form.select(field, menu) for field in ("name", "pool", "group")),
        own,
        tag("p", note, class_="small"),
        class_="wide-menus",
    )


def preview(form: Form) -> Content:
    columns = form.columns[:PREVIEW_COLUMNS]
    header = [[tag("b", c.name), tag("br"), shorten(c.question, 80)] for c in columns]
    cells = form.table.cells.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].to_numpy()
    rows = ([shorten(cell, 80) for cell in row] for row in cells)
    listing = table("Preview", header, rows, class_="preview")
    return panel("The file", "Its first rows, as we read them.", listing)
