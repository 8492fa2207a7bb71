"""The step that says what else is known about respondents, and how each such column is read."""

import dash_mantine_components as dmc

from components.controls import act, action_id, select
from components.markup import Content, embed, tag
from components.text import shorten
from components.widgets import go, panel, toolbar
from dashboard import drafts
from dashboard.actions import action
from dashboard.pages.setup.form import Form
from dashboard.readiness import LABELS
from dashboard.view import View
from precompute import limits
from precompute.errors import UserError, listed
from precompute.settings import OF_COLUMNS, Settings
from precompute.survey import proposal
from precompute.survey.amounts import MARKS
from precompute.survey.columns import Reading, Role, read_column
from precompute.survey.table import CellError, Table

WAYS = {
    "": "As its cells suggest",
    "category": "Categories",
    "ordered": "Categories in order",
    "amount": "Amounts",
    "decimal-point": "Amounts with a decimal point: 1,234.5",
    "decimal-comma": "Amounts with a decimal comma: 1.234,5",
    "date": "Dates",
    "day-first": "Dates, day first: 31/01/24",
    "month-first": "Dates, month first: 01/31/24",
    "year-first": "Dates, year first: 24/01/31",
    "ticks": "Several ticks in a cell",
}


def _read(table: Table, options: drafts.Choices, name: str, role: Role) -> Reading:
    settings = Settings(**{field: options[field] for field in OF_COLUMNS})
    return read_column(table, name, settings, role)


@action
def add_covariate(view: View, value: str, size: int) -> None:
    """`size` only makes the menu's id new, so that it is empty again."""
    columns = drafts.table_of(view.entry)[1]
    with drafts.editing(view.entry) as draft:
        options = draft.options
        for column in (column for column in columns if column.name == value):
            options["covariate"] = drafts.toggled(options["covariate"], value, True)
            if proposal.is_coded(column):
                options["categorical"] = drafts.toggled(options["categorical"], value, True)


@action
def choose_labels(view: View, value: str) -> None:
    drafts.change(view.entry, "label", [value] if value else None)


@action
def read_column_as(view: View, column: str, value: str) -> None:
    table = drafts.table_of(view.entry)[0]
    with drafts.editing(view.entry) as draft:
        options = draft.options
        options["categorical"] = drafts.toggled(options["categorical"], column, False)
        drafts.say_of(options, table, "read_as", column, [value] if value else [])
        if value != "ordered":  # its levels may not be levels any more
            drafts.say_of(options, table, "order", column, [])


@action
def mark_missing(view: View, column: str, role: Role, value: list[str]) -> None:
    """`value` is all that is to count as missing. Only what differs from the reading is kept."""
    table = drafts.table_of(view.entry)[0]
    with drafts.editing(view.entry) as draft:
        options = draft.options
        for field in "missing", "not_missing":
            drafts.say_of(options, table, field, column, [])
        try:
            evident = list(_read(table, options, column, role).missing)
        except UserError:
            evident = []
        added, real = [v for v in value if v not in evident], [v for v in evident if v not in value]
        drafts.say_of(options, table, "missing", column, added)
        drafts.say_of(options, table, "not_missing", column, real)
        order = drafts.said_of(options, table, "order", column)
        drafts.say_of(options, table, "order", column, [v for v in order if v not in value])


@action
def order_levels(view: View, column: str, value: list[str]) -> None:
    with drafts.editing(view.entry) as draft:
        drafts.say_of(draft.options, drafts.table_of(view.entry)[0], "order", column, value)


def background_step(form: Form) -> Content:
    options = form.options
    closed = [column for column in form.columns if column.distinct > 1 and not column.words]
    ids = (column for column in closed if column.distinct > len(form.table) / 2)
    menu = form.menu(closed, "None")
    taken = [*options["text"], *form.questions, *options["covariate"]]
    groups = dict.fromkeys([*options["covariate"], *options["group_by"]])
    used: list[tuple[str, Role]] = [(name, "covariate") for name in groups]
    roles: tuple[Role, ...] = "weight", "time"
    used += [(options[role], role) for role in roles if options.get(role)]
    used += [(name, "label") for name in options["label"] if len(options["label"]) == 1]
    return panel(
        "3. What else is known about respondents?",
        "Columns such as age or party let you compare groups. Check how each is read. Only the "
        "columns chosen on this page enter the study.",
        tag("ul", (_column(form, name, role) for name, role in used), class_="readings"),
        toolbar(
            select(
                "Add a column",
                form.menu(closed, "Choose a column", without=taken),
                "",
                id=action_id("add_covariate", size=len(options["covariate"])),
            )
        ),
        toolbar(
            form.select("id", form.menu(ids, "None")),
            form.select("weight", menu),
            form.select("time", menu),
            select(
                "Existing codes",
                menu,
                next(iter(options["label"]), ""),
                id=action_id("choose_labels"),
            ),
        ),
    )


def _column(form: Form, name: str, role: Role) -> Content:
    """One line on how a column is read. It opens on request, or if a cell is unclear."""
    reading, unclear = None, []
    try:
        reading = _read(form.table, form.options, name, role)
        codes = listed(f"“{value}” ({count:,})" for value, count in reading.missing.items())
        said = reading.summary + (f". Missing: {codes}" if reading.missing else "")
    except CellError as error:
        said, unclear = error.problem, [error.value]
    except UserError as error:
        said = str(error)
    opened = form.view.params.get("column") == f"{role} {name}"
    field = "covariate" if name in form.options["covariate"] else "group_by"
    remove = {"field": field, "value": name, "on": False}
    line = tag(
        "div",
        tag("b", form.caption(name), role != "covariate" and f" ({LABELS[role].lower()})"),
        tag("span", said[:1].upper() + said[1:], class_="small" if reading else "unclear"),
        reading and go("Done" if opened else "Change", column=None if opened else f"{role} {name}"),
        role == "covariate"
        and act("Remove", "list_option", remove, class_="link", aria_label=f"Remove {name}"),
    )
    return tag("li", line, (opened or not reading) and _editor(form, name, role, reading, unclear))


def _editor(
    form: Form, name: str, role: Role, reading: Reading | None, unclear: list[str]
) -> Content:
    def said(field: str) -> list[str]:
        return drafts.said_of(form.options, form.table, field, name)

    def several(
        label: str, data: list[str], value: list[str], control: dict[str, object]
    ) -> Content:
        menu = dmc.MultiSelect(
            id=control,
            label=label,
            data=[
                {"value": one, "label": shorten(one, 60)} for one in dict.fromkeys([*value, *data])
            ],
            value=value,
            searchable=True,
            hidePickedOptions=True,
        )
        return embed(menu, className="field control")

    ways = {way: text for way, text in WAYS.items() if role != "weight" or way in ("", *MARKS)}
    way = [*said("read_as"), "category" if name in form.options["categorical"] else ""][0]
    cells = form.table[name]
    values = list(cells[cells != ""].value_counts().index[: limits.LEVELS])
    if reading and reading.kind == "amount":  # a slip or a code is likely to be an extreme
        values = [*cells[reading.values.nlargest(5).index], *values]
    missing = list(reading.missing) if reading else said("missing")
    return tag(
        "div",
        select("Read as", ways, way, id=action_id("read_column_as", column=name)),
        several(
            "Counts as missing",
            [*unclear, *said("not_missing"), *values],
            missing,
            action_id("mark_missing", column=name, role=role),
        ),
        reading
        and reading.levels
        and several(
            "Put first, in this order",
            reading.levels,
            said("order"),
            action_id("order_levels", column=name),
        ),
        class_="editor",
    )
