"""Naming topics and grouping them into themes: a tab of the Topics page."""

from typing import Any

from markupsafe import Markup

from components.markup import tag
from components.topic import topic_link
from components.widgets import bar, message, panel, table
from dashboard.pages import topic_panel
from dashboard.pages.shared import beside
from dashboard.view import View
from precompute.analysis.sample import COMBINED
from precompute.explore import curation
from precompute.explore.findings import percent


def names_tab(view: View) -> tuple[Any, list[Any]]:
    def row(topic: Any) -> list[Any]:
        name = topic["name"] if topic["named"] else ""
        if view.editable:
            name = topic_panel.label_field(view, topic, "name", name)
            theme = topic_panel.label_field(view, topic, "theme", topic["theme"], list="themes")
        else:
            theme = topic["theme"]
        return [
            topic_link(topic["topic"], topic["top_words"]),
            percent(topic["prevalence"]),
            name,
            theme,
        ]

    known = sorted({note.theme for note in view.study.notes.topics} - {""})
    listing = table(
        "Topics",
        ["Top words", "Share", "Name", "Theme"],
        (row(t) for _, t in view.topics.iterrows()),
        [1],
    )
    names = panel(
        "Name the topics, and group them into themes",
        "Names show in every view and export. Topics with the same theme are summed. All is "
        "saved at once.",
        listing,
        tag("datalist", (tag("option", value=theme) for theme in known), id="themes"),
    )
    return "", [beside(names, tag("div", themes_panel(view), _unmatched(view), class_="stack"))]


def themes_panel(view: View) -> Markup:
    themes = curation.themes(view.study, view.k)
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
        "Each theme's share of the average answer.",
        table("Themes", ["Theme", "Share"], rows, [1]),
    )


def _unmatched(view: View) -> Markup:
    notes = curation.unmatched(view.study)
    rows = (
        [note.name, note.theme, note.k, ", ".join(stem for stem, _ in note.words[:5])]
        for note in notes
    )
    reading = (
        "No topic of the present fit is like these. They are kept, and return if a refit brings "
        "their topics back."
    )
    listing = table("Unmatched names", ["Name", "Theme", "K", "Its stems"], rows)
    return panel("Unmatched since the refit", reading, listing) if notes else Markup()
