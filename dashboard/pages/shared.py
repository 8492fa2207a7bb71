"""Pieces that several pages put together in the same way."""

from typing import Any

import numpy as np
from dash.development.base_component import Component

from components.chart import Chart
from components.markup import Content, embed, tag
from components.tree import tree_chart
from components.widgets import message
from dashboard.view import View
from precompute.analysis.sample import COMBINED
from precompute.explore.lineage import sources
from precompute.options import Options
from precompute.prose.methods import command
from precompute.study.reader import Study
from precompute.withheld import Analysis

LEVELS_AHEAD = 3


def grid(class_: str, *children: Any) -> Component:
    """An element laid out by a class of assets/layout.css: "columns", "stack" or "with-side"."""
    return embed(children, className=class_)


def beside(main: Any, side: Content) -> Component:
    return grid("with-side", main, tag("div", side, class_="side-panel"))


def controls(*parts: Any) -> Component:
    """A row of controls above a page's content."""
    return embed(parts, className="toolbar control page-controls")


def not_ready(view: View, analysis: Analysis, title: str) -> Content:
    """Why an analysis is not there: withheld, under way, or never finished."""
    if reason := view.study.why_not(analysis):
        return message(f"{title} is not shown", reason)
    if view.study.manifest.complete:
        return message(f"{title} is not shown", "There is too little text to compute it.")
    return message(
        f"{title} is not in yet", "It fills in here when the fit gets that far.", "waiting"
    )


def side_card(label: str, about: object, *content: Any) -> Content:
    """It keeps its scroll position for as long as it is `about` the same thing."""
    return tag(
        "section", content, class_="card", data_about=str(about), tabindex=0, aria_label=label
    )


def tree(study: Study, k: int, last: int, family: str = COMBINED) -> Chart:
    """The tree through the level `last`, opened at K."""
    topics, opposed = study.topics(family=family), float("nan")
    if study.sided and family == COMBINED:
        opposed = float(np.average(study.opposes, weights=study.weights[study.kept]))
    names = study.settings.side_names
    return tree_chart(topics[topics["k"] <= last], k, sources(study, k, family), opposed, names)


def last_level_shown(study: Study, k: int) -> int:
    """The finest level that a tree opened at K shows, unless all are asked for."""
    return [other for other in study.ks if other >= k][: LEVELS_AHEAD + 1][-1]


def as_command(settings: Options, file: str, verb: str = "fit") -> list[Content]:
    return [tag("h3", "The same as a command"), tag("pre", command(settings, file, verb))]
