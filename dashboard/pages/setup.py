"""The guided flow from an uploaded file to a fit."""

from typing import Any

from markupsafe import Markup

from components.findings import accounting_table
from components.markup import embed, tag
from components.theme import shorten
from components.widgets import act, message, panel, select, table, toolbar
from dashboard import drafts
from dashboard.pages import setup_scaling
from dashboard.pages.cleaning import cleaning_panel
from dashboard.pages.form import Form
from dashboard.pages.shared import grid, side_card
from dashboard.view import View
from precompute import limits
from precompute.analysis.sample import effective_size
from precompute.errors import UserError
from precompute.explore.methods import command
from precompute.explore.responses import accounting
from precompute.preparation import proposed_ks
from precompute.settings import Settings, format_ks
from precompute.survey.proposal import stance_values
from precompute.survey.values import key, numbers

GOALS = {
    "": "find the reasons that people give",
    "wordfish": "place texts on one axis (Wordfish)",
    "wordscores": "score texts by references (Wordscores)",
}
PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 200


def render(view: View) -> list[Any]:
    form = Form(view.entry)
    size = (
        f"{len(form.table):,} rows and {len(form.columns):,} columns. Check what we propose, "
        "then fit."
    )
    lede = tag("div", tag("h1", view.entry.title), tag("p", size), class_="lede")
    goal = not view.entry.study and toolbar(form.select("I want to", "model", GOALS))
    own = [setup_scaling.steps(form)] if form.model else [_sides(form), _background(form)]
    review = setup_scaling.review(form) if form.model else _review(form)
    steps = grid("stack", _answers(form), *own, cleaning_panel(form), _preview(form))
    return [embed(lede, goal), grid("with-side", steps, embed(review, className="sticky"))]


def _answers(form: Form) -> Markup:
    chosen = form.options["text"]
    ranked = sorted(
        (c for c in form.columns if c.distinct > 1 and not c.personal), key=lambda c: not c.words
    )
    menu = {"": "Choose a column"} | form.menu(ranked)
    samples = [
        text for name in chosen for text in form.table[name].drop_duplicates() if len(text) > 20
    ][:3]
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


def _sides(form: Form) -> Markup:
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


def _background(form: Form) -> Markup:
    options = form.options
    taken = {*options["text"], *options["covariate"], options.get("id"), options.get("weight")}
    usable = [c for c in form.columns if c.distinct > 1 and not c.words and not c.personal]
    numeric = [
        name
        for name in options["covariate"]
        if form.table[name].nunique() <= limits.LEVELS and not numbers(form.table[name])[1]
    ]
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


def _preview(form: Form) -> Markup:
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


def _review(form: Form) -> Markup:
    content: list[Any] = [tag("h2", "4. Fit")]
    settings, problem = None, ""
    if found := form.counted:
        kept, sided = found.kept, bool(form.options["support"] and form.options["oppose"])
        weights = found.rows["weight"][kept].to_numpy()
        content += [
            tag("p", f"{kept.sum():,} of {len(kept):,} rows will be used."),
            form.options.get("weight")
            and tag(
                "p", f"The effective sample size is {effective_size(weights):,.0f}.", class_="small"
            ),
            accounting_table(accounting(found.rows), form.side_names if sided else None),
            toolbar(form.text("Numbers of topics", "k", format_ks(proposed_ks(found)), size=8)),
            tag(
                "p",
                f"{format_ks(proposed_ks(found))} suits {found.counts.sum():,.0f} counted words.",
                class_="small",
            ),
        ]
    try:
        if not form.options["text"]:
            raise UserError("Choose the column that holds the answers.")
        settings, prepared = drafts.checked(form.entry)
        content += [tag("p", notice, class_="small") for notice in prepared.notices]
        if settings.stance and not form.confirmed:
            problem = "Confirm which values count for each side, in step 2."
    except UserError as error:
        problem = str(error)
    content += [
        problem and message("Before fitting", problem, "caution"),
        toolbar(
            act(
                "Refit" if form.entry.study else "Fit the topics",
                "start_fit",
                class_="button primary",
                disabled=bool(problem) or form.entry.busy,
            )
        ),
        _advanced(form),
        settings
        and [tag("h3", "The same as a command"), tag("pre", command(settings, form.table.name))],
    ]
    return side_card("Review", "", content)


def _advanced(form: Form) -> Markup:
    names = "splits", "shuffles", "seed", "anchor_floor", "sigma_prior", "max_steps", "tolerance"
    fields = (
        form.text(
            name.replace("_", " ").capitalize(),
            name,
            size=5,
            title=Settings.model_fields[name].description,
        )
        for name in names
    )
    return tag("details", tag("summary", "More settings"), toolbar(fields), id="more-settings")
