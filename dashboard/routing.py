"""The frame's callbacks: draw the page at the address, and follow a running fit."""

import json
import logging
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, no_update

from components.markup import Content, as_children, components_in
from components.widgets import go, message
from dashboard import frame
from dashboard.banner import banner
from dashboard.pages import route
from dashboard.slides import add_button
from dashboard.view import Site, View
from precompute.errors import UserError

ANY_PARAMETER = {"parameter": MATCH, "also": MATCH, "copy": MATCH}
FAULT = "That is a fault in stancetree, and your study is unharmed. The terminal has the details."

log = logging.getLogger(__name__)


@dataclass
class Screen:
    """All that an address draws."""

    masthead: Content
    page: Content = None
    banner: Content = None
    tools: Content = None
    state: dict[str, Any] = field(default_factory=lambda: {"title": "stancetree"})  # for scripts


def draw(view: View) -> Screen:
    """The page at the address, with its frame. Any failure becomes a message in its place."""
    screen = Screen(frame.masthead(view, None, [], ""))
    try:
        page, offered = route(view)
        screen.state["bare"] = not page.has_frame
        if page.slug != "home":
            screen.masthead = frame.masthead(view, view.own_study, offered, page.slug)
            screen.banner = banner(view)
            screen.state["title"] = f"{page.title} · {view.entry.title}"
        if page.has_k and not (page.shows_coding(view) and view.coding.k is None):
            marks = frame.slider_marks(view)
            screen.state |= {"k": view.k, "topic": view.topic["topic"], "marks": marks}
        screen.page = page.render(view)
        screen.tools = [
            page.slug not in ("home", "setup") and frame.question_switch(view),
            page.shows_coding(view) and frame.coding_switch(view),
            page.section and add_button(view),
        ]
        return screen
    except UserError as error:
        reason = str(error)
    except Exception:
        log.exception("Could not draw the page %r", view.page)
        reason = FAULT
    home = view.site.library.root and go("See all studies", page="home")
    screen.page = message("This page cannot be shown", [reason, " ", home], "error")
    return screen


def fit_status(view: View) -> tuple[bool, str]:
    """Whether a fit is running, and a stamp that changes when there is more to show."""
    try:
        entries = view.site.library.entries() if view.page == "home" else [view.entry]
        busy = [entry.busy for entry in entries]
        studies = [] if view.page == "home" else view.questions.values()
    except UserError:
        return False, ""
    revisions = [(study.manifest.results, study.manifest.revision) for study in studies]
    return any(busy), repr([busy, revisions])


def _prepare_controls(content: Content, refusals: int) -> None:
    """Dash needs distinct ids, and a page may show one control twice, such as a quote's Pin.

    A text field remembers what was typed until the server shows it too. A refusal makes it forget.
    """
    seen: Counter[str] = Counter()
    component: Any  # which properties it has depends on its type
    for component in components_in(content):
        if isinstance(id := getattr(component, "id", None), dict) and "copy" in id:
            key = json.dumps(id)
            component.id = id | {"copy": id["copy"] + seen[key]}
            seen[key] += 1
        if getattr(component, "persistence", None) is True:
            component.persistence = 1 + refusals


def register(app: Dash, site: Site) -> None:
    @app.callback(
        *(Output(part, "children") for part in ("page", "masthead", "banner", "page-tools")),
        Output("drawn", "data"),
        Input("address", "href"),
        Input("revision", "data"),
        State("refusals", "data"),
    )
    def show(address: str, revision: float | str | None, refusals: int) -> tuple[Any, ...]:
        view = View(site, address)
        busy, stamp = fit_status(view)
        screen = draw(view)
        shown = screen.page, screen.masthead, screen.banner, screen.tools
        parts = [as_children(part) for part in shown]
        _prepare_controls(parts, refusals)
        state = {"address": address, "revision": revision, "stamp": stamp, "busy": busy}
        return *parts, screen.state | state

    @app.callback(
        Output("banner", "children", allow_duplicate=True),
        Output("revision", "data"),
        Output("poll", "max_intervals"),
        Input("poll", "n_intervals"),
        State("address", "href"),
        State("drawn", "data"),
        prevent_initial_call=True,
    )
    def poll(ticks: int, address: str, drawn: dict[str, Any]) -> tuple[Any, ...]:
        """Moves the progress bar, or asks for the page again. A drawn page winds the timer."""
        view, progress = View(site, address), None
        busy, stamp = fit_status(view)
        if stamp != drawn["stamp"]:
            return no_update, f"{ticks} {stamp}", no_update
        with suppress(UserError):  # the page itself says what is wrong
            progress = None if view.page == "home" else banner(view)
        return as_children(progress), no_update, ticks + busy

    def in_browser(name: str, *dependencies: Any) -> None:
        function = ClientsideFunction("frame", name)  # in assets/frame.js
        app.clientside_callback(function, *dependencies, prevent_initial_call=True)

    in_browser("drawn", Input("drawn", "data"), State("poll", "n_intervals"))
    in_browser("slid", Input("k-slider", "value"))
    in_browser("concluded", Input("outcome", "data"))
    for name in "value", "checked":
        in_browser("chosen", Input(ANY_PARAMETER, name))
