"""Shown until a study's first topics are ready."""

from typing import Any

from components.markup import embed
from components.widgets import message
from dashboard.page import Page
from dashboard.view import View


def render(view: View) -> list[Any]:
    if not view.entry.busy:
        return [
            embed(
                message("No topics yet", "The fit stopped before its first topics were ready."),
                className="narrow",
            )
        ]
    text = (
        "The tree appears here as soon as its first levels are ready. The very first fit also "
        "compiles the engine, which takes a few seconds more. You can reload or leave this page."
    )
    return [embed(message(f"Fitting {view.entry.title}", text, "waiting"), className="narrow")]


PAGE = Page("waiting", "Fitting", render, has_k=False)
