"""The page that sets up a fit of an uploaded file: its steps, beside their review."""

from typing import IO

from components.markup import Content, embed, tag
from dashboard import drafts
from dashboard.actions import Outcome, action, opening
from dashboard.library import store_upload
from dashboard.page import Page
from dashboard.pages.setup.answers import answers_step, preview, writers_step
from dashboard.pages.setup.background import background_step
from dashboard.pages.setup.cleaning import cleaning_panel
from dashboard.pages.setup.form import Form
from dashboard.pages.setup.review import scaling_review, topics_review
from dashboard.pages.setup.sides import sides_step
from dashboard.pages.shared import grid
from dashboard.view import View

GOALS = {
    "": "find the reasons that people give",
    "wordfish": "place texts on one axis (Wordfish)",
    "wordscores": "score texts by references (Wordscores)",
}


@action
def upload_survey(view: View, name: str, content: IO[bytes]) -> Outcome:
    library = view.site.library
    entry = library.new_entry()
    try:
        drafts.begin(entry, store_upload(entry.path("upload"), name, content))
    except BaseException:
        library.delete(entry)
        raise
    return opening(entry.id, "setup")


def render(view: View) -> list[Content]:
    form = Form(view)
    size = (
        f"{len(form.table):,} rows and {len(form.columns):,} columns. Check what we propose, "
        "then fit."
    )
    lede = tag("div", tag("h1", view.entry.title), tag("p", size), class_="lede")
    goal = not view.entry.study and tag(
        "div", form.select("model", GOALS, "I want to"), class_="goal"
    )
    own = [writers_step(form)] if form.model else [sides_step(form), background_step(form)]
    review = scaling_review(form) if form.model else topics_review(form)
    steps = grid("stack", answers_step(form), *own, cleaning_panel(form), preview(form))
    return [embed(lede, goal), grid("with-side setup", steps, embed(review, className="sticky"))]


PAGE = Page("setup", "Settings", render, has_k=False, edits_only=True)
