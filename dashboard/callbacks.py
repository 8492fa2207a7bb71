"""Declaring Dash callbacks and downloads in a page's own module.

`callback` and `edit` take what `dash.callback` takes, and give the function the present `View` as
its first argument. They are kept here until an app is built, so a process may build several.
"""

import json
import time
from collections.abc import Callable
from typing import Any, TypeVar

from dash import MATCH, Dash, Input, State, ctx, set_props

from dashboard.actions import ACTIONS, Action, Outcome, perform
from dashboard.view import Site, View

Function = TypeVar("Function", bound=Callable[..., Any])

CALLBACKS: list[tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]] = []
DOWNLOADS: dict[str, Callable[[View], bytes]] = {}
ANY_ACTION = {"action": MATCH, "arguments": MATCH, "copy": MATCH}


def callback(*dependencies: Any, **options: Any) -> Callable[[Function], Function]:
    """A callback that only reads, such as one that gives a grid its next rows."""

    def declare(function: Function) -> Function:
        CALLBACKS.append((function, dependencies, options))
        return function

    return declare


def edit(*dependencies: Input | State, **options: Any) -> Callable[[Action], Action]:
    """A callback that changes something, and returns an outcome as an action does.

    It has no outputs, since Dash drops those of a call that another overtakes: `dash.set_props`
    updates a component.
    """

    def declare(change: Action) -> Action:
        @callback(*dependencies, prevent_initial_call=True, **options)
        def guarded(view: View, *values: Any) -> None:
            if not ctx.triggered:  # a control came onto the page
                return
            outcome = perform(view, change, *values)
            set_props("outcome", {"data": outcome | {"at": str(time.time_ns())}})

        return change

    return declare


def download(name: str) -> Callable[[Callable[[View], bytes]], Callable[[View], bytes]]:
    """Serves what the function makes at `view.link(f"download/{name}")`."""

    def declare(make: Callable[[View], bytes]) -> Callable[[View], bytes]:
        DOWNLOADS[name] = make
        return make

    return declare


def _call_action(view: View, **more: Any) -> Outcome | None:
    control = ctx.triggered_id
    return ACTIONS[control["action"]](view, **json.loads(control["arguments"]) | more)


@edit(Input(ANY_ACTION, "n_clicks"))
def _pressed(view: View, _: int) -> Outcome | None:
    return _call_action(view)


@edit(Input(ANY_ACTION, "value"))
def _changed(view: View, value: Any) -> Outcome | None:
    return _call_action(view, value=value)


@edit(Input(ANY_ACTION, "checked"))
def _ticked(view: View, checked: bool) -> Outcome | None:
    return _call_action(view, value=checked)


def register(app: Dash, site: Site) -> None:
    def with_view(function: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *values: function(View(site, values[-1]), *values[:-1])

    for function, dependencies, options in CALLBACKS:
        app.callback(*dependencies, State("address", "href"), **options)(with_view(function))
