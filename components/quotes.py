"""Answers, as people wrote them."""

from collections.abc import Iterable
from typing import Any

from components.controls import act
from components.markup import Content, tag
from components.widgets import side_mark
from precompute.explore.quotes import Quote
from precompute.study.notes import Notes


def mark_labels(key: str, notes: Notes) -> list[tuple[str, str, dict[str, Any]]]:
    """A quote's two buttons: each one's label, its class, and the change that it makes."""
    pinned, hidden = key in notes.pinned, key in notes.hidden
    pin = {"key": key, "mark": "pinned", "on": not pinned}
    hide = {"key": key, "mark": "hidden", "on": not hidden}
    return [
        ("Unpin", "link pinned", pin) if pinned else ("Pin", "link", pin),
        ("Unhide", "link pinned", hide) if hidden else ("Hide", "link", hide),
    ]


def marks(key: str, notes: Notes) -> Content:
    buttons = (
        act(label, "mark_quote", change, class_=class_)
        for label, class_, change in mark_labels(key, notes)
    )
    return tag("span", buttons, class_="quote-tools")


def whole(passage: str, text: str) -> Content:
    """A passage that opens into its whole document."""
    rest = passage != text and tag(
        "details", tag("summary", "Read it whole"), tag("p", text), class_="control"
    )
    return [tag("p", passage, dir="auto"), rest]


def quote_list(
    quotes: Iterable[Quote],
    names: dict[str, str] | None = None,
    notes: Notes | None = None,
    opens: bool = True,
) -> Content:
    """With `names` each quote says its side, and with `notes` it can be pinned or hidden."""

    def item(quote: Quote) -> Content:
        footer = [
            names and side_mark(quote.side, names[quote.side]),
            quote.times > 1 and tag("span", f"written {quote.times:,} times"),
            notes is not None and marks(quote.key, notes),
        ]
        body = whole(quote.passage, quote.text if opens else quote.passage)
        return tag(
            "blockquote", body, any(footer) and tag("div", footer, class_="by"), class_=quote.side
        )

    items = list(map(item, quotes))
    return tag("div", items or tag("p", "No answers to show.", class_="small"), class_="quotes")
