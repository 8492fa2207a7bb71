"""The guided flow's steps for the two text scaling models."""

from typing import Any

from markupsafe import Markup

from components.markup import tag
from components.widgets import act, message, panel, toolbar
from dashboard import drafts
from dashboard.pages.form import Form
from dashboard.pages.shared import side_card
from precompute.errors import UserError
from precompute.explore.methods import command


def steps(form: Form) -> Markup:
    menu = {"": "None"} | form.menu(
        column for column in form.columns if not column.personal or column.name.lower() == "name"
    )
    if form.model == "wordscores":
        own = [
            form.select("Reference scores", "reference", menu),
            tag(
                "p", "Known positions for some texts, and blank for those to score.", class_="small"
            ),
        ]
    else:
        own = [
            toolbar(
                form.text("On the left", "left", placeholder="a name"),
                form.text("On the right", "right", placeholder="a name"),
            ),
            tag(
                "p",
                "The data cannot tell which end is which; either name fixes it.",
                class_="small",
            ),
        ]
    return panel(
        "2. Who wrote each text?",
        "Each row is placed, unless you add rows up by speaker or party.",
        form.select("Name", "name", menu),
        form.select("Add up by", "pool", menu),
        form.select("Colour by", "group", menu),
        own,
        class_="wide-fields",
    )


def review(form: Form) -> Markup:
    parts: list[Any] = []
    try:
        settings = drafts.scaling_settings(form.entry)
        parts = [
            tag("h3", "The same as a command"),
            tag("pre", command(settings, form.table.name, f"scale {form.model}")),
        ]
        problem = ""
    except UserError as error:
        problem = str(error)
    button = act(
        "Place the texts",
        "start_fit",
        class_="button primary",
        disabled=bool(problem) or form.entry.busy,
    )
    return side_card(
        "Review",
        "",
        tag("h2", "3. Fit"),
        problem and message("Before fitting", problem, "caution"),
        toolbar(button),
        parts,
    )
