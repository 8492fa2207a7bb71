"""The selected topic: its name, sides, words, responses and lineage."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from components import topic as parts
from components.markup import tag
from components.widgets import act, message, side_mark, text_field, toolbar
from dashboard.pages.shared import more_button, quote_count, side_card
from dashboard.view import View
from precompute.analysis.sample import COMBINED
from precompute.explore import lineage, quotes
from precompute.explore.findings import reasons
from precompute.study.reader import Study
from precompute.survey.respondents import NEITHER

WORDS = 10
DRAWS = {"top": "Top responses", "typical": "Typical ones"}


def panel(view: View, topic: pd.Series, first_quotes: int = 2) -> Markup:
    return side_card(
        f"Topic {topic['topic']}",
        topic["topic"],
        _name(view, topic),
        parts.summary(topic),
        _sides(view, topic),
        _words(view, topic),
        _sources(view, topic),
        _responses(view, topic, first_quotes),
        _destinations(view, topic),
    )


def about(view: View, topic: pd.Series) -> dict[str, Any]:
    """How an action names a topic."""
    return {"results": view.study.manifest.results, "code": topic["topic"], "family": view.family}


def label_field(view: View, topic: pd.Series, field: str, value: str, **attributes: Any) -> Markup:
    action = ["label_topic", about(view, topic) | {"field": field}]
    return text_field(
        f"{field.capitalize()} of topic {topic['topic']}",
        value,
        True,
        data_act=action,
        **attributes,
    )


def _name(view: View, topic: pd.Series) -> Markup:
    if not view.editable:
        return tag("h2", topic["name"])
    field = label_field(
        view,
        topic,
        "name",
        topic["name"] if topic["named"] else "",
        placeholder=topic["label"],
        title="Click to name this topic",
    )
    offer = Markup()
    if topic["named"]:
        topics = view.study.topics(family=view.family).set_index("topic")
        heirs = [
            code
            for code in lineage.close_descendants(view.study, topic["topic"], view.family)
            if not topics["named"][code]
        ]
        if heirs:
            span = f"{heirs[0]} to {heirs[-1]}" if len(heirs) > 1 else heirs[0]
            offer = act(
                f"Give this name to its close descendants ({span})",
                "pass_name_down",
                about(view, topic),
                class_="link small",
            )
    return tag("div", field, offer, class_="title-field")


def _sides(view: View, topic: pd.Series) -> Markup:
    if not view.sides or view.family != COMBINED:
        return Markup()
    use = reasons(view.study, view.k)
    return parts.sides(use[use["topic"] == topic["topic"]], view.groups)


def top_words(study: Study, topic: pd.Series, kind: str = "probability") -> pd.DataFrame:
    return study.table("topic_words", **topic[["k", "index", "family"]], list=kind).head(WORDS)


def _words(view: View, topic: pd.Series) -> list[Markup]:
    kind, buttons = view.choose("Word list", "words", parts.WORD_LISTS)
    note = kind != "probability" and tag("p", parts.LIST_NOTES[kind], class_="small")
    return [toolbar(buttons), tag("div", note, parts.word_bars(top_words(view.study, topic, kind)))]


def _responses(view: View, topic: pd.Series, first: int) -> list[Any]:
    if reason := view.study.manifest.withheld.get("shares"):
        return [message("No responses to show", reason)]
    study, (draw, buttons) = view.study, view.choose("Which responses", "draw", DRAWS)
    sides: list[Any] = list(view.sides) if view.family == COMBINED else []
    if topic["oppose_share"] > 0.5:
        sides.reverse()
    if len(study.model(view.k, view.family).others):
        sides.append(NEITHER)
    count, longest = quote_count(view, first if sides else 2 * first), 0
    content: list[Any] = [toolbar(buttons)]
    if view.family == COMBINED and (pinned := quotes.pinned(study, view.k, topic["index"])):
        content += [tag("h3", "Pinned"), view.quotes(pinned, with_sides=True)]
    for side in sides or [None]:
        found = quotes.responses(
            study, view.k, topic["index"], side, count, view.family, draw == "typical"
        )
        content += [side and tag("h3", side_mark(side, view.groups[side])), view.quotes(found)]
        longest = max(longest, len(found))
    return [*content, more_button(count, longest)]


def _sources(view: View, topic: pd.Series) -> Markup:
    sources = lineage.sources(view.study, view.k, view.family)
    return parts.relatives(
        "Where its words came from", sources[sources["target"] == topic["index"]]
    )


def _destinations(view: View, topic: pd.Series) -> Markup:
    study, code = view.study, topic["topic"]
    moved = (
        lineage.where_words_went(study, code, view.family).groupby("topic")["word"].agg(", ".join)
    )
    heirs = lineage.destinations(study, code, view.family, 0)
    heirs = heirs[(heirs["part"] > lineage.VISIBLE_FLOW) | heirs["topic"].isin(moved.index)]
    words = {heir: tag("p", f"takes: {taken}", class_="small") for heir, taken in moved.items()}
    return parts.relatives("What it splits into, and which words go where", heirs, words)
