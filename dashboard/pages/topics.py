"""The Topics page: the tree, whose reason each topic is, their correlations, and two compared."""

from typing import Any

from components.correlations import correlation_charts
from components.markup import embed, tag
from components.reasons import reasons_chart
from dashboard.page import Page, Section
from dashboard.pages import topic_panel
from dashboard.pages.category_panel import category_panel
from dashboard.pages.codebook.steps import invitation
from dashboard.pages.shared import beside, controls, grid, last_level_shown, tree
from dashboard.view import View
from precompute.analysis.sample import COMBINED
from precompute.explore.correlations import correlations
from precompute.explore.sides import sides
from precompute.prose.findings import UNDERSTATED, footing
from precompute.withheld import Analysis


def render(view: View) -> list[Any]:
    combined = view.family == COMBINED
    tabs = {"tree": "Tree"}
    if view.sides and combined:
        tabs["reasons"] = "Whose reason?"
    if combined:
        tabs["correlations"] = "Correlations"
    tabs |= {"compare": "Compare"}
    tab, buttons = view.choose("View", "tab", tabs)
    families = view.choose("Model", "family", view.families, topic=None, other=None)[1]
    extra, content = {
        "tree": _tree,
        "reasons": _reasons,
        "compare": _compare,
        "correlations": _correlations,
    }[tab](view)
    return [controls(buttons, extra, families and tag("div", families, class_="end")), *content]


def _tree(view: View) -> tuple[Any, list[Any]]:
    study = view.study
    depth, buttons = view.choose(
        "Levels shown", "depth", {"near": "The next few levels", "all": "Every level"}
    )
    last = study.ks[-1] if depth == "all" else last_level_shown(study, view.k)
    chart = tree(study, view.k, last, view.family)
    onward = view.family == COMBINED and invitation(view)
    return buttons, [beside(view.card(chart, onward), topic_panel.panel(view, view.topic))]


def _reasons(view: View) -> tuple[Any, list[Any]]:
    study, coding, figures = view.study, view.coding, {"share": "Share of what they wrote"}
    if coding.measure == "share":
        figures["main"] = "Main reason"
    shown, buttons = view.choose("Figure", "figure", figures)
    withheld = study.why_not(Analysis.SIDE_DIFFERENCES)
    chart = reasons_chart(
        sides(study, coding),
        coding.main_reasons() if shown == "main" else coding,
        view.groups,
        not withheld,
        footing(study, coding),
    )
    note = withheld or (UNDERSTATED if coding.measure == "share" else "")
    panel = topic_panel.panel(view, view.topic) if coding.kind == "topics" else category_panel(view)
    return buttons, [beside(view.card(chart, tag("p", note, class_="small")), panel)]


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


PAGE = Page("topics", "Topics", render, Section.SEE, order=20, coding_tabs=("reasons",))
