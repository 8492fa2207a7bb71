"""Which reasons are there, whose are they, and how do they split?"""

from typing import Any

from markupsafe import Markup

from components.markup import embed, tag
from components.structure import correlation_charts
from components.support import reasons_chart
from components.topic import topic_link
from components.widgets import bar, message, panel, table
from dashboard.pages import topic_panel
from dashboard.pages.shared import a_few_past, beside, controls, grid, tree
from dashboard.view import View
from precompute.analysis.sample import COMBINED
from precompute.explore import curation
from precompute.explore.findings import percent, reasons
from precompute.explore.structure import correlations


def render(view: View) -> list[Any]:
    combined = view.family == COMBINED
    tabs = {"tree": "Tree"}
    if view.sides and combined:
        tabs["reasons"] = "Whose reason?"
    if combined:
        tabs["correlations"] = "Correlations"
    tabs |= {"compare": "Compare", "names": "Names and themes"}
    tab, buttons = view.choose("View", "tab", tabs)
    families = view.choose("Model", "family", view.families, topic=None, other=None)[1]
    extra, content = {
        "tree": _tree,
        "reasons": _reasons,
        "compare": _compare,
        "correlations": _correlations,
        "names": _names,
    }[tab](view)
    return [controls(buttons, extra, families and tag("div", families, class_="end")), *content]


def _tree(view: View) -> tuple[Any, list[Any]]:
    study = view.study
    depth, buttons = view.choose(
        "Levels shown", "depth", {"near": "A few levels on", "all": "Every level"}
    )
    last = study.ks[-1] if depth == "all" else a_few_past(study, view.k)
    chart = tree(study, view.k, last, view.family)
    return buttons, [beside(view.card(chart), topic_panel.panel(view, view.topic))]


def _reasons(view: View) -> tuple[Any, list[Any]]:
    what, buttons = view.choose(
        "Figure", "figure", {"share": "Share of answers", "main": "Main reason"}
    )
    withheld = view.study.manifest.withheld.get("leans")
    chart = reasons_chart(reasons(view.study, view.k), view.groups, what == "main", not withheld)
    note = tag("p", withheld or "Shares understate differences between groups.", class_="small")
    return buttons, [beside(view.card(chart, note), topic_panel.panel(view, view.topic))]


def _compare(view: View) -> tuple[Any, list[Any]]:
    first, second = view.topic, view.other_topic
    selects = [
        view.topic_select("Topic", "topic", first),
        view.topic_select("against", "other", second),
    ]
    words = [topic["top_words"].split(", ") for topic in (first, second)]
    common = [word for word in words[0] if word in words[1]]
    note = (
        f"Top words in common: {', '.join(common)}."
        if common
        else "These topics have no top word in common."
    )
    panels = (topic_panel.panel(view, topic, 3) for topic in (first, second))
    return selects, [embed(tag("p", note, class_="small")), grid("columns", *panels)]


def _correlations(view: View) -> tuple[Any, list[Any]]:
    pairs = correlations(view.study, view.k)
    groups = {side: view.sides.get(side, "Everyone") for side in pairs["side"].unique()}
    side, buttons = view.choose("Among", "among", groups)
    charts = correlation_charts(pairs[pairs["side"] == side], view.topics, view.topic["topic"])
    return buttons, [grid("columns", *map(view.card, charts))]


def _names(view: View) -> tuple[Any, list[Any]]:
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
