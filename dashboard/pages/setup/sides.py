"""The step that says who is on which side."""

import dash_mantine_components as dmc

from components.controls import act, action_id, choice, select
from components.markup import Content, embed, tag
from components.widgets import panel, table, toolbar
from dashboard import drafts
from dashboard.actions import action
from dashboard.pages.setup.form import Form
from dashboard.view import View
from precompute.errors import UserError
from precompute.survey.proposal import Cuts, slider_scores, stance_values
from precompute.survey.respondents import NEITHER, SIDES
from precompute.survey.values import key


@action
def choose_stance(view: View, value: str) -> None:
    drafts.choose_stance(view.entry, value)


@action
def give_side(view: View, stance_value: str, value: str) -> None:
    with drafts.editing(view.entry) as draft:
        for side in SIDES:
            draft.options[side] = drafts.toggled(draft.options[side], stance_value, side == value)
        draft.confirmed = False


@action
def cut_slider(view: View, part: str, value: float | str) -> None:
    """`part` is a field of `Cuts`."""
    with drafts.editing(view.entry) as draft:
        scores = slider_scores(drafts.table_of(view.entry)[0], draft.options["stance"])
        if scores is None or value in ("", None):
            raise UserError("Type a number.")
        cuts = Cuts.of(scores, draft.options)._replace(**{part: value})
        draft.options |= cuts.sides(scores)
        draft.confirmed = False


@action
def confirm_sides(view: View) -> None:
    with drafts.editing(view.entry) as draft:
        draft.confirmed = True


def sides_step(form: Form) -> Content:
    stance = form.options.get("stance") or ""
    likely = (column for column in form.columns if column.could_be_stance)
    menu = form.menu(likely, "No stance: just find the topics")
    parts = [select("Stance", menu, stance, id=action_id("choose_stance"))]
    if stance:
        complete = form.options["support"] and form.options["oppose"]
        confirm = act(
            "Confirm these sides",
            "confirm_sides",
            class_="button primary end",
            disabled=not complete,
        )
        parts += [
            _cut_points(form, stance) or _values(form, stance),
            toolbar(
                form.text("support_name"),
                form.text("oppose_name"),
                tag("strong", "✓ Confirmed", class_="end") if form.confirmed else confirm,
            ),
        ]
    return panel(
        "2. Who is on which side?",
        "The topics are found in the two sides' answers. People on neither side are shown too.",
        parts,
        class_="wide-menus",
    )


def _values(form: Form, stance: str) -> Content:
    names = {"support": form.side_names["support"], NEITHER: "Neither"} | form.side_names
    side_of = {key(value): side for side in SIDES for value in form.options[side]}
    counts = stance_values(form.table, stance)
    rows = (
        [
            value,
            f"{count:,}",
            choice(
                f"Side of {value}",
                action_id("give_side", stance_value=value),
                names,
                side_of.get(key(str(value)), NEITHER),
            ),
        ]
        for value, count in counts.items()
    )
    others = (form.table[stance] != "").sum() - counts.sum()
    return [
        table("Stance values", ["Value", "Rows", "Counts as"], rows, [1]),
        others > 0
        and tag("p", f"{others:,} rows have rarer values, on neither side.", class_="small"),
    ]


def _cut_points(form: Form, stance: str) -> Content:
    if (scores := slider_scores(form.table, stance)) is None:
        return None
    cuts = Cuts.of(scores, form.options)
    low_side = next(side for side in SIDES if side != cuts.high_side)

    def field(label: str, part: str) -> Content:
        control = action_id("cut_slider", part=part)
        number = dmc.NumberInput(
            id=control, label=label, value=getattr(cuts, part), debounce=True, hideControls=True
        )
        return embed(number, className="field control number")

    low, high = (scores <= cuts.up_to).sum(), (scores >= cuts.start).sum()
    return [
        toolbar(
            tag("span", f"From {scores.min():g} to {scores.max():g}. High numbers are"),
            choice(
                "High numbers are",
                action_id("cut_slider", part="high_side"),
                form.side_names,
                cuts.high_side,
            ),
        ),
        toolbar(
            field(f"{form.side_names[low_side]}: up to", "up_to"),
            field(f"{form.side_names[cuts.high_side]}: from", "start"),
        ),
        tag(
            "p",
            f"{low:,} rows are at the low end, {high:,} at the high end, and "
            f"{scores.count() - low - high:,} between them are on neither side.",
            class_="small",
        ),
    ]
