"""The selected topic: its name, sides, words, responses and lineage."""

from typing import Any

import pandas as pd

from components import topic as parts
from components.controls import act, action_id, text_field
from components.markup import Content, tag
from components.widgets import go, message, side_mark, toolbar
from dashboard.actions import action
from dashboard.pages.shared import side_card
from dashboard.view import View
from precompute.analysis.sample import COMBINED
from precompute.codebook.tables import codes_in_topics
from precompute.edits.topics import label_topic
from precompute.errors import UserError
from precompute.explore import lineage, quotes
from precompute.explore.sides import sides as sides_table
from precompute.sharing import unshared
from precompute.study.reader import Study
from precompute.survey.respondents import NEITHER
from precompute.withheld import Analysis

WORDS = 10
MOST_CODES, LEAST_CODE_SHARE = 5, 0.05
MOST_QUOTES, MORE_QUOTES = 40, 5
SECTIONS = {"top": "Top answers", "typical": "Typical", "words": "Words", "lineage": "Lineage"}


def panel(view: View, topic: pd.Series, first_quotes: int = 2) -> Content:
    """It starts with `first_quotes` answers from each side."""
    study, by_side = view.study, None
    if view.sides and view.family == COMBINED:
        by_side = sides_table(study, view.codings["topics"])
        by_side = by_side[by_side["topic"] == topic["topic"]]
    whose = view.sides.get(view.family, "the two sides" if view.sides else "people")
    section, buttons = view.choose("About this topic", "about", SECTIONS)
    if section == "words":
        details = _words(view, topic)
    elif section == "lineage":
        details = [_sources(view, topic), _destinations(view, topic)]
    else:
        details = _responses(view, topic, first_quotes, section == "typical")
    return side_card(
        f"Topic {topic['topic']}",
        topic["topic"],
        tag("p", f"Topic {topic['topic']}", class_="small"),
        tag("h2", topic["name"], dir="auto"),
        tag("p", topic["top_words"], class_="small"),
        parts.summary(topic, whose, len(study.model(view.k, view.family).rows)),
        by_side is not None and parts.sides(by_side, view.groups),
        parts.steadiness(topic),
        parts.more_figures(topic, by_side, view.groups),
        view.editable and _naming(view, topic),
        _codes(view, topic),
        buttons,
        details,
    )


def _naming(view: View, topic: pd.Series) -> Content:
    which = {"fit": view.study.manifest.results, "code": topic["topic"], "family": view.family}
    field = text_field(
        f"Name of topic {topic['topic']}",
        topic["name"] if topic["named"] else "",
        True,
        id=action_id("name_topic", **which),
        placeholder="Give it a name of your own",
    )
    heirs = _unnamed_heirs(view.study, topic["topic"], view.family) if topic["named"] else []
    offer = None
    if heirs:
        span = f"{heirs[0]} to {heirs[-1]}" if len(heirs) > 1 else heirs[0]
        label = f"Give this name to its close descendants ({span})"
        offer = act(label, "pass_name_down", which, class_="link small")
    return tag("div", field, offer, class_="naming")


def _codes(view: View, topic: pd.Series) -> Content:
    if view.family != COMBINED or "codes" not in view.codings:
        return None
    held = codes_in_topics(unshared(view.study), view.k)
    held = held[(held["topic"] == topic["topic"]) & (held["part"] >= LEAST_CODE_SHARE)]
    return parts.codes_held(held[["name", "part"]].head(MOST_CODES).to_numpy())


def _unnamed_heirs(study: Study, code: str, family: str) -> list[str]:
    named = study.topics(family=family).set_index("topic")["named"]
    return [heir for heir in lineage.close_descendants(study, code, family) if not named[heir]]


def check_fit(view: View, fit: str) -> None:
    """A topic's code means nothing once the study has been refitted under the page."""
    if fit != view.study.manifest.results:
        raise UserError(
            "The study was refitted since this page was drawn, so that was not saved. Try again."
        )


@action
def name_topic(view: View, fit: str, code: str, family: str, value: str) -> None:
    check_fit(view, fit)
    label_topic(view.study, code, value, family=family)


@action
def pass_name_down(view: View, fit: str, code: str, family: str) -> None:
    check_fit(view, fit)
    study = view.study
    topic = lineage.topic_row(study, code, family)
    for heir in _unnamed_heirs(study, code, family):
        theme = lineage.topic_row(study, heir, family)["theme"] or topic["theme"]
        label_topic(study, heir, topic["name"], theme, family)


def top_words(study: Study, topic: pd.Series, kind: str = "probability") -> pd.DataFrame:
    return study.table("topic_words", **topic[["k", "index", "family"]], list=kind).head(WORDS)


def _words(view: View, topic: pd.Series) -> list[Content]:
    kind, buttons = view.choose("Word list", "words", parts.WORD_LISTS)
    note = kind != "probability" and tag("p", parts.LIST_NOTES[kind], class_="small")
    return [
        buttons,
        tag("div", note, parts.word_bars(top_words(view.study, topic, kind))),
    ]


def _responses(view: View, topic: pd.Series, first: int, typical: bool) -> list[Any]:
    if reason := view.study.why_not(Analysis.SHARES):
        return [message("No responses to show", reason)]
    study = view.study
    sides: list[Any] = list(view.sides) if view.family == COMBINED else []
    if topic["oppose_share"] > 0.5:
        sides.reverse()
    if len(study.model(view.k, view.family).others):
        sides.append(NEITHER)
    count, most_shown = view.number("more", first if sides else 2 * first, 1, MOST_QUOTES), 0
    content: list[Any] = []
    pinned = quotes.pinned(study, view.k, topic["index"]) if view.family == COMBINED else []
    if pinned:
        content += [tag("h3", "Pinned"), view.quotes(pinned, with_sides=True)]
    for side in sides or [None]:
        examples = quotes.responses(
            study, view.k, topic["index"], side, count, view.family, typical
        )
        unpinned = [one for one in examples if one.key not in {pin.key for pin in pinned}]
        heading = side and tag("h3", side_mark(side, view.groups[side]))
        content += [heading, view.quotes(unpinned)] if unpinned or not examples else []
        most_shown = max(most_shown, len(examples))
    more = count <= most_shown < MOST_QUOTES and go(
        "Show more", "button small", more=count + MORE_QUOTES
    )
    every = view.family == COMBINED and go(
        "All its answers",
        "button small",
        page="responses",
        coding="topics",
        main="yes",
        topic=topic["topic"],
    )
    return [*content, toolbar(more, every)]


def _sources(view: View, topic: pd.Series) -> Content:
    sources = lineage.sources(view.study, view.k, view.family)
    return parts.relatives(
        "Where its words came from", sources[sources["target"] == topic["index"]]
    )


def _destinations(view: View, topic: pd.Series) -> Content:
    study, code = view.study, topic["topic"]
    moved = (
        lineage.where_words_went(study, code, view.family).groupby("topic")["word"].agg(", ".join)
    )
    heirs = lineage.destinations(study, code, view.family, 0)
    heirs = heirs[(heirs["part"] > lineage.VISIBLE_FLOW) | heirs["topic"].isin(moved.index)]
    words = {heir: tag("p", f"takes: {taken}", class_="small") for heir, taken in moved.items()}
    return parts.relatives("What it splits into, and which words go where", heirs, words)
