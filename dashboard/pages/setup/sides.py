"""The step that says who is on which side."""

from typing import Any

import dash_mantine_components as dmc

from components.controls import act, action_id, choice, select
from components.markup import Content, embed, tag
from components.text import shorten
from components.widgets import go, panel, table, toolbar
from dashboard import drafts
from dashboard.actions import action
from dashboard.pages.setup.form import Form
from dashboard.view import View
from precompute.errors import UserError, quoted
from precompute.survey.proposal import Cuts, slider_scores, stance_values
from precompute.survey.respondents import NEITHER, SIDES
from precompute.survey.values import key


@action
def choose_stance(view: View, value: str, question: str = "") -> None:
    drafts.choose_stance(view.entry, value, question)


@action
def give_side(view: View, stance: str, stance_value: str, value: str) -> None:
    with drafts.editing(view.entry) as draft:
        before = drafts.sides_of(draft.options, drafts.table_of(view.entry)[0], stance)
        sides = {side: drafts.toggled(before[side], stance_value, side == value) for side in SIDES}
        drafts.set_sides(draft, stance, sides)


@action
def cut_slider(view: View, stance: str, part: str, value: float | str) -> None:
    """`part` is a field of `Cuts`."""
    table = drafts.table_of(view.entry)[0]
    with drafts.editing(view.entry) as draft:
        scores = slider_scores(table, stance)
        if scores is None or value in ("", None):
            raise UserError("Type a number.")
        cuts = Cuts.of(scores, drafts.sides_of(draft.options, table, stance))
        changed: dict[str, Any] = {part: value}
        drafts.set_sides(draft, stance, cuts._replace(**changed).sides(scores))


@action
def confirm_sides(view: View) -> None:
    with drafts.editing(view.entry) as draft:
        draft.confirmed = True


def sides_step(form: Form) -> Content:
    first, further = form.options.get("stance") or "", list(form.questions.items())[1:]
    likely = (column for column in form.columns if column.could_be_stance)
    menu = form.menu(likely, "No stance: just find the topics")
    label = f"Stance for {shorten(form.options['text'][0], 60)}" if further else "Stance"
    parts = [
        select(label, menu, first, id=action_id("choose_stance")),
        first and _editor(form, first),
        further
        and tag("ul", (_further(form, *question, menu) for question in further), class_="readings"),
    ]
    if stances := {first, *form.questions.values()} - {""}:
        complete = all(all(form.sides(stance).values()) for stance in stances)
        confirm = act(
            "Confirm these sides",
            "confirm_sides",
            class_="button primary end",
            disabled=not complete,
        )
        parts.append(
            toolbar(
                form.text("support_name"),
                form.text("oppose_name"),
                tag("strong", "✓ Confirmed", class_="end") if form.confirmed else confirm,
            )
        )
    return panel(
        "2. Who is on which side?",
        "The topics are found in the two sides' answers. People on neither side are shown too.",
        parts,
        class_="wide-menus",
    )


def _further(form: Form, question: str, stance: str, menu: dict[str, str]) -> Content:
    """A further question's stance, with its sides in one line that opens on request."""
    label = f"Stance for {shorten(question, 60)}"
    chooser = select(label, menu, stance, id=action_id("choose_stance", question=question))
    if stance in ("", form.options.get("stance")):
        return tag("li", chooser, class_="wide-menus")
    sides = form.sides(stance)
    opened = form.view.params.get("sides") == question
    said = " ".join(f"{form.side_names[side]}: {quoted(sides[side])}." for side in SIDES)
    summary = all(sides.values()) and tag(
        "p",
        tag("span", said, " ", class_="small"),
        go("Done" if opened else "Change", sides=None if opened else question),
    )
    editor = (opened or not summary) and _editor(form, stance)
    return tag("li", chooser, summary, editor, class_="wide-menus")


def _editor(form: Form, stance: str) -> Content:
    return _cut_points(form, stance) or _values(form, stance)


def _values(form: Form, stance: str) -> Content:
    names = {"support": form.side_names["support"], NEITHER: "Neither"} | form.side_names
    side_of = {key(value): side for side, own in form.sides(stance).items() for value in own}
    counts = stance_values(form.table, stance)
    rows = (
        [
            value,
            f"{count:,}",
            choice(
                f"Side of {value}",
                action_id("give_side", stance=stance, stance_value=value),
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
    cuts = Cuts.of(scores, form.sides(stance))
    low_side = next(side for side in SIDES if side != cuts.high_side)

    def field(label: str, part: str) -> Content:
        control = action_id("cut_slider", stance=stance, part=part)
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
                action_id("cut_slider", stance=stance, part="high_side"),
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
