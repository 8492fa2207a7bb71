"""The report: one HTML file that opens offline, made from the dashboard's own figures.

It holds only the quotes that it shows, masked, and nothing else about any one respondent.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from components import topic as topic_parts
from components.chart import heading, static_card
from components.findings import accounting_table, synthetic_badge
from components.markup import tag
from components.quality import heldout_chart
from components.quotes import quote_list
from components.reasons import reasons_chart
from components.support import support_rows_chart
from components.widgets import k_slider, panel
from dashboard.jobs import ROOT
from dashboard.library import Library
from dashboard.pages import overview
from dashboard.pages.ideology import GUIDE, measure_charts
from dashboard.pages.names import themes_panel
from dashboard.pages.shared import a_few_past, tree
from dashboard.pages.topic_panel import top_words
from dashboard.view import Site, View
from precompute.analysis.sample import COMBINED
from precompute.errors import UserError
from precompute.explore import findings
from precompute.explore.accounting import accounting
from precompute.explore.curation import themes
from precompute.explore.methods import CITATIONS, methods
from precompute.explore.quotes import pinned, showcase
from precompute.explore.story import telling_covariate
from precompute.files import write_file
from precompute.study.reader import Study

STYLES = "theme.css", "layout.css", "widgets.css", "tree.css", "report/report.css"
SCRIPTS = "plots.js", "tree.js", "slider.js", "report/report.js"
POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"


def write_report(folder: Path, to: Path, k: int | None = None) -> None:
    if to.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"--to {str(to)!r} is not the name of a web page. End it with .html.")
    study = Study(folder)
    address = "/" if k is None else f"/?k={study.check_k(k)}"
    write_file(to, report_html(View(Site(Library(None, folder)), address, shared=True)).encode())


def report_html(view: View) -> str:
    study = view.study
    study.check_topics()
    head = [
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=POLICY),
        Markup('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        tag("title", study.title),
        _inline("style", STYLES),
    ]
    body = tag(
        "body",
        tag("main", _sections(view), class_="report"),
        _inline("script", SCRIPTS, get_plotlyjs()),
    )
    return f"<!DOCTYPE html>{tag('html', tag('head', head), body, lang='en')}"


def _inline(element: str, assets: tuple[str, ...], before: str = "") -> Markup:
    texts = [(ROOT / "assets" / name).read_text("utf-8") for name in assets]
    return tag(element, Markup("\n".join([before, *texts])))


def _sections(view: View) -> list[Any]:
    study, k = view.study, view.k
    caution = findings.cautions(study)
    sections: list[Any] = [
        study.manifest.synthetic and tag("p", synthetic_badge(), " ", findings.SYNTHETIC),
        overview.lede(study),
        caution and tag("p", " ".join(caution), class_="small"),
        overview.finding_panels(study, k),
        _explorer(view),
    ]
    if len(themes(study, k)):
        sections.append(themes_panel(view))
    if chosen := pinned(study, k):
        sections.append(
            panel(
                "In their own words",
                "Quotes chosen by the analyst.",
                quote_list([q.masked() for q in chosen], view.sides and view.groups, opens=False),
            )
        )
    if study.sided:
        name, tested = telling_covariate(study), "leans" not in study.manifest.withheld
        levels = study.table("support", covariate=name)
        reasons = reasons_chart(findings.reasons(study, k), view.groups, False, tested)
        sections.append(static_card(replace(reasons, height=200 + 24 * k)))
        if len(shown := levels[~levels["small_base"]]):
            sections.append(static_card(support_rows_chart(shown, study.caption(name), view.sides)))
    if study.has("measures"):
        sections.append(
            tag(
                "div",
                map(static_card, measure_charts(study, k, zoomed=study.has("verdicts"))),
                panel("How to read these", GUIDE),
                class_="columns",
            )
        )
    if study.best_k():
        sections.append(
            static_card(heldout_chart(study.table("heldout", family=COMBINED), k, view.families))
        )
    counted = accounting_table(accounting(study.rows), view.groups if study.sided else None)
    citations = (tag("p", citation, class_="small") for citation in CITATIONS)
    return [
        *sections,
        panel("Who was counted", "", counted),
        panel("Method", "", tag("p", methods(study)), citations),
    ]


def _explorer(view: View) -> Markup:
    """Every level waits in a template, which assets/report/report.js swaps in."""
    study, levels = view.study, []
    for k in study.ks:
        chart = tree(study, k, a_few_past(study, k))
        topics = study.topics(k).sort_values("prevalence", ascending=False)
        use = findings.reasons(study, k) if study.sided else None
        details = (_topic(view, topic, use) for _, topic in topics.iterrows())
        levels.append(
            tag(
                "template",
                tag("div", chart.figure, class_="drawing"),
                tag("div", details, class_="topics"),
                data_k=k,
            )
        )
    slider = tag("div", k_slider(study.ks, study.best_k()), class_="control")
    return tag(
        "section",
        heading(chart),
        slider,
        tag("div", id="level", data_k=view.k),
        levels,
        class_="card explorer",
    )


def _topic(view: View, topic: pd.Series, use: pd.DataFrame | None) -> Markup:
    study = view.study
    sides: list[Any] = list(view.sides)[:: -1 if topic["oppose_share"] > 0.5 else 1] or [None]
    quotes = [
        q
        for side, count in zip(sides, (2, 1), strict=False)
        for q in showcase(study, topic["k"], topic["index"], side, count)
    ]
    facts = [
        tag("h2", topic["name"]),
        topic_parts.summary(topic),
        use is not None and topic_parts.sides(use[use["topic"] == topic["topic"]], view.groups),
        tag("p", ", ".join(top_words(study, topic)["word"]), class_="top-words"),
    ]
    return tag(
        "article",
        tag("div", facts),
        quote_list(quotes, view.sides and view.groups, opens=False),
        data_about=topic["topic"],
    )
