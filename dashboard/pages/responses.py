"""Search, filter and read every answer."""

from collections.abc import Mapping

import numpy as np

from components.controls import address_id, select, text_field
from components.markup import Content, tag
from components.text import shorten
from components.widgets import go, message
from dashboard.page import Page, Section
from dashboard.pages import scoring
from dashboard.pages.answer_list import list_head, lists, page_of, pager
from dashboard.pages.response_grid import passages_card, response_grid, shown_texts
from dashboard.pages.shared import controls, grid
from dashboard.view import View
from precompute.explore.responses import (
    NO_CATEGORY,
    Filter,
    can_read,
    filter_rows,
    readable,
    values_by_row,
)
from precompute.study.meaning import can_search, search
from precompute.study.reader import Study, remembered
from precompute.survey.respondents import KEPT, NEITHER_SIDE

PAGE_ROWS = 25
CLOSENESS = {"close": "Close", "very": "Very close", "loose": "Loosely related"}
# The least cosine for each, which runs higher between meanings than between lists of words.
BY_MEANING = {"very": 0.75, "close": 0.6, "loose": 0.45}
BY_WORDS = {"very": 0.6, "close": 0.35, "loose": 0.15}
SEARCH_HELP = (
    'Whole words are matched. Put a "phrase in quotes", and end a word with * as in pollut*.'
)


def render(view: View) -> list[Content]:
    tab, tabs = view.choose("View", "tab", {"all": "All rows", "score": "Score new answers"})
    if tab == "score":
        return [controls(tabs), *scoring.content(view)]
    by_meaning, ways = _search_by_meaning(view)
    field = text_field(
        "Search",
        view.params.get("q", ""),
        True,
        id=address_id("q", like=None),
        type="search",
        title=None if by_meaning else SEARCH_HELP,
        placeholder="Say it in your own words" if by_meaning else 'Words, or "a phrase"',
        w="19rem",
    )
    likeness = _likeness(view)
    menus = [
        select(label, options, view.one_of(name, options), id=address_id(name))
        for name, (label, options) in _menus(view, likeness is not None).items()
        if len(options) > 1
    ]
    reading = passages_card(view)
    listing = _listing(view, _positions(view, likeness), likeness)
    return [
        controls(tabs, field, ways),
        controls(view.category_select(main="yes"), menus),
        grid("with-side" if reading else "", listing, reading),
    ]


def _search_by_meaning(view: View) -> tuple[bool, Content]:
    ways = {"words": "These words"} | (
        {"meaning": "This meaning"} if can_search(view.study) else {}
    )
    way, buttons = view.choose("Search for", "match", ways)
    return way == "meaning", buttons


@remembered(1)
def _statuses(study: Study) -> dict[str, str]:
    rows = study.rows
    left_out = [status for status in rows["status"].unique() if status not in (KEPT, NEITHER_SIDE)]
    campaigns = sorted(rows["campaign"][rows["campaign"] > 0].unique())
    return {
        "": "Any",
        KEPT: "Used in the fit",
        **({NEITHER_SIDE: "On neither side"} if (rows["status"] == NEITHER_SIDE).any() else {}),
        **{status: f"Left out: {status}" for status in left_out},
        **{f"campaign {number}": f"Campaign {number}" for number in campaigns},
        "pinned": "Pinned",
        "hidden": "Hidden",
    }


def _menus(view: View, by_likeness: bool) -> dict[str, tuple[str, Mapping[str, str]]]:
    """By the address's parameter: each menu's label and options."""
    coding = view.coding
    orders = {
        **({"likeness": "Closest first"} if by_likeness else {}),
        "row": "As in the file",
        "share": f"Most about this {coding.noun}",
        "longest": "Longest first",
        "shortest": "Shortest first",
    }
    if coding.measure == "mentions":
        listed_under = {"yes": f"With this {coding.noun}", "none": f"With no {coding.noun}"}
    else:
        listed_under = {"yes": f"Main {coding.noun} only", "none": "With no topic"}
    return {
        "main": ("List", {"": "All answers", **listed_under}),
        "side": ("Side", {"": "Any", **(view.groups if view.sides else {})}),
        "status": ("Status", _statuses(view.study)),
        "order": ("Order", orders),
        "near": ("Likeness", CLOSENESS if by_likeness else {"": ""}),
    }


def _example(view: View) -> int | None:
    """The position of the answer that the list is to be like."""
    row = view.number("like", 0, 0, len(view.study.rows))
    return row - 1 if row and can_read(view.study, row - 1) else None


def _likeness(view: View) -> np.ndarray | None:
    """Each row's cosine with the example or with the meaning searched for, if there is one."""
    query = view.params.get("q", "").strip()[:500]
    if (example := _example(view)) is not None:
        from precompute.explore.similar import more_like  # loads the engine

        likeness = more_like(view.study, example)
    elif query and _search_by_meaning(view)[0]:
        likeness = search(view.study, query)
    else:
        return None
    return np.where(readable(view.study), likeness, np.nan)


@lists("responses")
def listed(view: View) -> np.ndarray:
    return _positions(view, _likeness(view))


def _positions(view: View, likeness: np.ndarray | None) -> np.ndarray:
    study, coding = view.study, view.coding
    menus = _menus(view, likeness is not None)
    chosen = {name: view.one_of(name, options) for name, (_, options) in menus.items()}
    column = coding.place(view.category.id)
    wanted = Filter(
        view.params.get("q", "") if likeness is None else "",
        chosen["side"],
        chosen["status"],
        {"yes": column, "none": NO_CATEGORY}.get(chosen["main"]),
    )
    passing = filter_rows(study, coding, wanted)
    if likeness is not None:
        least = BY_MEANING if study.settings.read == "meaning" else BY_WORDS
        passing = passing & (likeness >= least[chosen["near"]])
    match chosen["order"]:
        case "likeness" if likeness is not None:
            rank = -likeness
        case "share":
            rank = -values_by_row(study, coding, column)
        case "longest" | "shortest" as order:
            rank = study.answers.str.len().to_numpy() * (-1 if order == "longest" else 1)
        case _:
            return np.flatnonzero(passing)
    return np.flatnonzero(passing)[np.argsort(rank[passing], kind="stable")]


def _listing(view: View, positions: np.ndarray, likeness: np.ndarray | None) -> Content:
    example, total = _example(view), len(positions)
    like = example is not None and tag(
        "p",
        f"Like “{shorten(shown_texts(view, [example])[0], 160)}” ",
        go("Show all again", like=None),
        class_="reading",
    )
    if not total:
        remedy = (
            SEARCH_HELP if likeness is None else "Choose “Loosely related”, or loosen a filter."
        )
        searched = likeness is not None or view.params.get("q")
        return message("No answer matches", [remedy if searched else "Loosen a filter.", like])
    rows = len(view.study.rows)
    title = f"All {rows:,} rows" if total == rows else f"{total:,} of {rows:,} rows"
    return tag(
        "section",
        tag("header", tag("h2", title), like),
        list_head(view, positions),
        response_grid(view, positions[page_of(view, total, PAGE_ROWS)], likeness),
        pager(view, total, PAGE_ROWS),
        class_="card",
    )


PAGE = Page("responses", "Responses", render, Section.SEE, order=40, has_coding=True)
