"""Reasons down the side and groups across the top, with the answers behind any cell."""

from itertools import product
from typing import Any

import dash_mantine_components as dmc
import numpy as np

from components.controls import action_id, choice, select
from components.crosstabs import cell_name, crosstab_tables
from components.markup import Content, tag
from components.widgets import go, message, panel
from dashboard.actions import action
from dashboard.callbacks import download
from dashboard.page import Page, Section
from dashboard.pages.answer_list import answer_list, lists
from dashboard.view import View
from precompute.crosstabs.sheet import crosstab_workbook, footnotes, meaning
from precompute.crosstabs.table import Column, Row, banner_of, cell_answers, crosstab, has_crosstab
from precompute.errors import UserError
from precompute.explore.effects import all_variables
from precompute.study.notes import Banner, Notes, edit_notes


def render(view: View) -> list[Content]:
    choices = view.editable and bool(all_variables(view.study)) and _choices(view)
    try:
        table = crosstab(view.study, view.coding)
    except UserError as error:  # the choices stay, to put it right with
        return [choices, message("This crosstab cannot be shown", str(error), "caution")]
    link = view.link("download/crosstabs.xlsx")
    reading = [
        meaning(view.study, table),
        " Click a figure to read its answers. ",
        tag("a", "Download for Excel", href=link, download="crosstabs.xlsx"),
    ]
    cells = crosstab_tables(table, view.params.get("item", ""))
    notes = tag("p", " ".join(footnotes(view.study, table)), class_="small")
    card = panel("Who gives which reason", reading, cells, notes)
    return [choices, tag("div", card, _answers(view), class_="crosstab-page")]


def _choices(view: View) -> Content:
    banner, known = banner_of(view.study), all_variables(view.study)

    def several(label: str, field: str) -> Content:
        return dmc.MultiSelect(
            id=action_id("change_banner", field=field),
            label=label,
            data=[{"value": by, "label": caption} for by, caption in known.items()],
            value=list(getattr(banner, field)),
            searchable=True,
            hidePickedOptions=True,
            persistence=True,  # so that a page drawn before this choice does not undo it
            persistence_type="memory",
            className="banner-choice",
        )

    nesting = len(known) > 1 and [
        several("Also show", "nested"),
        select(
            "within each",
            known,
            banner.within,
            id=action_id("change_banner", field="within"),
        ),
    ]
    measure = view.coding.measure == "share" and choice(
        "Figure",
        action_id("change_banner", field="main"),
        {"false": "Share of what they wrote", "true": "Main reason"},
        str(banner.main).lower(),
    )
    groups = tag("div", several("Groups across the top", "groups"), class_="toolbar")
    return [groups, tag("div", nesting, measure, class_="toolbar banner-choices")]


def _selected(view: View) -> tuple[Row, Column] | None:
    table, wanted = crosstab(view.study, view.coding), view.params.get("item")
    cells = product(enumerate(table.rows), enumerate(table.columns))
    named = ((row, column) for (r, row), (c, column) in cells if cell_name(table, r, c) == wanted)
    return next(named, None) if wanted else None


@lists("crosstabs")
def answers_in_cell(view: View) -> np.ndarray:
    cell = _selected(view)
    return cell_answers(view.study, *cell) if cell else np.array([], int)


def _answers(view: View) -> Content:
    if not (cell := _selected(view)):
        return None
    row, column = cell
    title = f"{row.label}: {' · '.join(filter(None, [column.heading, column.level]))}"
    which = {
        "share": "The answers that have more of this than of any other topic. ",
        "mentions": "The answers that have this code. ",
    }.get(row.coding.measure, "")
    listing = answer_list(view, answers_in_cell(view))
    return panel(title, [which, go("Close", item=None)], listing, class_="cell-answers")


@download("crosstabs.xlsx")
def workbook(view: View) -> bytes:
    return crosstab_workbook(view.study, view.coding)


@action
def change_banner(view: View, field: str, value: Any) -> None:
    """The choice is kept with the study, so that the workbook has the same columns."""

    def change(notes: Notes) -> dict[str, object]:
        old, known, new = notes.banner or banner_of(view.study), all_variables(view.study), value
        if field in ("groups", "nested"):  # the survey's other questions may have more
            new = [*value, *(by for by in getattr(old, field) if by not in known)]
        return {"banner": Banner.model_validate(dict(old) | {field: new})}

    edit_notes(view.study.folder, change)


PAGE = Page(
    "crosstabs",
    "Crosstabs",
    render,
    Section.COMPARE,
    order=20,
    applies=has_crosstab,
    has_coding=True,
)
