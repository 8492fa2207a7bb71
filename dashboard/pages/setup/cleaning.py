"""The cleaning panel: the commonest words, the non-answers, likely misspellings, and the edits."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from markupsafe import Markup

from components.markup import tag
from components.widgets import panel, toolbar
from dashboard.pages.setup.form import Form
from precompute.errors import listed
from precompute.explore.accounting import non_answers
from precompute.survey.layout import UNFINISHED
from precompute.text.corpus import presence
from precompute.text.languages import NAMES, OTHER
from precompute.text.translation import can_translate

COMMON_WORDS = 40
EDITS = {
    "drop_word": "Drop",
    "merge_word": "Merge",
    "phrase": "Phrase",
    "non_answer": "Non-answer",
    "keep_answer": "Keep",
}


def cleaning_panel(form: Form) -> Markup:
    options, found = form.options, form.counted
    detected = (
        ""
        if options.get("language") or not found
        else f" ({listed(NAMES.get(code, 'other') for code in found.languages)})"
    )
    languages = {"": f"Detect{detected}", **NAMES, OTHER: "Other: count words as written"}
    edits = [
        form.chip(f"{verb}: {value}", field, value)
        for field, verb in EDITS.items()
        for value in options[field]
    ]
    switches = [form.select("Language", "language", languages)]
    if options.get("translate") or (
        found and not form.model and found.languages != ["en"] and can_translate()
    ):
        switches.append(form.switch("Translate into English first, on this computer", "translate"))
    if options.get("keep_unfinished") or (found and UNFINISHED in set(found.rows["status"])):
        switches.append(form.switch("Keep unfinished responses", "keep_unfinished"))
    parts: list[Any] = [toolbar(switches), _chips("Your edits: click to undo", edits)]
    if found:
        answers = presence(found.counts)
        common = [
            (found.corpus.words[i], answers[i])
            for i in np.argsort(-answers, kind="stable")[:COMMON_WORDS]
        ]
        declined = non_answers(found.rows).head(30).to_numpy()
        slips = [] if options.get("clean_text") else found.misspellings.head(20).to_numpy()
        parts += [
            _chips(
                "Commonest words: click to drop",
                (form.chip(f"{word} {count:,}", "drop_word", word) for word, count in common),
            ),
            _chips(
                "Left out as non-answers: click to put back",
                (form.chip(f"{text} ({count:,})", "keep_answer", text) for text, count in declined),
            ),
            _chips(
                "Likely misspellings: click to correct",
                (
                    form.chip(f"{word} → {right} ({count})", "merge_word", f"{word}={right}")
                    for word, right, count in slips
                ),
            ),
        ]
    adders = [
        form.adder("Drop", "drop_word", "a word"),
        form.adder("Merge", "merge_word", "petrol=gas"),
        form.adder("Join", "phrase", "climate change"),
        form.adder("Non-answer", "non_answer", "whatever"),
    ]
    return panel(
        "Cleaning (optional)",
        "Function words are dropped, negations kept, and forms of one word counted "
        "together. Spelling changes only if you say so.",
        parts,
        tag("h3", "Type an edit, and press Enter"),
        toolbar(adders),
    )


def _chips(title: str, chips: Iterable[Markup]) -> Markup:
    chips = list(chips)
    return tag("div", tag("h3", title), tag("div", chips, class_="chips")) if chips else Markup()
