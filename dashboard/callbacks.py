"""What the browser asks of the server: draw an address, do an action, report progress."""

import json
import logging
from contextlib import suppress
from typing import Any

from dash import Dash, Input, Output, State, no_update

from components.markup import embed
from components.widgets import go, message
from dashboard import frame
from dashboard.actions import perform
from dashboard.pages import route
from dashboard.view import Site, View
from precompute.errors import UserError

PARTS = "masthead", "banner", "slider", "slide-button"

log = logging.getLogger(__name__)


def status(view: View) -> tuple[bool, str]:
    """Whether a fit is running, and a stamp that changes when there is more to show."""
    try:
        entries = view.site.library.entries() if view.page == "home" else [view.entry]
        busy = [entry.busy for entry in entries]
        study = None if view.page == "home" else view.entry.study
    except UserError:
        return False, ""
    return any(busy), repr([busy, study and (study.manifest.results, study.manifest.revision)])


def draw(view: View) -> tuple[list[Any], dict[str, Any], dict[str, str]]:
    """The page's content, its state for the scripts, and the markup of the frame's parts."""
    state: dict[str, Any] = {"title": "stancetree"}
    parts = dict.fromkeys(PARTS, "") | {"masthead": frame.masthead(view, None, [], "")}
    try:
        page, pages = route(view)
        if page.slug != "home":
            study = view.entry.study
            parts["masthead"] = frame.masthead(view, study, pages, page.slug)
            parts["banner"] = frame.banner(view)
            state["title"] = f"{page.title} · {view.entry.title}"
        if page.has_k:
            parts["slider"] = frame.slider(view)
            state |= {"k": view.k, "topic": view.topic["topic"]}
        if page.can_be_slide and view.editable:
            parts["slide-button"] = frame.slide_button()
        return page.render(view), state, parts
    except UserError as error:
        text = str(error)
    except Exception:
        log.exception("Could not draw the page %r", view.page)
        text = (
            "That is a fault in stancetree, and your study is unharmed. The terminal has the "
            "details."
        )
    home = view.site.library.root and go("See all studies", page="home")
    return [embed(message("This page cannot be shown", [text, " ", home], "error"))], state, parts


def register(app: Dash, site: Site) -> None:
    app.clientside_callback(
        "() => stancetree.request()",
        Output("address", "data"),
        Input("stale", "data"),
    )
    app.clientside_callback(
        "(outcome) => { stancetree.acted(outcome); }",
        Input("outcome", "data"),
        prevent_initial_call=True,
    )

    @app.callback(
        Output("page", "children"),
        Output("page", "data-state"),
        Output("drawn", "data"),
        Output("poll", "disabled"),
        *(Output(part, "data-markup") for part in PARTS),
        Input("address", "data"),
    )
    def show(wanted: dict[str, Any]) -> tuple[Any, ...]:
        view = View(site, wanted["address"])
        busy, stamp = status(view)
        content, state, parts = draw(view)
        return content, json.dumps(state | {"at": wanted["at"]}), stamp, not busy, *parts.values()

    @app.callback(
        Output("banner", "data-markup", allow_duplicate=True),
        Output("stale", "data"),
        Input("poll", "n_intervals"),
        State("address", "data"),
        State("drawn", "data"),
        prevent_initial_call=True,
    )
    def poll(_: int, wanted: dict[str, Any], drawn: str) -> tuple[Any, Any]:
        view, banner = View(site, wanted["address"]), ""
        with suppress(UserError):  # the page itself says what is wrong
            banner = "" if view.page == "home" else frame.banner(view)
        stamp = status(view)[1]
        return banner, no_update if stamp == drawn else stamp

    @app.callback(Output("outcome", "data"), Input("action", "data"), prevent_initial_call=True)
    def act(action: dict[str, Any]) -> dict[str, Any]:
        outcome = perform(View(site, action["address"]), action["name"], action["args"])
        return outcome | {"at": action["at"]}
