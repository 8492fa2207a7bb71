"""Starting a codebook: from the topics, a list of codes, the study's labels, or nothing."""

from typing import BinaryIO

import numpy as np

from components.controls import act, address_id, select
from components.markup import Content, embed, tag
from components.text import shorten
from components.widgets import drop_zone, panel, table, toolbar
from dashboard.actions import Outcome, action
from dashboard.library import received
from dashboard.pages.codebook.editor import new_code_form
from dashboard.pages.shared import grid
from dashboard.view import View
from precompute import codebook
from precompute.codebook.suggestions import typical_first
from precompute.codebook.workspace import has_codebook
from precompute.coding.topics import topic_coding
from precompute.explore.quotes import quotes_at

FEWEST_WORDS = 3  # that are counted, for an answer to show what its topic is about
EDITING = {"go": {"page": "codebook", "step": "edit", "coding": None, "category": None}}
INTRODUCTION = (
    "Topics are the model's. Codes are yours: you name them, teach the machine with some answers, "
    "and check it on a random sample. In about half an hour, that gives percentages you can sign."
)
REPLACING = "A new draft replaces your present codebook. Undo brings it back."


def content(view: View) -> list[Content]:
    replacing = has_codebook(view.study)
    title = "Start the codebook again" if replacing else "Make a codebook"
    lede = tag(
        "div", tag("h1", title), tag("p", REPLACING if replacing else INTRODUCTION), class_="lede"
    )
    others = [
        _from_questions(view),
        view.study.has("labels")
        and panel(
            "From your labels",
            "Each label becomes a code, and the labelled answers teach the machine.",
            act("Draft from the labels", "draft_from_labels"),
        ),
        panel(
            "From a code list",
            "",
            drop_zone("code_list", "Drop a list of codes", "CSV or Excel: name, definition, theme"),
        ),
        not replacing and panel("From nothing", "Describe a first code.", new_code_form()),
    ]
    return [embed(lede), grid("with-side", _from_topics(view), tag("div", others, class_="stack"))]


def _from_questions(view: View) -> Content:
    buttons = [
        act(f"Share with “{other.question_caption}”", "share_codebook", {"question": name})
        for name, other in view.questions.items()
        if name != view.study.question_name and has_codebook(other)
    ]
    return buttons and panel(
        "From another question",
        "Both get one list of codes, and can be shown side by side. Each is checked on its own.",
        toolbar(buttons),
    )


def _from_topics(view: View) -> Content:
    topics = topic_coding(view.study, view.k)

    def answers(column: int) -> Content:
        typical = typical_first(view.study, topics, column)
        terse_last = np.argsort(view.study.lengths[typical] < FEWEST_WORDS, kind="stable")
        quotes = quotes_at(view.study, typical[terse_last], 2)
        return [tag("p", shorten(quote.passage, 150), dir="auto") for quote in quotes]

    rows = (
        [tag("strong", topic.name), answers(column)]
        for column, topic in enumerate(topics.categories)
    )
    ks = {str(k): str(k) for k in view.study.ks}
    start = toolbar(
        act(
            f"Draft {view.k} codes",
            "draft_from_topics",
            {"k": view.k},
            class_="button primary",
        ),
        select("Number of topics", ks, str(view.k), id=address_id("k")),
    )
    return panel(
        "From the topics",
        "Each topic becomes a code. Too many is better than too few, since merging is quick.",
        start,
        table("Topics to draft from", ["Topic", "Some of its answers"], rows, class_="draft"),
    )


@action
def draft_from_topics(view: View, k: int) -> Outcome:
    codebook.draft_from_topics(view.study, k, replace=_is_replacing(view))
    return EDITING


@action
def draft_from_labels(view: View) -> Outcome:
    codebook.draft_from_labels(view.study, replace=_is_replacing(view))
    return EDITING


@action
def share_codebook(view: View, question: str) -> Outcome:
    codebook.share_codebook(view.study, question, replace=_is_replacing(view))
    return EDITING


@action
def upload_code_list(view: View, name: str, content: BinaryIO) -> Outcome:
    with received(name, content) as path:
        codebook.draft_from_list(view.study, path, replace=_is_replacing(view))
    return EDITING


def _is_replacing(view: View) -> bool:
    """Only a page that warned of it may replace a codebook."""
    return view.params.get("step") == "draft"
