"""The Words page: the words that mark each side, their senses, and the answers that use them."""

import numpy as np

from components.accuracy import word_accuracy_chart
from components.controls import address_id, text_field
from components.markup import Content, embed, tag
from components.shares import shares_chart
from components.widgets import panel
from components.words import cloud_chart, rank_chart
from dashboard.page import Page, Section
from dashboard.pages.answer_list import answer_list, lists
from dashboard.pages.shared import beside, controls, grid, not_ready, side_card
from dashboard.view import View
from precompute.explore.words import Lookup, look_up, sense_examples, word_senses
from precompute.prose.sentences import percent
from precompute.withheld import Analysis


def render(view: View) -> list[Content]:
    if view.study.why_not(Analysis.WORDS) or not len(view.study.corpus.words):
        return [not_ready(view, Analysis.WORDS, "The use of words")]
    tabs = {"common": "Common words"} | ({"predictive": "Predictive words"} if view.sides else {})
    tab, buttons = view.choose("View", "tab", tabs | {"senses": "Senses"})
    typed, lookup = view.params.get("word", ""), _lookup(view)
    search = text_field("Look up a word or phrase", typed, id=address_id("word"), type="search")
    if tab == "senses" and lookup.word is not None:
        return [controls(buttons, search), *_senses(view, lookup.word)]
    content = _predictive(view) if tab == "predictive" else _common(view)
    return [controls(buttons, search), beside(content, _answers(view, lookup))]


def _lookup(view: View) -> Lookup:
    """The address's word, or at first the one that weighs most."""
    vocabulary = view.study.table("vocabulary")
    typed = view.params.get("word", "")[:200].strip()
    return look_up(view.study, typed or vocabulary["word"].iat[int(vocabulary["tfidf"].argmax())])


@lists("words")
def listed(view: View) -> np.ndarray:
    return _lookup(view).positions


def _common(view: View) -> Content:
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


def _predictive(view: View) -> Content:
    if not view.study.has("accuracy"):
        return not_ready(view, Analysis.STANCE_PREDICTION, "Prediction of the stance")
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


def _senses(view: View, word: int) -> list[Content]:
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


def _answers(view: View, lookup: Lookup) -> Content:
    count = len(lookup.positions)
    head = tag(
        "header",
        tag("h2", f"“{lookup.text}” in {count:,} answer{'s' * (count != 1)}"),
        tag("p", lookup.note, class_="reading"),
    )
    relevance = None if lookup.word is None else {view.study.corpus.stems[lookup.word]: 1.0}
    about = lookup.text, view.params.get("offset")
    return side_card(
        "Answers", about, head, count > 0 and answer_list(view, lookup.positions, relevance)
    )


PAGE = Page("words", "Words", render, Section.METHOD, order=30)
