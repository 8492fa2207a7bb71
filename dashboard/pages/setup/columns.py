"""The guided flow's steps that say which column is what."""

from itertools import islice
from typing import Any

from markupsafe import Markup

from components.markup import tag
from components.text import shorten
from components.widgets import act, panel, select, table, toolbar
from dashboard.pages.setup.form import Form
from precompute import limits
from precompute.survey.proposal import stance_values
from precompute.survey.values import key

PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 200


def answers_step(form: Form) -> Markup:
    chosen = form.options["text"]
    ranked = sorted(
        (c for c in form.columns if c.distinct > 1 and not c.personal), key=lambda c: not c.words
    )
    menu = {"": "Choose a column"} | form.menu(ranked)
    distinct = (text for name in chosen for text in form.table[name].drop_duplicates())
    samples = islice((text for text in distinct if len(text) > 20), 3)
    others = {
        c.name: label
        for c, label in zip(ranked, form.menu(ranked).values(), strict=True)
        if c.words and c.name not in chosen
    }
    sheets = len(form.table.sheets) > 1 and form.select(
        "Sheet", "sheet", {name: name for name in form.table.sheets}
    )
    return panel(
        "1. Which column holds the answers?",
        "The open-ended question, in which people gave their reasons.",
        sheets,
        select("Answers", menu, chosen[0] if chosen else "", data_act=form.change("text")),
        (tag("p", form.table.questions.get(name, ""), class_="small") for name in chosen),
        tag(
            "div",
            (tag("blockquote", tag("p", shorten(text, 180))) for text in samples),
            class_="quotes",
        ),
        tag("div", (form.chip(name, "text", name) for name in chosen[1:]), class_="chips"),
        chosen
        and not form.model
        and others
        and select(
            "If each side was asked in its own column, add",
            {"": "No other column"} | others,
            "",
            data_act=form.change("text", "add"),
        ),
        class_="wide-fields",
    )


def sides_step(form: Form) -> Markup:
    options, stance = form.options, form.options.get("stance")
    menu = {"": "No stance: just find the topics"} | form.menu(
        c for c in form.columns if c.could_be_stance or c.name == stance
    )
    parts: list[Any] = [form.select("Stance", "stance", menu)]
    if stance:
        names = {**form.side_names, "neither": "Neither"}

        def buttons(value: str) -> Markup:
            now = next(
                (side for side in form.side_names if key(value) in map(key, options[side])),
                "neither",
            )
            made = (
                tag(
                    "button",
                    names[side],
                    data_act=form.change(side, value=value),
                    aria_pressed=str(side == now).lower(),
                )
                for side in ("support", "neither", "oppose")
            )
            return tag("div", made, class_="segments", role="group", aria_label=f"Side of {value}")

        rows = (
            [value, f"{count:,}", buttons(str(value))]
            for value, count in stance_values(form.table, stance).items()
        )
        confirm = act(
            "Confirm these sides",
            "change_draft",
            {"field": "confirmed", "value": True},
            class_="button primary end",
            disabled=not (options["support"] and options["oppose"]),
        )
        parts += [
            table("Stance values", ["Value", "Rows", "Counts as"], rows, [1]),
            toolbar(
                form.text("Call one side", "support_name"),
                form.text("and the other", "oppose_name"),
                tag("strong", "✓ Confirmed", class_="end") if form.confirmed else confirm,
            ),
        ]
    return panel(
        "2. Who is on which side?",
        "Answers on neither side are left out of the fit.",
        parts,
        class_="wide-fields",
    )


def background_step(form: Form) -> Markup:
    options = form.options
    taken = {*options["text"], *options["covariate"], options.get("id"), options.get("weight")}
    usable = [c for c in form.columns if c.distinct > 1 and not c.words and not c.personal]
    numeric = [name for name in options["covariate"] if form.table[name].nunique() <= limits.LEVELS]
    none = {"": "None"}
    return panel(
        "3. What else is known about respondents?",
        "Covariates, such as age or party, help the model and let you compare groups. Only "
        "the columns chosen on this page enter the study.",
        tag(
            "div",
            (form.chip(form.caption(name), "covariate", name) for name in options["covariate"]),
            class_="chips",
        ),
        toolbar(
            select(
                "Add a covariate",
                {"": "Choose a column"} | form.menu(c for c in usable if c.name not in taken),
                "",
                data_act=form.change("covariate", "add"),
            )
        ),
        numeric
        and [
            tag("h3", "Tick those whose numbers are codes rather than amounts"),
            tag(
                "div",
                (form.chip(form.caption(name), "categorical", name) for name in numeric),
                class_="chips",
            ),
        ],
        toolbar(
            form.select(
                "Id",
                "id",
                none
                | form.menu(
                    c
                    for c in usable
                    if c.distinct > len(form.table) / 2 or c.name == options.get("id")
                ),
            ),
            form.select("Weight", "weight", none | form.menu(usable)),
            form.select("Time", "time", none | form.menu(usable)),
            select(
                "Existing codes",
                none | form.menu(usable),
                next(iter(options["label"]), ""),
                data_act=form.change("label"),
            ),
        ),
    )


def preview(form: Form) -> Markup:
    columns = form.columns[:PREVIEW_COLUMNS]
    header = ([tag("b", c.name), tag("br"), shorten(c.question, 80)] for c in columns)
    cells = form.table.cells.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].to_numpy()
    listing = table(
        "Preview",
        list(header),
        ([shorten(cell, 80) for cell in row] for row in cells),
        class_="preview",
    )
    return panel("The file", "Its first rows, as we read them.", listing)


def writers_step(form: Form) -> Markup:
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
