"""Search, filter and sort every answer."""

from typing import Any

import pandas as pd
from markupsafe import Markup

from components.markup import embed, tag
from components.quotes import marks, whole
from components.text import shorten
from components.widgets import go, message, select, side_mark, table, text_field, toolbar
from dashboard.pages import scoring
from dashboard.pages.shared import controls
from dashboard.view import View
from precompute.explore.findings import percent
from precompute.explore.responses import Filter, find_responses
from precompute.sharing import quote_keys
from precompute.survey.respondents import KEPT
from precompute.text.masking import mask

PAGE_ROWS = 25
SHOWN_CHARACTERS = 420


def render(view: View) -> list[Any]:
    tab, tabs = view.choose("View", "tab", {"all": "All rows", "score": "Score new answers"})
    if tab == "score":
        return [controls(tabs), *scoring.content(view)]
    study, topic = view.study, view.topic
    statuses = {
        status: f"Left out: {status}" for status in study.rows["status"].unique() if status != KEPT
    }
    menus = {
        "side": ("Side", {"": "Any", **(view.groups if view.sides else {})}),
        "status": (
            "Status",
            {"": "Any", KEPT: "Used", **statuses, "pinned": "Pinned", "hidden": "Hidden"},
        ),
        "main": ("Main topic", {"": "Any", "yes": "This one"}),
        "order": (
            "Order",
            {
                "row": "As in the file",
                "share": "Share of topic",
                "longest": "Longest",
                "shortest": "Shortest",
            },
        ),
    }
    chosen = {name: view.one_of(name, options) for name, (_, options) in menus.items()}
    selects = [
        select(label, options, chosen[name], data_param=name)
        for name, (label, options) in menus.items()
        if len(options) > 1
    ]
    search = text_field(
        "Search",
        view.params.get("q", ""),
        True,
        type="search",
        data_param="q",
        placeholder="Search the answers",
    )
    wanted = Filter(
        view.params.get("q", ""),
        chosen["side"],
        chosen["status"],
        topic["index"] if chosen["main"] else None,
    )
    found = find_responses(study, view.k, topic["index"], wanted, chosen["order"], view.editable)
    return [
        controls(tabs, search),
        controls(view.topic_select("Topic", "topic", topic), selects),
        embed(_listing(view, found)),
    ]


def _listing(view: View, found: pd.DataFrame) -> Markup:
    if found.empty:
        return message("No answer matches", "Try fewer words, or loosen a filter.")
    first = view.number("offset", 0, 0, len(found) - 1)
    page = found.iloc[first : first + PAGE_ROWS]
    names = view.topics.set_index("index")["name"]
    notes = view.study.notes

    def row(record: Any) -> list[Any]:
        text, used = mask(record.text) if view.masked else record.text, record.main >= 0
        return [
            record.row if view.masked else record.id,
            whole(shorten(text, SHOWN_CHARACTERS), text),
            side_mark(record.stance, view.groups[record.stance]) if view.sides else "",
            names[record.main] if used else tag("em", f"Left out: {record.status}"),
            percent(record.share) if pd.notna(record.share) else "",
            view.editable and text and marks(quote_keys(view.study).iat[record.row - 1], notes),
        ]

    unseen = [tag("span", label, class_="unseen") for label in ("Side", "Pin or hide")]
    header = [
        "Id" if view.study.settings.id and not view.masked else "Row",
        "Answer",
        "Side" if view.sides else unseen[0],
        "Main topic",
        f"Share of {view.topic['topic']}",
        unseen[1],
    ]
    pager = [
        tag(
            "span", f"{first + 1:,} to {first + len(page):,} of {len(found):,} rows", class_="small"
        ),
        go("Previous", "button small end", first == 0, offset=max(first - PAGE_ROWS, 0)),
        go("Next", "button small", first + PAGE_ROWS >= len(found), offset=first + PAGE_ROWS),
    ]
    return tag(
        "section",
        toolbar(pager),
        table("Responses", header, map(row, page.itertuples()), [4], "responses"),
        toolbar(pager),
        class_="card",
    )
