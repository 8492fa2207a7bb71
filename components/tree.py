"""The topic tree as SVG: one column for each K, with the present one opened up into labels.

assets/tree.js lights a lineage and moves the keyboard's focus, from the data attributes here.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from components.chart import Chart
from components.markup import tag
from components.text import shorten

WIDTH, HEIGHT = 900.0, 470.0  # the least; a large tree grows
TOP, LEGEND, MARGIN = 26.0, 40.0, 10.0
LABEL_WIDTH, LABEL_HEIGHT = 256.0, 20.5
LARGEST, SMALLEST = 54.0, 22.0  # the radius of a topic that took every word
GAP, APPROACH = 4.0, 18.0  # between levels, and more before the present one for its word flows
TABLE = ["k", "topic", "name", "parent", "prevalence", "oppose_share", "closeness", "top_words"]


@dataclass(frozen=True)
class Layout:
    nodes: dict[str, Any]  # by code: a topic's row with x, y, r, and `out` where its links start
    width: float
    height: float
    row_height: float


def lay_out(topics: pd.DataFrame, k: int, for_room: bool = False) -> Layout:
    """Areas share one scale across the tree. Each column keeps its order, so links never cross.

    `for_room` takes no more space than it must, so that the type comes out large on a slide.
    """
    roots = np.sqrt(topics["prevalence"].to_numpy())
    levels = list(topics.groupby("k").indices.items())
    widest = np.array([roots[places].max() for _, places in levels])
    width, height = WIDTH, HEIGHT
    if for_room:
        height = float(np.clip(44 * k, 170, HEIGHT))
        width = max(600, 2.15 * (height + TOP + LEGEND))
    height = max(height, k * LABEL_HEIGHT, len(levels[-1][1]) * 12.0)
    room = width - 2 * MARGIN - LABEL_WIDTH - APPROACH
    scale = min(LARGEST, *(0.8 * height / (2 * roots[places].sum()) for _, places in levels))
    scale = max(min(scale, SMALLEST), min(scale, (room - GAP * len(levels)) / (2.6 * widest.sum())))
    gap = min(110, max(GAP, (room - 2 * scale * widest.sum()) / max(len(levels) - 1, 1)))
    used = APPROACH + 2 * scale * widest.sum() + gap * (len(levels) - 1)
    width = max(width, used + LABEL_WIDTH + 2 * MARGIN)
    r, (x, y, out) = scale * roots, np.zeros((3, len(topics)))
    left, row_height = (width - used - LABEL_WIDTH) / 2, min(40.0, height / k - 2)
    for (level, places), reach in zip(levels, scale * widest, strict=True):
        slots = np.maximum(2 * r[places], row_height) if level == k else 2 * r[places]
        spread = height * min(
            1, 0.22 + 0.78 * (level / min(k, levels[-1][0])) ** 0.7 * min(1, 0.3 + k / 9 + for_room)
        )
        slots += max(spread - slots.sum(), min(2.0 * len(slots), height - slots.sum())) / len(slots)
        y[places] = TOP + (height - slots.sum()) / 2 + np.cumsum(slots) - slots / 2
        left += APPROACH * (level == k)
        x[places] = left + reach
        left += 2 * reach + (LABEL_WIDTH if level == k else 0)
        out[places] = left if level == k else x[places]
        left += gap
    placed = topics.assign(x=x, y=y, r=r, out=out)
    return Layout({node.topic: node for node in placed.itertuples()}, width, height, row_height)


def pie(oppose_share: float, r: float) -> list[Markup]:
    """Support fills from the top leftward, opposition rightward, so place is a cue as well."""
    if math.isnan(oppose_share):
        return [tag("circle", r=r, class_="plain")]
    if not 0.004 < oppose_share < 0.996:
        return [tag("circle", r=r, class_="oppose" if oppose_share > 0.5 else "support")]
    turn = 2 * math.pi * oppose_share
    end = f"{r * math.sin(turn):.1f} {-r * math.cos(turn):.1f}"
    arc = f"M0 0V{-r:.1f}A{r:.1f} {r:.1f} 0 {int(turn > math.pi)} 1 {end}Z"
    return [tag("circle", r=r, class_="support"), tag("path", d=arc, class_="oppose")]


def _curve(start: Any, end: Any) -> str:
    middle = (start.out + end.x) / 2
    return (
        f"M{start.out:.0f} {start.y:.0f}C{middle:.0f} {start.y:.0f} {middle:.0f} {end.y:.0f} "
        f"{end.x:.0f} {end.y:.0f}"
    )


def _label(node: Any, row_height: float, names: dict[str, str]) -> list[Markup]:
    width = node.out - node.x
    start, roomy = width - LABEL_WIDTH + 9, row_height >= 34
    parts = [
        tag("rect", y=-row_height / 2, width=width, height=row_height, rx=min(8.0, row_height / 2)),
        tag(
            "text",
            shorten(node.name, 32 if roomy else 27),
            x=start,
            y=-2.0 if roomy else 4.2,
            class_="name",
        ),
        tag(
            "text", f"{node.prevalence:.0%}", x=width - 8, y=-2.0 if roomy else 4.2, class_="share"
        ),
    ]
    if roomy:
        lean = _split(node, names) or f"topic {node.topic}"
        parts.append(tag("text", shorten(lean, 38), x=start, y=12.5, class_="lean"))
    elif not math.isnan(node.oppose_share):  # the pie may be too small to read
        left, cut = width - 72, 34 * (1 - node.oppose_share)
        parts.append(tag("path", d=f"M{left:.0f} -3.5h34v7h-34z", class_="support"))
        parts.append(
            tag(
                "path",
                d=f"M{left + cut:.1f} -4H{left + 34.4:.1f}v8H{left + cut:.1f}z",
                class_="oppose",
            )
        )
    return parts


def _split(node: Any, names: dict[str, str]) -> str:
    if math.isnan(node.oppose_share):
        return ""
    side = "oppose" if node.oppose_share > 0.5 else "support"
    return f"{max(node.oppose_share, 1 - node.oppose_share):.0%} from {names[side]}"


def _node(node: Any, k: int, layout: Layout, names: dict[str, str]) -> Markup:
    about = ", ".join(filter(None, [f"{node.prevalence:.0%} of all", _split(node, names)]))
    return tag(
        "g",
        tag("title", f"{node.name} ({node.topic}): {about}"),
        _label(node, layout.row_height, names) if node.k == k else (),
        tag("circle", r=max(node.r + 2.5, 7.0), class_="ring"),
        pie(node.oppose_share, node.r),
        transform=f"translate({node.x:.0f} {node.y:.0f})",
        role="button",
        data_topic=node.topic,
        data_parent=node.parent or None,
    )


def _legend(
    layout: Layout, oppose_share: float, names: dict[str, str], edges: bool, flows: bool
) -> Markup:
    parts: list[Any] = []
    if not math.isnan(oppose_share):
        shares = {"support": 1 - oppose_share, "oppose": oppose_share}
        first, second = (
            f"{shorten(names[side], 20)} {share:.0%}" for side, share in shares.items()
        )
        centre = 7.0 * len(first) + 112
        parts = [
            tag("text", "All answers:"),
            tag("text", first, x=centre - 19, text_anchor="end", class_="support"),
            tag("g", pie(oppose_share, 12.0), transform=f"translate({centre:.0f} -4)"),
            tag("text", second, x=centre + 19, class_="oppose"),
        ]
    right = layout.width - 2 * MARGIN
    for drawn, kind, meaning in (
        (flows, "flow shown", "where words came from"),
        (edges, "edge", "thicker: more alike"),
    ):
        if drawn:
            right -= 44 + 6.4 * len(meaning)
            parts += [
                tag("path", d=f"M{right:.0f} -4h24", class_=kind, stroke_width=3.0),
                tag("text", meaning, x=right + 32),
            ]
    return tag(
        "g",
        parts,
        transform=f"translate({MARGIN:.0f} {TOP + layout.height + LEGEND - 12:.0f})",
        class_="legend",
    )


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
            d=_curve(nodes[node.parent], node),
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
            d=_curve(nodes[source], here[target]),
            class_="flow",
            stroke_width=1.5 + 6 * part,
            data_to=here[target].topic,
            data_from=source,
        )
        for source, target, part in sources[["topic", "target", "part"]].to_numpy()
    ]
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
            _legend(layout, oppose_share, names, bool(edges), bool(flows)),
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
    for_room: bool = False,
) -> Chart:
    whose = "" if math.isnan(oppose_share) else ", its slices who says it"
    return Chart(
        "tree",
        "Which reasons people give, and how they split",
        f"Each circle is a topic: its area is how much it is said{whose}. Further right, "
        "topics are finer.",
        "",
        _svg(topics, k, sources, oppose_share, names, lay_out(topics, k, for_room)),
        topics[TABLE],
    )
