"""The topic tree as SVG: one column for each K, with the present one opened up into labels.

assets/tree.js lights a lineage and moves the keyboard's focus, from the data attributes here.
"""

import math
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from components import tree_marks as marks
from components.chart import Chart
from components.markup import Content, tag
from components.tables import Column, Columns
from components.tree_layout import HEIGHT, LABEL_WIDTH, LEGEND, MARGIN, TOP, WIDTH, Layout, lay_out
from precompute.prose.sentences import percent

TABLE = [
    *("k", "topic", "name", "parent", "prevalence", "oppose_share", "closeness", "steadiness"),
    "top_words",
]


def _link(start: Any, end: Any) -> str:
    return marks.link((start.out, start.y), (end.x, end.y))


def _node(node: Any, k: int, layout: Layout, names: dict[str, str]) -> Content:
    facts = [
        f"{percent(node.prevalence)} of what was written",
        marks.lean(node.oppose_share, names),
        marks.steadiness_grade(node.steadiness)[1],
    ]
    label = None
    if node.k == k:
        width = node.out - node.x
        box = width - LABEL_WIDTH + 9, width, layout.row_height
        words = "" if node.name == node.label else node.top_words
        label = marks.label(
            node.name, words, node.prevalence, box, node.oppose_share, node.steadiness
        )
    return tag(
        "g",
        tag("title", f"{node.name} ({node.topic}): {', '.join(filter(None, facts))}"),
        label,
        tag("circle", r=max(node.r + 2.5, 7.0), class_="ring"),
        marks.pie(node.oppose_share, node.r),
        transform=f"translate({node.x:.0f} {node.y:.0f})",
        role="button",
        class_=label and "labelled",
        data_topic=node.topic,
        data_parent=node.parent or None,
    )


def _legend(
    layout: Layout,
    oppose_share: float,
    names: dict[str, str],
    edges: bool,
    flows: bool,
    graded: bool,
) -> Content:
    """The sides' pie, and beneath it a key for each kind of mark that is drawn."""
    keys = [
        (kind, meaning)
        for drawn, kind, meaning in (
            (graded, "signal", "more bars: steadier from fit to fit"),
            (flows, "flow shown", "where words came from"),
            (edges, "edge", "thicker: more alike"),
        )
        if drawn
    ]
    sides = marks.sides_legend(oppose_share, names)
    left, y, parts = 0.0, 20.0 if sides else 8.0, []
    for kind, meaning in reversed(keys):
        if kind == "signal":
            parts += marks.steadiness_bars(2, left + 12, y)
        else:
            parts.append(tag("path", d=f"M{left:.0f} {y - 4:.0f}h24", class_=kind, stroke_width=3))
        parts.append(tag("text", meaning, x=left + 32, y=y))
        left += 52 + 6.6 * len(meaning)
    place = f"translate({MARGIN:.0f} {TOP + layout.height + LEGEND - 24:.0f})"
    return tag("g", sides, parts, transform=place, class_="legend")


def _svg(
    topics: pd.DataFrame,
    k: int,
    sources: pd.DataFrame,
    oppose_share: float,
    names: dict[str, str],
    layout: Layout,
) -> Markup:
    """`topics` holds the levels to draw, and `sources` the word flows into the level K."""
    nodes, typical = layout.nodes, topics["closeness"].median()
    thin = 1.0 if topics["k"].nunique() < 14 else 0.75
    edges = [
        tag(
            "path",
            d=_link(nodes[node.parent], node),
            class_="edge",
            data_to=node.topic,
            stroke_width=float(np.clip(2.2 * thin * node.closeness / typical, 0.7, 6 * thin)),
        )
        for node in nodes.values()
        if node.parent in nodes
    ]
    here = {node.index: node for node in nodes.values() if node.k == k}
    flows = [
        tag(
            "path",
            d=_link(nodes[source], here[target]),
            class_="flow",
            stroke_width=1.5 + 6 * part,
            data_to=here[target].topic,
            data_from=source,
        )
        for source, target, part in sources[["topic", "target", "part"]].to_numpy()
    ]
    graded = any(not math.isnan(node.steadiness) for node in here.values())
    columns = {node.k: node.x for node in nodes.values()}
    heads = [
        tag(
            "text",
            f"{level} topics" if level == k else level,
            x=x - 4 * (level == k),
            y=13.0,
            class_="level here" if level == k else "level",
        )
        for level, x in columns.items()
    ]
    return tag(
        "svg",
        tag(
            "g",
            heads,
            edges,
            flows,
            _legend(layout, oppose_share, names, bool(edges), bool(flows), graded),
            aria_hidden="true",
        ),
        (_node(node, k, layout, names) for node in nodes.values()),
        viewBox=f"0 0 {layout.width:.0f} {TOP + layout.height + LEGEND:.0f}",
        class_="tree large"
        if layout.width > 1.2 * WIDTH or layout.height > 1.2 * HEIGHT
        else "tree",
        style=f"--width:{layout.width:.0f}px",
        role="group",
        aria_label="Topic tree. Arrow keys move between topics, and Enter selects one.",
        data_k=k,
    )


def tree_chart(
    topics: pd.DataFrame,
    k: int,
    sources: pd.DataFrame,
    oppose_share: float,
    names: dict[str, str],
) -> Chart:
    """`oppose_share` is the opponents' part of the answers, or NaN for a tree without sides."""
    topics = topics.assign(steadiness=topics.get("steadiness", math.nan))
    sided = not math.isnan(oppose_share)
    columns: Columns = {
        "topic": "Topic",
        "name": "Name",
        "parent": "Comes from",
        "prevalence": Column("Share of what was written", percent),
        **({"oppose_share": Column(f"Part from {names['oppose']}", percent)} if sided else {}),
        **(
            {"steadiness": Column("Overlap with refits", percent)}
            if topics["steadiness"].notna().any()
            else {}
        ),
        "top_words": "Top words",
    }
    return Chart(
        "tree",
        "Which reasons people give, and how they split",
        "Each circle is a topic: its size is its share of what "
        + ("the two sides wrote, its slices who wrote it." if sided else "was written."),
        "",
        _svg(topics, k, sources, oppose_share, names, lay_out(topics, k)),
        topics[TABLE],
        columns=columns,
    )
