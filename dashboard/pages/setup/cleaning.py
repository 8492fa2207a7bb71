"""The cleaning panel: the commonest words, the non-answers, likely misspellings, and the edits."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from components.controls import select, text_field
from components.markup import Content, tag
from components.widgets import panel, toolbar
from dashboard.pages.setup.form import Form
from dashboard.readiness import LABELS
from precompute.accounting import Accounted
from precompute.errors import listed
from precompute.explore.accounting import non_answers
from precompute.settings import Cleaning
from precompute.survey.qualtrics import UNFINISHED
from precompute.text.campaigns import CAMPAIGN_COPY
from precompute.text.cleaning import Cleaner
from precompute.text.corpus import presence
from precompute.text.languages import NAMES, OTHER
from precompute.text.translation import can_translate

COMMON_WORDS, SUGGESTIONS = 24, 12
SAMPLE = 1000  # answers, in which the dropped words are looked for
EDITS = {
    "drop_word": "Drop",
    "keep_word": "Put back",
    "merge_word": "Merge",
    "phrase": "Phrase",
    "non_answer": "Non-answer",
    "keep_answer": "Keep",
}
EXAMPLES = {
    "drop_word": "a word",
    "keep_word": "a dropped word",
    "merge_word": "petrol=gas",
    "phrase": "climate change",
    "non_answer": "whatever",
}


def cleaning_panel(form: Form) -> Content:
    edits = [
        form.chip(f"{verb}: {value}", field, value)
        for field, verb in EDITS.items()
        for value in form.options[field]
    ]
    adders = (
        text_field(
            LABELS[field],
            "",
            id=form.adding(field),
            placeholder=example,
            size=16,
            persistence=False,
        )
        for field, example in EXAMPLES.items()
    )
    return panel(
        "Cleaning (optional)",
        "Function words are dropped, negations kept, and forms of one word counted "
        "together. Spelling changes only if you say so.",
        toolbar(_switches(form)),
        _chips("Your edits: click to undo", edits),
        tag("div", form.counted and _suggestions(form, form.counted)),
        tag("h3", "Type an edit, and press Enter"),
        toolbar(adders),
    )


def _switches(form: Form) -> list[Content]:
    options, counted = form.options, form.counted
    detected = ""
    if counted and not options.get("language"):
        detected = f" ({listed(NAMES.get(code, 'other') for code in counted.languages)})"
    languages = {"": f"Detect{detected}", **NAMES, OTHER: "Other: count words as written"}
    survey = None if form.model else counted
    statuses = set(survey.rows["status"].unique()) if survey else set()
    offered = {
        "translate": (
            "Translate into English first, on this computer",
            survey and survey.languages != ["en"] and can_translate(),
        ),
        "keep_unfinished": ("Keep unfinished responses", UNFINISHED in statuses),
        "keep_copies": ("Count every copy of a campaign's letter", CAMPAIGN_COPY in statuses),
    }
    return [form.select("language", languages)] + [
        form.switch(label, field)
        for field, (label, applies) in offered.items()
        if applies or options.get(field)
    ]


def _suggestions(form: Form, counted: Accounted) -> list[Content]:
    answers = presence(counted.counts)
    common = np.argsort(-answers, kind="stable")[:COMMON_WORDS]
    words = zip(counted.corpus.words[common], answers[common], strict=True)
    declined = non_answers(counted.rows).head(2 * SUGGESTIONS).to_numpy()
    own_cleaning = not form.options.get("clean_text")
    slips = counted.misspellings.head(SUGGESTIONS).to_numpy() if own_cleaning else []
    dropped = _dropped_words(form, counted) if own_cleaning else []
    return [
        _chips(
            "Commonest words: click to drop",
            (form.chip(f"{word} {count:,}", "drop_word", word) for word, count in words),
        ),
        dropped
        and toolbar(
            select(
                "Dropped words",
                {"": "Choose one to put back"} | {word: word for word in dropped},
                "",
                id=form.adding("keep_word"),
            )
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


def _dropped_words(form: Form, counted: Accounted) -> list[str]:
    """The words that cleaning drops of its own accord, the commonest first."""
    rows, uses = counted.rows[counted.kept], Counter[str]()
    for code, own in rows.iloc[:: 1 + len(rows) // SAMPLE].groupby("language"):
        cleaner = Cleaner(str(code), Cleaning(keep_word=form.options["keep_word"]))
        words = Counter(word for text in own["text"] for word in cleaner.words(text[:1000]))
        uses.update({word: count for word, count in words.items() if cleaner.why_dropped(word)})
    return [word for word, _ in uses.most_common(200)]


def _chips(title: str, chips: Iterable[Content]) -> Content:
    chips = list(chips)
    return chips and tag("div", tag("h3", title), tag("div", chips, class_="chips"))
