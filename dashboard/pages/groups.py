"""Groups in the user's words: renaming, merging, ordering, hiding and banding, with no refit."""

import json
from collections.abc import Callable
from typing import Any

from dash import Input, set_props

from components.controls import act, action_id, address_id, select, text_field
from components.grid import typed_column, typing_grid
from components.markup import Content, as_children, embed, tag
from components.widgets import panel, table, toolbar
from dashboard.actions import Outcome, action
from dashboard.callbacks import edit
from dashboard.page import Page, Section
from dashboard.pages.shared import controls, grid
from dashboard.view import View
from precompute import limits
from precompute.crosstabs import regrouping
from precompute.crosstabs.regrouping import QUESTIONS
from precompute.explore.effects import STANCE, variables
from precompute.prose.sentences import who
from precompute.study.notes import Grouping
from precompute.study.reader import Study
from precompute.survey.covariates import kind
from precompute.survey.respondents import SIDES
from precompute.survey.table import caption

MOST_MOVABLE = 40  # groups; each has two buttons
SAVES: dict[str, Callable[[Study, str, str], None]] = {
    "side": regrouping.rename_side,
    "question": regrouping.rename_question,
    "covariate": regrouping.rename_covariate,
    "bands": regrouping.band,
}


def render(view: View) -> list[Content]:
    study = view.study
    columns = {by: name for by, name in variables(study).items() if by != STANCE}
    columns |= {STANCE: "The two sides"} if study.sided else {}
    columns |= {QUESTIONS: "The open questions"} if len(study.questions) > 1 else {}
    by = view.one_of("by", columns)
    chooser = select("Column", columns, by, id=address_id("by"))
    special = {STANCE: _sides, QUESTIONS: _questions}
    return [controls(chooser), special[by](view) if by in special else _covariate(view, by)]


def _questions(view: View) -> Content:
    def field(name: str, study: Study) -> Content:
        typed = study.notes.groups.get(name, Grouping()).name
        id = action_id("save_group_field", field="question", of=name)
        wording = tag("span", study.question(name) * (study.question(name) != name), class_="small")
        return toolbar(text_field(f"Call “{name}”", typed, id=id), wording)

    reading = "A short name stands over each of a question's slides, and over its crosstabs."
    return panel("Name the questions", reading, [field(*one) for one in view.questions.items()])


def _sides(view: View) -> Content:
    fitted = view.study.manifest.settings
    fields = (
        text_field(
            f"Call “{fitted[f'{side}_name']}”",
            view.study.notes.sides.get(side, ""),
            id=action_id("save_group_field", field="side", of=side),
            placeholder=fitted[f"{side}_name"],
        )
        for side in SIDES
    )
    first, second = (who(view.study, side) for side in SIDES)
    return panel(
        "Name the two sides",
        f"The names hold in every chart, slide and export. A slide will read, for example, "
        f"“… sets {first} apart from {second}”.",
        toolbar(list(fields)),
    )


def _covariate(view: View, by: str) -> Content:
    study = view.study
    grouping = study.notes.groups.get(by, Grouping())
    fields = [
        text_field(
            "Call it",
            grouping.name,
            id=action_id("save_group_field", field="covariate", of=by),
            placeholder=caption(by, study.manifest.questions),
        ),
        kind(study.covariates[by]) == "number"
        and text_field(
            "Start bands at",
            ", ".join(f"{cut:.10g}" for cut in grouping.cuts),
            id=action_id("save_group_field", field="bands", of=by),
            placeholder="such as 30, 45, 60",
        ),
        act(
            "Start again",
            "reset_groups",
            {"by": by},
            data_confirm="Go back to this column's own name and groups?",
        ),
    ]
    editor = panel(
        "Put the groups in your own words",
        "Give two levels the same name to merge them, or clear a name to hide that level. It holds "
        "in every chart, slide and export, and needs no refit.",
        toolbar(fields),
        _levels(view, by),
    )
    return grid("with-side", editor, embed(_result(view, by), id="regrouped"))


def _levels(view: View, by: str) -> Content:
    rows = [
        {
            "id": json.dumps([by, level]),
            "title": level,
            "people": f"{people:,}",
            "name": name,
            "name_hint": "Hidden",
        }
        for level, name, people in regrouping.level_table(view.study, by).to_numpy()
    ]
    columns = [
        {"field": "title", "headerName": "In the file", "flex": 1, "tooltipField": "title"},
        {"field": "people", "headerName": "People", "width": 100, "type": "rightAligned"},
        typed_column("name", "Name", flex=1, minWidth=170),
    ]
    return typing_grid("levels", columns, rows)


def _result(view: View, by: str) -> Content:
    sizes = view.study.levels(by).value_counts(sort=False)

    def move(name: str, place: int, step: int) -> Content:
        return len(sizes) <= MOST_MOVABLE and act(
            "↑" if step < 0 else "↓",
            "move_group",
            {"by": by, "name": name, "step": step},
            class_="button small",
            aria_label=f"Move {name} {'up' if step < 0 else 'down'}",
            disabled=not 0 <= place + step < len(sizes),
        )

    rows = (
        [
            name,
            f"{people:,}" + " †" * (people < limits.THIN),
            tag("div", move(str(name), place, -1), " ", move(str(name), place, 1)),
        ]
        for place, (name, people) in enumerate(sizes.items())
    )
    small = (sizes < limits.THIN).any() and (
        f"† Under {limits.THIN} people: too few to test or to chart on a slide."
    )
    listing = table("Groups as shown", ["Group", "People", "Order"], rows, [1, 2])
    return panel("As they will be shown", small or "", listing)


@edit(Input("levels", "cellRendererData"))
def save_level_names(view: View, reported: dict[str, Any]) -> Outcome:
    """The grid is left as it is, since the user may be typing in it."""
    for change in reported["value"]:
        by, level = json.loads(change["row"])
        regrouping.rename_level(view.study, by, level, change["value"])
    shown = view.one_of("by", view.study.covariates)
    set_props("regrouped", {"children": as_children(_result(view, shown))})
    return {"redraw": False}


@action
def save_group_field(view: View, field: str, of: str, value: str) -> None:
    """Saves one of the page's text fields. `of` is the side or the column that it is about."""
    SAVES[field](view.study, of, value)


@action
def move_group(view: View, by: str, name: str, step: int) -> None:
    regrouping.move_group(view.study, by, name, step)


@action
def reset_groups(view: View, by: str) -> None:
    regrouping.reset(view.study, by)


PAGE = Page(
    "groups",
    "Groups",
    render,
    Section.COMPARE,
    order=30,
    applies=lambda study: bool(variables(study)) or len(study.questions) > 1,
    has_k=False,
    edits_only=True,
)
