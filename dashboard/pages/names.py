"""Naming topics and grouping them into themes."""

from typing import Any

import pandas as pd
from dash import Input, set_props

from components.grid import data_grid, typed_column
from components.markup import Content, as_children, embed, tag
from components.widgets import bar, message, panel, table
from dashboard.actions import Outcome
from dashboard.callbacks import edit
from dashboard.page import Page, Section
from dashboard.pages.shared import controls, grid
from dashboard.pages.topic_panel import check_fit
from dashboard.view import View
from precompute.analysis.sample import COMBINED
from precompute.edits.topics import label_topic, unmatched
from precompute.explore.themes import themes as theme_table
from precompute.prose.sentences import percent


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
            "words": topic["top_words"],
            "share": percent(topic["prevalence"]),
            "name": topic["name"] if topic["named"] else "",
            "name_hint": topic["label" if topic["named"] else "name"],
            "theme": topic["theme"],
        }

    columns = [
        {"field": "code", "headerName": "Code", "width": 64},
        {"field": "words", "headerName": "Top words", "flex": 4, "tooltipField": "words"},
        {"field": "share", "headerName": "Share", "width": 88, "type": "rightAligned"},
        typed_column("name", "Name", flex=5, minWidth=170),
        typed_column("theme", "Theme", flex=3, minWidth=110),
    ]
    options = {"rowHeight": 40, "suppressCellFocus": True, "suppressColumnVirtualisation": True}
    return data_grid(
        "names",
        columns,
        options,
        rowData=[row(topic) for _, topic in view.topics.iterrows()],
        defaultColDef={"sortable": False, "resizable": False},
        getRowId="params.data.id",
    )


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
    return tag("div", themes_panel(view), _unmatched(view), suggestions, class_="stack")


def themes_panel(view: View) -> Content:
    themes = theme_table(view.study, view.k)
    if themes.empty or view.family != COMBINED:
        return message(
            "No themes yet",
            "Give two topics of the whole sample the same theme to see their summed share.",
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
        "Each theme's share of what everyone wrote"
        + (", those on neither side included." if view.sides else "."),
        table("Themes", ["Theme", "Share"], rows, [1]),
    )


def _unmatched(view: View) -> Content:
    notes = unmatched(view.study)
    rows = (
        [note.name, note.theme, note.k, ", ".join(stem for stem, _ in note.words[:5])]
        for note in notes
    )
    reading = (
        "No topic of the present fit is like these. They are kept, and return if a refit brings "
        "their topics back."
    )
    listing = table("Unmatched names", ["Name", "Theme", "Topics", "Its words"], rows)
    return notes and panel("Unmatched since the refit", reading, listing)


PAGE = Page("names", "Names", render, Section.CODE, order=10, edits_only=True)
