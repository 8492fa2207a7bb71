"""The steps of the guided flow, beside its review."""

from typing import Any

from components.markup import embed, tag
from components.widgets import toolbar
from dashboard.pages.setup.cleaning import cleaning_panel
from dashboard.pages.setup.columns import (
    answers_step,
    background_step,
    preview,
    sides_step,
    writers_step,
)
from dashboard.pages.setup.form import Form
from dashboard.pages.setup.review import scaling_review, topics_review
from dashboard.pages.shared import grid
from dashboard.view import View

GOALS = {
    "": "find the reasons that people give",
    "wordfish": "place texts on one axis (Wordfish)",
    "wordscores": "score texts by references (Wordscores)",
}


def render(view: View) -> list[Any]:
    form = Form(view.entry)
    size = (
        f"{len(form.table):,} rows and {len(form.columns):,} columns. Check what we propose, "
        "then fit."
    )
    lede = tag("div", tag("h1", view.entry.title), tag("p", size), class_="lede")
    goal = not view.entry.study and toolbar(form.select("I want to", "model", GOALS))
    own = [writers_step(form)] if form.model else [sides_step(form), background_step(form)]
    review = scaling_review(form) if form.model else topics_review(form)
    steps = grid("stack", answers_step(form), *own, cleaning_panel(form), preview(form))
    return [embed(lede, goal), grid("with-side", steps, embed(review, className="sticky"))]
