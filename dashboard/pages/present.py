"""The story's editor, and presentation mode."""

from collections.abc import Callable
from typing import Any

from dash import html
from markupsafe import Markup

from components.findings import synthetic_badge
from components.markup import embed, tag
from components.widgets import act, go, message, panel, text_field, toolbar
from dashboard.slides import added_title, added_view, built_in_slide, shown_slides
from dashboard.view import View
from precompute.explore import story
from precompute.study.notes import Slide


def editor(view: View) -> list[Any]:
    slides = shown_slides(view)
    start = go(
        "Start the presentation", "button primary starts-show", not slides, page="present", slide=1
    )
    downloads = [
        tag("a", label, href=view.link(f"download/{name}"), download=name, class_="button")
        for label, name in (
            ("Download the report", "report.html"),
            ("Download all tables for Excel", "tables.xlsx"),
        )
    ]
    missing = set(story.built_in(view.study)) - {slide.id for slide in story.slides(view.study)}
    listing = panel(
        "The story",
        f"Made from the study at {view.k} topics, with your topic names and pinned quotes. "
        "“Add as a slide” on any page adds that view.",
        tag(
            "ol",
            (_row(view, slide, number, len(slides)) for number, slide in enumerate(slides, 1)),
            class_="entries",
        ),
        view.editable
        and missing
        and toolbar(act("Bring back the removed slides", "restore_slides")),
    )
    note = (
        "The report is one file that opens offline. It holds only the quotes that it shows, "
        "without ids, e-mail addresses or phone numbers."
    )
    lede = tag(
        "div",
        tag("h1", "Present and share"),
        toolbar(start, downloads),
        tag("span", note, class_="small"),
        class_="lede",
    )
    return [embed(lede, listing, className="narrow stack")]


def _row(view: View, slide: Slide, number: int, count: int) -> Markup:
    default = added_title(view, slide) if slide.view else built_in_slide(view, slide.id).title
    id = {"id": slide.id}
    title: Any = slide.title or default
    tools = [go("Show", "button small", page="present", slide=number)]
    if view.editable:
        title = text_field(
            f"Title of slide {number}",
            slide.title,
            True,
            placeholder=default,
            data_act=["retitle_slide", id],
        )
        tools += [
            act(
                "↑",
                "move_slide",
                id | {"step": -1},
                class_="button small",
                aria_label="Move up",
                disabled=number == 1,
            ),
            act(
                "↓",
                "move_slide",
                id | {"step": 1},
                class_="button small",
                aria_label="Move down",
                disabled=number == count,
            ),
            act("Remove", "remove_slide", id, class_="button small"),
        ]
    return tag(
        "li", tag("span", number, class_="code"), tag("div", title, class_="title-field"), tools
    )


def show(view: View, render: Callable[[View], list[Any]]) -> list[Any]:
    """`render` draws any page, for the slides that the user added."""
    slides = shown_slides(view)
    if not slides:
        return [embed(message("The story has no slides", go("Edit the story", page="story")))]
    number = view.number("slide", 1, 1, len(slides))
    slide, subtitle, state = slides[number - 1], "", {}
    if slide.view:
        inner = added_view(view, slide)
        title, body = added_title(view, slide), html.Div(render(inner), className="stack added")
        state = {"data-topic-shown": inner.topic["topic"]} if view.study.ks else {}
    else:
        made = built_in_slide(view, slide.id)
        title, subtitle, body = made.title, made.subtitle, made.body()
    footer = tag(
        "footer",
        tag("span", view.study.title, " ", view.study.manifest.synthetic and synthetic_badge()),
        go("←", "button", number == 1, slide=number - 1),
        f"{number} / {len(slides)}",
        go("→", "button", number == len(slides), slide=number + 1),
        tag("button", "Exit", class_="button ends-show"),
        data_slides=len(slides),
    )
    head = embed(tag("h1", slide.title or title), tag("p", subtitle, class_="subtitle"))
    properties: dict[str, Any] = {"className": "slide-body", "tabIndex": 0, **state}
    return [html.Div([head, html.Div(body, **properties), embed(footer)], className="slide")]
