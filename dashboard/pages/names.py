"""Naming topics and grouping them into themes."""

from typing import Any

import pandas as pd
from dash import Input, set_props

from components.controls import act, action_id, select
from components.grid import typed_column, typing_grid
from components.markup import Content, as_children, embed, tag
from components.widgets import bar, message, panel, table, toolbar
from dashboard.actions import Outcome, action
from dashboard.callbacks import edit
from dashboard.page import Page, Section
from dashboard.pages.shared import controls, grid
from dashboard.pages.topic_panel import check_fit
from dashboard.view import View
from precompute.analysis.sample import COMBINED
from precompute.edits.topics import discard_note, label_topic, note_id, place_note, unmatched
from precompute.explore.themes import themes as theme_table
from precompute.prose.sentences import percent
from precompute.study.notes import TopicNote

WORDS = 6


def render(view: View) -> list[Content]:
    families = view.choose("Model", "family", view.families, topic=None)[1]
    reading = (
        "Names show in every view and export, and topics with the same theme are summed. Tab goes "
        "to the next field and Enter to the one below; each is saved as you leave it."
    )
    names = panel("Name the topics, and group them into themes", reading, _grid(view))
    return [controls(families), grid("with-side", names, embed(_side(view), id="themes"))]


def _grid(view: View) -> Content:
    fit = view.study.manifest.results

    def row(topic: pd.Series) -> dict[str, str]:
        return {
            "id": f"{fit} {view.family} {topic['topic']}",
            "title": f"topic {topic['topic']}",
            "code": topic["topic"],
            "words": ", ".join(topic["top_words"].split(", ")[:WORDS]),
            "share": percent(topic["prevalence"]),
            "name": topic["name"] if topic["named"] else "",
            "name_hint": topic["label" if topic["named"] else "name"],
            "theme": topic["theme"],
        }

    columns = [
        {"field": "code", "headerName": "Topic", "width": 64},
        {
            "field": "words",
            "headerName": "Top words",
            "flex": 5,
            "minWidth": 230,
            "cellClass": "two-lines",
        },
        {"field": "share", "headerName": "Share", "width": 76, "type": "rightAligned"},
        typed_column("name", "Name", flex=6, minWidth=170),
        typed_column("theme", "Theme", flex=3, minWidth=110),
    ]
    return typing_grid("names", columns, [row(topic) for _, topic in view.topics.iterrows()])


@edit(Input("names", "cellRendererData"))
def save_names(view: View, reported: dict[str, Any]) -> Outcome:
    """The grid is left as it is, since the user may be typing in it."""
    for change in reported["value"]:
        fit, family, code = change["row"].split()
        check_fit(view, fit)
        label_topic(view.study, code, family=family, **{change["field"]: change["value"]})
    set_props("themes", {"children": as_children(_side(view))})
    return {"redraw": False}


def _side(view: View) -> Content:
    known = sorted(set(view.study.topics(family=view.family)["theme"]) - {""})
    suggestions = tag("datalist", (tag("option", value=one) for one in known), id="theme-options")
    return tag("div", _unmatched(view), themes_panel(view), suggestions, class_="stack")


def themes_panel(view: View) -> Content:
    themes = theme_table(view.study, view.k)
    if themes.empty or view.family != COMBINED:
        return message(
            "No themes yet",
            "Give two topics the same theme, and every page can show them as one.",
        )
    rows = (
        [
            [tag("strong", theme), tag("p", members, class_="small")],
            [bar(share / themes["prevalence"].max()), percent(share)],
        ]
        for theme, share, members in themes[["theme", "prevalence", "topics"]].to_numpy()
    )
    return panel(
        "Themes",
        f"Each theme's share of what {'the two sides' if view.sides else 'people'} wrote.",
        table("Themes", ["Theme", "Share"], rows, [1]),
    )


def _unmatched(view: View) -> Content:
    """The names that lost their topics in a refit, each with a menu of the topics at K."""
    topics, fit = view.topics, view.study.manifest.results

    def item(note: TopicNote) -> Content:
        free = topics[~topics["named"]] if note.name else topics
        options = {code: f"{code}  {name}" for code, name in free[["topic", "name"]].to_numpy()}
        id, title = note_id(note), note.name or note.theme
        theme = note.name and note.theme and f" Theme: {note.theme}."
        words = ", ".join(stem for stem, _ in note.words[:5])
        menu = select(
            "Put it on", options, "", id=action_id("place_name", fit=fit, id=id, family=view.family)
        )
        question = f"Discard “{title}”? This cannot be undone."
        return tag(
            "li",
            tag("strong", title),
            tag("p", f"Was one of {note.k} topics, about {words}.", theme, class_="small"),
            toolbar(
                menu,
                act("Discard", "discard_name", {"id": id}, class_="link", data_confirm=question),
            ),
        )

    items = list(map(item, unmatched(view.study)))
    reading = (
        "No topic of the present fit is like these. Put each on the topic that has taken its "
        "place, or leave it, and it returns if a refit brings its topic back."
    )
    return items and panel(
        "Names that lost their topic", reading, tag("ul", items, class_="findings")
    )


@action
def place_name(view: View, fit: str, id: str, family: str, value: str | None) -> None:
    if value:
        check_fit(view, fit)
        place_note(view.study, id, value, family)


@action
def discard_name(view: View, id: str) -> None:
    discard_note(view.study, id)


PAGE = Page("names", "Names", render, Section.CODE, order=10, edits_only=True)
