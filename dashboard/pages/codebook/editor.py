"""Naming, grouping, adding and splitting codes, always beside their answers."""

from typing import Any

import dash_mantine_components as dmc
import numpy as np
from dash import Input, State, html, set_props

from components.controls import act
from components.grid import typed_column, typing_grid
from components.markup import Content, as_children, embed, tag
from components.text import shorten
from components.widgets import go, message, panel, toolbar
from dashboard.actions import Outcome, action
from dashboard.callbacks import edit
from dashboard.pages.codebook import code_panel
from dashboard.pages.codebook.steps import strip
from dashboard.pages.shared import beside
from dashboard.view import View
from precompute import codebook
from precompute.codebook.coding import OTHER
from precompute.codebook.partners import partners
from precompute.codebook.suggestions import Proposal
from precompute.codebook.workspace import workspace
from precompute.errors import UserError, listed
from precompute.explore.quotes import quotes_at
from precompute.explore.sides import prevalence
from precompute.prose.sentences import percent

EXAMPLES, EXAMPLE_CHARACTERS = 3, 160


def content(view: View) -> list[Content]:
    chosen = code_panel.chosen(view)
    if view.params.get("propose") and chosen == OTHER:
        main = _suggestions(view)
    elif view.params.get("propose"):
        main = _splits(view, chosen)
    else:
        main = _codes(view, chosen)
    return [beside(main, embed(code_panel.editable(view), id="code-panel"))]


def _codes(view: View, chosen: str) -> Content:
    coding = view.codings["codes"]
    themes = sorted({code.theme for code in coding.categories} - {""})
    uncovered = int(np.sum(~coding.members.any(axis=1)))
    captions = [f"“{other.study.question_caption}”" for other in partners(workspace(view.study))]
    sharing = f"A change here applies to {listed(captions)} too. " if captions else ""
    others = toolbar(
        go(f"Other: {uncovered:,} with no code", "button", page="codebook", category=OTHER,
           propose="yes"),
        tag("span", "Or find answers on the ", go("Responses", page="responses"), " page, and "
            "make a code of them there.", class_="small"),
        go("Start again", "link end", step="draft"),
    )  # fmt: skip
    return panel(
        "Your codes",
        f"Type over a name or a theme; each is saved as you leave it. {sharing}{coding.rests_on}",
        _grid(view, chosen),
        tag("datalist", (tag("option", value=theme) for theme in themes), id="theme-options"),
        new_code_form(),
        others,
        class_="codes",
    )


def _grid(view: View, chosen: str) -> Content:
    coding = view.codings["codes"]
    shares = prevalence(view.study, coding)["share"]
    rows = [
        {
            "id": code.id,
            "title": f"code {number}",
            "name": code.name,
            "theme": code.theme,
            "theme_hint": "No theme",
            "share": percent(share),
            "answers": {
                "code": code.id,
                "name": code.name,
                "chosen": code.id == chosen,
                "texts": _texts(view, code_panel.members(view, code.id)),
            },
        }
        for number, (code, share) in enumerate(zip(coding.categories, shares, strict=True), 1)
    ]
    columns = [
        typed_column("name", "Name", flex=5, minWidth=160),
        typed_column("theme", "Theme", flex=2, minWidth=100),
        {"field": "share", "headerName": "Mention it", "width": 100, "type": "rightAligned"},
        {
            "field": "answers",
            "headerName": "Typical answers (click to merge, split or define)",
            "cellRenderer": "CodeAnswers",  # in assets/codebook.js
            "cellDataType": False,
            "flex": 7,
        },
    ]
    return typing_grid("codes", columns, rows, 66)


def _texts(view: View, positions: np.ndarray) -> list[str]:
    quotes = quotes_at(view.study, positions, EXAMPLES)
    return [shorten(quote.passage, EXAMPLE_CHARACTERS) for quote in quotes]


@edit(Input("codes", "cellRendererData"))
def save_codes(view: View, reported: dict[str, Any]) -> Outcome:
    """The grid is left as it is, since the user may be typing in it."""
    refusals = []
    for change in reported["value"]:  # an edit may be listed again, and one must not stop another
        try:
            if change["row"] in workspace(view.study).book.ids:
                codebook.edit_code(view.study, change["row"], **{change["field"]: change["value"]})
        except UserError as error:
            refusals.append(str(error))
    if refusals:
        return {"say": refusals[-1], "refused": True}
    set_props("code-panel", {"children": as_children(code_panel.editable(view))})
    set_props("codebook-steps", {"children": as_children(strip(view, "edit", False))})
    return {"redraw": False}


def new_code_form() -> Content:
    def field(part: str, label: str, hint: str) -> Content:
        # Without `debounce`, Enter can overtake the last letters of someone who types fast.
        own = {"placeholder": hint, "debounce": True, "aria-label": label}
        box = dmc.TextInput(id=f"new-code-{part}", value="", **own)
        return html.Div([box], className="control")

    fields = [
        field("name", "Name of a new code", "A new code's name"),
        field("definition", "Its description", "What such answers say, in their kind of words"),
        html.Button("Add a code", id="new-code", className="button control"),
    ]
    return html.Div(fields, className="new-code")


@edit(
    Input("new-code", "n_clicks"),
    Input("new-code-name", "n_submit"),
    Input("new-code-definition", "n_submit"),
    State("new-code-name", "value"),
    State("new-code-definition", "value"),
)
def add_described_code(view: View, *values: Any) -> Outcome:
    *presses, name, definition = values
    if not any(presses):  # the form was drawn again
        return {"redraw": False}
    code = codebook.add_code(view.study, name or "", definition=definition or "")
    for part in "name", "definition":
        set_props(f"new-code-{part}", {"value": ""})
    return {"go": {"step": "edit", "category": code}}


def _proposal(view: View, proposal: Proposal, *tools: Content) -> Content:
    return tag(
        "li",
        tag("strong", proposal.name),
        tag("span", f"{len(proposal.positions):,} answers", class_="small"),
        [tag("p", text, dir="auto") for text in _texts(view, proposal.positions)],
        tools,
    )


def _back() -> Content:
    return toolbar(go("Back to the codes", "button", propose=None))


def _suggestions(view: View) -> Content:
    steps = len(workspace(view.study).book.steps)
    items = [
        _proposal(view, one, act("Make it a code", "add_suggested", {"number": n, "steps": steps}))
        for n, one in enumerate(codebook.suggested_codes(view.study))
    ]
    return panel(
        "Codes that may be missing",
        "Groups of like answers among those that no code covers.",
        _back(),
        tag("ul", items, class_="proposals")
        if items
        else message("Nothing to suggest", "Too few answers are left without a code."),
    )


def _splits(view: View, code: str) -> Content:
    book = workspace(view.study).book
    ways = [
        [
            toolbar(
                tag("h3", way),
                act(
                    "Split this way",
                    "split_chosen",
                    {"code": code, "way": way, "steps": len(book.steps)},
                    aria_label=f"Split: {way}",
                ),
            ),
            tag("ul", (_proposal(view, part) for part in parts), class_="proposals"),
        ]
        for way, parts in codebook.split_options(view.study, code).items()
    ]
    return panel(
        f"Split “{book.names[book.column(code)]}”",
        "You can rename the parts afterwards. Its checked answers will need reading again.",
        _back(),
        ways or message("It cannot be split", "It has too few different answers."),
    )


def _require_unchanged(view: View, steps: int) -> None:
    if len(workspace(view.study).book.steps) != steps:
        raise UserError("The codebook has changed since that was proposed. Look again.")


@action
def add_suggested(view: View, number: int, steps: int) -> Outcome:
    _require_unchanged(view, steps)
    one = codebook.suggested_codes(view.study)[number]
    code = codebook.add_code(view.study, one.name, positions=one.positions, presumed=True)
    return {"go": {"category": code, "propose": None}}


@action
def split_chosen(view: View, code: str, way: str, steps: int) -> Outcome:
    _require_unchanged(view, steps)
    parts = [(part.name, part.positions) for part in codebook.split_options(view.study, code)[way]]
    return {"go": {"category": codebook.split_code(view.study, code, parts)[0], "propose": None}}
