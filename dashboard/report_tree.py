"""The report's tree. Every level waits in a template, which assets/report/report.js swaps in."""

import pandas as pd

from components.chart import heading
from components.markup import Content, tag
from components.widgets import side_mark
from dashboard.pages.shared import last_level_shown, tree
from dashboard.view import View
from precompute.coding import Coding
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
        articles = (_topic(view, coding, topic) for _, topic in topics.iterrows())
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


def _topic(view: View, coding: Coding, topic: pd.Series) -> Content:
    study, code = view.study, topic["topic"]
    overall = prevalence(study, coding).set_index("topic").loc[code]
    facts = [
        tag("h2", topic["name"]),
        tag("p", topic["top_words"], class_="top-words small"),
    ]
    if pd.notna(overall["share"]):
        span = interval(overall["low"], overall["high"])
        facts.append(tag("p", f"{coding.phrase(percent(overall['share']), 'everyone')} ({span})"))
    if study.sided:
        table = sides(study, coding).dropna(subset="share")
        facts += [
            tag("p", side_mark(side, f"{view.groups[side]}: {percent(share)}"))
            for side, share in table.loc[table["topic"] == code, ["side", "share"]].to_numpy()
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
