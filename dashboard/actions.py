"""Changing something: the one gate that every edit, upload and job passes through.

An action is a function of a view, declared in its page's module. It may return an outcome: words
to `say`, a place to `go`, or a `file` to save as [name, text]. Then the page is drawn again,
unless the outcome has `"redraw": False`.
"""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

from dashboard.view import KEPT_ACROSS_PAGES, View
from precompute.errors import UserError, explain_system_error

Outcome = dict[str, Any]
Action = TypeVar("Action", bound=Callable[..., Outcome | None])

ACTIONS: dict[str, Callable[..., Outcome | None]] = {}

log = logging.getLogger(__name__)


def action(function: Action) -> Action:
    """Lets a control call the function by its name: see `components.controls.action_id`."""
    ACTIONS[function.__name__] = function
    return function


def perform(
    view: View, change: Callable[..., Outcome | None], /, *values: Any, **arguments: Any
) -> Outcome:
    """Makes the change unless the server is read-only, and puts any failure into words."""
    if not view.editable:
        return _refusal("This dashboard is read-only.")
    try:
        return change(view, *values, **arguments) or {}
    except UserError as error:
        return _refusal(str(error))
    except OSError as error:
        return _refusal(explain_system_error(error))
    except Exception:
        log.exception("The action %r failed", change.__name__)
        return _refusal(
            "That did not work, through a fault in stancetree. The terminal has the details."
        )


def _refusal(reason: str) -> Outcome:
    return {"say": reason, "refused": True}


def opening(study_id: str, page: str) -> Outcome:
    """The outcome that opens a study of the library."""
    return {"go": dict.fromkeys(KEPT_ACROSS_PAGES) | {"page": page, "study": study_id}}
