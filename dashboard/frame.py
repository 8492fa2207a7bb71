"""What surrounds every page: the masthead, the K slider and the banner of a running fit."""

from dash import dcc, html
from dash.development.base_component import Component
from markupsafe import Markup

from components.findings import synthetic_badge
from components.markup import tag
from components.widgets import act, go, k_slider
from dashboard.pages import Page
from dashboard.view import View
from precompute.run.progress import read_progress
from precompute.study.reader import Study

POLL_MILLISECONDS = 700


def layout() -> Component:
    bars = [
        html.Div(id="masthead"),
        html.Div(id="banner"),
        html.Div([html.Div(id="slider"), html.Div(id="slide-button")], className="k-bar"),
    ]
    return html.Div(
        [
            *(dcc.Store(name) for name in ("address", "action", "outcome", "drawn", "stale")),
            dcc.Interval("poll", POLL_MILLISECONDS, disabled=True),
            html.Header(bars, className="frame"),
            html.Main(html.P("Loading…", className="small"), id="page"),
            html.Div(id="toast", role="status"),
        ]
    )


def masthead(view: View, study: Study | None, pages: list[Page], current: str) -> Markup:
    def link(slug: str, label: str, **attributes: object) -> Markup:
        return tag("a", label, href=view.link(slug), data_go={"page": slug}, **attributes)

    home = (
        link("home", "stancetree", class_="brand", title="All studies")
        if view.site.library.root
        else tag("span", "stancetree", class_="brand")
    )
    links = [
        link(page.slug, page.title, aria_current="page" if page.slug == current else None)
        for page in pages
    ]
    return tag(
        "div",
        home,
        tag("span", study.title if study else "", class_="study-title"),
        study and study.manifest.synthetic and synthetic_badge(),
        tag("nav", links, aria_label="Pages"),
        tag("button", class_="theme-switch", aria_label="Switch between light and dark"),
        class_="masthead",
    )


def slider(view: View) -> Markup:
    return k_slider(view.study.ks, view.study.best_k(view.family))


def slide_button() -> Markup:
    return act("Add as a slide", "add_slide", class_="button small")


def banner(view: View) -> Markup:
    entry = view.entry
    job, study = entry.job, entry.study
    managed = view.editable and job is not None
    if entry.busy:
        progress = read_progress(entry.folder)
        return tag(
            "div",
            tag("strong", progress.stage),
            tag(
                "progress",
                value=round(100 * progress.fraction),
                max=100,
                aria_label="Progress of the fit",
            ),
            tag("span", progress.time_left),
            study
            and study.manifest.complete
            and tag("span", "The earlier results show until it is done."),
            managed and act("Cancel", "cancel_fit", class_="link"),
            class_="banner",
        )
    if job and job.state in ("failed", "cancelled"):
        text = job.error or "The fit was cancelled."
    elif study and not study.manifest.complete:
        text = "This fit did not finish. Run the same fit command again to complete it."
    else:
        return Markup()
    choices = managed and [
        act("Resume", "resume_fit", class_="link"),
        go("Change the settings", page="setup"),
    ]
    return tag("div", tag("span", text), choices, class_="banner", role="alert")
