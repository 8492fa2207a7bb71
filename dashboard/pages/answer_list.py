"""Any list of answers, with its split by side, its pages and its download.

A page says which answers its address lists, with `@lists`, and draws them with `answer_list`.
The download, and whatever else acts on a whole list, finds them again through `listed_positions`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from dash import Input

from components.markup import Content, tag
from components.widgets import go, side_mark, toolbar
from dashboard.actions import Outcome, action
from dashboard.callbacks import download, edit
from dashboard.pages.codebook.recoding import recode_bar
from dashboard.view import View
from precompute.edits import quotes as edits
from precompute.errors import UserError
from precompute.explore.quotes import quotes_of
from precompute.explore.responses import answers_table
from precompute.prose.sentences import percent
from precompute.spreadsheets import csv_bytes

PAGE_ANSWERS = 10

Lister = Callable[[View], np.ndarray]
LISTERS: dict[str, Lister] = {}


def lists(slug: str) -> Callable[[Lister], Lister]:
    """Declares the function that gives the file positions of the answers that a page lists."""

    def declare(lister: Lister) -> Lister:
        LISTERS[slug] = lister
        return lister

    return declare


def listed_positions(view: View) -> np.ndarray:
    """Every answer of the address's list, in its order."""
    if view.page not in LISTERS:
        raise UserError("This page has no list of answers.")
    return np.asarray(LISTERS[view.page](view), int)


def answer_list(
    view: View, positions: np.ndarray, relevance: dict[str, float] | None = None
) -> Content:
    """One page of these answers, as quotes. `relevance` weighs the stems that pick a passage."""
    if not len(positions):
        return tag("p", "No answers.", class_="small")
    shown = positions[page_of(view, len(positions), PAGE_ANSWERS)]
    return [
        list_head(view, positions),
        view.quotes(quotes_of(view.study, shown, relevance), with_sides=True),
        pager(view, len(positions), PAGE_ANSWERS),
    ]


def list_head(view: View, positions: np.ndarray) -> Content:
    """The list's split by side, and what can be done with all of it."""
    stances = view.study.stances[positions]
    counts = {side: int(np.sum(stances == side)) for side in view.groups if view.sides}
    split = (
        side_mark(side, f"{view.groups[side]} {count:,} ({percent(count / len(positions))})")
        for side, count in counts.items()
        if count or side in view.sides
    )
    link = tag(
        "a",
        f"Download all {len(positions):,}" if len(positions) > 1 else "Download",
        href=view.link("download/answers.csv", address=view.address),
        download=True,
        class_="link end control",
    )
    return [tag("div", split, link, class_="toolbar list-head"), recode_bar(view, len(positions))]


def page_of(view: View, total: int, size: int) -> slice:
    first = view.number("offset", 0, 0, max(total - 1, 0)) // size * size
    return slice(first, min(first + size, total))


def pager(view: View, total: int, size: int) -> Content:
    page = page_of(view, total, size)
    return total > size and toolbar(
        tag("span", f"{page.start + 1:,} to {page.stop:,} of {total:,}", class_="small"),
        go("Previous", "button small end", page.start == 0, offset=max(page.start - size, 0)),
        go("Next", "button small", page.stop == total, offset=page.stop),
    )


@download("answers.csv")
def answers_csv(request: View) -> bytes:
    view = View(request.site, request.params.get("address", ""))
    return csv_bytes(answers_table(view.study, view.coding, listed_positions(view)))


@action
def mark_quote(view: View, key: str, mark: str, on: bool) -> Outcome | None:
    edits.mark_quote(view.study, key, mark, on)
    if mark == "hidden" and on:
        return {"say": "Hidden from everything you share. The Responses page can bring it back."}
    return None


@edit(Input("quote-mark", "data"))
def mark_pressed_quote(view: View, change: dict[str, Any]) -> Outcome | None:
    return mark_quote(view, change["key"], change["mark"], change["on"])
