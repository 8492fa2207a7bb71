"""Themes and the codes or topics in them, as a tree with the topic tree's pies."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from components import tree_marks as marks
from components.markup import Content, tag
from components.tree_layout import MARGIN, WIDTH

ROW, LARGEST = 40.0, 19.0  # a leaf's height, and the radius of the largest pie
THEME_LABEL, LINKS = 300.0, 50.0
LEGEND = 34.0


def code_tree(
    nodes: pd.DataFrame,
    oppose_share: float,
    names: Mapping[str, str],
    selected: str = "",
    parameter: str = "code",
) -> Content:
    """An SVG, for a `Chart`'s figure. A click on a node puts its id in the address's `parameter`.

    `nodes` has a row for each theme and each leaf, in order: `id`, `name`, `parent` (a leaf's
    theme's id, or blank), `share` (its one percentage), `oppose_share` (NaN without sides) and,
    if there is a line to go under the name, `beneath`. A row that is some row's parent is a theme.
    `oppose_share` is the opponents' part of all answers, for the legend.
    """
    rows = list(nodes.assign(beneath=nodes.get("beneath", "")).itertuples())
    leaves = {row.id: [leaf for leaf in rows if leaf.parent == row.id] for row in rows}
    themed = any(leaves.values())
    scale = LARGEST / math.sqrt(max(nodes["share"].max(), 1e-9))
    theme_x = MARGIN + LARGEST
    leaf_x = theme_x + (THEME_LABEL + LINKS + LARGEST if themed else 0)

    def node(row: Any, x: float, y: float, width: float) -> Content:
        share = 0 if math.isnan(row.share) else max(row.share, 0)
        box = LARGEST + 8, width, ROW - 5
        facts = ", ".join(filter(None, [f"{share:.0%}", marks.lean(row.oppose_share, names)]))
        return tag(
            "g",
            tag("title", f"{row.name}: {facts}"),
            marks.label(row.name, row.beneath, share, box),
            tag("circle", r=max(scale * math.sqrt(share) + 2.5, 7.0), class_="ring"),
            marks.pie(row.oppose_share, max(scale * math.sqrt(share), 2.0)),
            transform=f"translate({x:.0f} {y:.0f})",
            role="button",
            class_="labelled",
            data_topic=row.id,
            data_parent=row.parent or None,
            data_level="theme" if leaves[row.id] else "leaf",
        )

    top, links, drawn = MARGIN, [], []
    for row in (row for row in rows if row.parent not in leaves):
        members = leaves[row.id] or [row]
        heights = [top + ROW * (i + 0.5) for i in range(len(members))]
        if leaves[row.id]:
            middle = top + ROW * len(members) / 2
            drawn.append(node(row, theme_x, middle, THEME_LABEL))
            for leaf, y in zip(members, heights, strict=True):
                path = marks.link((theme_x + THEME_LABEL, middle), (leaf_x, y))
                links.append(tag("path", d=path, class_="edge", stroke_width=2, data_to=leaf.id))
        drawn += [
            node(leaf, leaf_x, y, WIDTH - MARGIN - leaf_x)
            for leaf, y in zip(members, heights, strict=True)
        ]
        top += ROW * len(members) + 8 * themed
    legend = marks.sides_legend(oppose_share, names)
    height = top + (LEGEND if legend else MARGIN)
    key = tag("g", legend, transform=f"translate({MARGIN:.0f} {height - 10:.0f})", class_="legend")
    return tag(
        "svg",
        tag("g", links, key, aria_hidden="true"),
        drawn,
        viewBox=f"0 0 {WIDTH:.0f} {height:.0f}",
        class_="tree tall",
        role="group",
        aria_label="Tree. Arrow keys move between its nodes, and Enter selects one.",
        data_parameter=parameter,
        data_topic_shown=selected,
    )
