"""The report's tree. Every level waits in a template, which assets/report/report.js swaps in."""

from collections import defaultdict

from components.chart import heading
from components.markup import Content, tag
from components.widgets import side_mark
from dashboard.pages.shared import last_level_shown, tree
from dashboard.view import View
from precompute.coding import Coding
from precompute.coding.records import Record, records
from precompute.explore.codings import coding_of
from precompute.explore.quotes import showcase
from precompute.explore.sides import prevalence, sides
from precompute.prose.sentences import interval, percent
from precompute.story.quotes import SWEARING, shown
from precompute.story.slide import ShownQuote

QUOTES = 3  # of a topic, unless more are pinned


def tree_explorer(view: View) -> Content:
    study, levels = view.study, []
    for k in study.ks:
        chart, coding = tree(study, k, last_level_shown(study, k)), coding_of(study, k, "topics")
        topics = study.topics(k).sort_values("prevalence", ascending=False)
        figures = _figures(view, coding)
        articles = (_topic(view, one, figures[one["topic"]]) for one in records(topics))
        drawing = tag("div", chart.figure, class_="drawing")
        levels.append(tag("template", drawing, tag("div", articles, class_="topics"), data_k=k))
    slider = tag(
        "label",
        tag("span", tag("b", id="k-value"), " topics"),
        tag("input", type="range", id="k-range", min=0, max=len(study.ks) - 1, data_ks=study.ks),
        class_="k-range control",
    )
    level = tag("div", id="level", data_k=view.k)
    return tag("section", heading(chart), slider, level, levels, class_="card explorer")


def _figures(view: View, coding: Coding) -> dict[str, list[Content]]:
    """By topic: its percentage among everyone, and on each side."""
    study, figures = view.study, defaultdict(list)
    for row in records(prevalence(study, coding).dropna(subset="share")):
        said, span = (
            coding.phrase(percent(row["share"]), "everyone"),
            interval(row["low"], row["high"]),
        )
        figures[row["topic"]].append(tag("p", f"{said} ({span})"))
    if study.sided:
        for row in records(sides(study, coding).dropna(subset="share")):
            said = f"{view.groups[row['side']]}: {percent(row['share'])}"
            figures[row["topic"]].append(tag("p", side_mark(row["side"], said)))
    return figures


def _topic(view: View, topic: Record, figures: list[Content]) -> Content:
    study, code = view.study, topic["topic"]
    facts = [
        tag("h2", topic["name"]),
        tag("p", topic["top_words"], class_="top-words small"),
        *figures,
    ]
    pins = study.notes.pinned
    quotes = showcase(study, topic["k"], topic["index"], None, 2 * QUOTES + len(pins))
    quotes = [one for one in quotes if one.key in pins or not SWEARING.search(one.text)]
    count = max(QUOTES, sum(quote.key in pins for quote in quotes))
    said = (_quote(shown(study, quote, with_side=True)) for quote in quotes[:count])
    return tag("article", tag("div", facts), tag("div", said, class_="quotes"), data_about=code)


def _quote(quote: ShownQuote) -> Content:
    return tag(
        "blockquote",
        tag("p", quote.translation or quote.text, dir="auto"),
        quote.translation and tag("div", f"Translated from: {quote.text}", class_="small"),
        quote.speaker and tag("div", side_mark(quote.tone, quote.speaker), class_="by"),
        class_=quote.tone,
    )
