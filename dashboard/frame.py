"""What surrounds every page: the masthead, the K slider and the banner of a running fit."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html

from components.controls import address_id, select
from components.findings import synthetic_badge
from components.markup import Content, embed, tag
from components.theme import MANTINE
from dashboard.page import Page, Section
from dashboard.view import View
from precompute.explore.codings import TITLES
from precompute.study.reader import Study

POLL_MILLISECONDS = 700
MOST_MARKS = 30
OF_ONE_QUESTION = "k", "topic", "other", "coding", "category", "family", "like", "row", "word"
BEST_K = "This many topics predict unseen words best. Fewer are often easier to read."
AWAY = (
    "stancetree is not answering. Start it again and leave this page open: "
    "your edits are saved as soon as it is back."
)


def layout() -> list[Any]:
    slider = dmc.Slider(
        id="k-slider",
        thumbLabel="Number of topics",
        updatemode="drag",
        restrictToMarks=True,
        showLabelOnHover=False,
        size="xs",
        thumbSize=16,
    )
    # Mantine would draw its own marks again at every step of a drag, so frame.js fills these.
    scale = html.Div([slider, embed(id="k-marks", className="marks")], className="k-scale")
    label = html.Div([html.B(id="k-value"), " topics"], className="k-label")
    star = html.Span("★ best fit", id="best-k", className="small", title=BEST_K, hidden=True)
    theme = dmc.ColorSchemeToggle(
        className="theme-switch", **{"aria-label": "Switch between light and dark"}
    )
    header = [
        html.Div([embed(id="masthead"), theme], className="top-bar"),
        html.Div(AWAY, className="banner away", role="alert"),
        embed(id="banner"),
        html.Div(
            [embed(label, scale, star, id="slider", hidden=True), embed(id="page-tools")],
            className="k-bar",
        ),
    ]
    shown = [
        html.Header(header, className="frame"),
        html.Main(html.P("Loading…", className="small"), id="page", disable_n_clicks=True),
        dmc.NotificationContainer(id="notices", position="bottom-center", limit=3),
    ]
    return [
        dcc.Location("address", refresh=False),
        dcc.Store("revision"),  # changes when the same address would now draw differently
        dcc.Store("drawn"),  # what the page on the screen shows: see routing.draw
        dcc.Store("outcome"),  # of the last edit
        dcc.Store("quote-mark"),  # the last Pin or Hide that was pressed
        dcc.Store("refusals", data=0),  # how many edits the server has refused
        # It ticks once each time it is wound, so a slow page is never overtaken by the next tick.
        dcc.Interval("poll", POLL_MILLISECONDS, max_intervals=0),
        dmc.MantineProvider(shown, theme=MANTINE, defaultColorScheme="auto"),
    ]


def masthead(view: View, study: Study | None, pages: list[Page], current: str) -> Content:
    def link(slug: str, label: str, **attributes: object) -> Content:
        return tag("a", label, href=view.link(slug), data_go={"page": slug}, **attributes)

    def section(name: Section) -> Content:
        links = [
            link(page.slug, page.title, aria_current=page.slug == current and "page")
            for page in pages
            if page.section == name
        ]
        return links and tag(
            "div", tag("span", name), links, class_=name == Section.METHOD and "aside"
        )

    home = (
        link("home", "stancetree", class_="brand", title="All studies")
        if view.site.library.root
        else tag("span", "stancetree", class_="brand")
    )
    return tag(
        "div",
        home,
        tag("span", study and [study.title, _reading(study)], class_="study-title"),
        study and study.manifest.synthetic and synthetic_badge(),
        tag("nav", map(section, Section), aria_label="Pages"),
        class_="masthead",
    )


def _reading(study: Study) -> Content:
    return bool(study.ks) and tag("small", f"Read by {study.settings.read or 'words'}")


def slider_marks(view: View) -> list[dict[str, Any]]:
    """Every fitted K, with a star on the one that predicts held-out words best."""
    ks, best = view.study.ks, view.study.best_k(view.family)
    every = 1 + len(ks) // MOST_MARKS
    return [
        {"value": k, "label": f"{k}★" if k == best else "" if place % every else str(k)}
        for place, k in enumerate(ks)
    ]


def question_switch(view: View) -> Content:
    """A menu, if the survey has several questions. Each has topics and codes of its own."""
    if len(view.questions) < 2:
        return None
    captions = {name: study.question_caption for name, study in view.questions.items()}
    id = address_id("question", **dict.fromkeys(OF_ONE_QUESTION))
    return select("Question", captions, view.study.question_name, wide=True, id=id)


def coding_switch(view: View) -> Content:
    kinds = {kind: TITLES[kind] for kind in view.codings}
    return view.choose("Count by", "coding", kinds, category=None)[1]
