from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from components.markup import tag, to_html
from components.point_labels import point_labels
from components.tree_layout import lay_out
from components.tree_marks import pie
from dashboard.pages.shared import tree


def made_up_topics(last):
    rng = np.random.default_rng(0)
    levels = [
        pd.DataFrame(
            {
                "k": k,
                "topic": [f"{k}-{i}" for i in range(k)],
                "prevalence": rng.dirichlet(np.full(k, 3)),
            }
        )
        for k in range(2, last + 1)
    ]
    return pd.concat(levels, ignore_index=True)


@pytest.mark.parametrize(("k", "last"), [(2, 2), (2, 5), (7, 10), (7, 24), (24, 24), (40, 43)])
def test_areas_follow_prevalence_and_nothing_overlaps(k, last):
    layout = lay_out(made_up_topics(last), k)
    nodes = list(layout.nodes.values())
    assert np.ptp([node.r**2 / node.prevalence for node in nodes]) < 1e-6
    assert all(np.hypot(a.x - b.x, a.y - b.y) >= a.r + b.r - 0.5 for a, b in combinations(nodes, 2))
    assert all(node.r <= node.x <= node.out <= layout.width for node in nodes)
    assert np.diff([node.y for node in nodes if node.k == k]).min() >= 15


def test_a_pie_gives_opponents_their_part():
    assert 'd="M0 0V-10.0A10.0 10.0 0 0 1 10.0 -0.0Z"' in pie(0.25, 10.0)[1]
    assert "0 1 1 -10.0 0.0Z" in pie(0.75, 10.0)[1]


def test_closer_topics_have_thicker_links(demo_study):
    svg = ElementTree.fromstring(tree(demo_study, 7, 8).figure)
    widths = {
        path.get("data-to"): float(path.get("stroke-width"))
        for path in svg.iterfind(".//path[@class='edge'][@data-to]")
    }
    ordered = demo_study.topics().query("3 <= k <= 8").sort_values("closeness")["topic"].map(widths)
    assert ordered.is_monotonic_increasing
    assert ordered.nunique() > 3


def test_markup_escapes_text_and_attributes():
    assert (
        to_html(tag("p", "<b>", ["&"], title='"x"', hidden=False))
        == '<p title="&quot;x&quot;">&lt;b&gt;&amp;</p>'
    )


def test_crowded_labels_are_moved_or_dropped():
    placed = point_labels([0, 1] + [0.5] * 12, [0, 1] + [0.5] * 12, ["a long label"] * 14)
    shown = [
        place
        for text, place in list(zip(placed["text"], placed["textposition"], strict=True))[2:]
        if text
    ]
    assert 2 <= len(shown) == len(set(shown)) < 12
