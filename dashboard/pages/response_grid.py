"""One page of the Responses table, and the card that reads one answer passage by passage."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from components.grid import data_grid
from components.markup import Content, embed, tag, to_html
from components.quotes import mark_buttons, whole
from components.text import shorten
from components.widgets import go, side_mark
from dashboard.pages.shared import side_card
from dashboard.view import View
from precompute.explore.quotes import texts_at
from precompute.explore.responses import can_read, category_names, values_by_row
from precompute.prose.sentences import percent
from precompute.sharing import quote_keys
from precompute.survey.respondents import KEPT, NEITHER_SIDE
from precompute.text.sentences import sentences

SHOWN_CHARACTERS = 420
MOST_PASSAGES = 200
NO_REASON_READ = "No reason could be read"
WRAPS = {"wrapText": True, "autoHeight": True}
AS_MARKUP = {"cellRenderer": "MarkupCell"}  # assets/grid.js


def shown_texts(view: View, positions: Iterable[int]) -> list[str]:
    """Only the owner sees hidden answers."""
    return texts_at(view.study, positions, () if view.editable else view.study.notes.hidden)


def response_grid(view: View, positions: np.ndarray, likeness: np.ndarray | None) -> Content:
    study, coding = view.study, view.coding
    shown = shown_texts(view, positions)
    values = values_by_row(study, coding, coding.place(view.category.id))
    ids, statuses = study.rows["id"], study.rows["status"]

    def row(position: int, text: str, key: str, names: list[str]) -> dict[str, str]:
        side, status = study.stances[position], statuses.iat[position]
        has_parts = len(sentences(text[:2000])) > 1
        tools = can_read(study, position) and _tools(view, position, key, has_parts)
        aside = "" if status in (KEPT, NEITHER_SIDE) else f"Left out: {status}"
        unlisted = NO_REASON_READ if np.isnan(values[position]) and text else "None"
        return {
            "row": str(position + 1),
            "id": ids.iat[position],
            "answer": to_html([whole(shorten(text, SHOWN_CHARACTERS), text), tools]),
            "side": to_html(side_mark(side, view.groups[side])),
            "category": " · ".join(filter(None, ["; ".join(names), aside])) or unlisted,
            "value": "" if np.isnan(values[position]) else percent(values[position]),
            "likeness": "" if likeness is None else f"{likeness[position]:.2f}",
        }

    keys, names = quote_keys(study, positions), category_names(coding, positions)
    rows = map(row, positions.tolist(), shown, keys, names)
    return data_grid(
        "responses",
        _columns(view, likeness is not None),
        {"suppressColumnVirtualisation": True, "suppressCellFocus": True},
        rowData=list(rows),
        defaultColDef={"sortable": False, "wrapHeaderText": True, "autoHeaderHeight": True},
        getRowId="params.data.row",
    )


def _columns(view: View, with_likeness: bool) -> list[dict[str, Any]]:
    coding = view.coding
    mentions, number = coding.measure == "mentions", {"width": 100, "type": "rightAligned", **WRAPS}
    own_ids = view.editable and view.study.settings.id
    columns: dict[str, dict[str, Any]] = {
        "id": {"headerName": "Id" if own_ids else "Row", "width": 76, **WRAPS},
        "answer": {"headerName": "Answer", "flex": 5, "minWidth": 250, **WRAPS, **AS_MARKUP},
        "side": {"headerName": "Side", "width": 124, "hide": not view.sides, **WRAPS, **AS_MARKUP},
        "category": {
            "headerName": coding.kind.capitalize() if mentions else f"Main {coding.noun}",
            **{"flex": 2, "minWidth": 130, **WRAPS},
        },
        "value": {
            "headerName": f"{'Chance of' if mentions else 'Part about'} this {coding.noun}",
            **number,
        },
        "likeness": {"headerName": "Likeness", "hide": not with_likeness, **number},
    }
    return [{"field": field, **column} for field, column in columns.items()]


def _tools(view: View, position: int, key: str, has_passages: bool) -> Content:
    row, offset = position + 1, view.params.get("offset", 0)
    return tag(
        "div",
        go("More like this", like=row, q=None, order=None, main=None, status=None),
        has_passages and go("Topic by passage", item=row, offset=offset),
        view.editable
        and view.coding.kind == "codes"
        and go("Recode", page="codebook", step="teach", row=row),
        view.editable and mark_buttons(key, view.study.notes),
        class_="quote-tools",
    )


def passages_card(view: View) -> Content:
    """The address's `item`, with each passage beside the topic that it belongs to."""
    study = view.study
    position = view.number("item", 0, 0, len(study.rows)) - 1
    if position < 0 or not can_read(study, position):
        return None
    from precompute.explore.similar import passage_topics  # loads the engine

    text, topics = study.answer(position), view.topics.set_index("index")
    runs: list[list[int]] = []  # neighbours on one topic are read as one
    for start, end, index in passage_topics(study, view.k, position):
        if runs and runs[-1][2] == index:
            runs[-1][1] = end
        else:
            runs.append([start, end, index])

    def passage(start: int, end: int, index: int) -> Content:
        about: Content = "No topic"
        if index in topics.index:
            code, name = topics["topic"][index], topics["name"][index]
            about = go([tag("span", code, class_="code"), name], page="topics", topic=code)
        return tag("li", tag("div", about, class_="small"), tag("p", text[start:end], dir="auto"))

    close = go("Close", item=None, offset=view.params.get("offset", 0))
    head = tag(
        "header",
        tag("h2", f"Answer {study.rows['id'].iat[position]}, passage by passage"),
        tag("p", f"Each passage's main topic, of {view.k}. ", close, class_="reading"),
    )
    body = tag("ol", (passage(*run) for run in runs[:MOST_PASSAGES]), class_="passages")
    rest = len(runs) > MOST_PASSAGES and tag("p", "The rest is not shown.", class_="small")
    unread = not runs and tag("p", "This answer is not read by passage.", class_="small")
    return embed(side_card("Passages", position, head, body, rest, unread), className="side-panel")
