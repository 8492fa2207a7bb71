"""Answers, as people wrote them."""

from collections.abc import Iterable
from typing import Any

from markupsafe import Markup

from components.markup import tag
from components.widgets import act, side_mark
from precompute.explore.quotes import Quote
from precompute.study.notes import Notes


def marks(key: str, notes: Notes) -> Markup:
    pinned, hidden = key in notes.pinned, key in notes.hidden
    return tag(
        "span",
        act(
            "Unpin" if pinned else "Pin",
            "mark_quote",
            {"key": key, "mark": "pinned", "on": not pinned},
            class_="link pinned" if pinned else "link",
        ),
        act(
            "Unhide" if hidden else "Hide",
            "mark_quote",
            {"key": key, "mark": "hidden", "on": not hidden},
            class_="link",
            title="Hidden answers appear in nothing that you share",
        ),
        class_="quote-tools",
    )


def whole(passage: str, text: str) -> list[Any]:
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
) -> Markup:
    """With `names` each quote says its side, and with `notes` it can be pinned or hidden."""

    def item(quote: Quote) -> Markup:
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
