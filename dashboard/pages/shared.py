"""Pieces that several pages put together in the same way."""

from typing import Any

from dash.development.base_component import Component

from components.chart import Chart
from components.markup import Content, embed, tag
from components.tree import tree_chart
from components.widgets import go, message, toolbar
from dashboard.view import View
from precompute.analysis.sample import COMBINED
from precompute.explore.accounting import sample_facts
from precompute.explore.lineage import sources
from precompute.explore.methods import command
from precompute.options import Options
from precompute.study.reader import Study

MOST_QUOTES = 200
LEVELS_AHEAD = 3


def grid(class_: str, *children: Any) -> Component:
    return embed(children, className=class_)


def beside(main: Any, side: Content) -> Component:
    return grid("with-side", main, embed(side, className="side-panel"))


def controls(*parts: Any) -> Component:
    return embed(toolbar(*parts) if any(parts) else "", className="page-controls")


def not_ready(view: View, name: str, title: str) -> Content:
    """Why an analysis is not there: withheld, under way, or never finished."""
    if reason := view.study.manifest.withheld.get(name):
        return message(f"{title} is not shown", reason)
    if view.study.manifest.complete:
        return message(f"{title} is not shown", "There is too little text to compute it.")
    return message(
        f"{title} is not in yet", "It fills in here when the fit gets that far.", "waiting"
    )


def quote_count(view: View, first: int) -> int:
    return view.number("more", first, 1, MOST_QUOTES)


def more_button(count: int, shown: int) -> Content:
    """Offered while the list is as long as was asked for."""
    return (
        go("Show more", "button small more", more=count + 5)
        if count <= shown and count < MOST_QUOTES
        else None
    )


def side_card(label: str, about: object, *content: Any) -> Content:
    """It keeps its scroll position for as long as it is `about` the same thing."""
    return tag(
        "section", content, class_="card", data_about=str(about), tabindex=0, aria_label=label
    )


def tree(
    study: Study,
    k: int,
    last: int,
    family: str = COMBINED,
    compact: bool = False,
    for_room: bool = False,
) -> Chart:
    """The tree through the level `last`, opened at K."""
    topics, compact = study.topics(family=family), compact or for_room
    split = (
        sample_facts(study)["oppose_share"] if study.sided and family == COMBINED else float("nan")
    )
    flows = sources(study, k, family)
    names = study.settings.side_names
    return tree_chart(
        topics[topics["k"] <= last], k, flows[:0] if compact else flows, split, names, compact
    )


def last_level_shown(study: Study, k: int) -> int:
    """The finest level that a tree opened at K shows, unless all are asked for."""
    return [other for other in study.ks if other >= k][: LEVELS_AHEAD + 1][-1]


a_few_past = last_level_shown


def as_command(settings: Options, file: str, verb: str = "fit") -> list[Content]:
    return [tag("h3", "The same as a command"), tag("pre", command(settings, file, verb))]
