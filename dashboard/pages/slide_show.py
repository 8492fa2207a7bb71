"""The story with the whole window to itself: one slide at a time, or all of them for printing."""

from components.markup import Content, tag
from components.slides.html import slide_html
from components.slides.layout import lay_out
from components.widgets import go, message
from dashboard.page import Page
from dashboard.slides import story_slides
from dashboard.view import View


def _no_slides() -> list[Content]:
    return [message("The story has no slides", go("Edit the story", page="story"))]


def show(view: View) -> list[Content]:
    if not (pages := lay_out(story_slides(view))):
        return _no_slides()
    number = view.number("slide", 1, 1, len(pages))
    steps = tag(
        "nav",
        go("Back", "button small", number == 1, slide=number - 1),
        f"{number} / {len(pages)}",
        go("Next", "button small", number == len(pages), slide=number + 1),
        tag("button", "Exit", class_="button small ends-show"),
        data_slides=len(pages),
        aria_label="Slides",
    )
    heading = tag("h1", f"Slide {number} of {len(pages)}", class_="unseen")
    return [tag("div", heading, slide_html(pages[number - 1], number), steps, class_="show")]


def for_printing(view: View) -> list[Content]:
    if not (pages := lay_out(story_slides(view))):
        return _no_slides()
    bar = tag(
        "div",
        tag("h1", "Print the slides"),
        tag("button", "Print", class_="button primary prints"),
        go("Back to the story", "button", page="story"),
        tag("span", "For a PDF, choose “Save as PDF” as the printer.", class_="small"),
        class_="toolbar print-bar",
    )
    slides = (slide_html(page, number) for number, page in enumerate(pages, 1))
    return [bar, tag("div", slides, class_="deck for-printing")]


PAGES = [
    Page("present", "Presentation", show, has_k=False, has_frame=False),
    Page("print", "Slides", for_printing, has_k=False, has_frame=False),
]
