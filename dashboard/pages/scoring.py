"""Scoring new answers in the browser: one that is typed, or a file of them."""

from typing import IO

import numpy as np

from components.controls import address_id, text_field
from components.markup import Content, tag
from components.shares import shares_chart
from components.widgets import drop_zone, message, toolbar
from dashboard.actions import Outcome, action
from dashboard.library import received
from dashboard.view import View
from precompute.errors import quoted
from precompute.sharing import unshared
from precompute.spreadsheets import csv_bytes
from precompute.study.meaning import can_search

LONGEST_TYPED = 2_000  # characters


def content(view: View) -> list[Content]:
    settings = view.study.settings
    if settings.read == "meaning" and not can_search(view.study):
        remedy = (
            "This study was read by meaning, and this computer lacks the language model. "
            "`stancetree score` downloads it, as does a fit by meaning."
        )
        return [message("New answers cannot be scored here", remedy)]
    typed = view.params.get("answer", "")[:LONGEST_TYPED]
    field = text_field(
        "Type an answer",
        typed,
        id=address_id("answer"),
        maxlength=LONGEST_TYPED,
        placeholder="It costs too much, and I have to drive",
    )
    drop = view.editable and drop_zone(
        "answers",
        "Or drop a file of answers",
        f"It needs the column {quoted(settings.text or [settings.clean_text or 'of answers'])}. "
        "You get a CSV back, with each answer's shares and the words that were counted. The study "
        "is not changed.",
    )
    return [tag("div", toolbar(field), class_="long-field"), _scored(view, typed), drop]


def _scored(view: View, typed: str) -> Content:
    if not typed.strip():
        return message("Nothing typed yet", f"Its shares of the {view.k} topics appear here.")
    from precompute.scoring import codes_of, score_text  # loads the engine

    study = unshared(view.study)
    shares, words = score_text(study, typed, view.k)
    by_meaning = study.settings.read == "meaning"
    if np.isnan(shares).any():
        why = "It gives no reason." if by_meaning else "It has no word that the model knows."
        return message("Unscored", why)
    table = view.topics[["topic", "name"]].assign(share=shares[view.topics["index"]])
    read = ["its meaning" if by_meaning else "", words and f"these words: {words}"]
    chart = shares_chart(
        "scored",
        "What this answer is about",
        f"Each topic's share of it, judged by {' and '.join(filter(None, read))}.",
        table.sort_values("share", ascending=False),
        "share",
    )
    codes = codes_of(study, [typed])
    return [
        "codes" in codes and message("Its codes", codes["codes"][0].replace(";", "; ")),
        view.card(chart),
    ]


@action
def upload_answers(view: View, name: str, content: IO[bytes]) -> Outcome:
    from precompute import scoring  # loads the engine

    with received(name, content) as file:
        scores = scoring.score(view.study, file, view.k, words=True)
    return {
        "say": scoring.summary(scores),
        "file": [f"shares_k{view.k}.csv", csv_bytes(scores).decode()],
    }
