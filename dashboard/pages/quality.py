"""Which K, and are the topics good?"""

from typing import Any

from components.markup import tag
from components.quality import heldout_chart, score_chart, trade_off_chart
from components.widgets import message
from dashboard.pages.shared import controls, grid, not_ready
from dashboard.view import View
from precompute.analysis.sample import COMBINED


def render(view: View) -> list[Any]:
    families = view.choose("Model", "family", view.families, topic=None)[1]
    return [controls(families and tag("div", families, class_="end")), grid("columns", *_fit(view))]


def _fit(view: View) -> list[Any]:
    study, names = view.study, view.families
    scores = study.table("quality")
    curves = study.table("heldout") if study.has("heldout") else scores[:0]
    own, sides = curves[curves["family"] == view.family], curves[curves["family"] != COMBINED]
    cards = [
        view.card(heldout_chart(own, view.k, names))
        if len(own)
        else not_ready(view, "heldout", "Held-out likelihood"),
        view.card(
            trade_off_chart(
                view.topics, scores[scores["family"] == view.family], view.topic["topic"]
            )
        ),
    ]
    if len(names) == 1:
        return cards + [not_ready(view, "separate", "A model for each side")] * study.sided
    if sides["family"].nunique() == 2:
        cards.append(view.card(heldout_chart(sides, view.k, names)))
    if scores["score"].isna().all():
        return [
            *cards,
            message(
                "No quality score",
                "It needs exclusivity and coherence to trade off as K grows, and here they do not.",
            ),
        ]
    return [*cards, view.card(score_chart(scores, view.k, names))]
