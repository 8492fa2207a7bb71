"""Answers, as people wrote them."""

from collections.abc import Iterable

from components.markup import Content, tag
from components.widgets import side_mark
from precompute.explore.quotes import Quote
from precompute.study.notes import Notes


def mark_buttons(key: str, notes: Notes) -> Content:
    """Pin and Hide. assets/controls.js puts the pressed one's change in the store `quote-mark`.

    They are markup because a page may have dozens, and each Dash component slows every redraw.
    """

    def button(mark: str, is_on: bool, verb: str) -> Content:
        change = {"key": key, "mark": mark, "on": not is_on}
        label = f"Un{verb}" if is_on else verb.capitalize()
        return tag("button", label, class_="link pinned" if is_on else "link", data_mark=change)

    return button("pinned", key in notes.pinned, "pin"), button(
        "hidden", key in notes.hidden, "hide"
    )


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
) -> Content:
    """With `names` each quote says its side, and with `notes` it can be pinned or hidden."""

    def item(quote: Quote) -> Content:
        footer = [
            names and side_mark(quote.side, names[quote.side]),
            quote.times > 1 and tag("span", f"written {quote.times:,} times"),
            notes is not None and tag("span", mark_buttons(quote.key, notes), class_="quote-tools"),
        ]
        body = whole(quote.passage, quote.text)
        return tag(
            "blockquote", body, any(footer) and tag("div", footer, class_="by"), class_=quote.side
        )

    items = list(map(item, quotes))
    return tag("div", items or tag("p", "No answers to show.", class_="small"), class_="quotes")
