"""Which words mark each side, and how well do they predict it?"""

from typing import Any

import numpy as np
from markupsafe import Markup

from components.accuracy import word_accuracy_chart
from components.markup import embed, tag
from components.shares import shares_chart
from components.widgets import panel, text_field
from components.words import cloud_chart, rank_chart
from dashboard.pages.shared import (
    beside,
    controls,
    grid,
    more_button,
    not_ready,
    quote_count,
    side_card,
)
from dashboard.view import View
from precompute.explore.findings import percent
from precompute.explore.quotes import quotes_at
from precompute.explore.words import find_word, sense_examples, using_word, word_senses


def render(view: View) -> list[Any]:
    if "words" in view.study.manifest.withheld:
        return [embed(not_ready(view, "words", "The use of words"))]
    tabs = {"common": "Common words"} | ({"predictive": "Predictive words"} if view.sides else {})
    tab, buttons = view.choose("View", "tab", tabs | {"senses": "Senses"})
    vocabulary, typed = view.study.table("vocabulary"), view.params.get("word", "")
    word = find_word(view.study, typed) if typed else int(vocabulary["tfidf"].argmax())
    search = text_field("Look up a word", typed, type="search", data_param="word")
    if tab == "senses" and word is not None:
        return [controls(buttons, search), *_senses(view, word)]
    content = {"senses": _common, "common": _common, "predictive": _predictive}[tab](view)
    return [controls(buttons, search), beside(content, _answers(view, word))]


def _common(view: View) -> Any:
    words = view.study.table("vocabulary").set_index("word")
    columns = {side: (name, words[f"tfidf_{side}"]) for side, name in view.sides.items()} or {
        "all": ("People", words["tfidf"])
    }
    clouds = [
        cloud_chart(f"cloud-{side}", f"What {name} write", "Mean TF-IDF.", weights, side)
        for side, (name, weights) in columns.items()
    ]
    ranks = [
        rank_chart(f"ranks-{side}", f"{name}: the top words", weights, side)
        for side, (name, weights) in columns.items()
    ]
    return grid("columns tools-below" if view.sides else "stack", *map(view.card, clouds + ranks))


def _predictive(view: View) -> Any:
    if not view.study.has("accuracy"):
        return not_ready(view, "accuracy", "Prediction of the stance")
    effects = view.study.table("predictive_words").set_index("word")["effect"]
    clouds = [
        cloud_chart(
            f"predictive-{side}",
            f"Words that point to {name}",
            "Coefficient times mean use.",
            sign * effects,
            side,
        )
        for (side, name), sign in zip(view.sides.items(), (-1, 1), strict=True)
    ]
    return grid(
        "stack",
        grid("columns tools-below", *map(view.card, clouds)),
        view.card(word_accuracy_chart(view.study.table("accuracy"))),
    )


def _senses(view: View, word: int) -> list[Any]:
    study, text = view.study, view.study.corpus.words[word]
    senses = word_senses(study, view.k, np.array([word]))
    chart = shares_chart(
        "senses",
        f"Which topics use “{text}”?",
        "Each topic's part of the word's uses. A word shared by several has several senses.",
        senses,
        "part",
    )
    indexes = view.topics.set_index("topic")["index"]
    examples = (
        panel(
            name,
            f"{percent(part)} of its uses",
            view.quotes(sense_examples(study, view.k, word, indexes[code], 3), with_sides=True),
        )
        for code, name, part in senses[["topic", "name", "part"]].to_numpy()
    )
    return [view.card(chart), embed(examples, className="thirds")]


def _answers(view: View, word: int | None) -> Markup:
    study = view.study
    if word is None:
        text = (
            "It is a function word, or fewer than two answers use it. The Responses page "
            "searches the full text."
        )
        return side_card(
            "Answers",
            "",
            tag("h2", f"“{view.params['word']}” is not counted"),
            tag("p", text, class_="small"),
        )
    positions, count = using_word(study, word), quote_count(view, 6)
    found = quotes_at(study, positions, count, {study.corpus.stems[word]: 1})
    split = ", ".join(
        f"{name} {np.sum(study.stances[positions] == side):,}" for side, name in view.sides.items()
    )
    head = tag(
        "header",
        tag("h2", f"“{study.corpus.words[word]}” in {len(positions):,} answers"),
        tag("p", split, class_="reading"),
    )
    return side_card(
        "Answers", word, head, view.quotes(found, with_sides=True), more_button(count, len(found))
    )
