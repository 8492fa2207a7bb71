"""Which K, and are the topics good?"""

from components.abundance import document_abundance_chart, topic_abundance_chart
from components.labels import label_prediction_chart, label_words_chart
from components.markup import Content, tag
from components.opening_line import opening_line
from components.quality import heldout_chart, score_chart, steadiness_chart, trade_off_chart
from components.widgets import message
from dashboard.page import Page, Section
from dashboard.pages.shared import controls, grid, not_ready
from dashboard.view import View
from precompute.analysis.sample import COMBINED
from precompute.explore.abundance import document_abundance, topic_abundance
from precompute.explore.labels import label_words
from precompute.prose.quality import headline
from precompute.withheld import Analysis


def render(view: View) -> list[Content]:
    tabs = {"fit": "Fit"}
    if view.family == COMBINED:
        tabs |= {"abundance": "Spread"} | (
            {"labels": "Against your labels"} if view.study.has("labels") else {}
        )
    tab, buttons = view.choose("View", "tab", tabs)
    families = view.choose("Model", "family", view.families, topic=None)[1]
    cards = {"fit": _fit, "abundance": _abundance, "labels": _labels}[tab](view)
    chooser = tab == "abundance" and view.topic_select("Topic", "topic", view.topic)
    return [
        opening_line(headline(view.study, view.k, view.family)),
        controls(buttons, chooser, families and tag("div", families, class_="end")),
        grid("columns", *cards),
    ]


PAGE = Page("quality", "Quality", render, Section.METHOD, 20)


def _abundance(view: View) -> list[Content]:
    study = view.study
    topics = view.card(topic_abundance_chart(topic_abundance(study, view.k), view.topic))
    if study.why_not(Analysis.SHARES):
        return [topics, not_ready(view, Analysis.SHARES, "The spread of answers")]
    return [
        topics,
        view.card(document_abundance_chart(document_abundance(study, view.k))),
    ]


def _labels(view: View) -> list[Content]:
    study = view.study
    if study.why_not(Analysis.SHARES):
        return [not_ready(view, Analysis.SHARES, "The check against labels")]
    words = view.card(label_words_chart(label_words(study, view.k)))
    if not study.has("label_prediction") or study.table("label_prediction").empty:
        return [words, not_ready(view, Analysis.LABEL_PREDICTION, "Prediction of the labels")]
    return [
        words,
        view.card(label_prediction_chart(study.table("label_prediction", k=view.k))),
    ]


def _fit(view: View) -> list[Content]:
    study, names = view.study, view.families
    scores = study.table("quality")
    curves = study.table("heldout") if study.has("heldout") else scores[:0]
    own, sides = curves[curves["family"] == view.family], curves[curves["family"] != COMBINED]
    cards: list[Content] = [
        view.card(heldout_chart(own, view.k, names))
        if len(own)
        else not_ready(view, Analysis.HELDOUT, "Held-out likelihood"),
        not_ready(view, Analysis.WORDS, "Coherence")
        if study.why_not(Analysis.WORDS)
        else view.card(
            trade_off_chart(
                view.topics, scores[scores["family"] == view.family], view.topic["topic"]
            )
        ),
    ]
    if view.topics["steadiness"].notna().any():
        cards.insert(1, view.card(steadiness_chart(study.topics(family=view.family), view.k)))
    if not study.sided:
        return cards
    if len(names) == 1:
        return [*cards, not_ready(view, Analysis.SEPARATE_FITS, "A model for each side")]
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
