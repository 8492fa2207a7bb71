"""Small pieces of page that are only read, and links. components/controls.py has the inputs."""

from collections.abc import Iterable, Sequence
from typing import Any

from components.markup import Content, tag
from precompute import limits


def go(label: Any, class_: str = "link", disabled: bool = False, **changes: Any) -> Content:
    """A link that changes parameters of the address, or with `page=` goes to another page."""
    return tag("button", label, class_=f"{class_} control", data_go=changes, disabled=disabled)


def toolbar(*controls: Any) -> Content:
    return tag("div", controls, class_="toolbar control")


def message(title: str, text: Any = "", kind: str = "empty") -> Content:
    """The empty, waiting or error state of a panel."""
    role = "alert" if kind == "error" else None
    return tag("div", tag("strong", title), tag("p", text), class_=f"message {kind}", role=role)


def panel(title: str, reading: Any, *content: Any, class_: str = "") -> Content:
    """A card with a title, and beneath that a line on how to read it."""
    head = tag("header", tag("h2", title), reading and tag("p", reading, class_="reading"))
    return tag("section", head, content, class_=f"card {class_}")


def tiles(facts: Iterable[tuple[str, str]]) -> Content:
    """A row of large figures, each with what it counts."""
    return tag(
        "div",
        (tag("div", tag("b", value), tag("span", what)) for value, what in facts),
        class_="tiles",
    )


def side_mark(side: str, name: str) -> Content:
    """A side's name, after a mark in its colour and shape."""
    return tag("span", name, class_=f"side {side}")


def bar(share: float, class_: str = "") -> Content:
    return tag("span", tag("i", style=f"width:{100 * share:.0f}%"), class_=f"bar {class_}")


def table(
    label: str,
    header: Sequence[Any],
    rows: Iterable[Iterable[Any]],
    numeric: Iterable[int] = (),
    class_: str = "",
) -> Content:
    """`label` names it for a screen reader, and `numeric` lists the columns to align right."""
    kinds = dict.fromkeys(numeric, "number")
    head = tag(
        "tr", (tag("th", cell, class_=kinds.get(i), scope="col") for i, cell in enumerate(header))
    )
    body = (
        tag("tr", (tag("td", cell, class_=kinds.get(i)) for i, cell in enumerate(row)))
        for row in rows
    )
    grid = tag("table", tag("thead", head), tag("tbody", body))
    return tag("div", grid, class_=f"table {class_}", role="region", aria_label=label, tabindex=0)


def drop_zone(what: str, invitation: str, note: str) -> Content:
    """Takes a file for the action `upload_<what>`."""
    picker = tag(
        "input",
        type="file",
        class_="unseen",
        data_upload=f"/upload/{what}",
        data_limit=limits.FILE_BYTES,
    )
    return tag(
        "label",
        tag("strong", invitation),
        tag("span", note, class_="small"),
        picker,
        class_="drop control",
    )
